"""Follow a table down its rows, and say at which sitting each deal was played."""

from typing import NamedTuple

from ulti_core.records.sheets.calendar import Calendar


class Sitting(NamedTuple):
    """What the deals of one evening share."""

    section: int = 0  # counts the headers and other breaks above it
    day: str | None = None
    undated: str | None = None  # a date without a year
    match: str = ""
    table: str = ""


class Sittings:
    def __init__(self, calendar: Calendar) -> None:
        self.calendar = calendar
        self._section, self._match, self._table = 0, "", ""
        self._numbers: list[str] = []  # of the sitting's deals so far
        self._current = Sitting()

    def begin_another(self) -> None:
        self._section, self._numbers, self._match, self._table = self._section + 1, [], "", ""

    def of_deal(self, date: str, time: str, number: str, match: str, table: str) -> Sitting:
        if date or time:
            self.calendar.turn_to(date, time)
        # A match or a table holds until the next one, or until the next date.
        self._match = match or ("" if date else self._match)
        self._table = table or ("" if date else self._table)
        occasion = (self.calendar.day, self.calendar.undated, self._match, self._table)
        if occasion != self._current[1:]:
            self._numbers = []
        is_first_again = number == "1" and self._numbers[:1] == ["1"] and self._numbers[-1] != "1"
        is_below_the_first = number not in ("", "0", "1") and self._numbers[-3:] == ["3", "2", "1"]  # newest first
        if is_first_again or is_below_the_first:
            self._section, self._numbers = self._section + 1, []
        if number:
            self._numbers.append(number)
        if (self._section, *occasion) != self._current:
            self._current = Sitting(self._section, *occasion)
        return self._current
