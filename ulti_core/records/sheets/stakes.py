"""Whether the cells of an evening are points or money, and what a point is worth."""

from collections import Counter
from functools import cached_property
from math import gcd
from typing import NamedTuple

from ulti_core.records.payments import ROUND_SUM
from ulti_core.records.sheets.books import Played
from ulti_core.records.sheets.fit import Fit

# For each round sum, the number of deals after which it is no chance that every cell is its multiple.
# About half of all payments are multiples of 5, and a fifth are multiples of 10.
_ROUND_SUMS = {1000: 1, 500: 1, 200: 1, 100: 1, 50: 2, 25: 3, 20: 3, 10: 4, 5: 8}
_CONTRACTS_FOR_AN_ODD_STAKE = 3  # fewer may just be priced otherwise


class Money(NamedTuple):
    unit: int = 1  # the cells hold this many times the points
    stake: int | None = None
    possible_stake: int | None = None


def proved_unit(deals: list[Played], fit: Fit) -> int | None:
    """How many times their payments most deals with a contract are written."""
    told = [(deal.row.story, deal.change) for deal in deals if deal.change and deal.row.story.contract]
    found = [(story, multiples) for story, change in told if (multiples := fit.multiples(story, change)) is not None]
    votes = Counter(times for _, multiples in found for times in multiples if times > 0)
    unit = max(votes, key=lambda times: (votes[times], -times), default=None)
    if unit is None or unit == 1:
        return unit
    contracts = {story.contract for story, multiples in found if unit in multiples}
    is_likely = unit % ROUND_SUM == 0 or len(contracts) >= _CONTRACTS_FOR_AN_ODD_STAKE
    return unit if is_likely and 2 * votes[unit] >= len(found) else None


def common_factor(deals: list[Played]) -> tuple[int, int]:
    """The factor of all the cells, and in how many deals. Rows that do not balance have a slip, and do not count."""
    changes = [deal.change for deal in deals if deal.change and any(deal.change) and not sum(deal.change)]
    return gcd(*(points for change in set(changes) for points in change)), len(changes)


class Purse:
    """What a whole table shows of its money. An evening that shows nothing itself goes by that."""

    def __init__(self, deals: list[Played], fit: Fit, given: int | None, in_money: bool) -> None:
        self._deals, self._fit, self._given, self._in_money = deals, fit, given, in_money
        self._round_sum = _round_sum(*common_factor(deals))

    def money(self, evening: list[Played], column_stake: int | None) -> Money:
        price = evening[-1].price
        named = column_stake or (price if price != 1 else None) or evening[0].row.stake
        if self._given:
            return Money(self._given, self._given if self._given > 1 else named)
        factor, deals = common_factor(evening)
        if factor == 1 and not any(deal.row.story.contract for deal in evening):
            return Money(1, named)
        unit = proved_unit(evening, self._fit)
        if not unit and self._usual_unit > 1 and factor % self._usual_unit == 0:
            unit = self._usual_unit
        if unit:
            return Money(unit, unit if unit > 1 else named)
        if column_stake or (price or 1) > 1 or not deals:
            return Money(1, named)
        in_money = self._in_money or price == 1 or any(deal.row.scores.is_money for deal in evening)
        round_sum = _round_sum(factor, deals) or self._round_sum
        if named and factor % named == 0:
            return Money(named, named) if in_money or round_sum else Money(possible_stake=named if named > 1 else None)
        if in_money:
            return Money(possible_stake=round_sum or factor if factor > 1 else None)
        return Money(1, named, None if named else round_sum)

    @cached_property
    def _usual_unit(self) -> int:
        return proved_unit(self._deals, self._fit) or 1


def _round_sum(factor: int, deals: int) -> int | None:
    return next(
        (each for each, enough in _ROUND_SUMS.items() if factor and factor % each == 0 and deals >= enough), None
    )
