"""Tell a title, whose date holds for the deals below it, from a remark that only mentions one."""

import re
from bisect import bisect_left
from contextlib import suppress
from itertools import takewhile
from operator import itemgetter
from typing import Literal

from ulti_core.errors import Unreadable
from ulti_core.records.dates import date_in, lacks_year, parse_moment
from ulti_core.records.sheets.cells import CellReader, deal_number
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.grids import Grid
from ulti_core.records.sheets.tables import Table
from ulti_core.text.words import fold, words_in

Kind = Literal["date", "title", "remark", "doubt"]

_REACH = 20  # lines from a title to the scores around it
# A date as part of a sentence: "1-jén", "13-ig", "on 13 March".
_IN_A_SENTENCE = re.compile(r"\d\.?-j?[ae]?(?:n|ig|r[ae]|tol)\b|\b(?:on|by|until|till|since|from) \d")


class DateLines:
    def __init__(self, table: Table, columns: Columns, read: CellReader, titles: frozenset[str]) -> None:
        self.titles = titles  # the words of those so far, which the next is likely to repeat
        self._lines = [*table.above, (table.line, table.header), *table.rows]
        self._headers, self._columns, self._read = {table.line, *table.header_lines}, columns, read
        self._players = {word for name in columns.players.values() for word in words_in(name)}
        self._last_title: int | None = None

    def kind(self, line: int, text: str, is_first: bool) -> Kind:
        """Of a line with a date in it. With `is_first`, no date stands above it."""
        if self._is_plain(text):
            return "date"
        date_words = words_in(date_in(text) or "")
        words = [word for word in words_in(text) if word not in date_words and not self._is_plain(f"{word} 2000.1.1")]
        kind = self._kind(line, text, words, is_first)
        if kind == "title":
            self.titles, self._last_title = self.titles | {" ".join(words)}, line
        return kind

    def _kind(self, line: int, text: str, words: list[str], is_first: bool) -> Kind:
        (before, above), (after, below) = self._neighbours(line)
        is_dated = any(self._is_plain(" ".join(cells)) for _, cells in before + after)
        if is_dated or self._cell(below, "date"):
            return "remark"  # the deals have a plainer date
        if " ".join(words) in self.titles or all(self._read.mark(word) in ("title", "article") for word in words):
            return "title"
        in_a_sentence = bool(_IN_A_SENTENCE.search(fold(text)))
        is_talk = in_a_sentence and not self._players.isdisjoint(words)
        if is_first and not above:
            return "remark" if is_talk else "title"
        if any(each == self._last_title for each, _ in before):
            return "remark" if in_a_sentence else "doubt"
        number = deal_number(self._cell(below, "deal"))
        if not below or (number.isdecimal() and int(number) > 1):
            return "remark"
        has_header = any(each in self._headers for each, _ in before + after)
        if number == "1" or has_header or "sum" in map(self._read.label, above):
            return "doubt" if in_a_sentence else "title"
        return "remark" if is_talk else "doubt"

    def _is_plain(self, text: str) -> bool:
        """Whether a line is a date with no more than its weekday, its time, or a word like "date:"."""
        text = " ".join(word for word in text.split() if self._read.header(word) not in ("date", "time"))
        if not date_in(text):
            return False
        with suppress(Unreadable):
            return bool(lacks_year(text) or parse_moment(text, day_first=True))
        return not words_in(text)

    def _neighbours(self, line: int) -> list[tuple[Grid, list[str]]]:
        """Upwards and downwards: the lines as far as the nearest scores, and the cells of those."""
        place = bisect_left(self._lines, line, key=itemgetter(0))
        found = []
        for lines in self._lines[max(0, place - _REACH) : place][::-1], self._lines[place + 1 : place + _REACH]:
            between = list(takewhile(lambda each: sum(map(self._read.is_number, each[1])) < 3, lines))
            found.append((between, lines[len(between)][1] if len(between) < len(lines) else []))
        return found

    def _cell(self, cells: list[str], role: str) -> str:
        return next((cells[column] for column in self._columns.all(role) if column < len(cells)), "")
