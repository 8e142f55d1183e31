"""Results go to standard output, progress and notes to standard error. Users' text stays text."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from typing import Any

import msgspec

from ulti_core.text.languages import in_language
from ulti_core.text.words import printable

NOT_ALL_OK, COULD_NOT_RUN = 1, 2
_JSON = msgspec.json.Encoder(enc_hook=str, decimal_format="number")


_language = ContextVar("language", default="en")


def speak(language: str | None) -> None:
    """Choose the language of the messages that have two. With None, it is the system's."""
    system = next(filter(None, map(os.environ.get, ("ULTI_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    _language.set(language or ("hu" if system.startswith("hu") else "en"))


def spoken(text: str) -> str:
    return in_language(text, _language.get())


def note(text: str) -> None:
    print(printable(spoken(text)), file=sys.stderr)


def say(text: str = "") -> None:
    print(printable(spoken(text)))


def as_json(value: object) -> str:
    return _JSON.encode(plain(value)).decode()


def plain(value: Any) -> Any:
    """With no zeros at the end of any decimal, so that money is 140 or 0.75."""
    if isinstance(value, Decimal):
        return Decimal(format(value, "f").rstrip("0").rstrip(".")) if "." in format(value, "f") else value
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return list(map(plain, value)) if isinstance(value, list) else value


def say_json(value: object) -> None:
    print(as_json(value))


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Plain columns that are never cut short, with numbers to the right."""
    rows = list(rows)
    numeric = [any(_is_number(row[column]) for row in rows) for column in range(len(header))]
    lines = [[printable(_cell(value)) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in (lines[0], ["─" * width for width in widths], *lines[1:]):
        cells = zip(line, widths, numeric, strict=True)
        print("  ".join(text.rjust(width) if right else text.ljust(width) for text, width, right in cells).rstrip())


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) >= 0.001 or value == 0 else f"{value:.2e}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(plain(value))


@contextmanager
def progress_bar(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    from rich import progress
    from rich.console import Console

    columns = (*progress.Progress.get_default_columns(), progress.MofNCompleteColumn())
    with progress.Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda done: bar.advance(task, done)
