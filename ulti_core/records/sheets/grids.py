"""From CSV or HTML to grids of text."""

import csv
import io
import re
import warnings
from collections.abc import Iterable
from typing import NamedTuple

from ulti_core.errors import Unreadable
from ulti_core.records import limits
from ulti_core.text.languages import tell

Grid = list[tuple[int, list[str]]]  # the rows that are not blank, each with its line number
_SEPARATORS = ";\t,|"
_SAMPLE = 1 << 14
_GUARD = re.compile(r"^'(?=[=+@-])")  # put before a cell so that no spreadsheet runs it


class Worksheet(NamedTuple):
    grid: Grid
    title: str | None = None


def to_grid(rows: Iterable[tuple[int, list[str]]]) -> Grid:
    grid: Grid = []
    for line, row in rows:
        cells = list(map(str.strip, row[: limits.SHEET_COLUMNS]))
        if text := "".join(cells):
            grid.append((line, [_GUARD.sub("", cell) for cell in cells] if "'" in text else cells))
            if len(grid) > limits.SHEET_ROWS:
                raise Unreadable(tell("sheet.too_long", limit=limits.SHEET_ROWS))
    return grid


def read_text(text: str) -> list[Worksheet]:
    return (
        _html_tables(text)
        if text.lstrip().startswith("<") and "<table" in text.lower()
        else [Worksheet(_csv_grid(text))]
    )


def _csv_grid(text: str) -> Grid:
    def wide_rows(separator: str) -> int:
        return sum(len(row) >= 3 for row in csv.reader(io.StringIO(text[:_SAMPLE]), delimiter=separator))

    try:
        rows = csv.reader(io.StringIO(text), delimiter=max(_SEPARATORS, key=wide_rows), skipinitialspace=True)
        return to_grid((rows.line_num, row) for row in rows)
    except csv.Error as error:
        raise Unreadable(tell("sheet.not_csv", cause=error)) from None


def _html_tables(text: str) -> list[Worksheet]:
    """A row's line is its number among the rows of the page. A heading or caption is a title above its table."""
    import bs4  # slow to import, and seldom needed

    try:
        with warnings.catch_warnings(action="ignore"):
            page = bs4.BeautifulSoup(text, "html.parser")
    except bs4.ParserRejectedMarkup:
        raise Unreadable(tell("sheet.not_html")) from None
    tables: list[Grid] = []
    heading: Grid = []
    row: list[str] = []
    line, column = 0, None  # of the open cell
    covered: dict[int, int] = {}  # the last line that a cell above reaches, by column

    def span(cell: bs4.Tag, direction: str) -> int:
        size = str(cell.get(direction, ""))
        return max(1, int(size[:3])) if size.isdecimal() else 1

    # In the order of the text, so that it does not matter whether the tags of cells and rows are closed.
    for node in page.descendants:
        if not isinstance(node, bs4.Tag):
            if type(node) is bs4.element.NavigableString and column is not None and node.find_parent(["td", "th"]):
                row[column] += node
        elif node.name in ("h1", "h2", "h3", "h4", "caption") and not node.find_parent(["td", "th"]):
            (tables[-1] if node.name == "caption" and tables else heading).append((line, [node.get_text(" ")]))
        elif node.name == "table":
            tables.append(heading)
            heading, covered, column = [], {}, None
        elif node.name == "tr" and tables:
            line, row, column = line + 1, [], None
            tables[-1].append((line, row))
        elif node.name in ("td", "th") and len(row) < limits.SHEET_COLUMNS:
            while covered.get(len(row), 0) >= line > 0:
                row.append("")
            column = len(row)
            row += [""] * span(node, "colspan")
            covered |= dict.fromkeys(range(column, len(row)), line + span(node, "rowspan") - 1)
        elif node.name in ("input", "br") and column is not None:
            row[column] += str(node.get("value", " "))
    return [Worksheet(to_grid(rows)) for rows in tables]
