"""From a workbook or a web page to grids of text.

A few kilobytes of either can ask for any amount of memory or time, so `sheets.grids` has this done in a child process
that limits itself. It imports nothing heavy, so that the child starts in a few hundredths of a second.
"""

import io
import os
import re
import resource
import signal
import zipfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from datetime import time as time_of_day
from html import escape
from html.parser import HTMLParser
from typing import NamedTuple
from xml.parsers import expat

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.strikes import struck_rows
from ulti_core.text.languages import tell
from ulti_core.text.words import listed

Grid = list[tuple[int, list[str]]]  # the rows that are not blank, each with its line number
# A title, a grid unless the worksheet is hidden, and the names of the cells whose formulas have no value.
Extracted = tuple[str | None, Grid | None, list[str]]
Reader = Callable[[bytes, "Budget"], list[Extracted]]
_GUARD = re.compile(r"^'(?=[=+@-])")  # put before a cell so that no spreadsheet runs it
_NO_VALUE = "\ufdd0"  # a code point that Unicode keeps for a program's own use
# Only spares most XML the slow parse: a formula, with any prefix, that no value plainly follows.
_MAY_LACK_VALUE = re.compile(rb"f(?<=[<:]f)[\s/>][^<]*+(?:</[^<>]*f>\s*)?+(?!<[^<>/]*v>[^<\s])")
_BLOCKS = ("h1", "h2", "h3", "h4", "h5", "h6", "caption", "p", "div", "li", "br", "hr")  # which end a line
_STRIKES = ("del", "s", "strike")
_ORDINAL = re.compile("~(st|nd|rd|th)~")  # of a date, which is no footnote
_LAST_CLASS = re.compile(r"\.([\w-]++)[^.,]*+(?:,|$)")  # of each selector in a rule of a style sheet
_UNSEEN = ("script", "style", "template", "title")


class Bounds(NamedTuple):
    """The limits on reading one whole file."""

    rows: int
    columns: int
    cells: int
    characters: int
    unpacked: int  # bytes
    memory: int
    seconds: float  # of the processor, which a busy machine does not use up
    seconds_per_unpacked_byte: float


class Budget:
    """Counts the rows, cells and characters of one file, and refuses the file when they pass its bounds."""

    def __init__(self, bounds: Bounds) -> None:
        self.bounds, self._rows, self._cells, self._characters = bounds, 0, 0, 0

    def add(self, grid: Grid, line: int, row: Sequence[str]) -> None:
        """Put a row into a grid, unless it is blank."""
        cells = list(map(str.strip, row[: self.bounds.columns]))
        if text := "".join(cells):
            self._rows += 1
            self._cells += len(cells) - cells.count("")
            self._characters += len(text)
            if self._rows > self.bounds.rows:
                raise Unreadable(tell("reading.too_many_rows", limit=self.bounds.rows))
            if self._cells > self.bounds.cells or self._characters > self.bounds.characters:
                raise Unreadable(tell("reading.too_full", cells=self.bounds.cells, characters=self.bounds.characters))
            grid.append((line, [_GUARD.sub("", cell) for cell in cells] if "'" in text else cells))


def workbook_grids(data: bytes, budget: Budget) -> list[Extracted]:
    from python_calamine import PasswordError  # a page needs none of it

    try:
        parts = _parts(data, budget.bounds)
        worksheets, struck = _worksheets(_workbook_with_formulas_shown(data, parts), budget), struck_rows(parts)
        for title, grid, _ in worksheets:
            if grid and title in struck:
                cause = tell("sheet.struck_out", rows=listed(map(str, struck[title])))
                raise Unreadable(tell("sheet.in_worksheet", title=quoted(title), text=cause))
        return worksheets
    except (Unreadable, MemoryError):
        raise
    except PasswordError:
        raise Unreadable(tell("workbook.password")) from None
    except BaseException as error:  # zip and XML let any error through, and Rust's panics are no `Exception`
        is_too_wide = "Cell limit exceeded" in str(error)
        raise Unreadable(tell("workbook.too_wide" if is_too_wide else "workbook.damaged")) from None


