"""Read the worksheets of one file: take each table's one reading, or ask which it is."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from decimal import Decimal
from itertools import chain, count
from pathlib import PurePath

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.dates import date_in, year_in
from ulti_core.records.judge import judge
from ulti_core.records.model import Entry, Note
from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.grids import Worksheet
from ulti_core.records.sheets.questions import Answer, Choice, Question
from ulti_core.records.sheets.reading import Cells, Reading
from ulti_core.records.sheets.scoresheet import Scoresheet
from ulti_core.records.sheets.stakes import POINTS, Unit, chosen_unit, possible_units
from ulti_core.records.sheets.tables import Table, find_tables, has_players_in_rows
from ulti_core.records.sheets.tally import Tally
from ulti_core.records.sheets.titles import Titles
from ulti_core.records.sheets.trial import passing_tallies, summaries_among
from ulti_core.rules import RuleSet
from ulti_core.text.languages import Message, tell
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
    given: Mapping[str, Answer] = field(default_factory=dict)  # by layout; they bind
    remembered: Mapping[str, Answer] = field(default_factory=dict)  # by layout; they choose among readings that pass
    zone: tzinfo | None = None  # None for the machine's


def read_worksheets(worksheets: list[Worksheet], options: SheetOptions) -> Iterator[Entry | Note]:
    read = CellReader(options.vocabulary)
    found = [find_tables(each.grid, each.title, read) for each in worksheets]
    if not any(found) and any(has_players_in_rows(each.grid, read) for each in worksheets):
        raise Unreadable(tell("sheet.players_in_rows"))
    if not any(found):  # a header that lacks a name is refused for that
        found = [find_tables(each.grid, each.title, read, least_names=2)[:1] for each in worksheets]
    if not any(found):
        raise Unreadable(tell("sheet.no_header"))
    for (grid, title), tables in zip(worksheets, found, strict=True):
        if grid and not tables:
            yield Note(tell("sheet.worksheet_left_out", title=quoted(title or " ".join(grid[0][1]))))
    yield from _File(worksheets, found, read, options).entries()


class _File:
    """Its tables share their players' names and their habits, and one may sum up the others."""

    def __init__(
        self, worksheets: list[Worksheet], found: list[list[Table]], read: CellReader, options: SheetOptions
    ) -> None:
        self._worksheets, self._options = worksheets, options
        self._columns = [
            [(table, Columns(table, options.columns.get(table.key, {}), read)) for table in each] for each in found
        ]
        # Names that differ in letter case are one player, spelt as at first; or better, like a name.
        names = [name for _, columns in chain(*self._columns) for name in columns.players.values()]
        spellings = {name.casefold(): name for name in reversed(sorted(names, key=str.istitle, reverse=True))}
        year = next(filter(None, (year_in(each.title or "") for each in worksheets)), None)
        by_title: dict[str | None, Titles] = {}  # the tables of a page have none, and share theirs
        self._sheets: dict[Columns, Scoresheet] = {}
        for table, columns in chain(*self._columns):
            titles = by_title.setdefault(table.title, Titles(read, year, options.zone))
            titles.begin(table, columns)
            if columns.problem:
                titles.skip(table)
            else:
                self._sheets[columns] = Scoresheet(table, columns, titles, read, options.rules, spellings)
        self._tallies = {sheet: self._passing(sheet) for sheet in self._sheets.values()}
        self._summaries = summaries_among({sheet: (sheet.names, each[0]) for sheet, each in self._tallies.items()})
        proved = {each[0].way.cells for each in self._tallies.values() if len(each) == 1 and len(each[0].deals) > 1}
        for sheet, tallies in self._tallies.items():
            self._narrow(sheet, tallies, Answer(*proved) if len(proved) == 1 else Answer())
        self._units = {sheet: self._possible_units(sheet, each[0]) for sheet, each in self._tallies.items()}

    def _given(self, sheet: Scoresheet) -> Answer:
        options = self._options
        stake = Decimal(options.stake) if options.stake else None
        return options.given.get(sheet.columns.layout, Answer()) | Answer(options.cells, stake=stake)

    def _passing(self, sheet: Scoresheet) -> list[Tally]:
        given = self._given(sheet) | Answer(Cells.CHANGES if sheet.columns.totals else None)
        return passing_tallies(sheet.orders, sheet.fit, given)

    def _narrow(self, sheet: Scoresheet, tallies: list[Tally], habit: Answer) -> None:
        """A table that can be read in several ways is kept like the others of its file, or like earlier ones."""
        tallies[:] = [each for each in tallies if habit.allows(each.way)] or tallies
        remembered = self._options.remembered.get(sheet.columns.layout, Answer())
        if 0 < len(allowed := [each for each in tallies if remembered.allows(each.way)]) < len(tallies):
            tallies[:] = allowed
            sheet.notes.append(tell("sheet.remembered", answer=allowed[0].way.label()))

    def _possible_units(self, sheet: Scoresheet, tally: Tally) -> list[list[Unit]]:
        """For each evening, what is left after the answers."""
        given, remembered = self._given(sheet), self._options.remembered.get(sheet.columns.layout, Answer())
        if given.stake:
            return [[given.stake]] * len(tally.evenings)
        found = possible_units(tally.evenings, sheet.fit, sheet.is_in_money, remembered.stake)
        answer = remembered if given.in_money is None else given
        for units, deals in zip(found, tally.evenings, strict=True):
            if len(units) > 1 and len(chosen := chosen_unit(units, deals, answer)) == 1:
                units[:] = chosen
                note = tell("sheet.remembered", answer=Answer(stake=answer.stake, in_money=answer.in_money).label())
                sheet.notes += [note] if answer is remembered and note not in sheet.notes else []
        return found

    def entries(self) -> Iterator[Entry | Note]:
        tables, numbers, waiting = list(chain(*self._columns)), count(1), dict[str, list[Scoresheet]]()
        for table, columns in tables:
            sheet, tally = self._sheets.get(columns), None
            if sheet is None:
                lines = [] if "personal" in columns.roles else [table.header, *(cells for _, cells in table.rows)]
                cause = Unreadable(self._about(table, columns.problem or ""))
                yield Entry(table.line if len(tables) > 1 else None, "\n".join(map("; ".join, lines)), cause)
            elif sheet in self._summaries:
                sheet.roles |= {row.line: "sum" for row in sheet.rows if row.role == "deal"}
                yield Note(self._about(table, tell("sheet.summary", line=table.line)))
            elif len(self._tallies[sheet]) > 1 or any(len(units) > 1 for units in self._units[sheet]):
                waiting.setdefault(columns.layout, []).append(sheet)
            else:
                yield from self._read(sheet, tally := self._tallies[sheet][0], numbers)
            if self._options.readings is not None:
                self._options.readings.append(_reading(table, columns, sheet, tally))
        for layout, sheets in waiting.items():
            question = self._question(layout, sheets)
            cause = Unreadable(tell(f"how.{question.kind}", question=question.text))
            yield Entry(sheets[0].table.line if len(tables) > 1 else None, "", cause, question=question)

    def _about(self, table: Table, text: str) -> str:
        has_tabs = table.title and len(self._worksheets) > 1
        return tell("sheet.in_worksheet", title=quoted(table.title), text=text) if has_tabs else text

    def _read(self, sheet: Scoresheet, tally: Tally, numbers: Iterator[int]) -> Iterator[Entry | Note]:
        wrong_totals = list(sheet.check_running_totals(tally))  # first, since they may mend a deal
        units = [each[0] for each in self._units[sheet]]
        if set(units) == {POINTS}:
            sheet.doubt_the_tariff(tally)
        entries = sheet.entries(tally, units, sheet.table.title if len(self._worksheets) > 1 else None, numbers)
        yield from entries
        in_money = {
            unit or deal.row.stake: None
            for unit, deals in zip(units, tally.evenings, strict=True)
            if unit != POINTS
            for deal in deals
        }
        notes: list[Message] = [*sheet.notes, *(tell("sheet.in_money", stake=stake) for stake in in_money if stake)]
        notes += [*sheet.account(tally, entries), *wrong_totals, *tally.notes]
        dateless = (each.line for each in entries if each.evening and not each.evening.day)
        if date_in(PurePath(self._options.file_name).stem) and (line := next(dateless, None)):
            notes.insert(0, tell("sheet.no_date", line=line))
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [tell("sheet.more_notes", count=len(notes) - _MOST_NOTES)]
        yield from (Note(self._about(sheet.table, text)) for text in notes)

    def _question(self, layout: str, sheets: list[Scoresheet]) -> Question:
        """How to add the tables up or, if that is known, whether they are in money."""
        answers = next(
            ([each.way for each in self._tallies[sheet]] for sheet in sheets if len(self._tallies[sheet]) > 1), []
        )
        differing = (name for name in Answer.__struct_fields__ if len({getattr(each, name) for each in answers}) > 1)
        kind = next(differing, "stake")
        if not answers:
            evenings = [
                units for sheet, each in self._units.items() if sheet.columns.layout == layout for units in each
            ]
            # A stake binds for the whole layout, so it is offered only if it explains every evening.
            answers = [Answer(stake=unit) for unit in evenings[0] if unit and all(unit in each for each in evenings)]
            likeliest = {next(unit for unit in each if unit != POINTS) for each in evenings if len(each) > 1}
            answers[:0] = (
                []
                if Answer(stake=POINTS) in answers or all(POINTS not in each for each in evenings)
                else [Answer(in_money=False)]
            )
            answers += (
                [] if len(likeliest) == 1 and Answer(stake=likeliest.pop()) in answers else [Answer(in_money=True)]
            )
        choices = [Choice(answer, answer.label(), self._standings(sheets, answer)) for answer in answers]
        rows = sum(len(self._tallies[sheet][0].deals) for sheet in sheets)
        return Question(layout, kind, tell(f"question.{kind}"), choices, rows, list(self._without_personal_data()))

    def _standings(self, sheets: list[Scoresheet], answer: Answer) -> dict[str, int]:
        standings = Counter[str]()
        for sheet in sheets:
            tally = next((each for each in self._tallies[sheet] if answer.allows(each.way)), self._tallies[sheet][0])
            pairs = zip(self._possible_units(sheet, tally), tally.evenings, strict=True)
            units = [answer.stake or chosen_unit(units, deals, answer)[0] for units, deals in pairs]
            for verdict in judge(sheet.entries(tally, units, None, count()), lambda _: sheet.fit.rules, explain=False):  # noqa: B023
                players = filter(None, verdict.deal.players) if verdict.deal else ()
                standings.update(dict(zip(players, verdict.seat_scores or (), strict=False)))
        return dict(standings)

    def _without_personal_data(self) -> Iterator[Worksheet]:
        for worksheet, tables in zip(self._worksheets, self._columns, strict=True):
            hidden = {
                line: columns.all("personal")
                for table, columns in tables
                for line, _ in table.rows
                if line not in table.header_lines
            }
            grid = [
                (line, ["" if at in hidden.get(line, ()) else text for at, text in enumerate(cells)])
                for line, cells in worksheet.grid
            ]
            yield worksheet._replace(grid=grid)


def _reading(table: Table, columns: Columns, sheet: Scoresheet | None, tally: Tally | None) -> Reading:
    width = len(columns.roles)
    roles = {row.line: row.role for row in sheet.rows} | sheet.roles | (tally.roles if tally else {}) if sheet else {}
    rows = [
        (line, roles.get(line, "left_out"), (cells + [""] * width)[:width]) for line, cells in table.above + table.rows
    ]
    return Reading(
        table.key, table.title, columns.header, columns.roles, rows, tally.way.cells if tally else None, columns.layout
    )
