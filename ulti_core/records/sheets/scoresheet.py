"""One table with its columns and rows understood, and what there is to say about it."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.model import Entry
from ulti_core.records.payments import is_payment, is_personal
from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.fit import Fit
from ulti_core.records.sheets.order import orders_of_play
from ulti_core.records.sheets.rows import Heading, RowReader
from ulti_core.records.sheets.stakes import Money
from ulti_core.records.sheets.story import NO_STORY
from ulti_core.records.sheets.substitutes import Substitutes
from ulti_core.records.sheets.tables import Table
from ulti_core.records.sheets.tally import Tally
from ulti_core.rules import RuleSet
from ulti_core.text.languages import Message, tell
from ulti_core.text.words import listed


class Context(NamedTuple):
    """What the tables of a file share."""

    read: CellReader
    rules: RuleSet
    spellings: Mapping[str, str]  # its one way to write each name
    year: int | None  # from the names of its worksheets
    has_tabs: bool


class Scoresheet:
    def __init__(self, table: Table, columns: Columns, context: Context, above: Heading) -> None:
        self.table, self.columns, self.read = table, columns, context.read
        self.name = table.title if context.has_tabs else None  # of its match, if it has no date
        self.names = tuple(context.spellings[name.casefold()] for name in columns.players.values())
        self.fit = Fit(self.names, context.rules)
        headers = (header for column, header in enumerate(table.header) if column in columns.players)
        self.is_in_money = any(map(self.read.names_money, headers))
        self.stakes: set[int] = set()
        reader = RowReader(table, columns, self.names, self.read, context.year, above)
        self.rows = reader.rows()
        self.heading = reader.heading()
        substitutes = Substitutes(columns, self.names, self.read, context.spellings)
        self.notes = [*columns.notes, *reader.notes(), *substitutes.seat(self.rows)]
        self.orders = orders_of_play(self.rows)
        self._is_personal = "personal" in columns.roles

    def raw(self, cells: list[str]) -> str:
        """A row as it is kept if rejected."""
        # Its cells may have slipped, so there is no telling which are personal.
        return "[not kept: the sheet has personal data]" if self._is_personal else "; ".join(cells)

    def note_money(self, money: Money) -> None:
        if money.stake:
            self.stakes.add(money.stake)
        if money.unit > 1 and (note := tell("sheet.in_money", stake=money.unit)) not in self.notes:
            self.notes.append(note)

    def account(self, tally: Tally, entries: list[Entry]) -> Iterator[Message]:
        """Name every row that was left out, and every one that is counted in doubt."""
        left_out = [row for row in self.rows if tally.roles.get(row.line, row.role) == "left_out"]
        if left_out:
            lines = (f"{row.line} ({quoted(self.raw(list(filter(None, row.cells))), 40)})" for row in left_out)
            yield tell("sheet.lines_left_out", lines=listed(lines))
        if idle := [str(line) for line, role in tally.roles.items() if role == "unplayed"]:
            yield tell("sheet.lines_idle", lines=listed(idle))
        if undated := {deal.row.sitting.undated: None for deal in tally.deals if deal.row.sitting.undated}:
            yield tell("sheet.no_year", dates=listed(map(quoted, undated)))
        rejected = {entry.line for entry in entries if isinstance(entry.body, Unreadable)}
        bare = [deal for deal in tally.deals if deal.row.story is NO_STORY and deal.row.line not in rejected]
        odd = {each for each in {deal.change for deal in bare} if each and any(each) and not sum(each)}
        always_personal = self.fit.rules.options.kontra.binds == "caller"
        odd = {each for each in odd if not is_payment(each) and not (always_personal and is_personal(each))}
        if odd:
            yield tell("sheet.odd_payments", lines=listed(str(deal.row.line) for deal in bare if deal.change in odd))
