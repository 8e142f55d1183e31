"""When each row of a table was played, and on which evening."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from ulti_core.errors import Unreadable
from ulti_core.records.dates import day_comes_first, in_iso_form, lacks_year, parse_day_near, parse_moment, year_in

_CLOCK = re.compile(r"([01]?\d|2[0-3])[:.]([0-5]\d)(?::([0-5]\d))?(?: ?([ap])\.?m\.?)?", re.IGNORECASE)
_LONGEST_PAUSE = timedelta(hours=6)  # between two deals of one evening
_DAY = timedelta(days=1)


class Calendar:
    """It is told the dates and times of a table in order. A row without any goes on with those above it."""

    def __init__(self, dates: Collection[str], titles: Collection[str], year: int | None) -> None:
        self.day: str | None = None  # on which the evening began
        self.played_at: str | None = None
        self.undated: str | None = None  # a date that tells evenings apart, though its year is not known
        self.problem: Unreadable | None = None
        self._day_first = day_comes_first(dates)
        self._date: date | None = None  # as it was last written
        self._last: datetime | None = None  # the time of the deal above
        first = self._first_date(dates)
        self._first_day = first.isoformat() if first else None
        year = next(filter(None, map(year_in, titles)), year)
        # Dates without a year are taken near this one. From 2 April, that is the whole of its year.
        self._near = first or (date(year, 4, 2) if year else None)

    def _first_date(self, dates: Collection[str]) -> date | None:
        for text in dates:
            with suppress(Unreadable):
                return parse_moment(text, self._day_first).date()
        return None

    def is_at(self, text: str) -> bool:
        """Whether a date is that of the evening."""
        with suppress(Unreadable):
            return parse_moment(text, self._day_first).date().isoformat() == self.day
        return False

    def turn_to(self, date_text: str, time_text: str = "") -> None:
        if date_text == self.played_at == self.day and not (time_text or self.problem or self._last):
            return  # as most rows do, it repeats the date above
        if ":" in date_text and _CLOCK.fullmatch(date_text):
            date_text, time_text = "", date_text
        clock = clock_in(time_text) if time_text else None
        if date_text:
            written = self._read(date_text)
            if written is None:
                # A row that is rejected for its date stays with its neighbours, so that a correction replaces it.
                self.day = (self.day or self._first_day) if self.problem else None
                self.played_at = self._date = self._last = None
            elif ":" in date_text or written.time() != time():
                self._arrive(written, written.date())
            elif clock:
                self._arrive(datetime.combine(written, clock), written.date())
            else:
                self.day = self.played_at = date.isoformat(written)
                self._date, self._near, self._last = written.date(), written.date(), None
        elif clock and self._date:
            self._arrive(datetime.combine(self._date, clock), self._date)

    def _read(self, text: str) -> datetime | None:
        self.problem = self.undated = None
        try:
            if text[:4].isdecimal() or not lacks_year(text):
                return parse_moment(text, self._day_first)
            if self._near:
                return datetime.combine(parse_day_near(text, self._near, self._day_first), time())
            self.undated = text
        except Unreadable as problem:
            self.problem = problem
        return None

    def _arrive(self, moment: datetime, written: date) -> None:
        pause = moment.replace(tzinfo=None) - self._last if self._last else None
        if pause is not None and written == self._date and abs(pause + _DAY) < _LONGEST_PAUSE:
            moment, pause = moment + _DAY, pause + _DAY  # the clock has passed midnight, and the date has not
        if pause is None or abs(pause) >= _LONGEST_PAUSE:
            self.day = written.isoformat()
        self.played_at = in_iso_form(moment)
        self._date, self._near, self._last = written, written, moment.replace(tzinfo=None)


def clock_in(text: str) -> time | None:
    if not (match := _CLOCK.fullmatch(text)):
        return None
    hour = int(match[1]) % 12 + 12 * (match[4].lower() == "p") if match[4] else int(match[1])
    return time(hour, int(match[2]), int(match[3] or 0))
