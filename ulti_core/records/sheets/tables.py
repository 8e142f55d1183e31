"""Find the tables of a worksheet by their headers."""

import re
from dataclasses import dataclass, field
from itertools import groupby, zip_longest

from ulti_core.errors import quoted
from ulti_core.records.extraction import Grid
from ulti_core.records.sheets.cells import CellReader
from ulti_core.text.languages import Message, tell
from ulti_core.text.words import fold, tidy_name

_LOOK_AHEAD = 50  # rows from a header to its first scores
_BETWEEN_NAMES = re.compile(r"[,;&]| és | and | [-–] ")


@dataclass
class SheetTable:
    title: str | None  # of its worksheet
    above: Grid  # what stands before its header
    line: int
    header: list[str]
    rows: Grid = field(default_factory=list)
    header_lines: set[int] = field(default_factory=set)  # of rows that repeat or continue the header
    problem: Message | None = None  # why it cannot be read

    @property
    def key(self) -> str:
        return "|".join(map(fold, self.header)).rstrip("|")


def find_tables(grid: Grid, title: str | None, read: CellReader, least_names: int = 3) -> list[SheetTable]:
    """Split a worksheet into tables. One begins at each header that differs from the last by more than letter case."""
    tables: list[SheetTable] = []
    rows: Grid = []
    for place, (line, cells) in enumerate(grid):
        last = tables[-1] if tables else None
        if sum(map(read.is_number, cells)) < 3 and _is_header(grid, place, read, least_names):
            if not last or _spelling(_completed(cells, last.header, read)) != _spelling(last.header):
                above = _take_titles(rows, read) if last else rows
                over = last.header if last else above[-1][1] if above and above[-1][0] == line - 1 else []
                tables.append(SheetTable(title, above, line, _completed(cells, over, read)))
                rows = tables[-1].rows
                continue
            last.header_lines.add(line)
        elif last and (not rows or rows[-1][0] in last.header_lines):
            words = list(filter(None, cells))  # like "points, total" under each name
            if len(words) >= 3 and all(read.header(word) or read.unit(word) for word in words):
                last.header_lines.add(line)
        rows.append((line, cells))
    return tables


def _spelling(header: list[str]) -> str:
    return "|".join(tidy_name(cell).casefold() for cell in header).rstrip("|")


def _is_header(grid: Grid, place: int, read: CellReader, least_names: int) -> bool:
    """Whether a row is a header: it has names where the next rows have numbers, unlike a deal without scores."""
    cells = grid[place][1]
    names = sum(map(read.is_name, cells))
    if {"declarer", "contract"} <= set(map(read.header, cells)):  # unless its names stand in the next row
        return names >= 2 or any(read.is_number(text) for _, below in grid[place + 1 : place + 2] for text in below)
    scored: dict[int, str] = {}  # over several rows, since each may have only the declarer's score
    for _, below in grid[place + 1 : place + _LOOK_AHEAD] if names >= least_names else ():
        under = {at: text for at, text in enumerate(below[: len(cells)]) if read.is_name(cells[at])}
        scored |= {at: cells[at] for at, text in under.items() if read.is_number(text)}
        if len(scored) >= least_names and len(set(scored.values())) > 1:
            return read.label(cells[0]) != "placing"
        if sum(map(read.is_name, under.values())) >= 3:
            return False  # that row is nearer to the scores
    return False


def _completed(header: list[str], over: list[str], read: CellReader) -> list[str]:
    """A header, with its blanks filled from the headers above them."""
    pairs = zip_longest(header, over[: len(header)], fillvalue="")
    return [cell or (upper if read.header(upper) else "") for cell, upper in pairs]


def _take_titles(rows: Grid, read: CellReader) -> Grid:
    """Remove and return the lines after a table's last scores, which are the titles of the next table."""
    end = len(rows)
    while end and sum(map(bool, rows[end - 1][1])) <= 2 and sum(map(read.is_number, rows[end - 1][1])) < 2:
        end -= 1
    titles, rows[end:] = rows[end:], []
    return titles


def spread_results(table: SheetTable, read: CellReader, are_declarers: bool) -> None:
    """Turn a single column of the declarers' results into a column for each of the three players, in place."""
    roles = list(map(read.header, table.header))
    rows = [(line, cells + [""] * (len(roles) - len(cells))) for line, cells in table.rows]
    if "declarer" not in roles or sum(map(read.is_name, table.header)) >= 3:
        return
    declarer = roles.index("declarer")
    deals = [cells for _, cells in rows if read.is_name(cells[declarer]) and not read.label(cells[declarer])]
    names = {fold(cells[declarer]): cells[declarer] for cells in reversed(deals)}
    free = [at for at, role in enumerate(roles) if role in (None, "result", "left_out")]
    scored = [at for at in free if 2 * sum(read.is_number(cells[at]) for cells in deals) > len(deals)]
    if len(scored) != 1 or fold(table.header[scored[0]]) in names:
        return
    for _, cells in table.above:
        listed = [each.strip() for each in _BETWEEN_NAMES.split(",".join(cells).rpartition(":")[2])]
        found = {fold(each): each for each in listed if read.is_name(each) and read.mark(each) != "players"}
        names |= found if len(found) >= 3 and found.keys() & names else {}
    if len(names) != 3 or not are_declarers:
        key = "sheet.one_column" if len(names) == 3 else "sheet.one_column_players"
        table.problem = tell(key, names=", ".join(map(quoted, sorted(names.values()))))
        return
    players = sorted(names)
    for _, cells in rows:
        name, result = fold(cells[declarer]), cells[scored[0]]
        cells[scored[0]] = "" if name in names else result
        cells[len(roles) : len(roles)] = [result if each == name else "" for each in players]
    table.header, table.rows = table.header + [names[each] for each in players], rows


def has_players_in_rows(grid: Grid, read: CellReader) -> bool:
    """Whether a table is transposed: its rows begin with names, and the numbers balance downwards but not across."""

    def is_a_players(cells: list[str]) -> bool:
        first = next(filter(None, cells), "")
        return read.is_name(first) and not read.label(first) and sum(map(read.is_number, cells)) >= 2

    for is_named, run in groupby((cells for _, cells in grid), key=is_a_players):
        named = [[read.score(text).cents or 0 for text in cells] for cells in run] if is_named else []
        for rows in named, named[1:]:  # the first may number the deals
            down = [not sum(column) for column in zip(*rows, strict=False) if any(column)]
            if len(rows) >= 3 and 2 * sum(down) > len(down) and 2 * sum(not sum(row) for row in rows) < len(rows):
                return True
    return False