def _worksheets(data: bytes, budget: Budget) -> list[Extracted]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook, width = CalamineWorkbook.from_filelike(io.BytesIO(data)), budget.bounds.columns

    def read(title: str) -> Extracted:
        grid: Grid = []
        without_value = []
        sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        if sheet.start is None:
            return title, [], []
        indent = [""] * sheet.start[1]  # its rows begin at the first column that is used
        rows: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for line, values in enumerate(rows, 1):
            if values.count("") < len(values):
                row = (indent + list(map(_text, values[:width])))[:width]
                if _NO_VALUE in "".join(row):
                    without_value += [f"{_letters(place)}{line}" for place, cell in enumerate(row) if _NO_VALUE in cell]
                    row = [cell.replace(_NO_VALUE, "=") for cell in row]
                budget.add(grid, line, row)
        return title, grid, without_value

    return [
        read(each.name) if each.visible == SheetVisibleEnum.Visible else (each.name, None, [])
        for each in workbook.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet
    ]


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return str(round(cell, 6)).removesuffix(".0")
    if isinstance(cell, date | time_of_day):
        return cell.isoformat()
    return str(getattr(cell, "value", cell))  # an error's value is like #REF!


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _parts(data: bytes, bounds: Bounds) -> dict[str, bytes]:
    """The XML in an xlsx or ods file, by name."""
    if not data.startswith(b"PK"):
        return {}
    archive = zipfile.ZipFile(io.BytesIO(data))
    if (size := sum(member.file_size for member in archive.infolist())) > bounds.unpacked:
        raise Unreadable(tell("workbook.too_large", limit=bounds.unpacked >> 20))
    signal.setitimer(signal.ITIMER_PROF, bounds.seconds + size * bounds.seconds_per_unpacked_byte)
    return {name: archive.read(name) for name in archive.namelist() if name.lower().endswith((".xml", ".rels"))}


def _workbook_with_formulas_shown(data: bytes, parts: dict[str, bytes]) -> bytes:
    """A workbook in which no formula lacks a value. Calamine gives only values, so one would pass for a blank."""
    shown = {name: _with_formulas_shown(xml) for name, xml in parts.items() if _MAY_LACK_VALUE.search(xml)}
    if all(xml == parts[name] for name, xml in shown.items()):
        return data
    with zipfile.ZipFile(mended := io.BytesIO(), "w") as copy:
        for name, xml in (parts | shown).items():
            copy.writestr(name, xml)
    return mended.getvalue()


def _with_formulas_shown(xml: bytes) -> bytes:
    """A worksheet in which each formula that no spreadsheet has worked out yet is a text, after `_NO_VALUE`."""
    parser, pieces = expat.ParserCreate(), list[bytes]()
    copied = start = 0
    inner, cell, texts = "", dict[str, str](), dict[str, str]()  # the open element, and of its cell

    def opened(tag: str, attributes: dict[str, str]) -> None:
        nonlocal start, inner, cell, texts
        inner = tag.rpartition(":")[2]
        if inner == "c":
            start, cell, texts = parser.CurrentByteIndex, attributes, {}
        texts.setdefault(inner, "")

    def written(text: str) -> None:
        if inner:
            texts[inner] += text

    def closed(tag: str) -> None:
        nonlocal copied, inner
        inner = ""
        if "f" in texts and tag.rpartition(":")[2] == "c":
            gives_text = "t" in texts or ("v" in texts and cell.get("t") == "str")  # which may well be ""
            if not gives_text and not texts.get("v", "").strip():
                place = f' r="{escape(cell["r"])}"' if "r" in cell else ""
                shown = f'<{tag}{place} t="str"><{tag[:-1]}v>{_NO_VALUE}{escape(texts["f"])}</{tag[:-1]}v>'
                pieces.extend((xml[copied:start], shown.encode("ascii", "xmlcharrefreplace")))
                copied = parser.CurrentByteIndex

    parser.StartElementHandler, parser.CharacterDataHandler, parser.EndElementHandler = opened, written, closed
    parser.Parse(xml, True)
    return b"".join([*pieces, xml[copied:]])


