"""What the program says, in English and in Hungarian."""

import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "hu": "Magyar"}


class Message(str):
    """English text that carries its Hungarian, so that it can be stored once and read in either language."""

    hungarian: str

    def __new__(cls, english: str, hungarian: str | None = None) -> "Message":
        message = super().__new__(cls, english)
        message.hungarian = english if hungarian is None else hungarian
        return message


def in_language(text: object, language: str) -> str:
    return text.hungarian if language == "hu" and isinstance(text, Message) else str(text)


@dataclass(frozen=True)
class Catalogue:
    """A folder for each language, of TOML files. Any file may add to any table."""

    folder: Path

    def texts(self, language: str) -> dict[str, str]:
        return _texts(self.folder, language)

    def tell(self, key: str, /, **values: object) -> Message:
        """Values that are messages themselves appear in the same language."""
        translated = {name: getattr(value, "hungarian", value) for name, value in values.items()}
        return Message(self.texts("en")[key].format(**values), self.texts("hu")[key].format(**translated))


@cache
def _texts(folder: Path, language: str) -> dict[str, str]:
    return {
        f"{table}.{key}": text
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
