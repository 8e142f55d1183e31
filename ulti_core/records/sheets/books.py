"""The deals of a table so far, and the sums that a row below them may hold."""

from itertools import accumulate
from operator import add, sub
from typing import NamedTuple

import msgspec

from ulti_core.errors import Unreadable
from ulti_core.records.payments import Points, is_payment, multiple_of
from ulti_core.records.sheets.reading import Cells
from ulti_core.records.sheets.rows import Row


class Played(msgspec.Struct, gc=False):
    """A deal's row, with what the rest of the table shows of it."""

    row: Row
    change: Points | None
    part: int  # counts the closing sums above it
    problem: Unreadable | None = None
    meant: Points | None = None  # where the change is mistyped and a total proves it
    price: int | None = None  # of a point, from a row of money below it; 1 if the cells are that money

    @property
    def evening(self) -> tuple[object, int]:
        """The same for the deals that nothing parts."""
        return self.row.sitting, self.part


class Mark(NamedTuple):
    """Where something began."""

    deals: int  # how many there were before it
    standing: Points | None


class Books:
    def __init__(self, cells: Cells, players: int) -> None:
        self.cells, self.deals = cells, list[Played]()
        self.zero = (0,) * players
        self.standing: Points | None = self.zero  # None after a row that cannot be read
        # A closing sum parts a sitting into evenings, and a subtotal an evening into stretches.
        self.sitting = self.evening = self.stretch = Mark(0, self.zero)
        self.is_closed = True

    def here(self) -> Mark:
        return Mark(len(self.deals), self.standing)

    def since(self, mark: Mark) -> Points | None:
        return None if self.standing is None or mark.standing is None else minus(self.standing, mark.standing)

    def sums(self) -> list[Points]:
        sums = (self.since(self.evening), self.since(self.stretch), self.since(self.sitting), self.standing)
        return [each for each in sums if each is not None]

    def earlier_sums(self) -> list[Points]:
        """Of the evening's first two deals, its first three, and so on."""
        changes = (deal.change or self.zero for deal in self.deals[self.evening.deals :])
        return list(accumulate(changes, lambda total, change: tuple(map(add, total, change))))[1:]

    def times_a_sum(self, row: Row) -> int:
        """The multiple of a sum that a row holds, or 0. Money may be written as what each pays."""
        return max((abs(multiple_of(row.scores.points or self.zero, each) or 0) for each in self.sums()), default=0)

    def role_of(self, row: Row) -> str | None:
        """What a row's numbers are to the deals above it."""
        if row.scores.points is None or row.scores.texts:
            return None
        if any(row.scores.filled(each) == each for each in self.sums()):
            return "sum"
        if self.times_a_sum(row) > 1:
            return "money"
        places = [each for each in row.scores.points if each]
        return "placing" if len(places) >= 3 and min(places) == 1 and max(places) <= len(places) else None

    def change_by(self, row: Row) -> Points:
        """If the row is the next deal."""
        before = self.standing if self.cells == Cells.TOTALS and self.standing else self.zero
        return minus(row.scores.filled(before), before)

    def could_be_a_deal(self, row: Row) -> bool:
        return is_payment(self.change_by(row))


def minus(points: Points, others: Points) -> Points:
    return tuple(map(sub, points, others))
