"""Read the worksheets of one file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from decimal import Decimal
from itertools import chain, count
from pathlib import PurePath

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.dates import date_in, year_in
from ulti_core.records.model import Entry, Note
from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.choice import likely_tallies
from ulti_core.records.sheets.columns import Columns, find_columns
from ulti_core.records.sheets.evenings import entries_of
from ulti_core.records.sheets.grids import Worksheet
from ulti_core.records.sheets.layouts import has_players_in_rows
from ulti_core.records.sheets.paired_totals import check_paired_totals
from ulti_core.records.sheets.questions import Answer
from ulti_core.records.sheets.reading import Cells, Reading
from ulti_core.records.sheets.rows import Heading, heading_below
from ulti_core.records.sheets.scoresheet import Context, Scoresheet
from ulti_core.records.sheets.summaries import find_summaries
from ulti_core.records.sheets.tables import Table, find_tables
from ulti_core.records.sheets.tally import Tally
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import STANDARD, Vocabulary

_MOST_NOTES = 30  # about one table


@dataclass(frozen=True)
class SheetOptions:
    rules: RuleSet
    cells: Cells | None = None  # None to work it out
    stake: Decimal | None = None
    columns: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    vocabulary: Vocabulary = STANDARD
    readings: list[Reading] | None = None  # is given one for each table
    file_name: str = ""  # only for a note: a renamed copy must stay the same evening
    given: Mapping[str, Answer] = field(default_factory=dict)
    remembered: Mapping[str, Answer] = field(default_factory=dict)
    zone: tzinfo | None = None


def read_worksheets(worksheets: list[Worksheet], options: SheetOptions) -> Iterator[Entry | Note]:
    read = CellReader(options.vocabulary)
    found = [find_tables(each.grid, each.title, read) for each in worksheets]
    if not any(found):
        is_turned = any(has_players_in_rows(each.grid, read) for each in worksheets)
        raise Unreadable(tell("sheet.players_in_rows") if is_turned else tell("sheet.no_header"))
    for (grid, title), tables in zip(worksheets, found, strict=True):
        if grid and not tables:
            yield Note(tell("sheet.worksheet_left_out", title=quoted(title or " ".join(grid[0][1]))))
    yield from _File(list(chain(*found)), [each.title or "" for each in worksheets], read, options).entries()


class _File:
    """Its tables share their players' names and their habits, and one may sum up the others."""

    def __init__(self, tables: list[Table], titles: list[str], read: CellReader, options: SheetOptions) -> None:
        self._options, self._has_tabs, self._evening_numbers = options, len(titles) > 1, count(1)
        columns = [find_columns(table, options.columns.get(table.key, {}), read) for table in tables]
        spellings = _spellings([name for each in columns for name in each.players.values()])
        context = Context(
            read, options.rules, spellings, next(filter(None, map(year_in, titles)), None), self._has_tabs
        )
        self._tables = list(zip(tables, columns, _scoresheets(tables, columns, context), strict=True))
        self._tallies = {
            sheet: likely_tallies(sheet.orders, sheet.fit, Cells.CHANGES if sheet.columns.totals else options.cells)
            for _, _, sheet in self._tables
            if sheet
        }
        _settle_by_habit(list(self._tallies.values()))

    def entries(self) -> Iterator[Entry | Note]:
        summaries = find_summaries({sheet: tallies[0] for sheet, tallies in self._tallies.items()})
        for table, columns, sheet in self._tables:
            reading = _reading(table, columns, [])
            if self._options.readings is not None:
                rows = [(row.line, row.role, row.cells) for row in sheet.rows] if sheet else None
                reading = _reading(table, columns, rows or [(line, "left_out", cells) for line, cells in table.rows])
                self._options.readings.append(reading)
            if sheet in summaries:
                reading.rows = [(line, "sum" if role == "deal" else role, cells) for line, role, cells in reading.rows]
                yield Note(self._about(table, tell("sheet.summary", line=table.line)))
            elif sheet is None or len(self._tallies[sheet]) > 1:
                yield self._refusal(table, columns)
            else:
                yield from self._read(sheet, self._tallies[sheet][0], reading)

    def _about(self, table: Table, text: str) -> str:
        return (
            tell("sheet.in_worksheet", title=quoted(table.title), text=text) if table.title and self._has_tabs else text
        )

    def _refusal(self, table: Table, columns: Columns) -> Entry:
        cause = columns.problem or tell("sheet.changes_or_totals")
        lines = [] if "personal" in columns.roles else [table.header, *(cells for _, cells in table.rows)]
        line = table.line if len(self._tables) > 1 else None
        return Entry(line, "\n".join(map("; ".join, lines)), Unreadable(self._about(table, cause)))

    def _read(self, sheet: Scoresheet, tally: Tally, reading: Reading) -> Iterator[Entry | Note]:
        wrong_totals = list(check_paired_totals(sheet, tally.deals))  # first, since they may mend a deal
        entries = entries_of(sheet, tally.deals, int(self._options.stake or 0) or None, self._evening_numbers)
        reading.cells = tally.cells
        reading.layout = "|".join(role for role in reading.columns if role != "player")
        reading.rows = [(line, tally.roles.get(line, role), cells) for line, role, cells in reading.rows]
        yield from entries
        notes = [*sheet.notes, *sheet.account(tally, entries), *wrong_totals, *tally.notes]
        dateless = (each.line for each in entries if each.evening and not each.evening.day)
        if date_in(PurePath(self._options.file_name).stem) and (line := next(dateless, None)):
            notes.insert(0, tell("sheet.no_date", line=line))
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [tell("sheet.more_notes", count=len(notes) - _MOST_NOTES)]
        yield from (Note(self._about(sheet.table, text)) for text in notes)


def _scoresheets(tables: list[Table], columns: list[Columns], context: Context) -> Iterator[Scoresheet | None]:
    """None for a table that cannot be read. A date or a stake holds to the end of its worksheet or page."""
    headings: dict[str | None, Heading] = {}
    for table, its_columns in zip(tables, columns, strict=True):
        above = headings.get(table.title, Heading())
        sheet = None if its_columns.problem else Scoresheet(table, its_columns, context, above)
        headings[table.title] = sheet.heading if sheet else heading_below(table, above, context.read)
        yield sheet


def _spellings(names: list[str]) -> dict[str, str]:
    """Names that differ in letter case are one player, spelt as at first; or better, like a name."""
    best_first = sorted(names, key=str.istitle, reverse=True)
    return {name.casefold(): name for name in reversed(best_first)}


def _settle_by_habit(tables: list[list[Tally]]) -> None:
    """A table that can be read both ways is kept like the others of its file, if those agree."""
    habits = {tallies[0].cells for tallies in tables if len(tallies) == 1 and len(tallies[0].deals) > 1}
    for tallies in tables:
        if len(tallies) > 1 and len(habits) == 1:
            tallies[:] = [tally for tally in tallies if tally.cells in habits]


def _reading(table: Table, columns: Columns, rows: list[tuple[int, str, list[str]]]) -> Reading:
    width = len(columns.roles)

    def padded(cells: list[str]) -> list[str]:
        return cells if len(cells) == width else (cells + [""] * width)[:width]

    return Reading(
        table.key, table.title, padded(table.header), columns.roles, [(*row[:2], padded(row[2])) for row in rows]
    )
