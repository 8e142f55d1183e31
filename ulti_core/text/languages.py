"""What the program says, in English and in Hungarian."""

import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from pathlib import Path
from string import Formatter
from typing import Any

LANGUAGES = {"en": "English", "hu": "Magyar"}
_reader = ContextVar("language", default="en")


def language() -> str:
    """The reader's: that of this command, or of the page that is being drawn."""
    return _reader.get()


def speak(chosen: str) -> None:
    _reader.set(chosen)


@contextmanager
def speaking(chosen: str) -> Iterator[None]:
    before = _reader.set(chosen)
    try:
        yield
    finally:
        _reader.reset(before)


@cache
def _locale(name: str) -> Any:
    from babel import Locale  # most commands need none

    return Locale(name)


@cache
def _symbols(name: str) -> dict[int, str]:
    symbols = _locale(name).number_symbols["latn"]
    return str.maketrans({",": symbols["group"], ".": symbols["decimal"], "-": "−"})


def number(value: float | Decimal | None, form: str = ",") -> str:
    """As the reader writes it. `form` is a format of Python's."""
    return "–" if value is None else format(value, form).translate(_symbols(language()))


class _Wording(Formatter):
    """In a text, `{count:,}` is a `number`, and `{count:deal|deals}` is the word that goes with it."""

    def format_field(self, value: Any, form: str) -> str:
        if "|" in form:
            singular, plural = form.split("|")
            return singular if _locale(language()).plural_form(value) == "one" else plural
        return number(value, form) if form else spoken(value)


class Message(str):
    """English text that carries its Hungarian, so that it can be stored once and read in either language."""

    hungarian: str

    def __new__(cls, english: str, hungarian: str | None = None) -> "Message":
        message = super().__new__(cls, english)
        message.hungarian = english if hungarian is None else hungarian
        return message


def in_language(text: object, language: str) -> str:
    return text.hungarian if language == "hu" and isinstance(text, Message) else str(text)


def spoken(text: object) -> str:
    """A message in the reader's language."""
    return in_language(text, language())


class Catalogue:
    """Folders with one folder for each language, of TOML files. Any file may add to any table."""

    def __init__(self, *folders: Path) -> None:
        self.folders = folders

    def texts(self, language: str) -> dict[str, str]:
        return _texts(self.folders, language)

    def say(self, key: str, /, **values: object) -> str:
        """A text in the reader's language. Values that are messages appear in that language too."""
        return _Wording().vformat(self.texts(language())[key], (), values)

    def tell(self, key: str, /, **values: object) -> Message:
        """A text for a reader who is not known yet."""
        with speaking("en"):
            english = self.say(key, **values)
        with speaking("hu"):
            return Message(english, self.say(key, **values))


@cache
def _texts(folders: tuple[Path, ...], language: str) -> dict[str, str]:
    return {
        f"{table}.{key}": text
        for folder in folders
        for path in sorted((folder / language).glob("*.toml"))
        for table, texts in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for key, text in texts.items()
    }


tell = Catalogue(Path(__file__).parent.with_name("locales")).tell  # the engine's own messages


def joined(separator: str, texts: Iterable[str]) -> Message:
    parts = list(texts)
    return Message(separator.join(parts), separator.join([in_language(part, "hu") for part in parts]))


def reworded(text: str, change: Callable[[str], str]) -> Message:
    """A message with the same change made in both languages."""
    return Message(change(text), change(in_language(text, "hu")))
