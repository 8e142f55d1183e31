"""Add a table up: each deal's change, which rows are sums of others, and where evenings end."""

from collections.abc import Iterator
from operator import add, sub

import msgspec

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.payments import Points, balanced_by_one_cell, differences, is_payment
from ulti_core.records.sheets.fit import ROUND_SUM, Fit, multiple_of
from ulti_core.records.sheets.reading import Cells
from ulti_core.records.sheets.rows import NO_STORY, Row
from ulti_core.text.languages import Message, tell

_SUMMARIES = ("sum", "subtotal", "money", "placing")
_WRONG_TOTAL = 4  # as odd as a row that no deal pays
_SAMPLE = 200  # rows that nearly always show the kind of cells
_PLAIN_LEAD = 20


class Played(msgspec.Struct, gc=False):
    """A deal's row, with what the rest of the table shows of it."""

    row: Row
    change: Points | None
    part: int  # counts the closing sums above it
    problem: Unreadable | None = None
    meant: Points | None = None  # where the change is mistyped and a total proves it
    price: int | None = None  # of a point, from a row of money below it; 1 if the cells are that money


class Tally:
    """One way to read a table. `oddness` says how badly it fits."""

    def __init__(self, rows: list[Row], fit: Fit, cells: Cells, restarts: bool = False, bare_sums: bool = True) -> None:
        """With `restarts`, running totals begin anew each evening. With `bare_sums`, a row that closes an evening
        with its sum is no deal, even if nothing else tells it from one."""
        self.cells, self.deals, self.oddness = cells, list[Played](), 0
        self.roles: dict[int, str] = {}  # by line, where the numbers show another than the row's own cells
        self.notes: list[Message] = []
        self.sure_sums = self.doubtful_sums = self.other_endings = 0
        self._fit, self._restarts, self._bare_sums = fit, restarts, bare_sums
        self._zero = (0,) * len(fit.names)
        self._standing: Points | None = self._zero  # None after a row that cannot be read
        # How many deals there were, and the standing, when each of these began. A stretch ends with any sum.
        self._marks: dict[str, tuple[int, Points | None]] = dict.fromkeys(
            ("sitting", "evening", "stretch"), (0, self._zero)
        )
        self._part, self._is_closed, self._after_balance = 0, True, False
        self._rows = [row for row in rows if row.role in ("deal", "balance", *_SUMMARIES)]
        self._headline: Row | None = None  # a sum above all the deals
        for place, row in enumerate(self._rows):
            self._take(row, place)
        self._end_evening()
        if self._headline:
            self._check(self._headline, self._sum_role(self._headline))

    def _take(self, row: Row, place: int) -> None:
        role = row.role
        if role == "deal" and (row.story is NO_STORY or row.odd_label) and row.scores.points and not row.scores.texts:
            role = self._role_by_numbers(row, place)
            if role != "deal":
                self.roles[row.line] = role
        if role == "deal":
            self._deal(row, place)
        elif role == "balance":
            self._end_evening()
            self._standing, self._after_balance = None if row.scores.texts else row.scores.points, True
        elif role in _SUMMARIES:
            self._summary(row, role)

    # Deals

    def _deal(self, row: Row, place: int) -> None:
        begins = self._is_closed or row.sitting != self.deals[-1].row.sitting
        if begins:
            self._begin_evening(row)
        deal = Played(row, row.scores.points, self._part, row.problem)
        if row.odd_label:
            deal.problem = Unreadable(tell("sheet.odd_label", text=quoted(row.odd_label)))
        if row.scores.texts:
            deal.change = self._standing = None
        elif deal.change and self.cells == Cells.TOTALS:
            self._step(deal, deal.change, place)
        elif deal.change and self._standing:
            self._standing = tuple(map(add, self._standing, deal.change))
        if deal.change:
            self.oddness += self._fit.oddness(row.story, deal.change)
        self.deals.append(deal)

    def _step(self, deal: Played, totals: Points, place: int) -> None:
        before = self._standing
        if before is None:
            deal.change, deal.problem, self._standing = None, Unreadable(tell("sheet.total_above_lost")), totals
            self.oddness += deal.row.story is not NO_STORY  # as changes, its contract can vouch for it
            return
        self._standing = _filled(deal.row, before)
        deal.change = tuple(map(sub, self._standing, before))
        self.oddness += self._unlike_a_total(deal.row, deal.change)
        below = self._rows[place + 1] if sum(deal.change) and place + 1 < len(self._rows) else None
        if below and below.role == "deal" and sum(after := _filled(below, self._standing)) == sum(before):
            # One mistyped total spoils two changes, and only its true value mends both.
            mended = [
                each
                for each in balanced_by_one_cell(self._standing, sum(before))
                if self._fit.oddness(deal.row.story, tuple(map(sub, each, before))) == 0
                and self._fit.oddness(below.story, tuple(map(sub, after, each))) == 0
            ]
            if len(mended) == 1:
                self._standing, deal.meant = mended[0], tuple(map(sub, mended[0], before))

    def _unlike_a_total(self, row: Row, change: Points) -> int:
        """Totals are seldom all zero, do not move for whoever sits out, and balance only if their change does."""
        points = row.scores.points or ()
        sitting_out = (place for place, name in enumerate(self._fit.names) if name == row.facts.sitter)
        moved = any(change[place] for place in (*row.scores.starred, *sitting_out))
        return (not any(points)) + 2 * moved + 2 * (sum(change) != 0 and sum(points) == 0 and bool(row.scores.blank))

    def _begin_evening(self, row: Row) -> None:
        same_sitting = bool(self.deals) and row.sitting == self.deals[-1].row.sitting and not self._after_balance
        self._end_evening()
        if self.cells == Cells.TOTALS and self.deals and not self._after_balance:
            self._standing = self._opening(row)
        names = ("evening", "stretch") if same_sitting else self._marks
        self._marks |= dict.fromkeys(names, (len(self.deals), self._standing))
        self._part += same_sitting
        self._is_closed = self._after_balance = False

    def _opening(self, row: Row) -> Points | None:
        """Running totals go on or begin anew as they usually do, unless only the other way gives a deal."""
        usual, other = (self._zero, self._standing) if self._restarts else (self._standing, self._zero)
        if usual is None or other is None or row.scores.points is None:
            return usual
        odd, other_odd = (
            self._fit.oddness(row.story, tuple(map(sub, _filled(row, each), each))) for each in (usual, other)
        )
        if other_odd or odd < 3:
            return usual
        self.oddness += odd
        return other

    def _end_evening(self) -> None:
        """Rows at the end that change nothing are the rest of a form."""
        if self._is_closed:
            return
        self._is_closed, self.other_endings = True, self.other_endings + 1
        end = len(self.deals)
        while end > self._marks["evening"][0] and _is_idle(self.deals[end - 1]):
            end -= 1
        if len(self.deals) - end > (self.cells == Cells.CHANGES):
            self.oddness -= len(self.deals) - end - 1
            self.roles |= {deal.row.line: "unplayed" for deal in self.deals[end:]}
            del self.deals[end:]

    # Sums

    def _since(self, mark: str) -> Points | None:
        then = self._marks[mark][1]
        return None if self._standing is None or then is None else tuple(map(sub, self._standing, then))

    def _sums(self) -> list[Points]:
        """What a row of totals may hold here."""
        sums = (self._since("evening"), self._since("stretch"), self._since("sitting"), self._standing)
        return [each for each in sums if each is not None]

    def _sum_role(self, row: Row) -> str | None:
        """What a row's numbers are to the deals above it."""
        sums = self._sums()
        if any(_filled(row, each) == each for each in sums):
            return "sum"
        if any(abs(multiple_of(row.scores.points or self._zero, each) or 0) > 1 for each in sums):
            return "money"
        places = [each for each in row.scores.points or () if each]
        return "placing" if len(places) >= 3 and min(places) == 1 and max(places) <= len(places) else None

    def _role_by_numbers(self, row: Row, place: int) -> str:
        """The role of a row that has no label of ours, and no story."""
        points = row.scores.points or ()
        follows = bool(self.deals) and row.sitting == self.deals[-1].row.sitting
        if not follows:
            opens = row.aside == "balance" or (not self.deals and len(set(points)) == 1 and row.facts.deal in ("", "0"))
            return self._noted(row, "balance", any(points)) if opens and place + 1 < len(self._rows) else "deal"
        if row.facts.deal and not row.odd_label:
            return "deal"
        role = self._sum_role(row) if any(points) else None
        if role is None:
            if row.aside in _SUMMARIES and not self._could_be_a_deal(row):
                return row.aside
            balances = not sum(points) and any(points)
            return "left_out" if row.odd_label and not balances and not self._could_be_a_deal(row) else "deal"
        if role == "placing" or row.odd_label or row.aside or self._stands_out(row, role):
            self.sure_sums += role == "sum"
            return self._noted(row, role)
        above = len(self.deals) - self._marks["stretch"][0]
        if (
            role == "sum"
            and self._bare_sums
            and above >= 2
            and self._closes(place)
            and not self._is_like_the_deals(row)
        ):
            self.doubtful_sums += 1 + (above > 2)
            return self._noted(row, role)
        return "deal"

    def _noted(self, row: Row, role: str, worth_saying: bool = True) -> str:
        if worth_saying:
            self.notes.append(tell(f"sheet.taken_for_{role}", line=row.line))
        return role

    def _could_be_a_deal(self, row: Row) -> bool:
        before = self._standing if self.cells == Cells.TOTALS and self._standing else self._zero
        return is_payment(tuple(map(sub, _filled(row, before), before)))

    def _stands_out(self, row: Row, role: str) -> bool:
        """Whether a row that adds up the deals also differs from them."""
        deals = self.deals[max(self._marks["evening"][0], len(self.deals) - 3) :]
        if role == "money":
            times = max(abs(multiple_of(row.scores.points or (), each) or 0) for each in self._sums())
            return times % ROUND_SUM == 0 and (self._is_closed or (len(deals) > 1 and not self._could_be_a_deal(row)))
        if self.cells == Cells.TOTALS and _filled(row, self._standing or self._zero) != self._standing:
            return False
        lacks = all(deal.row.facts.deal for deal in deals) or all(deal.row.story is not NO_STORY for deal in deals)
        lacks |= not row.facts.date and all(deal.row.facts.date for deal in deals)
        return len(deals) > 1 and (lacks or not self._could_be_a_deal(row))

    def _is_like_the_deals(self, row: Row) -> bool:
        return bool(row.facts.date or row.facts.time or row.facts.match or row.facts.sitter or row.scores.starred)

    def _closes(self, place: int) -> bool:
        row, below = self._rows[place], self._rows[place + 1] if place + 1 < len(self._rows) else None
        if below is None or below.role != "deal":
            return below is None or below.role not in ("sum", "subtotal")
        in_money = (multiple_of(below.scores.points or self._zero, row.scores.points or ()) or 1) % ROUND_SUM == 0
        return below.sitting != row.sitting or below.line > row.line + 1 or in_money

    def _summary(self, row: Row, label: str) -> None:
        if not self.deals:
            self._headline = row if label == "sum" else self._headline
            return
        role = self._sum_role(row) if row.scores.points and not row.scores.texts else None
        if label == "money" or role == "money":
            self._price(row, role)
        elif label != "placing" and role != "placing":
            self._check(row, role)
        if role in ("money", "placing") and label in ("sum", "subtotal"):
            self.roles[row.line] = role
        if role == "sum" and label != "money":
            self._join_if_carried_on(row)
        if label != "subtotal":
            self.other_endings -= row.role == "deal" and not self._is_closed
            self._end_evening()
        else:
            self._marks["stretch"] = len(self.deals), self._standing

    def _join_if_carried_on(self, row: Row) -> None:
        """If a sum includes the deals above the sum before it, that one was no evening's end."""
        first, own = self._marks["evening"][0], self._since("evening")
        whole = self._since("sitting")
        if not self._is_closed and first > self._marks["sitting"][0] and own and _filled(row, own) != own and whole:
            self._part = self.deals[first - 1].part
            for deal in self.deals[first:]:
                deal.part = self._part

    def _price(self, row: Row, role: str | None) -> None:
        for first, total in (self._marks["evening"][0], self._since("evening")), (0, self._standing):
            if role and total and (times := multiple_of(row.scores.points or self._zero, total)):
                for deal in self.deals[first:]:
                    deal.price = deal.price or abs(times)
                return
        if any(row.scores.points or ()):
            self.notes.append(tell("sheet.money_unexplained", line=row.line))

    def _check(self, row: Row, role: str | None) -> None:
        written, total = row.scores.points, self._since("evening") if row is not self._headline else self._standing
        if role == "sum":
            return
        if written is None or total is None or row.scores.texts:
            self.notes.append(tell("sheet.total_unchecked", line=row.line))
            return
        spoilt = [deal for deal in self.deals[self._marks["evening"][0] :] if deal.change and sum(deal.change)]
        if len(spoilt) == 1 and spoilt[0].change and sum(written) == 0 and differences(written, total) == 1:
            spoilt[0].meant = tuple(map(add, spoilt[0].change, map(sub, written, total)))
            return
        self.oddness += _WRONG_TOTAL
        total = self._standing if self.cells == Cells.TOTALS and self._standing else total
        self.notes.append(tell("sheet.total_wrong", line=row.line, written=list(written), right=list(total)))


