"""From CSV, HTML or a workbook to grids of text, within one set of bounds for the whole file."""

import csv
import io
import marshal
import os
import subprocess
import sys
from typing import NamedTuple

from ulti_core.errors import Unreadable, quoted
from ulti_core.records import extraction, limits
from ulti_core.records.extraction import Bounds, Budget, Extracted, Grid, Refused
from ulti_core.records.model import Note
from ulti_core.text.languages import tell
from ulti_core.text.words import listed

__all__ = ["Grid", "Worksheet", "read_text", "read_workbook"]

_SEPARATORS = ";\t,|"
_SAMPLE = 1 << 14
_OUT_OF_MEMORY = (b"MemoryError", b"memory allocation of")  # the last words of Python and of Rust


class Worksheet(NamedTuple):
    grid: Grid
    title: str | None = None


def read_text(text: str) -> list[Worksheet]:
    if text.lstrip().startswith("<") and "<table" in text.lower():
        return [Worksheet(grid) for _, grid, _ in _extract("page", text.encode(errors="replace")) if grid]
    return [Worksheet(_csv_grid(text))]


def read_workbook(data: bytes) -> tuple[list[Worksheet], list[Note]]:
    """An xlsx, xls or ods file."""
    worksheets, notes = [], []
    for title, grid, without_value in _extract("workbook", data):
        if grid is None:
            notes.append(Note(tell("workbook.hidden", title=quoted(title))))
        elif grid:
            worksheets.append(Worksheet(grid, title))
        if without_value:
            notes.append(Note(tell("workbook.no_values", title=quoted(title), cells=listed(without_value))))
    return worksheets, notes


def _csv_grid(text: str) -> Grid:
    def wide_rows(separator: str) -> int:
        return sum(len(row) >= 3 for row in csv.reader(io.StringIO(text[:_SAMPLE]), delimiter=separator))

    grid: Grid = []
    budget = Budget(_bounds(len(text)))
    try:
        rows = csv.reader(io.StringIO(text), delimiter=max(_SEPARATORS, key=wide_rows), skipinitialspace=True)
        for row in filter(any, rows):
            budget.add(grid, rows.line_num, row)
    except csv.Error as error:
        raise Unreadable(tell("sheet.not_csv", cause=error)) from None
    except Refused as refusal:
        raise _refusal(str(refusal)) from None
    return grid


def _bounds(size: int) -> Bounds:
    return Bounds(
        rows=limits.SHEET_ROWS,
        columns=limits.SHEET_COLUMNS,
        cells=limits.SHEET_CELLS,
        characters=limits.SHEET_CHARACTERS,
        unpacked=limits.WORKBOOK_SIZE,
        memory=limits.READING_MEMORY,
        seconds=limits.READING_SECONDS + limits.SECONDS_PER_MEGABYTE * size / limits.MEGABYTE,
        seconds_per_unpacked_byte=limits.SECONDS_PER_UNPACKED_MEGABYTE / limits.MEGABYTE,
    )


def _extract(kind: str, data: bytes) -> list[Extracted]:
    request = marshal.dumps((kind, data, tuple(_bounds(len(data))), os.getpid()))
    try:
        # Neither the script's folder nor, through a relative PYTHONPATH, the user's may supply a module.
        child = subprocess.run([sys.executable, "-P", extraction.__file__], input=request, capture_output=True, cwd="/")
    except OSError as error:
        raise Unreadable(tell("reading.crashed", cause=error.strerror)) from None
    if child.returncode == -extraction.OUT_OF_TIME:
        raise Unreadable(tell("reading.too_slow"))
    answer: list[Extracted] | str | None = marshal.loads(child.stdout) if child.returncode == 0 else None
    if isinstance(answer, list):
        return answer
    if any(words in child.stderr for words in _OUT_OF_MEMORY):
        raise Unreadable(tell("reading.too_much_memory", limit=limits.READING_MEMORY // limits.MEGABYTE))
    if answer is None:
        last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Unreadable(tell("reading.crashed", cause=last_words[:200] or child.returncode))
    raise _refusal(answer)


def _refusal(cause: str) -> Unreadable:
    messages = {
        "rows": tell("reading.too_many_rows", limit=limits.SHEET_ROWS),
        "contents": tell("reading.too_full", cells=limits.SHEET_CELLS, characters=limits.SHEET_CHARACTERS),
        "unpacked": tell("workbook.too_large", limit=limits.WORKBOOK_SIZE // limits.MEGABYTE),
        "area": tell("workbook.too_wide"),
        "password": tell("workbook.password"),
        "damaged": tell("workbook.damaged"),
        "markup": tell("sheet.not_html"),
    }
    return Unreadable(messages[cause])
