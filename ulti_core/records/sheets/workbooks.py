"""From an xlsx, xls or ods workbook to grids of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from datetime import date, time

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ulti_core.errors import Unreadable, quoted
from ulti_core.records import limits
from ulti_core.records.model import Note
from ulti_core.records.sheets.grids import Worksheet, to_grid
from ulti_core.text.languages import Message, tell
from ulti_core.text.words import listed

Formulas = dict[tuple[int, int], tuple[str, str]]  # the name and text of each, by line and column
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*+>')
# A program may write formulas that no spreadsheet has worked out yet. One that gives "" is saved with t="str".
_WITHOUT_VALUE = re.compile(rb'<c (?![^<>]*t="str")[^<>]*+><f\b[^<]*+(?:</f>)?(?:<v ?/>|<v></v>)?</c>')


def read_workbook(data: bytes) -> tuple[list[Worksheet], list[Note]]:
    try:
        found = list(_worksheets(data))
    except (Unreadable, KeyboardInterrupt, SystemExit):
        raise
    except PasswordError:
        raise Unreadable(tell("workbook.password")) from None
    except BaseException:  # the libraries let any error of zip or XML through, and Rust's panics are no `Exception`
        raise Unreadable(tell("workbook.damaged")) from None
    worksheets = [each for each in found if isinstance(each, Worksheet) and each.grid]
    return worksheets, [Note(each) for each in found if isinstance(each, Message)]


def _worksheets(data: bytes) -> Iterator[Worksheet | Message]:
    parts = _xlsx_worksheets(data) if zipfile.is_zipfile(io.BytesIO(data)) else []
    for part in parts:
        _check_area(*_extent(part))  # beforehand, since calamine takes memory for every blank cell in it
    formulas = _formulas(data) if any(map(_WITHOUT_VALUE.search, parts)) else {}
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in workbook.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            yield tell("workbook.hidden", title=quoted(sheet.name))
        elif sheet.typ == SheetTypeEnum.WorkSheet:
            cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
            _check_area(cells.total_height, cells.total_width)
            values: Sequence[Sequence[object]] = cells.to_python(skip_empty_area=False, preserve_errors=True)
            rows = {line: list(map(_text, row[: limits.SHEET_COLUMNS])) for line, row in enumerate(values, 1)}
            if blank := _show_formulas(rows, formulas.get(sheet.name, {})):
                yield tell("workbook.no_values", title=quoted(sheet.name), cells=listed(blank))
            yield Worksheet(to_grid(sorted(rows.items())), sheet.name)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return str(round(cell, 6)).removesuffix(".0")
    if isinstance(cell, date | time):
        return cell.isoformat()
    return cell.value if isinstance(cell, CellError) else str(cell)


def _xlsx_worksheets(data: bytes) -> list[bytes]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_SIZE:
        raise Unreadable(tell("workbook.too_large", limit=limits.WORKBOOK_SIZE // limits.MEGABYTE))
    return [archive.read(name) for name in archive.namelist() if "worksheets/" in name]


def _extent(worksheet: bytes) -> tuple[int, int]:
    """The last row and column of its XML that hold anything."""
    filled = _FILLED_CELL.findall(worksheet)
    letters = max({column for column, _ in filled}, key=lambda column: (len(column), column), default=b"")
    width = sum(26**place * (letter - ord("A") + 1) for place, letter in enumerate(reversed(letters)))
    return max((int(row) for _, row in filled), default=0), width


def _check_area(height: int, width: int) -> None:
    if height * width > limits.SHEET_ROWS * limits.SHEET_COLUMNS:
        raise Unreadable(tell("workbook.too_wide", rows=height, columns=width))


def _formulas(data: bytes) -> dict[str, Formulas]:
    import openpyxl  # calamine gives only values

    with warnings.catch_warnings(action="ignore"):
        return {
            sheet.title: {
                (cell.row, cell.column - 1): (cell.coordinate, str(cell.value))
                for row in sheet.iter_rows(max_col=limits.SHEET_COLUMNS)
                for cell in row
                if cell.data_type == "f" and cell.row and cell.column
            }
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets
        }


def _show_formulas(rows: dict[int, list[str]], formulas: Formulas) -> list[str]:
    """Put each formula without a value in its cell, lest that pass for a blank. Returns the cells' names."""
    names = []
    for (line, column), (name, formula) in formulas.items():
        row = rows.setdefault(line, [])
        row += [""] * (column + 1 - len(row))
        if not row[column]:
            row[column] = formula
            names.append(name)
    return names
