"""Find a sheet's header, and which column holds what."""

import re
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from ulti_core.errors import Unreadable, nearest, quoted
from ulti_core.records import limits
from ulti_core.text.words import fold, tidy_name

Grid = list[tuple[int, list[str]]]  # the rows that are not blank, each with its line number

_HEADERS = {
    "date": "date datum day nap",
    "deal": "deal osztas # no nr sorszam leosztas",
    "declarer": "declarer felvevo",
    "contract": "contract bemondas bid licit",
    "kontra": "kontra",
    "rekontra": "rekontra",
    "szubkontra": "szubkontra",
    "failed": "failed bukott",
    "silent": "silent csendes",
    "match": "match meccs",
    "origin": "origin forras",
    "ignored": "total sum osszesen osszeg check ellenorzes note notes comment comments megjegyzes dealer oszto",
    "personal": "ip device",
}
_MEANINGS = {word: meaning for meaning, words in _HEADERS.items() for word in words.split()}
_NUMBER = re.compile(r"([+-]?)(\d{1,9}|\d{1,3}(?:[ ']\d{3})+)(?:[.,]0{1,2})?(-?)")
_HEADER_SEARCH_ROWS = 50


class Cell(NamedTuple):
    points: int | None  # None if blank
    dealer: bool


def read_cell(text: str) -> Cell:
    bare = re.sub(r"[−–—\u2010\u2011]", "-", fold(text.replace("*", "")).lstrip("'"))
    bare = re.sub(r"^([+-]) ", r"\1", re.sub(r"^\((.*)\)$", r"-\1", bare))
    if bare in ("", "-", "x", "oszto", "oszt", "dealer"):
        return Cell(None, "*" in text or len(bare) > 1)
    if re.fullmatch(r"-?\d(\.\d+)?e\+?0?\d", bare):  # a spreadsheet's scientific format
        bare = str(round(float(bare), 6))
    number = _NUMBER.fullmatch(bare)
    if not number or (number[1] and number[3]):
        raise Unreadable(f"{quoted(text)} is not a whole number of points")
    points = int(re.sub(r"\D", "", number[2]))
    return Cell(-points if "-" in (number[1], number[3]) else points, "*" in text)


def points_in(text: str) -> int | None:
    try:
        return read_cell(text).points
    except Unreadable:
        return None


@dataclass(frozen=True)
class Layout:
    header: list[str]
    fields: dict[str, int]  # the column of each thing that the sheet records
    players: dict[int, str]  # by column
    rows: Grid  # below the header, each as wide as it
    unknown: list[str]  # headers of columns that were left out

    def raw(self, row: list[str]) -> str:
        """A row as it is kept if rejected."""
        # Its cells may have slipped, so there is no telling which are personal.
        return "[not kept: the sheet has personal data]" if "personal" in self.fields else "; ".join(row)


def _meaning(header: str) -> str | None:
    return _MEANINGS.get(fold(header).rstrip(".:?"))


def find_layouts(grid: Grid) -> list[Layout]:
    """The tables of a sheet: one, or another wherever a new header names other players."""
    layouts, start = [], _first_header(grid)
    while start is not None:
        header = grid[start][1]
        later = (place for place in range(start + 1, len(grid)) if grid[place][1] != header)
        end = next(
            (place for place in later if _is_header(grid[place][1]) and _heads_scores(grid, place, header)), None
        )
        if layout := _layout(header, grid[start + 1 : end]):
            layouts.append(layout)
        elif layouts:
            raise Unreadable(f"line {grid[start][0]} looks like a new header, but names no three or four players")
        start = end
    return layouts


def _is_header(row: list[str]) -> bool:
    names = [cell for cell in row if cell and not _meaning(cell)]
    return len(names) >= 3 and all(points_in(cell) is None for cell in names)


