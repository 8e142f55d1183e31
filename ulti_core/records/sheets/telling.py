"""From a row's cells, under any headers and in a club's own words, to its story in standard ones."""

from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from ulti_core.errors import Unreadable
from ulti_core.records.record import find_seat
from ulti_core.records.sheets.cells import CellReader, picker
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.grids import Grid
from ulti_core.records.sheets.phrases import without_articles
from ulti_core.records.sheets.reading import STORY
from ulti_core.records.sheets.story import NO_STORY, NOT_TOLD, Story
from ulti_core.text.vocabulary import split_words
from ulti_core.text.words import tidy_name

_SECTIONS = ("contracts", "calls", "kontras", "results", "bonuses")
_TICKS = {"+", "✓", "✔"}
_HUNDRED = 100


class StoryReader:
    def __init__(self, rows: Grid, columns: Columns, names: tuple[str, ...], read: CellReader) -> None:
        self.unknown_results: dict[str, None] = {}
        self._names, self._read = names, read
        own = columns.all(*STORY, "result")
        self._roles, self._cells = [columns.roles[column] for column in own], picker(own)
        self._story = cache(self._read_story)
        self._results = {"yes": "made", "no": "failed"}  # by the mark in the column `result`
        if any(cells[column] in _TICKS for column in columns.all("result") for _, cells in rows):
            self._results |= {"nothing": "failed", "cross": "failed"}

    def story(self, cells: list[str]) -> Story:
        return self._story(self._cells(cells))

    def _read_story(self, texts: tuple[str, ...]) -> Story:
        told: dict[str, str] = {}
        for role, text in zip(self._roles, texts, strict=True):
            said = self._declarer(text) if role == "declarer" else self._in_standard_words(role, text)
            # Two columns for kontra are its level and its caller; two for silent bonuses are two bonuses.
            told[role] = (", " if role == "silent" else " ").join(filter(None, (told.get(role), said)))
        if not any(told.values()):
            return NO_STORY
        result = told.pop("result", "")
        story = Story(**told)
        unsaid = NOT_TOLD if "failed" not in told and story.names_a_contract else ""
        return replace(story, failed=story.failed or result or unsaid)

    def _declarer(self, text: str) -> str:
        with suppress(Unreadable):
            return text if text.isdigit() else self._names[find_seat(text, self._names)]
        return {"nothing": "", "unknown": NOT_TOLD}.get(self._read.mark(text) or "", tidy_name(text))

    def _in_standard_words(self, role: str, text: str) -> str:
        vocabulary = self._read.vocabulary
        if role == "silent" and self._read.score(text).points == _HUNDRED and text[-1].isdigit():
            text = str(_HUNDRED)  # which a spreadsheet took for a number, and may have written as 100.0
        mark = None if text in self._names else self._read.mark(text)
        words = vocabulary.respell(text, *_SECTIONS, "marks")
        if role == "result":
            return self._results.get(mark or "", "") if mark or not text else self._result(words)
        if mark == "unknown":
            return NOT_TOLD if role in ("contract", "failed") else words
        return "" if mark in ("nothing", "no") else (role == "failed" and vocabulary.meaning("results", text)) or words

    def _result(self, words: str) -> str:
        """A cell of the column `result`, as the column `failed` would have it."""
        if meaning := self._read.vocabulary.meaning("results", words):
            return meaning
        if {"made", "failed"} & set(split_words(without_articles(words), *_SECTIONS) or ()):
            return words
        self.unknown_results[words] = None
        return ""
