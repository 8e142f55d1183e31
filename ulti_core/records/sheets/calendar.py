"""When each row of a table was played, and at which sitting."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from ulti_core.errors import Unreadable
from ulti_core.records.dates import day_comes_first, lacks_year, parse_day_near, parse_moment

_CLOCK = re.compile(r"([01]?\d|2[0-3])[:.]([0-5]\d)(?::([0-5]\d))?(?: ?([ap])\.?m\.?)?", re.IGNORECASE)
_LONGEST_PAUSE = timedelta(hours=6)  # between two deals of one evening
_DAY = timedelta(days=1)


class SheetSitting(NamedTuple):
    """The key that groups a table's rows into evenings: the deals of one evening have equal values."""

    section: int = 0  # counts the headers and other breaks above it
    day: str | None = None
    undated: str | None = None  # a date that tells evenings apart, though its year is not known
    turn: int = 0  # the index of the sitting within its day
    match: str = ""
    table: str = ""
    again: int = 0  # how many times the deal numbers have restarted


class Calendar:
    """Tracks the date, time and sitting while a table's rows are read in order. An undated row inherits them."""

    def __init__(self, dates: Collection[str], year: int | None, zone: tzinfo | None) -> None:
        self.sitting = SheetSitting()
        self.played_at: str | None = None
        self.problem: Unreadable | None = None
        self._zone, self._day_first = zone, day_comes_first(dates)
        self._date: date | None = None  # the date last written in the table
        self._last: datetime | None = None  # the time of the deal above
        self._starts: dict[date, list[datetime]] = {}  # the start times of each day's sittings
        # For each sitting: its latest restart, and the deal numbers since then.
        self._numbers: dict[SheetSitting, tuple[SheetSitting, list[str]]] = {}
        self._first = next(filter(None, map(self.day_of, dates)), None)
        # A date without a year gets the year that puts it near this one. With 2 April, that is always the same year.
        self._near = date.fromisoformat(self._first) if self._first else date(year, 4, 2) if year else None

    def day_of(self, text: str) -> str | None:
        with suppress(Unreadable):
            return parse_moment(text, self._day_first).date().isoformat()
        return None

    def begin_another(self) -> None:
        self.sitting = self.sitting._replace(section=self.sitting.section + 1, match="", table="")

    def seat(self, number: str, match: str, table: str, is_dated: bool) -> SheetSitting:
        """Return the next deal's sitting. A blank match or table repeats the one above, unless the row is dated."""
        if not is_dated:
            match, table = match or self.sitting.match, table or self.sitting.table
        if match != self.sitting.match or table != self.sitting.table:
            self.sitting = self.sitting._replace(match=match, table=table)
        if not (number or self._numbers):
            return self.sitting
        sitting, numbers = self._numbers.setdefault(self.sitting, (self.sitting, []))
        is_first_again = number == "1" and numbers[:1] == ["1"] and numbers[-1] != "1"
        if is_first_again or (number not in ("", "0", "1") and numbers[-3:] == ["3", "2", "1"]):  # or newest first
            sitting, numbers = self._numbers[self.sitting] = sitting._replace(again=sitting.again + 1), []
        numbers += [number] if number else []
        return sitting

    def turn_to(self, date_text: str, time_text: str = "") -> None:
        if date_text == self.played_at == self.sitting.day and not (time_text or self.problem):
            return  # fast path: most rows repeat the date above
        if ":" in date_text and _CLOCK.fullmatch(date_text):
            date_text, time_text = "", date_text
        clock = clock_in(time_text) if time_text else None
        written = self._read(date_text) if date_text else None
        if written and written.tzinfo:
            self._arrive(written.astimezone(self._zone))
        elif written and (clock or ":" in date_text or written.time() != time()):
            self._arrive(datetime.combine(written, clock or written.time()))
        elif written:
            self._date, self._near, self.played_at = written.date(), written.date(), date.isoformat(written)
            if self.played_at != self.sitting.day:
                self.sitting, self._last = self.sitting._replace(day=self.played_at, undated=None, turn=0), None
        elif clock and self._date:
            self._arrive(datetime.combine(self._date, clock))

    def _read(self, text: str) -> datetime | None:
        self.problem = None
        try:
            if text[:4].isdecimal() or not lacks_year(text):
                return parse_moment(text, self._day_first)
            if self._near:
                return datetime.combine(parse_day_near(text, self._near, self._day_first), time())
            self.sitting = self.sitting._replace(day=None, undated=text)
        except Unreadable as problem:
            # A row that is rejected for its date stays with its neighbours, so that a correction replaces it.
            self.problem, self.sitting = problem, self.sitting._replace(day=self.sitting.day or self._first)
        self.played_at = self._date = self._last = None
        return None

    def _arrive(self, moment: datetime) -> None:
        local, day = moment.replace(tzinfo=None), moment.date()
        if self._last and day == self._date and abs(local + _DAY - self._last) < _LONGEST_PAUSE:
            moment, local = moment + _DAY, local + _DAY  # the clock has passed midnight, and the date has not
        runs_back_past_midnight = self._last and day == self._date and local - self._last > _DAY - _LONGEST_PAUSE / 3
        if not self._last or (abs(local - self._last) >= _LONGEST_PAUSE and not runs_back_past_midnight):
            starts = self._starts.setdefault(day, [])
            starts += [] if any(abs(local - start) < _LONGEST_PAUSE for start in starts) else [local]
            turn = min(range(len(starts)), key=lambda each: abs(local - starts[each]))
            self.sitting = self.sitting._replace(day=day.isoformat(), undated=None, turn=turn)
        is_only_a_day = moment.isoformat() == f"{self.sitting.day}T00:00:00"  # as a spreadsheet may write a date
        self.played_at = self.sitting.day if is_only_a_day else moment.isoformat()
        self._date, self._near, self._last = day, day, local


def clock_in(text: str) -> time | None:
    if not (match := _CLOCK.fullmatch(text)):
        return None
    hour = int(match[1]) % 12 + 12 * (match[4].lower() == "p") if match[4] else int(match[1])
    return time(hour, int(match[2]), int(match[3] or 0))
