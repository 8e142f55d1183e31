"""Read the worksheets of one file. Its tables share their players' names and habits, and one may sum up the others."""

from collections import Counter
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
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.grids import Worksheet
from ulti_core.records.sheets.reading import Cells, Reading, SheetAnswer, SheetChoice, SheetQuestion
from ulti_core.records.sheets.scoresheet import Scoresheet, TournamentTables
from ulti_core.records.sheets.stakes import stake_answers
from ulti_core.records.sheets.tables import find_tables, has_players_in_rows, spread_results
from ulti_core.records.sheets.titles import Titles
from ulti_core.records.sheets.trial import find_summaries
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
    readings: list[Reading] | None = None  # an output: a `Reading` is appended for each table
    file_name: str = ""  # used only in a note, since a renamed copy must stay the same evening
    given: Mapping[str, SheetAnswer] = field(default_factory=dict)  # answers by layout, which are always obeyed
    # Earlier answers by layout, which only choose among the readings that pass.
    remembered: Mapping[str, SheetAnswer] = field(default_factory=dict)
    zone: tzinfo | None = None  # None for the machine's
    tournament_tables: TournamentTables = field(default_factory=dict)


def read_worksheets(worksheets: list[Worksheet], options: SheetOptions) -> Iterator[Entry | Note]:
    read = CellReader(options.vocabulary)
    found = [find_tables(each.grid, each.title, read) for each in worksheets]
    if not any(found) and any(has_players_in_rows(each.grid, read) for each in worksheets):
        raise Unreadable(tell("sheet.players_in_rows"))
    if not any(found):  # retry, so that a header that lacks a name is refused for that reason
        found = [find_tables(each.grid, each.title, read, least_names=2)[:1] for each in worksheets]
    if not any(found):
        raise Unreadable(tell("sheet.no_header"))
    for (grid, title), its_tables in zip(worksheets, found, strict=True):
        if grid and not its_tables:
            yield Note(tell("sheet.worksheet_left_out", title=quoted(title or " ".join(grid[0][1]))))
    for table in chain(*found):
        spread_results(table, read, options.cells == Cells.DECLARER)
    by_worksheet = [[Columns(table, options.columns.get(table.key, {}), read) for table in each] for each in found]
    tables = list(chain(*by_worksheet))
    sheets = _scoresheets(tables, [each.title or "" for each in worksheets], read, options)
    summaries = find_summaries([sheet.tallies[0] for sheet in sheets.values()])
    numbers, waiting = count(1), dict[str, list[Scoresheet]]()
    for columns in tables:
        table, sheet = columns.table, sheets.get(columns)
        tab = table.title if len(worksheets) > 1 else None
        if sheet is None:
            lines = [] if "personal" in columns.roles else [table.header, *(cells for _, cells in table.rows)]
            cause = Unreadable(_about(tab, table.problem or ""))
            yield Entry(table.line if len(tables) > 1 else None, "\n".join(map("; ".join, lines)), cause)
        elif sheet.tallies[0] in summaries:
            sheet.roles |= {line: "sum" for line, role in sheet.roles.items() if role == "deal"}
            yield Note(_about(tab, tell("sheet.summary", line=table.line)))
        elif sheet.is_in_doubt:
            waiting.setdefault(columns.layout, []).append(sheet)
        else:
            yield from _read(sheet, tab, numbers, options.file_name)
        if options.readings is not None:
            options.readings.append(_reading(columns, sheet))
    for layout, its_sheets in waiting.items():
        alike = [each for each in sheets.values() if each.columns.layout == layout and each.tallies[0] not in summaries]
        question = _question(its_sheets, alike, list(map(_without_personal_data, worksheets, by_worksheet)))
        cause = Unreadable(tell(f"how.{question.kind}", question=question.text))
        yield Entry(its_sheets[0].columns.table.line if len(tables) > 1 else None, "", cause, question=question)