def _heads_scores(grid: Grid, place: int, header: list[str]) -> bool:
    """Whether a row of words has them where the next row has numbers, unlike a deal whose scores are missing."""
    row, below = grid[place][1], grid[place + 1][1] if place + 1 < len(grid) else []
    named = sum(
        bool(cell.strip("*-x? ")) and points_in(under) is not None for cell, under in zip(row, below, strict=False)
    )
    return named >= 3 and (any(map(_meaning, row)) or not any(map(_meaning, header)))


def _first_header(grid: Grid) -> int | None:
    """The last row that could be a header before the scores begin."""
    found = None
    for position, (_, row) in enumerate(grid[:_HEADER_SEARCH_ROWS]):
        if sum(points_in(cell) is not None for cell in row) >= 2 and found is not None:
            break
        known = sum(bool(_meaning(cell)) for cell in row)
        if _is_header(row) and (found is None or known >= sum(bool(_meaning(cell)) for cell in grid[found][1])):
            found = position
    return found


def _layout(header: list[str], below: Grid) -> Layout | None:
    rows = [(line, row + [""] * (len(header) - len(row))) for line, row in below if row != header]
    fields: dict[str, int] = {}
    numeric, other = list[int](), list[int]()
    for column, name in enumerate(header):
        meaning = _meaning(name)
        cells = [row[column] for _, row in rows if fold(row[column]).strip("*-x ") not in ("", "oszto", "dealer")]
        if meaning in fields and meaning not in ("ignored", "personal"):
            raise Unreadable(f"the sheet has two columns for {quoted(name)}")
        if meaning:
            fields[meaning] = column
        elif name and cells:
            (numeric if 2 * sum(points_in(cell) is not None for cell in cells) >= len(cells) else other).append(column)
        elif name and any(row[column] for _, row in rows):
            (numeric if any("*" in row[column] for _, row in rows) else other).append(column)  # * has only sat out
    columns = _player_columns(numeric, rows)
    if not columns:
        return None
    players = {column: tidy_name(header[column].strip("*")) for column in columns}
    if len(set(players.values())) < len(players) or max(map(len, players.values())) > limits.NAME_LENGTH:
        raise Unreadable("two players of the sheet have the same name, or a name is too long")
    unknown = [header[column] for column in (*other, *numeric) if column not in players]
    for name in unknown:
        _refuse_if_mistyped(name, fields)
    return Layout(header, fields, players, rows, unknown)


def _refuse_if_mistyped(name: str, fields: dict[str, int]) -> None:
    """Leaving out a column of kontras or failures would misjudge every deal that has one."""
    meant = next((word for word in fold(name).split() if word in _MEANINGS), None) or nearest(fold(name), _MEANINGS)
    alike = meant in fold(name).split() and _MEANINGS[meant] in ("kontra", "rekontra", "failed", "silent")
    alike |= len(meant) > 4 and len(set(fold(name)) ^ set(meant)) <= 2 and abs(len(name) - len(meant)) <= 2
    if alike and _MEANINGS[meant] not in (*fields, "ignored", "personal"):
        raise Unreadable(f"the column {quoted(name)} is not known. Did you mean '{meant}'?")


def _player_columns(numeric: list[int], rows: Grid) -> tuple[int, ...]:
    """The columns of numbers that are players: a column that spoils most rows' sums is something else."""
    points = [[points_in(cell) or 0 for cell in row] for _, row in rows[:200]]

    def balanced(columns: tuple[int, ...]) -> int:
        return sum(sum(row[column] for column in columns) == 0 for row in points)

    if len(numeric) == 3 or (len(numeric) == 4 and 2 * balanced(tuple(numeric)) >= len(points)):
        return tuple(numeric)
    all_score = all(any(row[column] for row in points) for column in numeric)
    if len(numeric) > 4 and all_score and 2 * balanced(tuple(numeric)) > len(points):
        raise Unreadable(f"the sheet has {len(numeric)} players, and a table has three or four")
    choices = [choice for size in (4, 3) for choice in combinations(numeric[:10], size)]
    best = max(choices, key=balanced, default=())
    return best if 2 * balanced(best) > len(points) else tuple(numeric) if len(numeric) == 4 else ()
