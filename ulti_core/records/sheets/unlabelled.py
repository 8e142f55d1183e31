"""Tell a sum, a balance, money or placings from a deal, where a row has no label that we know."""

import re

from ulti_core.records.payments import ROUND_SUM, is_even, is_personal, multiple_of
from ulti_core.records.sheets.books import Books, minus
from ulti_core.records.sheets.reading import Cells
from ulti_core.records.sheets.rows import Row
from ulti_core.records.sheets.story import NO_STORY

SUMMARIES = ("sum", "subtotal", "money", "placing")


class Unlabelled:
    """A last deal may equal the sum of the others by chance, so this also learns the sheet's habit."""

    def __init__(self, books: Books, trusts_chance: bool) -> None:
        """With `trusts_chance`, a row that closes an evening with its sum is one, though it could be a deal."""
        self._books, self._trusts_chance = books, trusts_chance
        self.other_endings = 0  # evenings that did not end with a sum like these
        self._sure = 0
        self._doubtful = 0  # one below two deals counts 1, and below more, 2

    @property
    def were_by_chance(self) -> bool:
        """Whether the sheet has sums that could be deals, and no habit that speaks for them."""
        return not self._sure and 0 < self._doubtful <= 1 + 2 * self.other_endings

    def role(self, row: Row, below: Row | None) -> str:
        """A row's role, or "doubt" if it is as likely a sum as a deal."""
        books, points = self._books, row.scores.points or ()
        if not books.deals or row.sitting != books.deals[-1].row.sitting:
            all_alike = not books.deals and len(set(points)) == 1 and row.facts.deal in ("", "0")
            return "balance" if below and (all_alike or row.aside == "balance") else "deal"
        if row.facts.deal and not row.odd_label and _form(row.facts.deal) == _form(books.deals[-1].row.facts.deal):
            return "deal"
        role = books.role_of(row) if any(points) else None
        if role is None:
            return self._role_without_a_match(row, below)
        if role == "placing" or row.odd_label or row.aside or self._stands_out(row, role, below):
            self._sure += role == "sum"
            return role
        if role != "sum" or not self._trusts_chance or not row.is_bare or books.cells == Cells.TOTALS:
            return (role == "money" and self._role_if_out_of_date(row, below)) or "deal"
        above, closes = len(books.deals) - books.stretch.deals, self._closes(row, below)
        by_habit = self._is_habit and not books.is_closed and (closes or (above > 2 and not row.sitting.day))
        if by_habit or (closes and above >= 2):
            self._doubtful += min(above - 1, 2)
            return role
        return "deal"

    @property
    def _is_habit(self) -> bool:
        return bool(self._sure) and not self.other_endings

    def _role_without_a_match(self, row: Row, below: Row | None) -> str:
        books, points = self._books, row.scores.points or ()
        if role := self._role_if_out_of_date(row, below):
            return role
        if books.could_be_a_deal(row):
            return "deal"
        if row.aside in SUMMARIES:
            return row.aside
        if row.odd_label:
            return "left_out" if sum(points) or not any(points) else "deal"  # which is rejected for its label
        change = books.change_by(row)
        is_no_deal = any(change) and not sum(change) and not is_personal(change) and books.cells == Cells.CHANGES
        expects_a_sum = not books.is_closed and row.is_bare and (self._is_habit or self._lacks_something(row))
        return "sum" if is_no_deal and expects_a_sum and self._closes(row, below) else "deal"

    def _role_if_out_of_date(self, row: Row, below: Row | None) -> str | None:
        """Of a last row that adds up only the first deals: a formula does not grow when rows are put in above it."""
        books, points = self._books, row.scores.points or ()
        if books.cells == Cells.TOTALS or books.is_closed or not any(points) or not row.is_bare or row.odd_label:
            return None
        stands_out = self._lacks_something(row)
        if (is_even(points) and not stands_out) or not self._closes(row, below):
            return None  # usual payments often equal an earlier sum by chance
        if points not in books.earlier_sums():
            return None
        if not books.could_be_a_deal(row):
            return "sum" if stands_out or not is_personal(points) else "doubt"
        return "sum" if stands_out and not is_even(points) else "doubt"

    def _stands_out(self, row: Row, role: str, below: Row | None) -> bool:
        """Whether a row that adds up the deals also differs from them."""
        books = self._books
        follows_several = len(books.deals) - books.evening.deals > 1
        if role == "money":
            is_round = books.times_a_sum(row) % ROUND_SUM == 0
            return is_round and (books.is_closed or (follows_several and not books.could_be_a_deal(row)))
        lacks_something = row.is_bare and self._lacks_something(row)
        if books.cells == Cells.CHANGES:
            return follows_several and (lacks_something or not books.could_be_a_deal(row))
        # Running totals also stand still in a deal that pays nothing, but then they go on.
        goes_on = below is not None and (books.could_be_a_deal(below) or not any(books.change_by(below)))
        ends = row.is_bare and (self._closes(row, below) or not goes_on)
        return follows_several and not any(books.change_by(row)) and (lacks_something or ends)

    def _lacks_something(self, row: Row) -> bool:
        """Whether the last few deals all have a number, a story or a date, of which the row has none like theirs."""
        books = self._books
        rows = [deal.row for deal in books.deals[max(books.evening.deals, len(books.deals) - 3) :]]
        marks = [(each.facts.deal, each.story is not NO_STORY, each.facts.date and not row.facts.date) for each in rows]
        return len(rows) > 1 and any(map(all, zip(*marks, strict=True)))

    def _closes(self, row: Row, below: Row | None) -> bool:
        """Whether the evening has no deal after this row, and no total that counts the row as one."""
        if below is None:
            return True
        if below.role in ("sum", "subtotal"):
            change = self._books.change_by(row)
            return minus(below.scores.points or change, change) not in self._books.sums()
        in_money = (multiple_of(below.scores.points or self._books.zero, row.scores.points or ()) or 1) % ROUND_SUM == 0
        return below.role != "deal" or below.sitting != row.sitting or abs(below.line - row.line) > 1 or in_money


def _form(number: str) -> str:
    """What "3. osztás" and "4. osztás" share, and "1-12" does not."""
    return re.sub(r"[\d.IVXL]", "", number)
