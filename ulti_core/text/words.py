"""Normalise words and names so that they can be compared, and prepare texts for output."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from ulti_core.text.languages import Message, joined, tell

_MOST_LISTED = 12


def fold(text: str) -> str:
    """Lower case, without accents or stray spaces."""
    if text.isascii():
        return " ".join(text.lower().split())
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf")).split())


def words_in(text: str) -> list[str]:
    """The words of a text: its runs of letters, after `fold`."""
    return re.findall(r"[^\W\d_]+", fold(text))


@lru_cache(maxsize=4096)
def tidy_name(name: str) -> str:
    """Normalise a name's Unicode form and spaces, keeping its case and accents."""
    return " ".join(unicodedata.normalize("NFC", name.replace("\u200b", "").replace("\ufeff", "")).split())


def listed(texts: Iterable[str]) -> Message:
    """Join texts with commas for a message. A long list is cut to the first few and a count of the rest."""
    shown = list(texts)
    if len(shown) > _MOST_LISTED + 1:
        shown[_MOST_LISTED:] = [tell("words.more", count=len(shown) - _MOST_LISTED)]
    return joined(", ", shown)


def spreadsheet_safe(text: str) -> str:
    """Escape a CSV cell that a spreadsheet would take for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


TableKey = tuple[str | None, str]


def table_key(day: str | None, match: str | None) -> TableKey:
    """The date and the folded name of a match, by which a sheet or a score is known as a tournament's table."""
    return day, fold(tidy_name(match or ""))
