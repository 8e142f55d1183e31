"""What the program says, in English and in Hungarian."""

import json
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from decimal import Decimal
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from string import Formatter
from typing import Any

from ulti_core.errors import printable

LANGUAGES = {"en": "English", "hu": "Magyar"}
_reader = ContextVar("language", default="en")


def language() -> str:
    """The current reader's language: that of this command, or of the page that is being drawn."""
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
    from babel import Locale  # imported late, since most commands do not need it

    return Locale(name)


@cache
def _symbols(name: str) -> dict[int, str]:
    symbols = _locale(name).number_symbols["latn"]
    return str.maketrans({",": symbols["group"], ".": symbols["decimal"], "-": "−"})


def number(value: float | Decimal | None, form: str = ",") -> str:
    """Format a number for the current language, or give a dash for None. `form` is a Python format spec."""
    return "–" if value is None else format(value, form).translate(_symbols(language()))


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class _Formatter(Formatter):
    """Fills in a text. `{count:,}` is formatted by `number`, and `{count:deal|deals}` picks singular or plural.

    `{text:capital}` capitalises the first letter; `{text:sentence}` adds a full stop and escapes control characters.
    """

    def format_field(self, value: Any, form: str) -> str:
        if "|" in form:
            singular, plural = form.split("|")
            return singular if _locale(language()).plural_form(value) == "one" else plural
        if form not in ("", "capital", "sentence"):
            return number(Decimal(value) if isinstance(value, str) else value, form)
        text = spoken(value)
        if form == "sentence":
            return printable(text if text.endswith((".", "?")) else f"{text}.")
        return capital(text) if form else text


class Message(str):
    """An English string that also keeps its `wording`, from which it can be rendered in any language.

    A wording is JSON: a key with its values; a list of pieces; or, for a name, a text for each language.
    """

    wording: Any

    def __new__(cls, english: str, wording: Any = None) -> "Message":
        message = super().__new__(cls, english)
        message.wording = str(english) if wording is None else wording
        return message


def _wording_of(value: Any) -> Any:
    if isinstance(value, Message):
        return value.wording
    if value is None or isinstance(value, bool):
        return value
    return int(value) if isinstance(value, Integral) else float(value) if isinstance(value, Real) else str(value)


def _said(wording: Any) -> Any:
    if isinstance(wording, list):
        return "".join(map(_said, wording))
    if not isinstance(wording, dict):
        return wording
    if "key" not in wording:
        return wording[language()]
    package, _, key = wording["key"].partition(":")
    return Catalogue(package).say(key, **{name: _said(value) for name, value in wording["values"].items()})


def spoken(text: object) -> str:
    """Render a message in the reader's language. A stored one stays English if this release no longer has its key."""
    if isinstance(text, Message) and language() != "en":
        with suppress(LookupError):
            return str(_said(text.wording))
    return str(text)


def in_language(text: object, language: str) -> str:
    with speaking(language):
        return spoken(text)


def to_store(text: str) -> tuple[str, str]:
    """Split a message for storage: its English text, which SQL shows, and its wording as JSON."""
    return str(text), json.dumps(_wording_of(text), ensure_ascii=False).encode(errors="backslashreplace").decode()


def from_store(english: str, wording: str | None) -> Message:
    try:
        return Message(english, wording and json.loads(wording))
    except ValueError:  # format 2 stored the Hungarian text instead
        return Message(english, {"hu": wording})


class Catalogue:
    """The translated texts of some packages, from the TOML files in each package's `locales/LANGUAGE`."""

    def __init__(self, *packages: str) -> None:
        self._packages = packages

    def texts(self, language: str) -> dict[str, str]:
        return _texts(self._packages, language)

    def say(self, key: str, /, **values: object) -> str:
        """Fill in a text in the reader's language. Values that are messages appear in that language too."""
        return _Formatter().vformat(self.texts(language())[key], (), values)

    def tell(self, key: str, /, **values: object) -> Message:
        """Make a `Message`, which can be rendered later, once the reader's language is known."""
        kept = {name: _wording_of(value) for name, value in values.items()}
        with speaking("en"):
            return Message(self.say(key, **values), {"key": f"{self._packages[0]}:{key}", "values": kept})


@cache
def _texts(packages: tuple[str, ...], language: str) -> dict[str, str]:
    return {
        f"{table}.{key}": text
        for package in packages
        for path in sorted((Path(__file__).parents[2] / package / "locales" / language).glob("*.toml"))
        for table, texts in tomllib.loads(path.read_text(encoding="utf-8")).items()
        for key, text in texts.items()
    }


tell = Catalogue("ulti_core").tell  # the engine's own messages


def joined(separator: str, texts: Iterable[str]) -> Message:
    parts = list(texts)
    return Message(separator.join(parts), [each for part in parts for each in (separator, _wording_of(part))][1:])


def sentence(place: str, text: str) -> Message:
    """Make the sentence "place: text.", where the place is something like a file or a setting."""
    return tell("words.sentence", text=joined(": ", (place, text)))
