"""What a single cell says: points, a mark, a label, or a stake."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from ulti_core.text.vocabulary import Vocabulary
from ulti_core.text.words import fold, tidy_name

DEAL_NUMBER = re.compile(r"\W*|\D{0,10}?(\d{1,9})[\d./-]*\D{0,10}|[IVXL]+\.?")
_TIMES = re.compile(r"(?<![^\W\d])[x×] ?\d+|\d+ ?[x×]\b")  # as in "×20"
_NUMBER = re.compile(r"([+-]?)(\d{1,9}|\d{1,3}(?:[ ']\d{3})+|[1-9]\d{0,2}[.,](?!000)\d{3})(?:[.,]0{1,2}|,-)?(-?)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:[.,]\d{3})+(?:,-)?")
_WORD = re.compile(r"[^\W\d_]+|[€$£=∑]")
_ORDINAL = re.compile(r"(?:[1-9]|i{1,3}|iv)(?:\.|st|nd|rd|th)(?: hely\w*)?")
_NOT_A_NAME = re.compile(r"=[A-Z$-]+[(\d].*|#[A-Z/0]+[!?]?|[\W\d_]*")  # a formula, its error, or no letter at all


class Cell(NamedTuple):
    """In a player's column."""

    points: int | None = None  # None if there is no number
    sits_out: bool = False
    is_money: bool = False
    is_text: bool = False
    thousands: int | None = None  # of a text like "1.000", which may as well be a 1 with decimals


class CellReader:
    """Sheets repeat themselves, so each distinct text is read once."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.score, self.label, self.header = cache(self._score), cache(self._label), cache(self._header)
        self.is_name, self.is_number = cache(self._is_name), cache(self._is_number)

    def mark(self, text: str) -> str | None:
        return self.vocabulary.meaning("marks", text)

    def unit(self, word: str) -> str | None:
        return self.vocabulary.meaning("units", word)

    def _score(self, text: str) -> Cell:
        bare = re.sub(r"[−–—\u2010\u2011]", "-", fold(text[:200].replace("*", "")).lstrip("'"))
        mark = self.mark(bare)
        if not bare.strip("-:") or mark in ("nothing", "cross", "sits_out"):
            return Cell(sits_out="*" in text or mark == "sits_out")
        units = [self.unit(word) for word in _WORD.findall(bare)]
        if units and all(units):
            bare = _WORD.sub("", bare).strip(" .")
        bare = re.sub(r"^([+-]) ", r"\1", re.sub(r"^\((.*)\)$", r"-\1", bare))
        if re.fullmatch(r"-?\d(\.\d+)?e\+?0?\d", bare):  # a spreadsheet's scientific format
            bare = str(round(float(bare), 6))
        number = _NUMBER.fullmatch(bare)
        if not number and _THOUSANDS.fullmatch(bare):
            return Cell(None, "*" in text, "money" in units, True, int(re.sub(r"[.,]-?", "", bare)))
        if not number or (number[1] and number[3]):
            return Cell(is_text=True)
        points = int(re.sub(r"\D", "", number[2]))
        return Cell(-points if "-" in (number[1], number[3]) else points, "*" in text, "money" in units)

    def _is_number(self, text: str) -> bool:
        return self.score(text).points is not None

    def _header(self, text: str) -> str | None:
        """The role of a column with this header. What stands in brackets only explains it."""
        meaning = self.vocabulary.meaning
        return meaning("headers", text) or meaning("headers", text.partition("(")[0])

    def _is_name(self, text: str) -> bool:
        if _NOT_A_NAME.fullmatch(text) or is_placing(text) or self.header(text) or self.unit(text):
            return False
        return self.score(text).is_text or text == "X"

    def _label(self, text: str) -> str | None:
        """The role of a row with this label."""
        words = _WORD.findall(_TIMES.sub(" money ", fold(text[:200])))
        units = {self.unit(word) for word in words}
        rest = " ".join(word for word in words if not self.unit(word))
        role = self.vocabulary.meaning("rows", rest)
        if "money" in units and (not rest or role in ("sum", "subtotal", "money")):
            return "money"
        return "sum" if "points" in units and not rest else role

    def without_units(self, header: str) -> str:
        """A player's name, from a header like "Anna (Ft)" or "Anna összesen"."""
        name, _, last = header.replace("(", " (").strip().rpartition(" ")
        is_unit = self.unit(last.strip("()")) or self.header(last) == "running_total"
        return tidy_name(name.rstrip(" -–:") if name and is_unit else header).strip("*")

    def names_money(self, text: str) -> bool:
        return any(self.unit(word) == "money" for word in _WORD.findall(fold(text)))

    def stake_in(self, line: str) -> int | None:
        """From a line like "Tét: 20 Ft" or "1 pont = 20 Ft"."""
        words = re.findall(rf"\d{{1,6}}(?:[.,]\d+)?|{_WORD.pattern}", fold(line[:200]).replace("=", " "))
        kinds = [self.unit(word) or self.header(word) for word in words]
        amounts = [
            int(word)
            for word, before, after in zip(words, [None, *kinds], [*kinds[1:], None], strict=False)
            if word.isdecimal() and (after == "money" or (before == "stake" and after != "points"))
        ]
        return amounts[0] or None if len(amounts) == 1 and {"stake", "points"} & set(kinds) else None


@lru_cache(maxsize=1024)
def deal_number(text: str) -> str:
    """What is kept of a label like "3." or "3. osztás"."""
    numbers = re.findall(r"\d+", text.removesuffix(".0"))
    return (numbers[0] if len(numbers) == 1 and DEAL_NUMBER.fullmatch(text) else text.rstrip("."))[:40]


def picker(columns: Sequence[int | None]) -> Callable[[list[str]], tuple[str, ...]]:
    """A quick way to some cells of a row. Where there is no column, the cell is blank."""
    pick = itemgetter(*(-1 if column is None else column for column in columns), -1, -1)  # fewer than two give no tuple
    return lambda cells: pick([*cells, ""])[:-2]


def is_placing(text: str) -> bool:
    return bool(_ORDINAL.fullmatch(text.lower()))
