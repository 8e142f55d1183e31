"""From a CSV file or a workbook to grids of text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date
from itertools import islice

from ulti_core.errors import Unreadable, quoted
from ulti_core.records import limits
from ulti_core.records.model import Entry, Note
from ulti_core.records.sheets.layout import Grid, find_layouts
from ulti_core.records.sheets.sheet import SheetOptions, read_sheet

_NO_HEADER = "no row names three or four players above columns of scores, so this is not a score sheet"


def read_csv(text: str, options: SheetOptions) -> Iterator[Entry | Note]:
    for separator in ";\t,|":
        try:
            rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            grid = _within_limits([(rows.line_num, row[: limits.SHEET_COLUMNS]) for row in rows])
        except csv.Error as error:
            raise Unreadable(f"this cannot be read as CSV: {error}") from None
        if layouts := find_layouts(grid):
            for layout in layouts:
                yield from read_sheet(layout, options)
            return
    raise Unreadable(_NO_HEADER)


def read_workbook(data: bytes, options: SheetOptions) -> Iterator[Entry | Note]:
    worksheets = {title: find_layouts(grid) for title, grid in _worksheets(data).items()}
    if not any(worksheets.values()):
        raise Unreadable(_NO_HEADER)
    for title, layouts in worksheets.items():
        for layout in layouts:
            yield from read_sheet(layout, options, title if len(worksheets) > 1 else None)
        if not layouts:
            yield Note(f"the worksheet {quoted(title)} was left out: {_NO_HEADER}")


def _worksheets(data: bytes) -> dict[str, Grid]:
    import openpyxl  # slow to import, and seldom needed

    try:
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limits.WORKBOOK_SIZE:
            raise Unreadable(f"the workbook unpacks to more than the limit of {limits.WORKBOOK_SIZE >> 20} MB")
        with warnings.catch_warnings(action="ignore"):
            grids = {}
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = enumerate(islice(sheet.iter_rows(values_only=True), 1 << 20), 1)
                grid = [(line, [_text(cell) for cell in row[: limits.SHEET_COLUMNS]]) for line, row in rows if row]
                grids[sheet.title] = _within_limits(grid)
    except Unreadable:
        raise
    except Exception:  # openpyxl lets any error of zip, XML or its own classes through
        raise Unreadable("this is not an .xlsx workbook, or it is damaged or cut off") from None
    return {title: grid for title, grid in grids.items() if grid}


def _text(cell: object) -> str:
    return "" if cell is None else cell.isoformat() if isinstance(cell, date) else str(cell)


def _within_limits(grid: Grid) -> Grid:
    grid = [(line, [cell.strip() for cell in row]) for line, row in grid if "".join(row).strip()]
    if len(grid) > limits.SHEET_ROWS:
        raise Unreadable(f"the sheet has more than the limit of {limits.SHEET_ROWS:,} rows")
    return grid
