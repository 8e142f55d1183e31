"""What a single cell says: a score, a mark, a label, or a stake."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from ulti_core.records.dates import date_in
from ulti_core.text.vocabulary import Vocabulary
from ulti_core.text.words import fold, tidy_name

CENTS = 100  # Scores are kept in hundredths until they are known to be points, since they may be money.
DEAL_NUMBER = re.compile(r"\W*|\D{0,10}?(\d{1,9})[\d./-]*\D{0,10}|[IVXL]+\.?")
_TIMES = re.compile(r"(?<![^\W\d])[x×] ?\d+|\d+ ?[x×]\b")  # as in "×20"
_INTEGER = re.compile(r"-?[0-9]{1,9}")
_NUMBER = re.compile(r"([+-]?)(\d{1,9}|\d{1,3}(?:[ ']\d{3})+|[1-9]\d{0,2}[.,](?!000)\d{3})(?:[.,](\d\d?)|,-)?(-?)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:[.,]\d{3})+(?:,-)?")
_FLOAT = re.compile(r"-?\d(\.\d+)?e[+-]?0?\d|-?\d{1,9}\.\d{7,}")  # as a spreadsheet may write a number
_AMOUNT = r"\d{1,3}(?: \d{3})\b|\d{1,6}(?:[.,]\d{1,4})?"
_STAR = re.compile("[*★☆⭐\u2217\uff0a]\ufe0f?")
_WORD = re.compile(r"[^\W\d_]+|[€$£=∑]")
_ORDINAL = re.compile(r"(?:[1-9]|i{1,3}|iv)(?:\.|st|nd|rd|th)(?: hely\w*)?")
_NOT_A_NAME = re.compile(r"=[A-Z$-]+[(\d].*|#[A-Z/0]+[!?]?|[\W\d_]*")  # a formula, its error, or no letter at all


class Cell(NamedTuple):
    """The parsed content of a cell in a player's column."""

    cents: int | None = None  # None if there is no number
    is_marked: bool = False  # with a star, or a word for sitting out
    is_money: bool = False
    is_text: bool = False
    thousands: int | None = None  # the cents if a text like "1.000" is a thousand, and not a 1 with decimals


