"""The options at a decision, with what the club bot thinks of each."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from ulti_core.bots.club.discard import MOST_DISCARDS
from ulti_core.bots.network.model import brains_for
from ulti_core.bots.options.bench import Option
from ulti_core.bots.options.certainties import SureBid
from ulti_core.bots.options.estimates import Candidate, list_candidates, look_for_sure_bid
from ulti_core.game.position import Position
from ulti_core.kernel.codes import NONE, Move
from ulti_core.kernel.jit import Array
from ulti_core.kernel.turns import action, split_action

PASS, TAKE_TALON, CONCEDE, DONE = (
    int(action(move, 0)) for move in (Move.PASS, Move.TAKE_TALON, Move.CONCEDE, Move.DONE)
)


def sure_bid_of(position: Position) -> SureBid:
    rules, board, seat = position
    found = SureBid.new()
    look_for_sure_bid(rules.kernel, board, seat, found)
    return found


def candidates_of(position: Position, seed: int) -> Array:
    """A `Candidate` for each bid and pass, best first. The seat must know the cards that it would play with."""
    (rules, board, seat), discards = position, MOST_DISCARDS + 1
    found = np.empty(discards * (4 * len(rules.ladder) + 1) * (1 + rules.kernel.one_round), Candidate.dtype)
    found = found[: list_candidates(rules.kernel, brains_for(rules), board, seat, seed, discards, found)]
    return found[np.argsort(-found["appeal"], kind="stable")]


def options_of(candidates: Array) -> dict[Option, float]:
    """Map candidates to options with their estimates. Of bids that differ only in trumps, the best is kept."""
    options: dict[Option, float] = {}
    for actions, appeal in zip(candidates["line"]["actions"].tolist(), candidates["appeal"].tolist(), strict=True):
        options.setdefault(Option(tuple(actions[: actions.index(NONE)])), appeal)
    return options


def arguments_of(actions: list[int], move: Move) -> list[int]:
    """The arguments of those actions that are of the kind `move`."""
    return [argument for kind, argument in map(split_action, actions) if kind == move]


def speeches(legal: list[int], marriages: Sequence[int]) -> Iterator[Option]:
    """For each set of the legal kontras, the option that announces these marriages, says those, and no more."""
    kontras = [each for each in legal if split_action(each)[0] == Move.KONTRA]
    for size in range(len(kontras) + 1):
        for some in combinations(kontras, size):
            yield Option((*marriages, *some, DONE))
