"""The words that people use for headers, contracts, cards and results. They are data, and a club can add its own."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

from ulti_core.errors import UltiError, nearest, quoted
from ulti_core.text.languages import tell
from ulti_core.text.toml import load_toml
from ulti_core.text.words import fold

Sections = dict[str, dict[str, list[str]]]  # by section, the words for each meaning
_STANDARD: Sections = load_toml(Path(__file__).with_name("words.toml"))
_LONGEST_TEXT = 200
_LONGEST_PHRASE = 4  # words


@lru_cache(maxsize=16384)
def spelling(text: str) -> str:
    """Normalise a word for look-up: its folded letters and digits or, if it has none, its symbols."""
    return re.sub(r"[\W_]", "", fold(text)) or fold(text)


def _by_spelling(meanings: dict[str, list[str]]) -> dict[str, str]:
    return {spelling(word): meaning for meaning, words in meanings.items() for word in (meaning, *words)}


class Vocabulary:
    def __init__(self, own: Sections | None = None) -> None:
        self._own = {section: _by_spelling(meanings) for section, meanings in (own or {}).items()}
        self._all = {section: _by_spelling(each) | self._own.get(section, {}) for section, each in _STANDARD.items()}

    def words(self, section: str) -> dict[str, str]:
        """Map each normalised spelling in a section to its meaning."""
        return self._all[section]

    def meaning(self, section: str, text: str) -> str | None:
        """Look up the whole text in a section, or return None. Words inside it are not matched."""
        return self._all[section].get(spelling(text)) if len(text) <= _LONGEST_TEXT else None

    def respell(self, text: str, *sections: str) -> str:
        """Replace the club's own words in a text with standard ones, so it can be read without the club's file."""
        own = {word: meaning for section in sections for word, meaning in self._own.get(section, {}).items()}
        if not own:
            return text
        pieces, start = re.split(r"([\s,;:]+)", text), 0  # words at even indices, separators at odd ones
        while start < len(pieces):
            for end in range(start + 2 * _LONGEST_PHRASE - 1, start, -2):
                if meaning := own.get(spelling("".join(pieces[start:end]))):
                    pieces[start:end] = [meaning]
                    break
            start += 2
        return "".join(pieces)


STANDARD = Vocabulary()


@lru_cache(maxsize=8192)
def split_words(text: str, *sections: str) -> tuple[str, ...] | None:
    """Split a text into standard words, even glued ones, and return their meanings. None if any part is unknown."""
    if len(text) > _LONGEST_TEXT:
        return None
    known = {word: meaning for section in sections for word, meaning in STANDARD.words(section).items()}
    letters = spelling(text)[:_LONGEST_TEXT]
    readings: dict[int, tuple[str, ...]] = {len(letters): ()}  # by index, the meanings of the letters from there on
    for start in reversed(range(len(letters))):
        if end := max((end for end in readings if letters[start:end] in known), default=None):
            readings[start] = (*known[letters[start:end]].split(), *readings[end])
    return readings.get(0)


def load_vocabulary(path: Path | None) -> Vocabulary:
    """The standard words, and those of a club's file if it exists."""
    if path is None or not path.exists():
        return STANDARD
    try:
        return Vocabulary(_checked(load_toml(path)))
    except UltiError as problem:
        raise UltiError(tell("words.unreadable", path=path, cause=problem.message)) from None


def _checked(sections: dict[str, Any]) -> Sections:
    for section, meanings in sections.items():
        if section not in _STANDARD or not isinstance(meanings, dict):
            raise UltiError(tell("words.no_section", name=quoted(section), choices=", ".join(_STANDARD)))
        for meaning, words in meanings.items():
            # A club's word may stand for a whole contract of several words, so check each of them.
            for each in meaning.split() or [""] if section == "contracts" else [meaning]:
                if each not in _STANDARD[section]:
                    meant = nearest(each, _STANDARD[section])
                    raise UltiError(tell("words.no_meaning", name=quoted(each), section=section, meant=meant))
            if not isinstance(words, list) or not all(isinstance(word, str) and spelling(word) for word in words):
                raise UltiError(tell("words.not_a_list", name=quoted(meaning)))
    return sections
