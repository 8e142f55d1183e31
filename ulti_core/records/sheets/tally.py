"""Add a table up under one reading: each deal's change, the sums, and the rows that it leaves unexplained."""

import re
from decimal import Decimal
from functools import cached_property
from operator import add, sub

from ulti_core.errors import Unreadable
from ulti_core.records.payments import Points, balanced_by_one_cell, differences, is_even, is_personal
from ulti_core.records.sheets.cells import CENTS, amount
from ulti_core.records.sheets.fit import MISPRICED, UNEXPLAINED, Fit
from ulti_core.records.sheets.reading import SUMMARIES, Cells, SheetAnswer
from ulti_core.records.sheets.rows import ParsedRow, Played
from ulti_core.records.sheets.seating import defenders_of, places_of
from ulti_core.records.sheets.story import NO_STORY
from ulti_core.text.languages import Message, tell

_LATER_DEAL = re.compile(r"([2-9]|[1-9]\d{1,2})(\.0?)?")  # as a deal's number


class Tally:
    def __init__(self, rows: list[ParsedRow], fit: Fit, way: SheetAnswer) -> None:
        """`rows` are in the order of play."""
        self.way, self.names, self.deals = way, fit.names, list[Played]()
        self.faults: dict[int, int] = {}  # MISPRICED, UNEXPLAINED or 0, by line
        self.roles: dict[int, str] = {}  # by line, where the numbers overrule the role from the row's own cells
        self.notes: list[Message] = []
        self.may_have_sums = self._has_sums = False  # unlabelled sums: possible ones, and certain ones
        self._runs, self._shares = way.cells == Cells.TOTALS, way.cells == Cells.DECLARER
        self._fit, self._zero = fit, (0,) * len(fit.names)
        self._totals = [self._zero]  # cumulative: item n is the total of the first n deals
        self._standing: Points | None = self._zero  # the sheet's own running total; None after an unreadable row
        # The index of each span's first deal. A sum splits a sitting into evenings, and a subtotal into stretches.
        self._sitting = self._evening = self._stretch = self._known_from = self._part = 0
        self._is_closed, self._has_balance = True, False
        headlines = [row for row, below in zip(rows, [*rows[1:], None], strict=False) if not self._take(row, below)]
        self._end_evening()
        for row in (each for each in headlines if self._relation(each) != "sum"):
            self._wrong_total(row, self._since(0))
        self.standings = self._totals[-1]

    @cached_property
    def evenings(self) -> list[list[Played]]:
        evenings: dict[object, list[Played]] = {}
        for deal in self.deals:
            evenings.setdefault((deal.row.sitting, deal.part, deal.row.players), []).append(deal)
        return list(evenings.values())

    def _take(self, row: ParsedRow, below: ParsedRow | None) -> bool:
        """Add a row to the tally. Returns False for a total above all the deals, which is checked at the end."""
        role, scores = row.role, row.scores
        if role == "deal" and (row.story is NO_STORY or row.odd_label) and scores.cents and not scores.texts:
            role = self._role_by_numbers(row, below)
        if role in ("deal", "penalty", "doubt"):
            self._deal(row, below, Unreadable(tell("sheet.deal_or_sum")) if role == "doubt" else None)
            return True
        if role != row.role:
            self.roles[row.line] = role
            if role != "left_out" and any(scores.cents or ()) and (role != "sum" or self._relation(row)):
                self.notes.append(tell(f"sheet.taken_for_{role.replace('subtotal', 'sum')}", line=row.line))
        if role == "balance":
            self._end_evening()
            self._standing, self._has_balance = None if scores.texts else scores.cents or self._zero, True
        elif role in SUMMARIES and self.deals:
            self._summary(row, role)
        return role != "sum" or bool(self.deals)

    def _deal(self, row: ParsedRow, below: ParsedRow | None, doubt: Unreadable | None) -> None:
        is_same_sitting = bool(self.deals) and row.sitting == self.deals[-1].row.sitting
        if not is_same_sitting or (self._is_closed and row.role == "deal"):
            self._begin_evening(row, is_same_sitting)
        deal = Played(row, None if row.scores.texts else row.scores.cents, self._part, row.problem or doubt)
        deal.hides_change = self._runs or self._shares
        if row.scores.texts:
            self._standing = None
        elif deal.change and self._runs:
            self._step(deal, below)
        elif deal.change:
            self._standing = self._standing and tuple(map(add, self._standing, deal.change))
            if self._shares and row.role == "deal":
                self._share_out(deal, deal.change)
        if deal.change and row.role == "deal" and (fault := self._fit.fault(row.story, deal.change)):
            is_excused = self._runs and 0 < len(self.deals) == self._evening and self._shows_nothing(row)
            self.faults[row.line] = 0 if is_excused else MISPRICED if deal.meant else fault
        self.deals.append(deal)
        self._totals.append(tuple(map(add, self._totals[-1], deal.meant or deal.change or self._zero)))
        self._known_from = self._known_from if deal.change else len(self.deals)

    def _step(self, deal: Played, below: ParsedRow | None) -> None:
        """Find a deal's change from its running totals."""
        row, before, fault = deal.row, self._standing, self._fit.fault
        if before is None:
            cause = "total_above_lost" if self.deals or self._has_balance else "no_totals_carried"
            self._standing, deal.change, deal.problem = deal.change, None, Unreadable(tell(f"sheet.{cause}"))
            self.faults[row.line] = MISPRICED * (row.story is not NO_STORY)  # its contract can vouch for a change
            return
        now = row.scores.filled(before)
        if row.role == "penalty":  # which may be written as its amount, or as the totals after it
            added = tuple(map(add, before, row.scores.cents or before))
            fitting = [each for each in (now, added) if below and sum(below.scores.filled(each)) == sum(each)]
            now = fitting[0] if len(fitting) == 1 else added if row.scores.blank else now
        self._standing, deal.change = now, minus(now, before)
        if not all(deal.change) and any(deal.change[place] for place in places_of(row.facts.sitter, self._fit.names)):
            self.faults[row.line] = UNEXPLAINED
        if row.role == "deal" and below and below.role == "deal" and sum(now) != sum(before):
            # One mistyped total spoils two changes, and only its true value mends both.
            after, guesses = below.scores.filled(now), balanced_by_one_cell(now, sum(before))
            mended = [each for each in guesses if not fault(row.story, minus(each, before))]
            mended = [each for each in mended if not fault(below.story, minus(after, each))]
            if len(mended) == 1 and fault(row.story, deal.change):
                self._standing, deal.meant = mended[0], minus(mended[0], before)

    def _share_out(self, deal: Played, cells: Points) -> None:
        """Find a deal's change from the declarer's result."""
        row, paid = deal.row, [place for place, each in enumerate(cells) if each]
        if len(paid) == 1 and (defenders := defenders_of(row, paid[0], self._fit.names)):
            share = cells[paid[0]] // (2 if self.way.against_both else 1)
            deal.change = tuple(2 * share if each else -share * (at in defenders) for at, each in enumerate(cells))
            if row.story.declarer not in ("", "?", self._fit.names[paid[0]]):
                deal.problem = deal.problem or Unreadable(tell("sheet.not_the_declarers"))
        elif len(paid) == 1:
            deal.problem = deal.problem or Unreadable(tell("sheet.who_sits_out"))

    def _begin_evening(self, row: ParsedRow, is_same_sitting: bool) -> None:
        self._end_evening()
        goes_on = bool(self.deals) and not self._has_balance
        if goes_on and self._shares:
            self._standing = self._zero
        elif goes_on and self._runs:  # running totals go on or start again by habit, unless only the other gives a deal
            usual, other = (self._zero, self._standing) if self.way.restarts else (self._standing, self._zero)
            faults = self._fault_after(usual, row), self._fault_after(other, row)
            is_exception = faults == (UNEXPLAINED, 0) and not self._shows_nothing(row)
            self._standing, self.faults[row.line] = (other, UNEXPLAINED) if is_exception else (usual, 0)
        elif self._runs and not (self.deals or self._has_balance) and _LATER_DEAL.fullmatch(row.facts.deal):
            self._standing = None if self._fault_after(self._zero, row) else self._zero  # a later page, on its own
        self._evening = self._stretch = len(self.deals)
        self._sitting = self._sitting if goes_on and is_same_sitting else self._evening
        self._part += is_same_sitting
        self._is_closed = self._has_balance = False

    def _shows_nothing(self, row: ParsedRow) -> bool:
        """Whether a row is too weak as evidence that running totals restart: it has no story, and any shape may pay."""
        return self._fit.pays_any_shape and row.story is NO_STORY

    def _fault_after(self, totals: Points | None, row: ParsedRow) -> int | None:
        return self._fit.fault(row.story, minus(row.scores.filled(totals), totals)) if totals else None

    def _end_evening(self, with_a_sum: bool = False) -> None:
        """Close the evening, dropping trailing no-change rows (a form's rest), except a lone one among changes."""
        if self._is_closed:
            return
        self._is_closed, end, line = True, len(self.deals), self.deals[-1].row.line
        while end > self._evening and self.deals[end - 1].row.is_bare and self.deals[end - 1].change == self._zero:
            end -= 1
        if self.way.sums and not with_a_sum:
            self.faults[line] = UNEXPLAINED
        if len(self.deals) - end > (not self._runs) and end:
            self.roles |= {deal.row.line: "unplayed" for deal in self.deals[end:]}
            del self.deals[end:], self._totals[end + 1 :]

    def _since(self, deals: int) -> Points | None:
        return minus(self._totals[-1], self._totals[deals]) if self._known_from <= deals else None

    def _sums(self) -> list[Points]:
        """The totals that a sum row could hold at this point."""
        starts = {self._evening, self._stretch, self._sitting, 0}
        return [each for each in (*map(self._since, starts), self._standing) if each is not None]

    def _relation(self, row: ParsedRow) -> str | None:
        """Classify a row's numbers against the deals above it: "sum", "money", "placing" or None."""
        if row.scores.cents is None or row.scores.texts:
            return None
        if any(row.scores.filled(each) == each for each in self._sums()):
            return "sum"
        ratios = list(filter(None, (_ratio(row.scores.cents, each) for each in self._sums())))
        is_plainly_money = row.scores.is_money or any(each % CENTS for each in row.scores.cents)
        if any(is_plainly_money or ratio % 5 == 0 for ratio in ratios):
            return "money"
        places = [each / CENTS for each in row.scores.cents if each]
        return "placing" if len(places) >= 3 and min(places) == 1 and max(places) <= len(places) else None

    def _summary(self, row: ParsedRow, label: str) -> None:
        role, own = self._relation(row), self._since(self._evening)
        if "money" in (label, role):
            self._price(row)
        elif role is None and label != "placing":
            self._wrong_total(row, own)
        elif role == "sum" and not self._is_closed and own and row.scores.filled(own) != own:
            # This sum also covers the deals above the previous sum, so that one was a subtotal: merge the evenings.
            for deal in self.deals[self._evening :] if self._evening > self._sitting else ():
                deal.part = self._part = self.deals[self._evening - 1].part
        if role in ("money", "placing") and label in ("sum", "subtotal"):
            self.roles[row.line] = role
        if label == "subtotal":
            self._stretch, self._is_closed = len(self.deals), self._is_closed and role != "sum"
        else:
            self._end_evening(with_a_sum=True)

    def _price(self, row: ParsedRow) -> None:
        for first, total in (self._evening, self._since(self._evening)), (0, self._since(0)), (0, self._standing):
            if total and (price := _ratio(row.scores.cents or self._zero, total)):
                for deal in self.deals[first:]:
                    deal.price = deal.price or price
                return
        if any(row.scores.cents or ()) or row.scores.texts:
            self.notes.append(tell("sheet.money_unexplained", line=row.line))

    def _wrong_total(self, row: ParsedRow, total: Points | None) -> None:
        """Note a sum that does not match. If it reveals the typo in the only unbalanced deal, correct that instead."""
        written = row.scores.cents
        if written is None or total is None or row.scores.texts:
            self.notes.append(tell("sheet.total_unchecked", line=row.line))
            return
        faulty = (deal for deal in self.deals[self._evening :] if deal.row.line in self.faults)
        spoilt = [deal for deal in faulty if deal.change and sum(deal.change)]
        meant = minus(spoilt[0].change or total, minus(total, written)) if len(spoilt) == 1 else None
        if meant and not sum(meant) and differences(written, total) == 1:
            spoilt[0].meant = meant
            return
        self.faults[row.line] = MISPRICED if self._is_out_of_date(written) else UNEXPLAINED
        right = self._standing if self._runs and self._standing else total
        self.notes.append(tell("sheet.total_wrong", line=row.line, written=_shown(written), right=_shown(right)))

    def _is_out_of_date(self, cents: Points) -> bool:
        """Whether a row adds up only the first deals: a formula does not grow when rows are put in above it."""
        start = self._totals[self._evening]
        return not self._runs and any(minus(each, start) == cents for each in self._totals[self._evening + 2 :])

    def _role_by_numbers(self, row: ParsedRow, below: ParsedRow | None) -> str:
        """The role of a row with no story or known label, by its numbers. "doubt" is a stale sum or a deal."""
        cents, last = row.scores.cents or (), self.deals[-1].row if self.deals else None
        if last is None or row.sitting != last.sitting:
            are_all_alike = last is None and len(set(cents)) == 1 and row.facts.deal in ("", "0")
            return "balance" if below and (are_all_alike or row.aside == "balance") else "deal"
        if row.facts.deal and not row.odd_label and last.facts.deal and _form(row.facts.deal) == _form(last.facts.deal):
            return "deal"
        before = self._standing if self._runs and self._standing else self._zero
        change = minus(row.scores.filled(before), before) if self._runs else cents
        is_usual, closes = self._fit.could_be_a_deal(change), self._closes(row, below)
        lacks, several = self._lacks_something(row), len(self.deals) - self._evening > 1
        is_marked = row.odd_label or (row.aside and (closes or not is_usual))
        if is_usual and not (lacks or closes or is_marked or self._is_closed or self._has_sums):
            return "deal"
        role = self._relation(row) if any(cents) else None
        if role == "placing" or (role and is_marked):
            return role
        if role == "money" and (self._is_closed or (several and not is_usual)):
            return role
        if role == "sum" and self._runs:  # running totals also stand still in a deal that pays nothing, but then go on
            ends = row.is_bare and (closes or (below and self._fault_after(before, below)))
            return role if several and not any(change) and (lacks or ends) else "deal"
        if role == "sum":
            return role if several and lacks else self._sum_or_deal(row, closes, is_usual)
        if closes and row.is_bare and any(cents) and not (row.odd_label or self._is_closed or self._runs):
            is_no_deal = not (sum(cents) or is_even(cents) or is_personal(cents))
            if (lacks or not is_even(cents)) and self._is_out_of_date(cents):
                return "sum" if not is_even(cents) and (lacks or not is_personal(cents)) else "doubt"
            if is_no_deal and (lacks or (self.way.sums and self._has_sums)):
                return "sum"  # which is added up wrongly
        if not is_usual and row.aside in SUMMARIES:
            return row.aside
        return "left_out" if row.odd_label and not is_usual else "deal"

    def _sum_or_deal(self, row: ParsedRow, closes: bool, is_usual: bool) -> str:
        """Decide if a row that equals the sum so far is a sum, or a deal by chance. In doubt, `way.sums` decides."""
        above = len(self.deals) - self._stretch
        if not is_usual and len(self.deals) - self._evening > 1:
            self.may_have_sums = self._has_sums = True
            self.faults[row.line] = 0 if self.way.sums or self._is_closed else UNEXPLAINED
            return "sum"
        is_last = closes or (self._has_sums and above > 2 and not row.sitting.day)
        if not is_last or not row.is_bare or self._is_closed:
            return "deal"
        self.may_have_sums |= above > 1
        return "sum" if self.way.sums else "deal"

    def _lacks_something(self, row: ParsedRow) -> bool:
        """Whether the last few deals all have a number, a story or a date, and the row has nothing of the kind."""
        if not row.is_bare or (self.deals[-1].row.is_bare and not self.deals[-1].row.facts.deal):
            return False
        rows = [deal.row for deal in self.deals[max(self._evening, len(self.deals) - 3) :]]
        marks = [(each.facts.deal, each.story is not NO_STORY, each.facts.date or each.facts.time) for each in rows]
        return len(rows) > 1 and any(map(all, zip(*marks, strict=True)))

    def _closes(self, row: ParsedRow, below: ParsedRow | None) -> bool:
        """Whether the evening has no deal after this row, and no total that counts the row as one."""
        if below is None:
            return True
        cents, next_cents = row.scores.cents or self._zero, below.scores.cents or self._zero
        if below.role in ("sum", "subtotal"):
            return self._runs or minus(next_cents, cents) not in self._sums()
        if below.role != "deal" or below.sitting != row.sitting or abs(below.line - row.line) > 1:
            return True
        return abs(next_cents[0]) >= 5 * abs(cents[0]) and (_ratio(next_cents, cents) or 1) % 5 == 0  # money


def minus(points: Points, others: Points) -> Points:
    return tuple(map(sub, points, others))


def _ratio(money: Points, total: Points) -> Decimal | None:
    """The stake that turns a total into this money, or None. The signs may be reversed, to show what each pays."""
    place = total.index(max(total, key=abs))
    ratio = Decimal(money[place]) / (total[place] or 1)
    return abs(ratio) if ratio and not ratio * 1000 % 1 and money == tuple(ratio * each for each in total) else None


def _shown(cents: Points) -> str:
    return f"[{', '.join(str(amount(each)) for each in cents)}]"


def _form(number: str) -> str:
    """A deal's label without its number, so that "3. osztás" matches "4. osztás" but not "1-12"."""
    return re.sub(r"[\d.IVXL]", "", number)
