"""Follow the lines that give the date or the stake of the deals below them, and tell them from remarks."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from decimal import Decimal
from itertools import pairwise

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.dates import date_in, date_in_heading, is_plain_date, year_in
from ulti_core.records.sheets.calendar import Calendar
from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.tables import SheetTable
from ulti_core.text.languages import Message, tell
from ulti_core.text.words import fold, words_in

# A date as part of a sentence: "1-jén", "13-ig", "on 13 March".
_IN_A_SENTENCE = re.compile(r"\d\.?-j?[ae]?(?:n|ig|r[ae]|tol)\b|\b(?:on|by|until|till|since|from) \d")


def _from_the_bottom(tables: list[SheetTable], read: CellReader) -> Iterator[tuple[int, Decimal | str]]:
    """Yield, from the bottom up, each line's number with "deal", "break" (between evenings) or the stake it sets."""
    for table in reversed(tables):
        for line, cells in reversed([*table.above, (table.line, []), *table.rows]):
            filled, numbers = list(filter(None, cells)), sum(map(read.is_number, cells))
            if numbers < 2 and (stake := read.stake_in(" ".join(filled))) is not None:
                yield line, stake
            elif line <= table.line or line in table.header_lines or (len(filled) == 1 and date_in(filled[0])):
                yield line, "break"
            elif (numbers or len(filled) > 1) and not any(map(read.label, filled)):
                yield line, "deal"


