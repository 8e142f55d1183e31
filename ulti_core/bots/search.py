"""`expert` and `search`: one bot at two efforts. It starts from what `club` thinks, and races the close options."""

from functools import lru_cache

import numpy as np

from ulti_core.bots.club.cardplay import CardScores
from ulti_core.bots.club.mixing import key_of
from ulti_core.bots.network.model import brains_for
from ulti_core.bots.options.bench import Bench
from ulti_core.bots.options.entrants import Effort, enter_options
from ulti_core.bots.options.estimates import cards_on_offer
from ulti_core.bots.options.open_cards import SOLVER_WEIGHT, open_card_scores
from ulti_core.bots.options.race import Race, run_race, thin_out
from ulti_core.bots.options.sampling import Sampler, begin_sampling
from ulti_core.bots.table import Kind
from ulti_core.game.cards import cards_in
from ulti_core.game.memory import address_of
from ulti_core.game.position import Position
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.codes import Phase
from ulti_core.kernel.dice import stirred
from ulti_core.kernel.jit import Array, entry
from ulti_core.kernel.native import local
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.rules import RuleSet

_EXPERT = Effort(price=0.007, most_deals=300, bids=7, discards=14, robbing_bonus=0.8)
_SEARCH = Effort(price=0.0002, most_deals=3000, bids=40, discards=30, robbing_bonus=1.5)
_TRUST = 1.0, 0.8  # how far it believes the others' calls, and their plays
_SOLVED_DEALS, _NODES = 96, 60_000


@entry
def think(rules: Rules, brains: Array, board: Board, seat: Seat, kind: int, seed: int, bonuses: CardScores) -> int:
    """Choose the next action by racing the options. `bonuses` are points added to each card's mean score."""
    race, sampler, effort = local(Race), local(Sampler), _EXPERT if kind == Kind.EXPERT else _SEARCH
    enter_options(rules, brains, board, seat, seed, effort, bonuses, race)
    thin_out(race, effort.price)
    if race.count > 1:
        key = stirred(key_of(seed, board, seat.hand), board.kontras << 8 | board.phase)
        begin_sampling(sampler, rules, brains[0], board, seat, _TRUST, key)
        run_race(rules, brains, sampler, effort.price, effort.most_deals, race)
    return int(race.runners[0].line.actions[0])


@lru_cache(64)
def brains_with_expert(rules: RuleSet) -> Array:
    """The model, with the address through which compiled code lets `expert` play."""
    brains = brains_for(rules)
    brains["expert"] = address_of(think, rules.kernel, brains, Board.new(), Seat.new(), 0, 0, CardScores.new())
    return brains


def decide(position: Position, seed: int) -> int:
    """The `search` bot's next action. For a card, it blends the solver's values into the race."""
    rules, board, seat = position
    bonuses = CardScores.new()
    # The solver assumes that a partner sees all the cards, so a defender uses it only in an open game.
    if board.phase == Phase.PLAY and (seat.number == board.declarer or any(board.shown)):
        cards = cards_in(cards_on_offer(rules.kernel, board, seat))
        if len(cards) > 1:
            worlds = Bench(position, derive_seed(seed, int(seat.hand), int(board.played))).draw(_SOLVED_DEALS)
            scores = open_card_scores(position, cards, worlds, _NODES).mean(axis=1)
            np.put(bonuses.by_card, cards, SOLVER_WEIGHT / (1 - SOLVER_WEIGHT) * (scores - scores.max()))  # type: ignore[arg-type]
    return think(rules.kernel, brains_for(rules), board, seat, int(Kind.SEARCH), seed, bonuses)