class _Page(HTMLParser):
    """Collects a page's tables. It reads the tags in order, so cells and rows need not be closed.

    Each row is a line, and so is each heading or paragraph outside the cells, which may give a date or a stake.
    """

    def __init__(self, budget: Budget) -> None:
        super().__init__()
        self.tables: list[Grid] = []
        self.struck: set[int] = set()  # the lines with struck-out text
        self._budget, self._line, self._is_unseen = budget, 0, False
        self.between: Grid = []  # the lines since the last table
        self._grid: Grid = []  # to which the open row belongs
        self._row: list[str] = []
        self._column: int | None = None  # of the open cell
        self._pieces: list[str] = []  # of its text
        self._is_in_table = self._is_title = self._is_row_struck = self._is_struck = False
        self._struck_classes: set[str] = set()
        self._covered: dict[int, int] = {}  # the last line that a cell above reaches, by column

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("td", "th"):
            self._begin_cell(dict(attrs))
        elif tag == "tr" and self.tables:
            self.end_row()
            self._grid, self._line = self.tables[-1], self._line + 1
        elif tag == "table":
            self.end_row()
            self.tables.append(self.between)
            self.between, self._covered, self._is_in_table, self._is_row_struck = [], {}, True, False
        elif tag in _BLOCKS and self._is_title:
            self.end_row()
        elif tag in _UNSEEN:
            self._is_unseen = True
        elif tag == "sup" and not self._is_title:
            self.handle_data("~")  # so that a 2 with the footnote 1 is not read as 21
        elif tag in ("input", "br") or self._is_title:
            self.handle_data(dict(attrs).get("value", " ") or "")
        style, classes = (dict(attrs).get(name) or "" for name in ("style", "class"))
        is_struck = "line-through" in style or not self._struck_classes.isdisjoint(classes.split())
        self._is_row_struck = is_struck if tag == "tr" else self._is_row_struck
        self._is_struck |= is_struck or tag in _STRIKES or (self._is_row_struck and tag in ("td", "th"))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th"):
            self._end_cell()
        elif tag in ("tr", "table") or (self._is_title and tag in _BLOCKS):
            self.end_row()
            self._is_in_table &= tag != "table"
        elif tag in _UNSEEN:
            self._is_unseen = False
        elif self._is_title or tag == "sup":
            self.handle_data(" " if self._is_title else "~")

    def handle_data(self, data: str) -> None:
        if not (self._row or self._is_unseen) and data.strip():
            self._grid, self._line = self.tables[-1] if self._is_in_table else self.between, self._line + 1
            self._row, self._column, self._is_title = [""], 0, True
        if self._column is not None and not self._is_unseen:
            self._pieces.append(data)
        elif self.cdata_elem == "style":
            for selectors, _, declarations in (rule.rpartition("{") for rule in data.split("}")):
                self._struck_classes.update(_LAST_CLASS.findall(selectors) if "line-through" in declarations else ())

    def end_row(self) -> None:
        self._end_cell()
        if self._row:
            self._budget.add(self._grid, self._line, self._row)
        self._grid, self._row, self._is_title = [], [], False

    def _end_cell(self) -> None:
        if self._column is not None:
            self._row[self._column] = _ORDINAL.sub(r"\1", "".join(self._pieces))
            if self._is_struck and self._row[self._column].strip():
                self.struck.add(self._line)
        self._column, self._pieces, self._is_struck = None, [], False

    def _begin_cell(self, attributes: dict[str, str | None]) -> None:
        def span(direction: str) -> int:
            size = attributes.get(direction) or ""
            return max(1, int(size[:6])) if size.isdecimal() else 1

        self._end_cell()
        row = self._row
        while self._covered.get(len(row), 0) >= self._line > 0:
            row.append("")
        room = self._budget.bounds.columns - len(row)
        self._column = len(row) if room > 0 else None
        row += [""] * min(span("colspan"), room)
        if self._column is not None and span("rowspan") > 1:
            self._covered |= dict.fromkeys(range(self._column, len(row)), self._line + span("rowspan") - 1)


def page_grids(data: bytes, budget: Budget) -> list[Extracted]:
    page = _Page(budget)
    try:
        page.feed(data.decode(errors="replace"))
        page.close()
    except (AssertionError, ValueError):  # how the parser rejects markup
        raise Unreadable(tell("sheet.not_html")) from None
    page.end_row()
    if page.struck:
        raise Unreadable(tell("sheet.struck_out", rows=listed(map(str, sorted(page.struck)))))
    if page.tables:
        page.tables[-1] += page.between
    return [(None, grid, []) for grid in page.tables if grid]


def confined(read: Reader, bounds: Bounds) -> Callable[[bytes], list[Extracted]]:
    """Limit this process, and give the function that reads a file in it."""
    os.environ["RUST_BACKTRACE"] = "0"  # printing one without memory can hang
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError, OSError):  # a lower limit holds already, or the system has none
        resource.setrlimit(resource.RLIMIT_AS, (bounds.memory, bounds.memory))
    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # which ends the process even in the midst of compiled code
    signal.setitimer(signal.ITIMER_PROF, bounds.seconds)
    return lambda data: read(data, Budget(bounds))
