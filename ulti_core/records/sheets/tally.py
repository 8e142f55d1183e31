"""Add a table up: each deal's change, whether its totals are right, and where its evenings end."""

from operator import add

from ulti_core.errors import Unreadable
from ulti_core.records.payments import Points, balanced_by_one_cell, differences, multiple_of
from ulti_core.records.sheets.books import Books, Played, minus
from ulti_core.records.sheets.fit import MISPRICED, NO_PAYMENT, RARE, WRONG, Fit
from ulti_core.records.sheets.reading import Cells
from ulti_core.records.sheets.rows import Row
from ulti_core.records.sheets.story import NO_STORY
from ulti_core.records.sheets.unlabelled import SUMMARIES, Unlabelled
from ulti_core.text.languages import Message, tell


class Tally:
    """One way to read a table. `oddness` says how badly it fits."""

    def __init__(
        self, rows: list[Row], fit: Fit, cells: Cells, restarts: bool = False, trusts_chance: bool = True
    ) -> None:
        """`rows` are in the order of play. With `restarts`, running totals begin anew each evening."""
        self._books = Books(cells, len(fit.names))
        self.cells, self.deals, self.oddness = cells, self._books.deals, 0
        self.roles: dict[int, str] = {}  # by line, where the numbers show another than the row's own cells
        self.notes: list[Message] = []
        self.unlabelled = Unlabelled(self._books, trusts_chance)
        self._fit, self._restarts = fit, restarts
        self._part, self._after_balance = 0, False
        self._headline: Row | None = None  # a total above all the deals
        for row, below in zip(rows, [*rows[1:], None], strict=False):
            self._take(row, below)
        self._end_evening()
        if self._headline and self._books.role_of(self._headline) != "sum":
            self._wrong_total(self._headline, self._books.standing)

    def _take(self, row: Row, below: Row | None) -> None:
        role, scores = row.role, row.scores
        if role == "deal" and (row.story is NO_STORY or row.odd_label) and scores.points and not scores.texts:
            role = self.unlabelled.role(row, below)
        if role == "doubt":
            self._deal(row, below)
            self.deals[-1].problem = row.problem or Unreadable(tell("sheet.deal_or_sum"))
            return
        if role != row.role:
            self.roles[row.line] = role
            if role != "left_out" and any(scores.points or ()) and (role != "sum" or self._books.role_of(row)):
                self.notes.append(tell(f"sheet.taken_for_{role.replace('subtotal', 'sum')}", line=row.line))
        if role == "deal":
            self._deal(row, below)
        elif role == "balance":
            self._end_evening()
            self._books.standing = None if scores.texts else scores.points or self._books.zero
            self._after_balance = True
        elif role in SUMMARIES and self.deals:
            self._summary(row, role)
        elif role == "sum":
            self._headline = row

    def _deal(self, row: Row, below: Row | None) -> None:
        books = self._books
        if books.is_closed or row.sitting != self.deals[-1].row.sitting:
            self._begin_evening(row)
        deal = Played(row, row.scores.points, self._part, row.problem)
        if row.scores.texts:
            deal.change = books.standing = None
        elif deal.change and self.cells == Cells.TOTALS:
            self._step(deal, below)
        elif deal.change and books.standing:
            books.standing = tuple(map(add, books.standing, deal.change))
        if deal.change:
            self.oddness += self._fit.oddness(row.story, deal.change)
        self.deals.append(deal)

    def _step(self, deal: Played, below: Row | None) -> None:
        """Find a deal's change from its running totals."""
        books, row, before = self._books, deal.row, self._books.standing
        if before is None:
            books.standing, deal.change, deal.problem = deal.change, None, Unreadable(tell("sheet.total_above_lost"))
            self.oddness += row.story is not NO_STORY  # as changes, its contract can vouch for it
            return
        books.standing = row.scores.filled(before)
        deal.change = minus(books.standing, before)
        self.oddness += self._unlike_a_total(row, deal.change)
        if not sum(deal.change) or below is None or below.role != "deal":
            return
        # One mistyped total spoils two changes, and only its true value mends both.
        after, oddness = below.scores.filled(books.standing), self._fit.oddness
        mended = [
            each
            for each in balanced_by_one_cell(books.standing, sum(before))
            if not oddness(row.story, minus(each, before)) and not oddness(below.story, minus(after, each))
        ]
        if len(mended) == 1:
            books.standing, deal.meant = mended[0], minus(mended[0], before)

    def _unlike_a_total(self, row: Row, change: Points) -> int:
        """Totals are seldom all zero, do not move for whoever sits out, and balance only if their change does."""
        points = row.scores.points or ()
        sitting_out = (place for place, name in enumerate(self._fit.names) if name == row.facts.sitter)
        moved = any(change[place] for place in (*row.scores.starred, *sitting_out))
        balances_alone = bool(row.scores.blank) and not sum(points) and sum(change) != 0
        # Totals that come back to zero are as rare as a deal that pays nothing, so neither reading may win by it.
        return RARE * (not any(points)) + MISPRICED * (moved + balances_alone)

    def _begin_evening(self, row: Row) -> None:
        books, goes_on = self._books, bool(self.deals) and not self._after_balance
        self._end_evening()
        if goes_on and self.cells == Cells.TOTALS:
            books.standing = self._opening(row)
        books.evening = books.stretch = books.here()
        if not goes_on or row.sitting != self.deals[-1].row.sitting:
            books.sitting = books.evening
        self._part += bool(self.deals) and row.sitting == self.deals[-1].row.sitting
        books.is_closed = self._after_balance = False

    def _opening(self, row: Row) -> Points | None:
        """Running totals go on or begin anew as they usually do, unless only the other way gives a deal."""
        books = self._books
        usual, other = (books.zero, books.standing) if self._restarts else (books.standing, books.zero)
        if usual is None or other is None or row.scores.points is None:
            return usual
        odd, other_odd = (self._fit.oddness(row.story, minus(row.scores.filled(each), each)) for each in (usual, other))
        if other_odd or odd < NO_PAYMENT:
            return usual
        self.oddness += odd
        return other

    def _end_evening(self, with_unlabelled_sum: bool = False) -> None:
        """Rows at the end that change nothing are the rest of a form. A single one among changes is a deal."""
        if self._books.is_closed:
            return
        self._books.is_closed = True
        self.unlabelled.other_endings += not with_unlabelled_sum
        end = len(self.deals)
        while end > self._books.evening.deals and _is_idle(self.deals[end - 1]):
            end -= 1
        if len(self.deals) - end > (self.cells == Cells.CHANGES) and end:
            self.oddness -= len(self.deals) - end - 1
            self.roles |= {deal.row.line: "unplayed" for deal in self.deals[end:]}
            del self.deals[end:]

    def _summary(self, row: Row, label: str) -> None:
        books = self._books
        role = books.role_of(row)
        if "money" in (label, role):
            self._price(row)
        elif role == "sum":
            self._join_if_carried_on(row)
        elif "placing" not in (label, role):
            self._wrong_total(row, books.since(books.evening))
        if role in ("money", "placing") and label in ("sum", "subtotal"):
            self.roles[row.line] = role
        if label == "subtotal":
            books.stretch = books.here()
        else:
            self._end_evening(with_unlabelled_sum=row.role == "deal")

    def _join_if_carried_on(self, row: Row) -> None:
        """If a sum includes the deals above the sum before it, that one was no evening's end."""
        books = self._books
        first, own = books.evening.deals, books.since(books.evening)
        if not books.is_closed and first > books.sitting.deals and own and row.scores.filled(own) != own:
            self._part = self.deals[first - 1].part
            for deal in self.deals[first:]:
                deal.part = self._part

    def _price(self, row: Row) -> None:
        books = self._books
        for first, total in (books.evening.deals, books.since(books.evening)), (0, books.standing):
            if total and (times := multiple_of(row.scores.points or books.zero, total)):
                for deal in self.deals[first:]:
                    deal.price = deal.price or abs(times)
                return
        if any(row.scores.points or ()) or row.scores.texts:
            self.notes.append(tell("sheet.money_unexplained", line=row.line))

    def _wrong_total(self, row: Row, total: Points | None) -> None:
        """Report it, unless it is right and shows the slip in the one deal that does not balance."""
        books, written = self._books, row.scores.points
        if written is None or total is None or row.scores.texts:
            self.notes.append(tell("sheet.total_unchecked", line=row.line))
            return
        spoilt = [deal for deal in self.deals[books.evening.deals :] if deal.change and sum(deal.change)]
        if len(spoilt) == 1 and spoilt[0].change and not sum(written) and differences(written, total) == 1:
            spoilt[0].meant = minus(spoilt[0].change, minus(total, written))
            return
        self.oddness += RARE if self.cells == Cells.CHANGES and written in books.earlier_sums() else WRONG
        right = books.standing if self.cells == Cells.TOTALS and books.standing else total
        self.notes.append(tell("sheet.total_wrong", line=row.line, written=list(written), right=list(right)))


def _is_idle(deal: Played) -> bool:
    return deal.row.is_bare and deal.change is not None and not any(deal.change)
