"""Read the worksheets of one file."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.model import Entry, Note
from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.choice import likely_tallies
from ulti_core.records.sheets.columns import Columns, find_columns
from ulti_core.records.sheets.evenings import entries_of
from ulti_core.records.sheets.grids import Worksheet
from ulti_core.records.sheets.paired_totals import check_paired_totals
from ulti_core.records.sheets.reading import Cells, Reading
from ulti_core.records.sheets.scoresheet import Scoresheet
from ulti_core.records.sheets.story import NO_STORY
from ulti_core.records.sheets.tables import Table, find_tables
from ulti_core.records.sheets.tally import Tally
from ulti_core.rules import RuleSet
from ulti_core.text.languages import Message, tell
from ulti_core.text.vocabulary import STANDARD, Vocabulary

_MOST_NOTES = 30  # about one table


@dataclass(frozen=True)
class SheetOptions:
    rules: RuleSet
    cells: Cells | None = None  # None to work it out
    stake: int | None = None
    columns: Mapping[str, Mapping[int, str]] = field(default_factory=dict)
    vocabulary: Vocabulary = STANDARD
    readings: list[Reading] | None = None  # is given one for each table


def read_worksheets(worksheets: list[Worksheet], options: SheetOptions) -> Iterator[Entry | Note]:
    read = CellReader(options.vocabulary)
    found = [(each, find_tables(each.grid, each.title, read)) for each in worksheets]
    tables = [
        (table, find_columns(table, options.columns.get(table.key, {}), read)) for _, own in found for table in own
    ]
    if not tables:
        raise Unreadable(tell("sheet.no_header"))
    for worksheet, own in found:
        if not own and worksheet.grid:
            yield Note(
                tell("sheet.worksheet_left_out", title=quoted(worksheet.title or " ".join(worksheet.grid[0][1])))
            )
    titles = [each.title or "" for each in worksheets]
    spellings = _spellings([name for _, columns in tables for name in columns.players.values()])
    sheets = [
        None if columns.problem else Scoresheet(table, columns, read, options.rules, spellings, titles)
        for table, columns in tables
    ]
    tallies = {
        sheet: likely_tallies(sheet.rows, sheet.fit, Cells.CHANGES if sheet.columns.totals else options.cells)
        for sheet in sheets
        if sheet
    }
    _settle_by_habit(tallies)
    summaries, numbers = _summaries(tallies), count(1)
    for (table, columns), sheet in zip(tables, sheets, strict=True):
        reading = _reading(table, columns, sheet)
        if options.readings is not None:
            options.readings.append(reading)
        if sheet in summaries:
            reading.rows = [(line, "sum" if role == "deal" else role, cells) for line, role, cells in reading.rows]
            yield _note(table, titles, tell("sheet.summary", line=table.line))
        elif sheet is None or len(tallies[sheet]) > 1:
            yield _refusal(table, columns, titles, is_alone=len(tables) == 1)
        else:
            yield from _read(sheet, tallies[sheet][0], reading, options.stake, numbers, titles)


def _spellings(names: list[str]) -> dict[str, str]:
    """Names that differ in letter case are one player, spelt as at first; or better, like a name."""
    best_first = sorted(names, key=str.istitle, reverse=True)
    return {name.casefold(): name for name in reversed(best_first)}


def _settle_by_habit(tallies: dict[Scoresheet, list[Tally]]) -> None:
    """A table that can be read both ways is kept like the others of its file, if those agree."""
    habits = {each[0].cells for each in tallies.values() if len(each) == 1 and len(each[0].deals) > 1}
    for each in tallies.values():
        if len(each) > 1 and len(habits) == 1:
            each[:] = [tally for tally in each if tally.cells in habits]


def _summaries(tallies: dict[Scoresheet, list[Tally]]) -> set[Scoresheet]:
    """The tables that only list the results of evenings which other tables have deal by deal."""
    if len(tallies) < 2:
        return set()
    results: dict[frozenset[tuple[str, int]], Scoresheet] = {}
    for sheet, (tally, *_) in tallies.items():
        evenings: dict[object, list[tuple[int, ...]]] = {}
        for deal in tally.deals:
            evenings.setdefault(deal.evening, []).extend([deal.change] if deal.change else [])
        for changes in (each for each in evenings.values() if len(each) > 1):
            results.setdefault(_by_name(sheet, tuple(map(sum, zip(*changes, strict=True)))), sheet)

    def is_summary(sheet: Scoresheet) -> bool:
        roles = tallies[sheet][0].roles
        rows = [row for row in sheet.rows if roles.get(row.line, row.role) == "deal"]
        listed = [_by_name(sheet, row.scores.points or ()) for row in rows if row.story is NO_STORY]
        is_plain = len(listed) > 1 or any(sheet.fit.oddness(NO_STORY, row.scores.points or ()) for row in rows[:1])
        return is_plain and len(listed) == len(rows) and all(results.get(each, sheet) is not sheet for each in listed)

    return set(filter(is_summary, tallies))


def _by_name(sheet: Scoresheet, points: tuple[int, ...]) -> frozenset[tuple[str, int]]:
    return frozenset((name, each) for name, each in zip(sheet.names, points, strict=False) if each)


def _reading(table: Table, columns: Columns, sheet: Scoresheet | None) -> Reading:
    header = table.header + [""] * (len(columns.roles) - len(table.header))
    if sheet:
        rows = [(row.line, row.role, row.cells) for row in sheet.rows]
    else:
        rows = [(line, "left_out", cells) for line, cells in table.rows]
    padded = [
        (line, role, cells if len(cells) == len(header) else (cells + [""] * len(header))[: len(header)])
        for line, role, cells in rows
    ]
    return Reading(table.key, table.title, header, columns.roles, padded)


def _in_worksheet(table: Table, titles: list[str], text: str) -> str:
    return tell("sheet.in_worksheet", title=quoted(table.title), text=text) if table.title and len(titles) > 1 else text


def _note(table: Table, titles: list[str], text: Message) -> Note:
    return Note(_in_worksheet(table, titles, text))


def _refusal(table: Table, columns: Columns, titles: list[str], is_alone: bool) -> Entry:
    cause = columns.problem.message if columns.problem else tell("sheet.changes_or_totals")
    lines = [] if "personal" in columns.roles else [table.header, *(cells for _, cells in table.rows)]
    problem = Unreadable(_in_worksheet(table, titles, cause))
    return Entry(None if is_alone else table.line, "\n".join(map("; ".join, lines)), problem)


def _read(
    sheet: Scoresheet, tally: Tally, reading: Reading, stake: int | None, numbers: Iterator[int], titles: list[str]
) -> Iterator[Entry | Note]:
    wrong_totals = list(check_paired_totals(sheet, tally.deals))
    entries = entries_of(sheet, tally.deals, stake, numbers)
    reading.cells, reading.stake = tally.cells, next(iter(sheet.stakes)) if len(sheet.stakes) == 1 else None
    if tally.roles:
        reading.rows = [(line, tally.roles.get(line, role), cells) for line, role, cells in reading.rows]
    yield from entries
    notes = [*sheet.notes, *sheet.account(tally), *wrong_totals, *tally.notes]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [tell("sheet.more_notes", count=len(notes) - _MOST_NOTES)]
    yield from (_note(sheet.table, titles, text) for text in notes)
