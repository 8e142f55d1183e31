"""One table with its rows understood: the readings that pass, its entries, and what there is to say about it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from msgspec.structs import replace

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.judge import judge
from ulti_core.records.model import Entry, SheetEvening
from ulti_core.records.payments import differences, is_payment
from ulti_core.records.sheets.cells import CENTS, CellReader, amount
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.fit import Fit
from ulti_core.records.sheets.order import orders_of_play
from ulti_core.records.sheets.reading import Cells, SheetAnswer
from ulti_core.records.sheets.row import SheetRow, entry_of, match_name
from ulti_core.records.sheets.rows import ParsedRow, RowReader
from ulti_core.records.sheets.seating import Seated, in_order_of, seated_tables
from ulti_core.records.sheets.stakes import POINTS, Unit, chosen_unit, possible_units, remembered_unit, stake_of
from ulti_core.records.sheets.story import NO_STORY, NOT_TOLD, is_open
from ulti_core.records.sheets.substitutes import seat_substitutes
from ulti_core.records.sheets.tally import Tally
from ulti_core.records.sheets.titles import Titles
from ulti_core.records.sheets.trial import agreeing, passing_tallies
from ulti_core.rules import RuleSet
from ulti_core.text.languages import Message, tell
from ulti_core.text.words import TableKey, listed, table_key, tidy_name


class TournamentTable(NamedTuple):
    rules: RuleSet
    seats: tuple[str, ...]  # the players as they were drawn, if their seats decide their cards
    boards: tuple[str, ...]  # those of its round, in duplicate play


TournamentTables = Mapping[TableKey, TournamentTable]


def _table_of(row: ParsedRow, known: TournamentTables) -> TournamentTable | None:
    return known.get(table_key(row.sitting.day, row.sitting.match)) if known else None


def _rules_of_tournament(rows: list[ParsedRow], usual: RuleSet, known: TournamentTables) -> RuleSet | None:
    """The rules of the tournament whose deals a table holds. Rows that need other rules than the rest are refused."""
    deals = [row for row in rows if row.role in ("deal", "penalty")]
    wanted = [table.rules if (table := _table_of(row, known)) else None for row in deals]
    if len(set(wanted)) == 1:
        return wanted[0]
    for row, rules in zip(deals, wanted, strict=True):
        if rules and rules != usual:
            row.problem = row.problem or Unreadable(tell("sheet.mixed_rules", rules=rules.name))
    return None


def _refuse_other_boards(rows: list[ParsedRow], known: TournamentTables) -> None:
    """Refuse each deal of a duplicate table that would be compared with other cards than its own, or with none."""
    played = set[tuple[TournamentTable, str]]()
    for row in (row for row in rows if row.role == "deal" and not row.problem):
        if (table := _table_of(row, known)) and table.boards:
            if row.facts.board not in table.boards or (table, row.facts.board) in played:
                row.problem = Unreadable(tell("sheet.other_board", boards=listed(table.boards)))
            played.add((table, row.facts.board))


class Scoresheet:
    def __init__(
        self,
        columns: Columns,
        titles: Titles,
        read: CellReader,
        rules: RuleSet,
        tournament_tables: TournamentTables,
        names: dict[str, str],
        given: SheetAnswer,
    ) -> None:
        """`names` maps each case-folded name to the spelling used throughout the file."""
        self.columns, self._read, self._given, self._tournament_tables = columns, read, given, tournament_tables
        players = tuple(names[name.casefold()] for name in columns.players.values())
        reader = RowReader(columns, players, read, titles)
        self._own_rules = _rules_of_tournament(reader.rows, rules, tournament_tables) if tournament_tables else None
        _refuse_other_boards(reader.rows if tournament_tables else [], tournament_tables)
        self._fit = Fit(players, self._own_rules or rules)
        self._rows, self._unused, self._is_personal = reader.rows, reader.unused, "personal" in columns.roles
        self._notes = [*columns.notes, *titles.notes]
        if self._own_rules and self._own_rules != rules:
            self._notes.append(tell("sheet.rules_of_tournament", line=columns.table.line, rules=self._own_rules.name))
        self._notes += seat_substitutes(self._rows, self._fit.names, 0 in columns.players, read, names)
        self.roles = {row.line: row.role for row in self._rows} | titles.roles  # by line
        if unknown := reader.stories.unknown_results:
            self._notes.append(tell("sheet.unknown_results", words=listed(map(quoted, unknown))))
        given |= SheetAnswer(Cells.CHANGES if columns.totals else None)
        self.tallies = passing_tallies(orders_of_play(self._rows), self._fit, given)
        self.units: list[list[Unit]] = []  # the possible units of each evening of the first tally

    @property
    def is_in_doubt(self) -> bool:
        return len(self.tallies) > 1 or any(len(units) > 1 for units in self.units)

    def settle(self, habit: SheetAnswer, remembered: SheetAnswer) -> None:
        """Narrow the passing readings to those that agree with the file's other tables, then with earlier answers."""
        passing = agreeing(self.tallies, habit)
        self.tallies = agreeing(passing, remembered)
        units = self._units(self.tallies[0], self._given, remembered)
        evenings = zip(units, self.tallies[0].evenings, strict=True)
        self.units = [remembered_unit(each, deals, remembered, self._fit) for each, deals in evenings]
        used = self.tallies[0].way if self.tallies != passing else SheetAnswer()
        if self.units != units:
            used |= SheetAnswer(stake=remembered.stake, in_money=remembered.in_money)
        if used.said():
            self._notes.append(tell("sheet.remembered", answer=used.label()))

    def _units(self, tally: Tally, given: SheetAnswer, remembered: SheetAnswer) -> list[list[Unit]]:
        if given.stake:
            return [[given.stake]] * len(tally.evenings)
        in_money = any(self._read.names_money(self.columns.header[column]) for column in self.columns.players)
        units = possible_units(tally.evenings, self._fit, in_money, remembered.stake)
        return [chosen_unit(each, deals, given) for each, deals in zip(units, tally.evenings, strict=True)]

    def standings(self, answer: SheetAnswer) -> Counter[str]:
        """The points that the table would give after an answer."""
        tally = next((each for each in self.tallies if answer.allows(each.way)), self.tallies[0])
        entries = self._entries(tally, self._units(tally, self._given | answer, SheetAnswer()), None, count())
        standings = Counter[str]()
        for verdict in judge(entries, lambda _: self._fit.rules, explain=False):
            players = filter(None, verdict.deal.players) if verdict.deal else ()
            standings.update(dict(zip(players, verdict.seat_scores or (), strict=False)))
        return standings

    def read(self, tab: str | None, numbers: Iterator[int]) -> tuple[list[Entry], list[Message]]:
        """Return the entries in the order of play, and the notes. `tab` names a match that has no date."""
        tally = self.tallies[0]
        self.roles |= tally.roles
        wrong_totals = list(self._check_running_totals(tally))  # first, since they may mend a deal
        in_money = [(unit, deals) for (unit,), deals in zip(self.units, tally.evenings, strict=True) if unit != POINTS]
        if not in_money:
            self._doubt_the_tariff(tally)
        entries = self._entries(tally, self.units, tab, numbers)
        stakes = dict.fromkeys(stake_of(unit, deal) for unit, deals in in_money for deal in deals)
        notes = self._notes + [tell("sheet.in_money", stake=stake) for stake in stakes if stake != POINTS]
        return entries, [*notes, *self._account(tally, entries), *wrong_totals, *tally.notes]

    def _raw(self, cells: list[str]) -> str:
        """The text to store for a rejected row. None of it is kept if a column is personal: cells may have shifted."""
        return "[not kept: the sheet has personal data]" if self._is_personal else "; ".join(cells)

    def _entries(self, tally: Tally, units: list[list[Unit]], tab: str | None, numbers: Iterator[int]) -> list[Entry]:
        entries: dict[int, Entry] = {}
        has_tables = len({deals[0].row.sitting.table for deals in tally.evenings} - {""}) > 1
        for deals, (unit, *_) in zip(tally.evenings, units, strict=True):
            sitting, names = deals[0].row.sitting, deals[0].row.players or self._fit.names
            for table in seated_tables(deals, names, has_tables):
                places, seated = self._as_drawn(table, names, deals[0].row)
                title = tidy_name(sitting.match) or (None if sitting.day else tab)
                evening = SheetEvening(next(numbers), tuple(names[place] for place in places), sitting.day, title)
                match = match_name(evening, sitting.undated)
                for deal, seating in seated:
                    row = deal.row
                    entry = entry_of(deal, seating, names, stake_of(unit, deal), evening, match, self._fit.rules)
                    if isinstance(entry.body, SheetRow):
                        entry.body.rules = self._own_rules
                    entry.raw, entries[row.line] = self._raw(row.cells), entry
        return [entries[deal.row.line] for deal in tally.deals]

    def _as_drawn(self, table: Seated, names: tuple[str, ...], first: ParsedRow) -> Seated:
        """Seat a table of a duplicate tournament as it was drawn, whatever the order of the sheet's columns."""
        if not ((drawn := _table_of(first, self._tournament_tables)) and drawn.seats):
            return table
        seated = in_order_of(drawn.seats, table, names)
        note = tell("sheet.seats_of_draw", line=first.line, players=", ".join(names[place] for place in seated[0]))
        if seated[0] != table[0] and note not in self._notes:
            self._notes.append(note)
        return seated

    def _doubt_the_tariff(self, tally: Tally) -> None:
        """Read open games as undoubled if the sheet notes results but no kontras, and all of its several open games
        would need a kontra to fit. Clubs differ most on the price of open games, so another price is the likelier."""
        noted = (deal for deal in tally.deals if deal.row.story.kontra == NOT_TOLD != deal.row.story.failed)
        games = [(deal, replace(deal.row.story, kontra="")) for deal in noted if is_open(deal.row.story)]
        prices = [deal.change and self._fit.prices(undoubled, deal.change) for deal, undoubled in games]
        for deal, undoubled in games if len(games) > 1 and not any(each and CENTS in each for each in prices) else ():
            deal.row.story = undoubled

    def _check_running_totals(self, tally: Tally) -> Iterator[Message]:
        """Check the running totals beside the changes: note each wrong one, and correct a mistyped change by them."""
        columns = [self.columns.totals.get(column) for column in self.columns.players]
        has_balances = any(row.role == "balance" for row in self._rows)
        # A writer may go on from a wrong total or from the right one, and may begin an evening at zero.
        before: list[list[int]] = [[] for _ in columns]
        for deals in tally.evenings if self.columns.totals else ():
            before = [[] if has_balances else [*each, 0] for each in before]
            for deal in deals:
                totals = [None if at is None else self._read.score(deal.row.cells[at]).cents for at in columns]
                steps = tuple(0 if new is None else new - sum(old[:1]) for old, new in zip(before, totals, strict=True))
                if deal.change and sum(deal.change) and not sum(steps) and differences(steps, deal.change) == 1:
                    deal.meant = steps if deal.row.role == "deal" else None
                change = deal.meant or deal.change
                for place, (name, total) in enumerate(zip(self._fit.names, totals, strict=True)):
                    right = [each + change[place] for each in before[place]] if change else []
                    if total is not None and right and total not in right:
                        amounts = {"written": amount(total), "right": amount(right[0])}
                        yield tell("sheet.running_total_wrong", line=deal.row.line, name=name, **amounts)
                    before[place] = right if total is None else [total] if total in right else [total, *right[:1]]

    def _account(self, tally: Tally, entries: list[Entry]) -> Iterator[Message]:
        """Yield notes that list the rows and cells that were left out, and the rows counted without a check."""
        lines, roles = self.columns.table.above + self.columns.table.rows, self.roles
        left_out = [(line, self._raw(list(filter(None, cells)))) for line, cells in lines if roles[line] == "left_out"]
        unused, unchecked, odd = self._unused, list[tuple[int, str]](), list[str]()
        for deal, entry in zip(tally.deals, entries, strict=True):
            row, line, facts = entry.body, deal.row.line, deal.row.facts
            if not isinstance(row, SheetRow):
                continue
            if deal.row.stake and deal.row.stake != row.stake:
                unused.append((line, facts.stake or str(deal.row.stake)))
            if facts.sitter and not (self._read.mark(facts.sitter) or row.away or row.sitter is not None):
                unused.append((line, facts.sitter))
            if row.words and row.points:
                unchecked.append((line, row.words))
            elif row.story is not NO_STORY and not (row.story.declarer and row.story.contract):
                is_told = row.story.words and not row.story.is_all_pass  # but not enough to check it by
                unused += [(line, row.story.words)] if is_told else []
            elif line in tally.faults and row.story is NO_STORY and row.points and not self._fit.pays_any_shape:
                odd += [] if sum(row.points) or is_payment(row.points) or not any(row.points) else [str(line)]
        for key, found in {"lines_left_out": left_out, "cells_unused": unused, "counted_as_points": unchecked}.items():
            if found:
                yield tell(f"sheet.{key}", items=listed(f"{line} ({quoted(text, 40)})" for line, text in sorted(found)))
        idle = [str(line) for line, role in tally.roles.items() if role == "unplayed"]
        undated = list({quoted(day): None for deals in tally.evenings if (day := deals[0].row.sitting.undated)})
        lists = {"lines_idle": idle, "no_year": undated, "odd_payments": odd}
        yield from (tell(f"sheet.{key}", items=listed(items)) for key, items in lists.items() if items)