def _filled(row: Row, others: Points) -> Points:
    """A row's points, with another's in its blank cells."""
    points, blank = row.scores.points or others, row.scores.blank
    return tuple([others[place] if place in blank else each for place, each in enumerate(points)]) if blank else points


def _is_idle(deal: Played) -> bool:
    is_bare = deal.row.story is NO_STORY and not deal.row.scores.starred
    return is_bare and deal.change is not None and not any(deal.change)


def tally_as(cells: Cells, rows: list[Row], fit: Fit) -> Tally:
    tally = Tally(rows, fit, cells)
    if cells == Cells.CHANGES:
        # A last deal may equal the sum of the others by chance. It is a sum only where that is the sheet's habit.
        by_chance = tally.doubtful_sums and not tally.sure_sums and tally.doubtful_sums <= 1 + 2 * tally.other_endings
        return Tally(rows, fit, cells, bare_sums=False) if by_chance else tally
    restarting = Tally(rows, fit, cells, restarts=True)
    if tally.oddness != restarting.oddness:
        return min(tally, restarting, key=lambda each: each.oddness)
    changes = {deal.row.line: deal.change for deal in restarting.deals}
    for deal in tally.deals:
        if deal.change and deal.change != changes.get(deal.row.line):
            deal.problem = Unreadable(tell("sheet.totals_may_restart"))
    return tally


def likely_tallies(rows: list[Row], fit: Fit) -> Iterator[Tally]:
    """The table read as changes or as running totals; or both ways, if neither fits clearly better."""
    if len(rows) > _SAMPLE:
        better, worse = sorted((tally_as(cells, rows[:_SAMPLE], fit) for cells in Cells), key=lambda each: each.oddness)
        if worse.oddness > 2 * better.oddness + _PLAIN_LEAD:
            yield tally_as(better.cells, rows, fit)
            return
    better, worse = sorted((tally_as(cells, rows, fit) for cells in Cells), key=lambda each: each.oddness)
    yield better
    is_clear = worse.oddness - better.oddness > (2 if better.oddness > 1 else 0)
    if not is_clear and [deal.change for deal in better.deals] != [deal.change for deal in worse.deals]:
        yield worse
