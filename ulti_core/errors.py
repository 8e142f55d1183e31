"""Errors whose message is written for the user."""

import difflib
from collections.abc import Iterable


class UltiError(Exception):
    """Something that the user can put right. The command line shows it without a traceback."""

    @property
    def message(self) -> str:
        """The text as it was given. Unlike `str(error)`, a `Message` keeps its wording."""
        return self.args[0] if self.args and isinstance(self.args[0], str) else str(self)


class RulesError(UltiError):
    """A rule set that cannot be found or used."""


class Unreadable(UltiError):
    """Text that is not a record, a card or a contract."""


class IllegalAction(UltiError):
    """A move that the rules forbid."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason = reason


def nearest(word: object, choices: Iterable[str]) -> str:
    """The choice that a mistyped word most resembles."""
    return difflib.get_close_matches(str(word)[:100].lower(), list(choices), n=1, cutoff=0)[0]


def quoted(text: object, limit: int = 60) -> str:
    """A user's text for a message: short, and with control characters spelled out."""
    text = str(text)
    return repr(text if len(text) <= limit else text[:limit] + "…")


def printable(text: str) -> str:
    """Text that cannot steer a terminal: control characters are spelled out."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)