class CellReader:
    """Parses the text of cells. Results are cached, since sheets repeat the same texts."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.score, self.label, self.header = cache(self._score), cache(self._label), cache(self._header)
        self.is_name, self.is_number, self.stake = cache(self._is_name), cache(self._is_number), cache(self._stake)

    def mark(self, text: str) -> str | None:
        return self.vocabulary.meaning("marks", text)

    def unit(self, word: str) -> str | None:
        return self.vocabulary.meaning("units", word)

    def _score(self, text: str) -> Cell:
        if _INTEGER.fullmatch(text):  # fast path: nearly all scores are plain integers
            return Cell(CENTS * int(text))
        bare, stars = _STAR.subn("", text[:200])
        bare = re.sub(r"[−–—\u2010\u2011]", "-", fold(bare).lstrip("'"))
        if not bare.strip("-:") or self.mark(bare) in ("nothing", "cross", "sits_out"):
            return Cell(is_marked=stars > 0 or self.mark(bare) == "sits_out")
        units = [self.unit(word) for word in _WORD.findall(bare)]
        bare = _WORD.sub("", bare).strip(" .") if units and all(units) else bare
        bare = re.sub(r"^([+-]) ", r"\1", re.sub(r"^\((.*)\)$", r"-\1", bare))
        number = _NUMBER.fullmatch(str(round(float(bare), 6)) if _FLOAT.fullmatch(bare) else bare)
        if not number and _THOUSANDS.fullmatch(bare):
            return Cell(None, stars > 0, "money" in units, True, CENTS * int(re.sub(r"[.,]-?", "", bare)))
        if not number or (number[1] and number[4]):
            return Cell(is_text=True)
        cents = int(re.sub(r"\D", "", number[2]) + (number[3] or "").ljust(2, "0"))
        return Cell(-cents if "-" in (number[1], number[4]) else cents, stars > 0, "money" in units)

    def _is_number(self, text: str) -> bool:
        return self.score(text).cents is not None

    def _header(self, text: str) -> str | None:
        """The role of a column with this header. If the whole is unknown, the part before a bracket is tried."""
        return self.vocabulary.meaning("headers", text) or self.vocabulary.meaning("headers", text.partition("(")[0])

    def _is_name(self, text: str) -> bool:
        if _NOT_A_NAME.fullmatch(text) or is_placing(text) or self.header(text) or self.unit(text):
            return False
        return self.score(text).is_text or text == "X"

    def _label(self, text: str) -> str | None:
        """The role that a label gives its row, or None. Only a penalty's label may go on with a reason."""
        words = [] if _INTEGER.fullmatch(text) else _WORD.findall(_TIMES.sub(" money ", fold(text[:200])))
        if not words or self.vocabulary.meaning("rows", words[0]) == "penalty":
            return "penalty" if words else None
        units, rest = set(map(self.unit, words)), " ".join(word for word in words if not self.unit(word))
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

    def _stake(self, text: str) -> Decimal | None:
        """Parse a stake from a cell like "0,5" or "20 Ft/pont"."""
        bare = " ".join(_WORD.sub(lambda word: "" if self.unit(word[0]) else word[0], fold(text)).split()).strip(" /,-")
        bare = f"{float(bare):g}" if _FLOAT.fullmatch(bare) else bare
        if not re.fullmatch(_AMOUNT, bare):
            return None
        return Decimal(re.sub(r"\D", "", bare) if _THOUSANDS.fullmatch(bare) or " " in bare else bare.replace(",", "."))

    def stake_in(self, line: str) -> Decimal | None:
        """Find the stake in a line like "Tét: 20 Ft" or "1 pont = 0,05 €"."""
        words = self._without_fees(re.findall(rf"{_AMOUNT}|{_WORD.pattern}", fold(line[:200]).replace("=", " ")))
        kinds = [self.unit(word) or self.header(word) for word in words]
        amounts = [
            word
            for word, before, after in zip(words, [None, *kinds], [*kinds[1:], None], strict=False)
            if word[0].isdecimal() and (after == "money" or (before in ("stake", "money") and after != "points"))
        ]
        pairs = pairwise(kind or self.mark(word) for kind, word in zip(kinds, words, strict=True))
        if not amounts and any({*pair} in ({"stake", "without"}, {"stake", "nothing"}) for pair in pairs):
            return Decimal(0)
        if not amounts and "stake" in kinds and not date_in(line):  # like "the stake is raised to 50"
            amounts = [word for word in words[-1:] if word[0].isdecimal()]
        return self.stake(amounts[0]) if len(amounts) == 1 and {"stake", "points"} & set(kinds) else None

    def _without_fees(self, words: list[str]) -> list[str]:
        """The words of a line, blanking any amount that follows a word like "fee" or stands right before one."""
        places = [at for at, word in enumerate(words) if not self.unit(word)]
        kinds = [None, *(self.mark(words[at]) or self.header(words[at]) for at in places), None]
        around = zip(places, kinds, kinds[2:], strict=False)
        fees = {at for at, before, after in around if before == "fee" or (after == "fee" and before != "stake")}
        return ["…" if at in fees and word[0].isdecimal() else word for at, word in enumerate(words)]

    def speaks_of_the_stake(self, line: str) -> bool:
        return any(self.header(word) == "stake" or self.mark(word) == "for_money" for word in _WORD.findall(fold(line)))

    def is_only_a_stake(self, line: str) -> bool:
        """Whether a line only sets the stake, like "innentől a tét 50 Ft" and unlike "last week the stake was 50"."""
        kinds = (self.unit(word) or self.header(word) or self.mark(word) for word in _WORD.findall(fold(line)))
        return all(kind in ("stake", "money", "points", "article", "from_here") for kind in kinds)


def amount(cents: int) -> Decimal:
    return Decimal(cents) / CENTS


@lru_cache(maxsize=1024)
def deal_number(text: str) -> str:
    """The deal's number in a label like "3." or "3. osztás". Any other label is kept as text."""
    numbers = re.findall(r"\d+", text.removesuffix(".0"))
    return (numbers[0] if len(numbers) == 1 and DEAL_NUMBER.fullmatch(text) else text.rstrip("."))[:40]


def picker(columns: Sequence[int | None]) -> Callable[[list[str]], tuple[str, ...]]:
    """Return a fast function that picks these columns from a row. A column of None gives a blank cell."""
    if len(columns) > 1 and None not in columns:
        return itemgetter(*columns)
    pick = itemgetter(*(-1 if column is None else column for column in columns), -1, -1)  # padded, to get a tuple
    return lambda cells: pick([*cells, ""])[:-2]


def is_placing(text: str) -> bool:
    return bool(_ORDINAL.fullmatch(text.lower()))
