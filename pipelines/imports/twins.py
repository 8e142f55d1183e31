"""A deal may be written down twice: with its cards, and as a row of that evening's sheet."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipelines.imports.evenings import Row


class Written(NamedTuple):
    population: str
    match: str | None  # if the record or the sheet names one
    row: Row


def twins(with_cards: Iterable[Written], on_sheets: Iterable[Written]) -> Iterator[tuple[Row, Row]]:
    """Pairs with one date, players and payments, and nothing else against them. Each is in at most one."""
    unpaired: dict[tuple[object, ...], list[Written]] = defaultdict(list)
    for each in with_cards:
        unpaired[each.population, each.row.date, each.row.paid()].append(each)
    # A row that names its contract has the first choice.
    for sheet in sorted(on_sheets, key=lambda each: each.row.evidence == "points") if unpaired else ():
        rivals = unpaired.get((sheet.population, sheet.row.date, sheet.row.paid()), []) if sheet.row.date else []
        for cards in rivals:
            is_same_match = None in (sheet.match, cards.match) or sheet.match == cards.match
            if is_same_match and (sheet.row.evidence == "points" or sheet.row.story == cards.row.story):
                rivals.remove(cards)
                yield cards.row, sheet.row
                break
