"""The chances behind a piece of advice: of each part, of the trumps' break, and of who holds a card."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ulti_core.analysis.coach.choices import Choice
from ulti_core.bots.options.bench import Bench
from ulti_core.game.cards import CARDS, cards_in
from ulti_core.game.position import Position
from ulti_core.kernel.cards import DECK, suit_cards
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Array
from ulti_core.rules.contracts import PART_NAMES

_MOST_SEARCHED = 6  # the most deals searched for those in which a bid stands, as a multiple of the sample
_FEWEST_STANDING, _MATTERS = 20, 0.1
_SUIT_CARDS = np.array([suit_cards(suit) for suit in range(4)])


@dataclass(frozen=True)
class Break:
    """One way in which the trumps may lie with the other two."""

    split: tuple[int, int]  # the longer first; but as a defender sees it, the declarer's first
    chance: float
    parts: dict[str, float]  # how often each part is made with this split


class Outcomes(NamedTuple):
    """Deals in which one contract was played."""

    worlds: Array
    trials: Array


def when_standing(bench: Bench, choices: list[Choice], deals: int) -> dict[Choice, Outcomes]:
    """Play each bid out in the deals where it stands. If it hardly ever does, force the others to pass."""
    worlds, found = bench.draw(deals if choices else 0), {}
    for choice in choices:
        option = choice.option._replace(stays=True, must_stand=True)
        trials = bench.play([option], worlds[:deals])[0]
        wanted = min(_MOST_SEARCHED * deals, int(deals / 2 / max(trials["stood"].mean(), 1 / deals)))
        if wanted > len(worlds):
            worlds = np.concatenate([worlds, bench.draw(wanted - len(worlds))])
        trials = np.concatenate([trials, bench.play([option], worlds[deals:wanted])[0]])
        if trials["stood"].sum() < _FEWEST_STANDING:
            trials = bench.play([option._replace(unopposed=True)], worlds[:deals])[0]
        found[choice] = Outcomes(worlds[: len(trials)][trials["stood"]], trials[trials["stood"]])
    return found


def part_chances(position: Position, trials: Array) -> dict[str, float]:
    contract = position.rules.ladder[trials["contract"][0]]
    return {PART_NAMES[part]: float((trials["made_parts"] >> part & 1).mean()) for part in sorted(contract.values)}


def breaks(position: Position, outcomes: Outcomes) -> tuple[Break, ...]:
    """The ways in which the outstanding trumps split between the other two seats, the likeliest first."""
    (worlds, trials), me = outcomes, position.seat.number
    if trials["trump"][0] == NONE:
        return ()
    others = sorted({0, 1, 2} - {me}, key=lambda seat: seat != position.board.declarer)
    held = np.bitwise_count(worlds["hands"][:, others] & _SUIT_CARDS[trials["trump"], None])
    splits = np.sort(held)[:, ::-1] if trials["declared"][0] else held
    codes = splits[:, 0] * 10 + splits[:, 1]
    found = (
        Break(divmod(code, 10), float((codes == code).mean()), part_chances(position, trials[codes == code]))
        for code in np.unique(codes).tolist()
    )
    return tuple(sorted(found, key=lambda each: -each.chance))


def holders(position: Position, worlds: Array) -> dict[str, tuple[float, ...]]:
    """For each card that is neither the seat's nor played: its chance to be with seats 0, 1 and 2, and in the talon."""
    places = np.column_stack([worlds["hands"], worlds["talon"]])
    unseen = cards_in(DECK ^ int(position.seat.hand | position.board.played))
    return {CARDS[card]: tuple((places >> card & 1).mean(axis=0).tolist()) for card in unseen}


def silent_chances(trials: Array) -> dict[str, float]:
    """How often the declarer earns each silent bonus that matters, the likeliest first."""
    chances = {name: float((trials["silent_made"] >> part & 1).mean()) for part, name in PART_NAMES.items()}
    return {name: chance for name, chance in sorted(chances.items(), key=lambda each: -each[1]) if chance >= _MATTERS}
