"""Print results to standard output, and progress and notes to standard error. Users' text is escaped."""

import csv
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from itertools import chain, groupby
from typing import Any

import msgspec

from ulti_core.errors import printable
from ulti_core.text.languages import speak, spoken
from ulti_core.text.words import spreadsheet_safe

NOT_ALL_OK, COULD_NOT_RUN = 1, 2
_JSON = msgspec.json.Encoder(enc_hook=str, decimal_format="number")


_wants_csv = ContextVar("csv", default=False)


def choose_language(language: str | None) -> None:
    """Set the language of the messages that are translated. With None, take it from the environment."""
    system = next(filter(None, map(os.environ.get, ("ULTI_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))), "")
    speak(language or ("hu" if system.startswith("hu") else "en"))


def choose_csv(is_wanted: bool) -> bool:
    """Switch CSV output on or off. When it is on, tables are CSV and all other text goes to standard error."""
    _wants_csv.set(is_wanted)
    return is_wanted


def wants_csv() -> bool:
    return _wants_csv.get()


def note(text: str) -> None:
    print(printable(spoken(text)), file=sys.stderr)


def say(text: str = "") -> None:
    print(printable(spoken(text)), file=sys.stderr if _wants_csv.get() else sys.stdout)


def as_json(value: object) -> str:
    return _JSON.encode(plain(value)).decode()


def plain(value: Any) -> Any:
    """Strip the trailing zeros of every Decimal, also inside lists and dicts, so that money reads 140 or 0.75."""
    if isinstance(value, Decimal):
        return Decimal(format(value, "f").rstrip("0").rstrip(".")) if "." in format(value, "f") else value
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return list(map(plain, value)) if isinstance(value, list) else value


def say_json(value: object) -> None:
    print(as_json(value))


def say_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table as CSV if that was asked for, or else as columns that are never cut, with numbers to the right."""
    if _wants_csv.get():
        say_csv(header, rows)
        return
    rows = list(rows)
    numeric = [any(_is_number(row[column]) for row in rows) for column in range(len(header))]
    lines = [[printable(_cell(value)) for value in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in (lines[0], ["─" * width for width in widths], *lines[1:]):
        cells = zip(line, widths, numeric, strict=True)
        print("  ".join(text.rjust(width) if right else text.ljust(width) for text, width, right in cells).rstrip())


def say_rows(rows: Sequence[Mapping[str, Any]], as_json: bool, apart: Sequence[str] = ()) -> None:
    """Print rows as JSON or as a table. Except in CSV, each group of rows by the columns `apart` gets its own table."""
    if as_json:
        say_json(list(rows))
        return
    apart = () if _wants_csv.get() else apart
    header = [name for name in next(iter(rows), ()) if name not in apart]
    for heading, group in groupby(rows, lambda row: ", ".join(row[name] for name in apart)):
        if heading:
            say(heading)
        say_table(header, ([row[name] for name in header] for row in group))


def say_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    def cell(value: object) -> object:
        if isinstance(value, PrintedNumber):
            return value.number
        return spreadsheet_safe(value) if isinstance(value, str) else plain(value)

    csv.writer(sys.stdout, lineterminator="\n").writerows(map(cell, row) for row in chain([header], rows))


class PrintedNumber(str):
    """A number formatted for a table, which keeps its value for CSV output."""

    number: float

    def __new__(cls, number: float, form: str) -> "PrintedNumber":
        figure = super().__new__(cls, format(number, form))
        figure.number = number
        return figure


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal | PrintedNumber) and not isinstance(value, bool)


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
