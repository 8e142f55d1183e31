"""From a table that has been added up to its evenings and their entries."""

from collections.abc import Iterator
from decimal import Decimal
from operator import itemgetter

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.model import Entry, Evening
from ulti_core.records.payments import Points
from ulti_core.records.sheets.books import Played
from ulti_core.records.sheets.cells import deal_number
from ulti_core.records.sheets.row import SheetRow, story_cells
from ulti_core.records.sheets.rows import Row
from ulti_core.records.sheets.scoresheet import Scoresheet
from ulti_core.records.sheets.seating import FULL_TABLE, sitters, tables_of
from ulti_core.records.sheets.stakes import Money, Purse
from ulti_core.text.languages import tell
from ulti_core.text.words import tidy_name


def entries_of(sheet: Scoresheet, played: list[Played], stake: int | None, numbers: Iterator[int]) -> list[Entry]:
    """In the order of play. `numbers` gives each evening its own."""
    sittings: dict[object, list[Played]] = {}
    for deal in played:
        sittings.setdefault((deal.evening, deal.row.players or sheet.names), []).append(deal)
    purse, entries = Purse(played, sheet.fit, stake, sheet.is_in_money), list[Entry]()
    for of_sitting in sittings.values():
        sitting, names = of_sitting[0].row.sitting, of_sitting[0].row.players or sheet.names
        for places, deals in tables_of(of_sitting, names):
            in_column = (sheet.read.score(deal.row.facts.stake).points for deal in deals if deal.row.facts.stake)
            money = purse.money(deals, next((each for each in in_column if each and each > 0), None))
            players = tuple(names[place] for place in places)
            name = tidy_name(sitting.match) or (None if sitting.day else sheet.name)
            evening = Evening(next(numbers), players, sitting.day, name)
            entries += _entries(sheet, evening, deals, places, money)
            sheet.note_money(money)
    turns: dict[int | None, int] = {deal.row.line: turn for turn, deal in enumerate(played)}
    return sorted(entries, key=lambda entry: turns[entry.line])


def _entries(
    sheet: Scoresheet, evening: Evening, deals: list[Played], places: list[int], money: Money
) -> Iterator[Entry]:
    players, pick = evening.players, itemgetter(*places)
    sitting = deals[0].row.sitting
    occasion = evening.day or sheet.name or sitting.undated
    match = tidy_name(sitting.match) or " ".join(filter(None, (occasion, ", ".join(sorted(players)))))

    def in_points(cells: Points | None) -> Points | None:
        if cells is None or money.unit == 1:
            return cells and pick(cells)
        if odd := [each for each in cells if each % money.unit]:
            raise Unreadable(tell("sheet.not_a_multiple", amount=odd[0], stake=money.unit))
        return tuple(each // money.unit for each in pick(cells))

    for deal, sitter in zip(deals, sitters(deals, places, deals[0].row.players or sheet.names), strict=True):
        row, facts = deal.row, deal.row.facts
        label, points = deal_number(facts.deal) or None, None
        try:
            points = in_points(deal.change)
            problem = deal.problem or _seating_problem(players, sitter)
            meant = in_points(deal.meant)
        except Unreadable as odd_amount:
            problem = deal.problem or odd_amount
        if problem:
            cells = _cells(sheet, row, places, points, sitter)
            yield Entry(row.line, sheet.raw(row.cells), problem, label, evening, cells)
        else:
            body = SheetRow(
                label, row.story, players, points, sitter, row.played_at, match, facts.origin, facts.board, meant
            )
            body.stake = Decimal(money.stake) if money.stake else None
            yield Entry(row.line, sheet.raw(row.cells), body, evening=evening)


def _seating_problem(players: tuple[str, ...], sitter: int | None) -> Unreadable | None:
    if len(players) > FULL_TABLE:
        return Unreadable(tell("sheet.too_many_players", players=", ".join(map(quoted, players))))
    return Unreadable(tell("sheet.who_sits_out")) if len(players) == FULL_TABLE and sitter is None else None


def _cells(sheet: Scoresheet, row: Row, places: list[int], points: Points | None, sitter: int | None) -> dict[str, str]:
    """What there is of a row that cannot be read."""
    columns, names = list(sheet.columns.players), row.players or sheet.names
    scores = map(str, points) if points else (row.cells[columns[place]] for place in places)
    cells = story_cells(row.story) | {"board": row.facts.board, "origin": row.facts.origin}
    cells["sitter"] = "" if sitter is None else names[places[sitter]]
    cells |= zip((names[place] for place in places), scores, strict=True)
    return {header: text for header, text in cells.items() if text}
