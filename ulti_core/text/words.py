"""People's words and names, made comparable."""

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
    """Its runs of letters, folded."""
    return re.findall(r"[^\W\d_]+", fold(text))


@lru_cache(maxsize=4096)
def tidy_name(name: str) -> str:
    """One spelling for a name that differs only in Unicode form or spaces."""
    return " ".join(unicodedata.normalize("NFC", name.replace("\u200b", "").replace("\ufeff", "")).split())


def listed(texts: Iterable[str]) -> Message:
    """Some texts for a message: all of them, or the first few and a count."""
    shown = list(texts)
    if len(shown) > _MOST_LISTED + 1:
        shown[_MOST_LISTED:] = [tell("words.more", count=len(shown) - _MOST_LISTED)]
    return joined(", ", shown)


def spreadsheet_safe(text: str) -> str:
    """A CSV cell that no spreadsheet takes for a formula."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
