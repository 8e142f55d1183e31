"""One table with its columns and rows understood: the ways to read it, its entries, and what there is to say of it."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from ulti_core.errors import quoted
from ulti_core.records.model import Entry, Evening
from ulti_core.records.payments import differences, is_payment
from ulti_core.records.sheets.cells import CENTS, CellReader, amount
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.evenings import entry_of, match_name, seated_tables
from ulti_core.records.sheets.fit import Fit
from ulti_core.records.sheets.order import orders_of_play
from ulti_core.records.sheets.row import SheetRow
from ulti_core.records.sheets.rows import RowReader
from ulti_core.records.sheets.stakes import POINTS, Unit
from ulti_core.records.sheets.story import NO_STORY, NOT_TOLD, is_open
from ulti_core.records.sheets.substitutes import seat_substitutes
from ulti_core.records.sheets.tables import Table
from ulti_core.records.sheets.tally import Played, Tally
from ulti_core.records.sheets.titles import Titles
from ulti_core.rules import RuleSet
from ulti_core.text.languages import Message, tell
from ulti_core.text.words import listed, tidy_name


class Scoresheet:
    def __init__(
        self,
        table: Table,
        columns: Columns,
        titles: Titles,
        read: CellReader,
        rules: RuleSet,
        spellings: Mapping[str, str],
    ) -> None:
        """`spellings` has the file's one way to write each name."""
        self.table, self.columns, self._read = table, columns, read
        self.names = tuple(spellings[name.casefold()] for name in columns.players.values())
        self.fit = Fit(self.names, rules)
        self.is_in_money = any(read.names_money(columns.header[column]) for column in columns.players)
        reader = RowReader(table, columns, self.names, read, titles)
        self.rows, self.roles, self._unused = reader.rows, titles.roles, reader.unused
        self.notes = [
            *columns.notes,
            *titles.notes,
            *seat_substitutes(self.rows, self.names, 0 in columns.players, read, spellings),
        ]
        if unknown := reader.stories.unknown_results:
            self.notes.append(tell("sheet.unknown_results", words=listed(map(quoted, unknown))))
        self.orders = orders_of_play(self.rows)

    def raw(self, cells: list[str]) -> str:
        """A row as it is kept if rejected. Its cells may have slipped, so there is no telling which are personal."""
        return "[not kept: the sheet has personal data]" if "personal" in self.columns.roles else "; ".join(cells)

    def entries(self, tally: Tally, units: list[Unit], name: str | None, numbers: Iterator[int]) -> list[Entry]:
        """In the order of play. `units` has one for each evening, and `name` is for a match without a date."""
        entries: dict[int, Entry] = {}
        has_tables = len({row.sitting.table for row in self.rows} - {""}) > 1
        for deals, unit in zip(tally.evenings, units, strict=True):
            sitting, names = deals[0].row.sitting, deals[0].row.players or self.names
            for places, seated in seated_tables(deals, names, has_tables):
                title = tidy_name(sitting.match) or (None if sitting.day else name)
                evening = Evening(next(numbers), tuple(names[place] for place in places), sitting.day, title)
                match = match_name(evening, sitting.undated)
                for deal, seating in seated:
                    row = deal.row
                    entry = entry_of(deal, seating, names, unit or row.stake or POINTS, evening, match, self.fit.rules)
                    entry.line, entry.raw, entries[row.line] = row.line, self.raw(row.cells), entry
        return [entries[deal.row.line] for deal in tally.deals]

    def doubt_the_tariff(self, tally: Tally) -> None:
        """Clubs differ most on the price of open games. Where a sheet notes results, and several of them would each
        need a kontra that it does not note, they are priced otherwise rather than doubled."""
        rows = [(deal.row, deal.change) for deal in tally.deals if deal.row.story.kontra == NOT_TOLD != deal.row.story.failed]
        games = [(row, replace(row.story, kontra=""), change) for row, change in rows if change and is_open(row.story)]
        if len(games) > 1 and all(CENTS not in (self.fit.prices(plain, change) or ()) for _, plain, change in games):
            for row, plain, _ in games:
                row.story = plain

    def check_running_totals(self, tally: Tally) -> Iterator[Message]:
        """A note for each that stands beside the changes and is wrong. They may mend a change that does not balance."""
        columns = [self.columns.totals.get(column) for column in self.columns.players]
        has_balances = any(row.role == "balance" for row in self.rows)
        # A writer may go on from a wrong total or from the right one, and may begin an evening at zero.
        before: list[list[int]] = [[0] for _ in columns]
        for deals in tally.evenings if self.columns.totals else ():
            before = [[] if has_balances else [*each, 0] for each in before]
            for deal in deals:
                totals = [None if at is None else self._read.score(deal.row.cells[at]).cents for at in columns]
                steps = tuple(0 if new is None else new - sum(old[:1]) for old, new in zip(before, totals, strict=True))
                if deal.change and sum(deal.change) and deal.row.line in tally.faults and not sum(steps):
                    deal.meant = steps if differences(steps, deal.change) == 1 else deal.meant
                change = deal.meant or deal.change
                for place, total in enumerate(totals):
                    right = [each + change[place] for each in before[place]] if change else []
                    if total is not None and right and total not in right:
                        amounts = {"written": amount(total), "right": amount(right[0])}
                        yield tell("sheet.running_total_wrong", line=deal.row.line, name=self.names[place], **amounts)
                    before[place] = right if total is None else [total] if total in right else [total, *right[:1]]

    def account(self, tally: Tally, entries: list[Entry]) -> Iterator[Message]:
        """Name every row and cell that was left out, and every row that is counted in doubt."""
        roles = self.roles | tally.roles
        left_out = [(line, cells) for line, cells in self.table.above if roles[line] == "left_out"]
        left_out += [(row.line, row.cells) for row in self.rows if roles.get(row.line, row.role) == "left_out"]
        counted = [
            (deal, each.body)
            for deal, each in zip(tally.deals, entries, strict=True)
            if isinstance(each.body, SheetRow)
        ]
        unused = self._unused + [
            (deal.row.line, text) for deal, row in counted for text in self._unused_cells(deal, row)
        ]
        is_any_shape = self.fit.rules.options.kontra.binds == "caller"  # each part may be doubled by either defender
        odd = [
            (deal.row.line, row.points)
            for deal, row in counted
            if deal.row.line in tally.faults and row.story is NO_STORY
        ]
        lists = {
            "lines_left_out": [
                f"{line} ({quoted(self.raw(list(filter(None, cells))), 40)})" for line, cells in left_out
            ],
            "lines_idle": [str(line) for line, role in tally.roles.items() if role == "unplayed"],
            "cells_unused": [f"{line} ({quoted(text, 40)})" for line, text in sorted(unused)],
            "no_year": list({quoted(day): None for deals in tally.evenings if (day := deals[0].row.sitting.undated)}),
            "counted_as_points": [f"{deal.row.line} ({quoted(row.words, 40)})" for deal, row in counted if row.words],
            "odd_payments": [
                str(line)
                for line, paid in odd
                if paid and any(paid) and not (sum(paid) or is_payment(paid) or is_any_shape)
            ],
        }
        yield from (tell(f"sheet.{key}", items=listed(items)) for key, items in lists.items() if items)

    def _unused_cells(self, deal: Played, row: SheetRow) -> Iterator[str]:
        facts, story = deal.row.facts, row.story
        if deal.row.stake and deal.row.stake != row.stake:
            yield facts.stake or str(deal.row.stake)
        if facts.sitter and not self._read.mark(facts.sitter) and not (row.away or row.sitter is not None):
            yield facts.sitter
        if story is not NO_STORY and not (story.declarer and story.contract) and not row.words:
            yield from {story.kontra, story.rekontra, story.szubkontra, story.failed, story.silent} - {"", NOT_TOLD}