class Titles:
    """Tracks the date, stake and round set by a worksheet's title lines. Dates and stakes carry on to later tables."""

    def __init__(self, tables: list[SheetTable], read: CellReader, year: int | None, zone: tzinfo | None) -> None:
        """`year` is for dates that lack theirs, where the table has none either."""
        self.calendar = Calendar([], year, zone)
        self._stake: Decimal | None = None
        self._last_deal = next((line for line, kind in _from_the_bottom(tables, read) if kind == "deal"), 0)
        self._footers: dict[int, Decimal] = {}  # stakes by line, if this sheet writes each stake below its deals
        if isinstance(next(_from_the_bottom(tables, read), (0, ""))[1], Decimal):
            lines = pairwise([*_from_the_bottom(tables, read), (0, "break")])
            stakes = [(line, kind, above) for (line, kind), (_, above) in lines if isinstance(kind, Decimal)]
            if all(above == "deal" for _, _, above in stakes):
                self._footers = {line: stake for line, stake, _ in reversed(stakes)}
        self._read, self._year, self._zone = read, year, zone
        below = (cells for table in tables[-1:] for line, cells in table.rows if line > self._last_deal)
        self._dates_below = [day for cells in below if (day := self._plain_date(cells))]  # under the last deal
        self._waiting: list[tuple[int, str, str, list[str]]] = []  # lines with a date, until the next deal shows more
        self._stake_lines: list[tuple[int, Decimal | None]] = []  # since the last deal, with the stake before each
        self._unclear_stake: tuple[int, str] | None = None  # likewise: a line that speaks of the stake and sets none
        self._date_lines: list[tuple[int, str]] = []  # likewise, whether or not they date any deal
        self._known_words: list[list[str]] = []  # of the titles so far, which the next is likely to repeat
        self._source: str | None = None  # of the last date: "column", "plain" or "title"

    def begin(self, columns: Columns) -> None:
        """Start a table, and read the lines above it. A column's date does not carry over to a table without one."""
        self.round, self.notes = "", list[Message]()
        self.roles: dict[int, str] = {}  # by line, where the row's own cells do not show it
        self.is_at_a_break, self._is_first_deal, self._is_just_dated = True, True, False
        self._players = {word for name in columns.players.values() for word in words_in(name)}
        table, before, goes_on = columns.table, self.calendar, self._source != "column" or "date" in columns.roles
        day = (before.sitting.day or before.sitting.undated) if goes_on else None
        titles = [table.title or "", *(text for _, cells in table.above for text in cells)]
        lines = [text for _, cells in table.rows if cells.count("") >= len(cells) - 2 for text in cells if text]
        dates = [cells[column] for column in columns.all("date") for _, cells in table.rows]
        dates += [each for each in (*map(date_in, titles + lines), day) if each]
        year = next(filter(None, map(year_in, titles)), self._year)
        self.calendar = Calendar(dict.fromkeys(filter(None, dates)), year, self._zone)
        self.calendar.turn_to(day or date_in(table.title or "") or "")
        self.calendar.problem = (before.problem if goes_on else None) or self.calendar.problem
        self._source = self._source if goes_on else None
        for line, cells in table.above:
            has_scores = sum(map(self._read.is_number, cells)) >= 3
            self.roles.setdefault(line, "left_out" if has_scores else self.read(line, cells) or "title")

    def skip(self, columns: Columns) -> None:
        """Skip an unreadable table. The date from its titles carries on, unless one of its rows has a date."""
        self.reach_deal("", "", "")
        if any(date_in(text) for texts in columns.texts for text in texts if not self._read.is_number(text)):
            self.calendar, self._source = Calendar([], self._year, self._zone), None

    def stake_at(self, line: int) -> Decimal | None:
        return next((stake for below, stake in self._footers.items() if below > line), self._stake)

    def header(self) -> str:
        self.calendar.begin_another()
        self.is_at_a_break = True
        return "header"

    def turn_to(self, day: str, source: str = "plain") -> str:
        self.calendar.turn_to(day)
        self._source, self._is_just_dated = source, True
        self._waiting = [] if source == "plain" else self._waiting
        return "date"

    def read(self, line: int, cells: list[str]) -> str | None:
        """Take in a line without scores. Returns its role if it gives a date or a stake, or begins a round."""
        mark, whole = self._read.mark, " ".join(filter(None, cells))
        stake, dates = self._read.stake_in(whole), [day for text in cells if text and (day := date_in_heading(text))]
        if stake is not None and self._is_about_another_evening(whole):
            stake, self.roles[line] = None, "left_out"
        if stake is None and self._read.speaks_of_the_stake(whole):
            self._unclear_stake = line, whole
        if line > self._last_deal:  # no deal is played on its date or for its stake, so the line is named as left out
            is_new_stake = stake is not None and stake != self._stake and not self._footers
            stake = None if is_new_stake else stake
            if is_new_stake or (dates and stake is None):
                self.roles[line] = "left_out"
        self._date_lines += [(line, day) for day in dates]
        if stake is not None:
            self._stake_lines.append((line, self._stake))
            self._stake = stake
        words = [word for word in words_in(whole) if not dates or word not in words_in(dates[0])]
        if len(dates) == 1 and {"other_date", "next"}.isdisjoint(map(mark, words)):
            if self._plain_date(cells):
                self.calendar.begin_another()
                return self.turn_to(dates[0])
            words = [word for word in words if not is_plain_date(f"{word} 2000.1.1")]  # without its weekday
            self._waiting.append((line, whole, dates[0], words))
            return "left_out" if stake is None and not self._is_first_deal else "title"
        if words and all(mark(word) == "title" for word in words) and re.search(r"\d", whole):  # like "2. forduló"
            self.round = whole
            return "title"
        return None if stake is None else "stake"

    def _is_about_another_evening(self, text: str) -> bool:
        """Whether a line has a word like "next", other than for the next deal of an evening that is under way."""
        words = words_in(text)
        is_next_deal = not self.is_at_a_break and "deal" in map(self._read.header, words)
        return "next" in map(self._read.mark, words) and not is_next_deal

    def _plain_date(self, cells: list[str]) -> str | None:
        """The date of a line that says nothing else."""
        bare = " ".join(it for it in " ".join(cells).split() if self._read.header(it) not in ("date", "time"))
        return date_in(bare) if is_plain_date(bare) else None

    def _is_before(self, one: str, other: str) -> bool:
        first, second = self.calendar.day_of(one), self.calendar.day_of(other)
        return bool(first and second and first < second)

    def _leave_out_announced_stakes(self) -> None:
        """Leave out a stake that stands under a later date than the deals', with the deals' own date in between."""
        day = self.calendar.sitting.day or ""
        for line, stake_before in reversed(self._stake_lines):
            above = [each for at, each in self._date_lines if at <= line]
            is_cut_off = any(at > line and self.calendar.day_of(it) == day for at, it in self._date_lines)
            if not (is_cut_off and above and self._is_before(day, above[-1])):
                break
            self._stake, self.roles[line] = stake_before, "left_out"

    def reach_deal(self, date: str, time: str, number: str) -> None:
        """Move on to a deal. Its date, time and number decide whether the dated lines above are titles or remarks."""
        for line, _ in self._date_lines:
            if line > self._last_deal:  # but above a penalty, which it does date
                self.roles.pop(line, None)
        for line, text, day, words in self._waiting if not date else ():
            kind = self._kind_of_dated_line(text, day, words, number)
            if kind == "title":
                self.calendar.begin_another()
                self.roles[line] = self.turn_to(day, "title")
                self._known_words.append(words)
                if self.calendar.sitting.day:
                    self.notes.append(tell("sheet.dated_by_title", line=line, day=self.calendar.sitting.day))
            elif kind == "doubt" and self.calendar.day_of(day) != self.calendar.sitting.day:
                self.calendar.problem = Unreadable(tell("sheet.date_in_doubt", line=line, text=quoted(text)))
        if date or time:
            self.calendar.turn_to(date, time)
            self._source = "column" if date else self._source
        if self._stake_lines:
            self._leave_out_announced_stakes()
        elif self._unclear_stake and self._stake and (self.is_at_a_break or self._is_just_dated) and not self._footers:
            line, text = self._unclear_stake  # the evening before may have had another stake, so that one ends here
            self._stake = None
            self.notes.append(tell("sheet.stake_unclear", line=line, text=quoted(text)))
        self._waiting, self._stake_lines, self._date_lines, self._unclear_stake = [], [], [], None
        self.is_at_a_break = self._is_first_deal = self._is_just_dated = False

    def _kind_of_dated_line(self, text: str, day: str, words: list[str], number: str) -> str:
        """Whether a line with a date is a "title" that dates the deals below it, a "remark", or in "doubt"."""
        in_a_sentence = bool(_IN_A_SENTENCE.search(fold(text)))
        is_talk = in_a_sentence and not self._players.isdisjoint(words)
        if self._is_just_dated and self._source == "plain":
            return "remark"
        if words in self._known_words or all(self._read.mark(word) in ("title", "article") for word in words):
            return "title"
        if self._is_first_deal and not self._source:
            is_disputed = any(self._is_before(each, day) for each in self._dates_below)
            return "remark" if is_talk else "doubt" if is_disputed else "title"
        if self._is_just_dated:
            return "remark" if in_a_sentence else "doubt"
        if number.isdecimal() and int(number) > 1:
            return "remark"
        if number == "1" or self.is_at_a_break:
            return "doubt" if in_a_sentence else "title"
        return "remark" if is_talk else "doubt"
