"""Follow who takes over a player's column in the middle of a table."""

import re
from collections.abc import Iterator, Mapping

from ulti_core.errors import Unreadable, quoted
from ulti_core.records import limits
from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.rows import Row
from ulti_core.records.sheets.story import NO_STORY
from ulti_core.text.languages import Message, tell
from ulti_core.text.words import tidy_name, words_in

_NAME = re.compile(r"[^\W\d_]+(?:\.?[ -][^\W\d_]+){0,2}\.?")


class Substitutes:
    def __init__(
        self, columns: Columns, names: tuple[str, ...], read: CellReader, spellings: Mapping[str, str]
    ) -> None:
        self._columns, self._header, self._read = list(columns.players), names, read
        self._known = dict(spellings)

    def seat(self, rows: list[Row]) -> Iterator[Message]:
        """Give each deal its players, or the reason why they are not known. Each change gets a note."""
        players, doubt = self._header, None
        since: Row | None = None  # a deal of the evening on which the players last changed
        above: Row | None = None
        last_deal = max((row.line for row in rows if row.role == "deal"), default=0)
        for row in rows:
            if row.role == "header":
                players, doubt, since = self._header, None, None
            elif row.line < last_deal and (written := self._names_in(row)):
                seated = tuple(written.get(place, name) for place, name in enumerate(players))
                if len(set(seated)) < len(seated) or not all(map(self._is_sure, written, written.values())):
                    row.role, doubt = "left_out", _doubt(row)
                    continue
                for old, new in zip(players, seated, strict=True):
                    if old != new:
                        yield tell("sheet.substitute", line=row.line, new=new, old=old)
                self._known |= {name.casefold(): name for name in seated}
                row.role, players, since = "header", seated, None
            elif row.role == "left_out" and "replaces" in map(self._read.mark, words_in(" ".join(row.cells))):
                doubt = _doubt(row)
            elif row.role == "date" and (doubt or players != self._header):
                since = since or above
            elif row.role == "deal" and (doubt or players != self._header):
                since = since or row
                if row.sitting.day != since.sitting.day:
                    row.problem = row.problem or Unreadable(tell("sheet.substitute_stayed"))
                row.players, row.problem = players, row.problem or doubt
            above = row if row.role == "deal" else above

    def _names_in(self, row: Row) -> dict[int, str]:
        """By place, if the players' cells of a row hold nothing but what may be names."""
        if not row.scores.texts or row.scores.points or row.story is not NO_STORY:
            return {}
        if row.role not in ("left_out", "deal") or any(map(self._read.label, row.cells)):
            return {}
        cells = {place: tidy_name(row.cells[column]) for place, column in enumerate(self._columns)}
        texts = {place: text for place, text in cells.items() if self._read.score(text).is_text}
        if not all(map(self._may_be_a_name, texts, texts.values())):
            return {}
        return {place: self._known.get(text.casefold(), text) for place, text in texts.items()}

    def _may_be_a_name(self, place: int, text: str) -> bool:
        if text.casefold() in self._known:
            return True
        if not _NAME.fullmatch(text) or not self._read.is_name(text) or len(text) > limits.NAME_LENGTH:
            return False
        if any(self._read.mark(word) in ("pause", "title") for word in words_in(text)):
            return False
        # Remarks stand in the first column, and only a capital sets a name apart from them.
        return self._is_written_as_a_name(text) or self._columns[place] > 0

    def _is_sure(self, place: int, name: str) -> bool:
        return name.casefold() in self._known or (self._columns[place] > 0 and self._is_written_as_a_name(name))

    def _is_written_as_a_name(self, text: str) -> bool:
        return text.istitle() or any(all(map(case, (text, *self._header))) for case in (str.isupper, str.islower))


def _doubt(row: Row) -> Unreadable:
    text = " ".join(row.scores.texts or filter(None, row.cells))
    return Unreadable(tell("sheet.substitute_in_doubt", line=row.line, text=quoted(text, 40)))