def _scoresheets(
    tables: list[Columns], tabs: list[str], read: CellReader, options: SheetOptions
) -> dict[Columns, Scoresheet]:
    """Build a `Scoresheet` for each readable table, and settle its reading as far as possible."""
    # Names that differ only in letter case are one player. The first title-case spelling wins, or else the first.
    names = sorted((name for each in tables for name in each.players.values()), key=str.istitle, reverse=True)
    spellings = {name.casefold(): name for name in reversed(names)}
    year, by_tab = next(filter(None, map(year_in, tabs)), None), dict[str | None, Titles]()
    for_all, sheets = SheetAnswer(options.cells, stake=Decimal(options.stake) if options.stake else None), {}
    for columns in tables:
        if (tab := columns.table.title) not in by_tab:
            by_tab[tab] = Titles([each.table for each in tables if each.table.title == tab], read, year, options.zone)
        titles = by_tab[tab]
        titles.begin(columns)
        if columns.table.problem:
            titles.skip(columns)
        else:
            given = options.given.get(columns.layout, SheetAnswer()) | for_all
            sheets[columns] = Scoresheet(
                columns, titles, read, options.rules, options.tournament_tables, spellings, given
            )
    passing = (sheet.tallies for sheet in sheets.values())
    proved = {tally.way.cells for tally, *rivals in passing if not rivals and len(tally.deals) > 1}
    habit = SheetAnswer(proved.pop() if len(proved) == 1 else None)
    for columns, sheet in sheets.items():
        sheet.settle(habit, options.remembered.get(columns.layout, SheetAnswer()))
    return sheets


def _about(tab: str | None, text: str) -> str:
    return tell("sheet.in_worksheet", title=quoted(tab), text=text) if tab else text


def _read(sheet: Scoresheet, tab: str | None, numbers: Iterator[int], file_name: str) -> Iterator[Entry | Note]:
    entries, notes = sheet.read(tab, numbers)
    dateless = (each.line for each in entries if each.evening and not each.evening.day)
    if date_in(PurePath(file_name).stem) and (line := next(dateless, None)):
        notes.insert(0, tell("sheet.no_date", line=line))
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [tell("sheet.more_notes", count=len(notes) - _MOST_NOTES)]
    yield from entries
    yield from (Note(_about(tab, text)) for text in notes)


def _question(waiting: list[Scoresheet], alike: list[Scoresheet], worksheets: list[Worksheet]) -> SheetQuestion:
    """Build the question for tables of one layout: how to add them up or, if that is known, what their stake is."""
    ways = [tally.way for tally in max((sheet.tallies for sheet in waiting), key=len)]
    differing = (name for name in SheetAnswer.__struct_fields__ if len({getattr(way, name) for way in ways}) > 1)
    kind = next(differing, "stake")
    choices = []
    for answer in ways if kind != "stake" else stake_answers([units for sheet in alike for units in sheet.units]):
        standings = Counter[str]()
        for sheet in waiting:
            standings.update(sheet.standings(answer))
        choices.append(SheetChoice(answer, answer.label(), dict(standings)))
    rows = sum(len(sheet.tallies[0].deals) for sheet in waiting)
    return SheetQuestion(waiting[0].columns.layout, kind, tell(f"question.{kind}"), choices, rows, worksheets)


def _without_personal_data(worksheet: Worksheet, tables: list[Columns]) -> Worksheet:
    personal = {
        line: columns.all("personal")
        for columns in tables
        for line, _ in columns.table.rows
        if line not in columns.table.header_lines
    }
    grid = [
        (line, ["" if column in personal.get(line, ()) else text for column, text in enumerate(cells)])
        for line, cells in worksheet.grid
    ]
    return Worksheet(grid, worksheet.title)


def _reading(columns: Columns, sheet: Scoresheet | None) -> Reading:
    table, width = columns.table, len(columns.roles)
    roles = sheet.roles if sheet else {}
    rows = [(line, roles.get(line, "left_out"), (row + [""] * width)[:width]) for line, row in table.above + table.rows]
    cells = sheet.tallies[0].way.cells if sheet and not sheet.is_in_doubt else None
    return Reading(table.key, table.title, columns.header, columns.roles, rows, cells, columns.layout)
