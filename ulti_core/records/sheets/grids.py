"""From CSV, HTML or a workbook to grids of text, within one set of bounds for the whole file."""

import csv
import io
from typing import NamedTuple

from ulti_core.child import Child, Crashed, TooLarge, TooSlow
from ulti_core.errors import UltiError, Unreadable, quoted
from ulti_core.records import extraction, limits
from ulti_core.records.extraction import Bounds, Budget, Extracted, Grid
from ulti_core.records.model import Note
from ulti_core.text.languages import tell
from ulti_core.text.words import listed

_SEPARATORS = ";\t,|"
_SAMPLE = 1 << 14


class Worksheet(NamedTuple):
    grid: Grid
    title: str | None = None


def read_text(text: str) -> list[Worksheet]:
    if text.lstrip().startswith("<") and "<table" in text.lower():
        return [
            Worksheet(grid) for _, grid, _ in _extract(extraction.page_grids, text.encode(errors="replace")) if grid
        ]
    return [Worksheet(_csv_grid(text))]


def read_workbook(data: bytes) -> tuple[list[Worksheet], list[Note]]:
    """An xlsx, xls or ods file."""
    worksheets, notes = [], []
    for title, grid, without_value in _extract(extraction.workbook_grids, data):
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


def _extract(read: extraction.Reader, data: bytes) -> list[Extracted]:
    try:
        with Child(extraction.__name__) as child:
            child.employ(extraction.confined, read, _bounds(len(data)))
            found: list[Extracted] = child.ask(data)
            return found
    except TooSlow:
        problem = tell("reading.too_slow")
    except TooLarge:
        problem = tell("reading.too_much_memory", limit=limits.READING_MEMORY // limits.MEGABYTE)
    except (Crashed, OSError) as error:
        problem = tell("reading.crashed", cause=error.cause if isinstance(error, Crashed) else error.strerror)
    except UltiError as error:
        raise Unreadable(error.message) from None
    raise Unreadable(problem)
