"""Translate a row's cells, under any headers and in a club's own words, into a `Story` in standard words."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from ulti_core.errors import Unreadable
from ulti_core.records.fields import find_seat
from ulti_core.records.sheets.cells import CENTS, CellReader
from ulti_core.records.sheets.phrases import without_articles
from ulti_core.records.sheets.story import NO_STORY, NOT_TOLD, Story
from ulti_core.text.vocabulary import split_words
from ulti_core.text.words import tidy_name, words_in

_SECTIONS = ("contracts", "calls", "kontras", "results", "bonuses")
TICKS = {"+", "✓", "✔"}


class StoryReader:
    def __init__(self, roles: Sequence[str], names: tuple[str, ...], read: CellReader, has_ticks: bool = False) -> None:
        """`roles` has the role of each cell that `story` gets. With `has_ticks`, a dash or a cross means failed."""
        self.story = cache(self._story)
        self.unknown_results: dict[str, None] = {}
        self._roles, self._names, self._read = roles, names, read
        self._results = {"yes": "made", "no": "failed"} | dict.fromkeys(("nothing", "cross") * has_ticks, "failed")

    def _story(self, texts: tuple[str, ...]) -> Story:
        told: dict[str, str] = {}
        for role, text in zip(self._roles, texts, strict=True):
            said = text and (self._declarer(text) if role == "declarer" else self._in_standard_words(role, text))
            # Two columns for kontra are its level and its caller; two for silent bonuses are two bonuses.
            told[role] = (", " if role == "silent" else " ").join(filter(None, (told.get(role), said)))
        if not any(told.values()):
            return NO_STORY
        revoke, result = told.pop("remark", ""), told.pop("result", "")
        if Story(**told).names_a_contract:
            told = {"kontra": NOT_TOLD, "failed": result or NOT_TOLD, "silent": NOT_TOLD} | told
        return Story(**told | {"failed": revoke or told.get("failed") or result})

    def _declarer(self, text: str) -> str:
        with suppress(Unreadable):
            return text if text.isdigit() else self._names[find_seat(text, self._names)]
        return {"nothing": "", "unknown": NOT_TOLD}.get(self._read.mark(text) or "", tidy_name(text))

    def _in_standard_words(self, role: str, text: str) -> str:
        vocabulary = self._read.vocabulary
        if role == "silent" and self._read.score(text).cents == 100 * CENTS and text[-1].isdigit():
            text = "100"  # which a spreadsheet took for a number, and may have written as 100.0
        mark = None if text in self._names else self._read.mark(text)
        words = vocabulary.respell(text, *_SECTIONS, "marks")
        if role in ("remark", "result") and names_a_revoke(text, self._read):
            return words
        if role == "remark":
            return ""
        if role == "result":
            return self._results.get(mark or "", "") if mark else self._result(words)
        if mark in ("unknown", "nothing", "no"):
            return NOT_TOLD if mark == "unknown" else ""
        return (role == "failed" and vocabulary.meaning("results", text)) or words

    def _result(self, words: str) -> str:
        """Translate a cell of the column `result` into the wording of the column `failed`."""
        if meaning := self._read.vocabulary.meaning("results", words):
            return meaning
        if {"made", "failed"} & set(split_words(without_articles(words), *_SECTIONS) or ()):
            return words
        self.unknown_results[words] = None
        return ""


def names_a_revoke(text: str, read: CellReader) -> bool:
    return "revoke" in map(read.mark, words_in(text[:200]))
