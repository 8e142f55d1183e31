"""The boards of a duplicate tournament: their cards, and the bots' results on them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipelines.club.tournament_record import Tournament
from pipelines.lake.rule_sets import from_stored
from ulti_core.analysis.selfplay import play_seated
from ulti_core.bots.table import Kind
from ulti_core.game.cards import names_in
from ulti_core.kernel.cards import DECK
from ulti_core.kernel.live import deal_hands


class DuplicateBoard(NamedTuple):
    """The cards of one board. `forehand` and `hands` go by the three players' places on the score pad."""

    number: int
    forehand: int
    hands: list[Sequence[str]]
    talon: Sequence[str]  # empty unless the rules deal it separately


class BotsResult(NamedTuple):
    contract: str | None
    declarer: int | None
    scores: list[int]


def _seats(number: int) -> list[int]:
    """For each place, its seat in the deal. The forehand moves on with each board."""
    return [(place - (number - 1)) % 3 for place in range(3)]


def board(tournament: Tournament, number: int) -> DuplicateBoard:
    hands = deal_hands(from_stored(tournament.stored_rules).kernel, tournament.seed, number)
    return DuplicateBoard(
        number, (number - 1) % 3, [names_in(hands[seat]) for seat in _seats(number)], names_in(DECK ^ sum(hands))
    )


def played_by_bots(tournament: Tournament, numbers: list[int]) -> list[BotsResult]:
    """The results of these boards when three `expert` bots play them."""
    rules, kinds = from_stored(tournament.stored_rules), np.full((len(numbers), 3), Kind.EXPERT, np.int8)
    results = play_seated(rules, tournament.seed, np.array(numbers), kinds).results
    return [
        BotsResult(
            rules.ladder[result["contract"]].name if result["declarer"] >= 0 else None,
            _seats(number).index(result["declarer"]) if result["declarer"] >= 0 else None,
            result["scores"][_seats(number)].tolist(),
        )
        for number, result in zip(numbers, results, strict=True)
    ]
