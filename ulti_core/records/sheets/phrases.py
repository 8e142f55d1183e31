"""Tokenize a cell that lists parts, players and calls or results, like "ulti:Anna, rekontra parti"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ulti_core.errors import Unreadable, quoted
from ulti_core.kernel.codes import Part
from ulti_core.records.fields import find_seat
from ulti_core.rules.contracts import PARTS_BY_NAME, own_hundred
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import STANDARD, split_words
from ulti_core.text.words import fold, tidy_name

Seats = tuple[str, ...]  # the three who play, and then whoever sits out


class UnknownWords(Unreadable):
    """Raised for words that we cannot score, which may be a club's own. The row still counts by its points."""


class Word(NamedTuple):
    kind: str  # "part", "name", a section of the vocabulary, or "other"
    value: Any  # a `Part`, a seat, a meaning, or the text


def without_articles(text: str) -> str:
    return " ".join(word for word in text.split() if STANDARD.meaning("marks", word) != "article")


def active_seat(name: str, seats: Seats) -> int:
    if name.strip().isdigit() and name.strip() not in seats:
        raise Unreadable(tell("story.not_a_name", name=quoted(name)))
    seat = find_seat(name, seats)
    if seat == 3:
        raise Unreadable(tell("story.sits_out", name=quoted(name)))
    return seat


def phrases(text: str, parts: list[Part], seats: Seats, *sections: str) -> Iterator[list[Word]]:
    """Split a cell at commas and semicolons into lists of words. A bare `100` means the hundred among `parts`."""
    phrase: list[Word] = []
    for place, piece in enumerate(_separators(seats).split(tidy_name(text[:200]).casefold()) if text else ()):
        if place % 2 == 0:
            phrase += _words(piece, parts, seats, sections)
        elif piece not in ",;":
            phrase.append(Word("name", active_seat(piece, seats)))
        elif phrase:
            yield phrase
            phrase = []
    if phrase:
        yield phrase


def clauses(text: str, parts: list[Part], seats: Seats, *sections: str) -> Iterator[dict[str, list[Any]]]:
    """Split a cell into clauses: the words' values by kind. A clause ends at a comma, or where a kind recurs."""
    for phrase in phrases(text, parts, seats, *sections):
        clause: dict[str, list[Any]] = {}
        for before, word in zip([phrase[0], *phrase], phrase, strict=False):
            if word.kind in clause and word.kind != before.kind:
                yield clause
                clause = {}
            clause.setdefault(word.kind, []).append(word.value)
        yield clause


@lru_cache(maxsize=1024)
def _separators(seats: Seats) -> re.Pattern[str]:
    """A pattern for commas and players' names. A name that is a game word, like Piros, matches only after a colon."""
    names = sorted({spelt for name in seats for spelt in (name.casefold(), fold(name))}, key=len, reverse=True)
    patterns = [
        ("(?:(?<=:)|(?<=: ))" if split_words(name, "contracts") else r"(?<!\w)") + re.escape(name) for name in names
    ]
    return re.compile(rf"((?:{'|'.join(patterns)})(?!\w)|[,;])")


def _words(text: str, parts: list[Part], seats: Seats, sections: tuple[str, ...]) -> Iterator[Word]:
    if not re.search(r"[\w×✓✔?]", text):
        return
    if len(pieces := re.split(r"(?<=\w) ([x×]\d+)\b", text)) > 1:  # a part and its multiplier, as in "ulti x4"
        yield from (word for piece in pieces for word in _words(piece, parts, seats, sections))
        return
    meanings = split_words(without_articles(text), "contracts", *sections)
    if meanings is None and (stranger := text.partition(":")[2].strip()):
        find_seat(stranger, seats)
    if meanings is None:
        yield Word("other", text.strip(" :()"))
    for meaning in meanings or ():
        if meaning in PARTS_BY_NAME and meaning != "marriage":
            yield Word("part", own_hundred(PARTS_BY_NAME[meaning], parts))
        yield from (Word(section, meaning) for section in sections if STANDARD.meaning(section, meaning) == meaning)
