"""Choose how to add a table up: as each deal's change, or as running totals."""

from ulti_core.errors import Unreadable
from ulti_core.records.sheets.fit import MISPRICED, RARE, Fit
from ulti_core.records.sheets.reading import Cells
from ulti_core.records.sheets.rows import Row
from ulti_core.records.sheets.tally import Tally
from ulti_core.text.languages import tell

_SAMPLE = 200  # rows, which nearly always show the kind of cells
_PLAIN_LEAD = 20


def likely_tallies(orders: list[list[Row]], fit: Fit, cells: Cells | None) -> list[Tally]:
    """One; or both, if `cells` is not given and neither fits clearly better. Changes keep the first of the orders."""
    tallies = _in_one_order(orders[0], fit, cells)
    others = [_tally_as(Cells.TOTALS, rows, fit) for rows in orders[1:] if cells != Cells.CHANGES]
    best, *rivals = sorted([tallies[0], *others], key=lambda tally: tally.oddness)
    if best is tallies[0] and best.cells == Cells.CHANGES:
        return tallies
    for rival in (each for each in rivals if each.oddness == best.oddness):
        changes = {deal.row.line: deal.change for deal in rival.deals}
        for deal in (each for each in best.deals if each.change != changes.get(each.row.line)):
            deal.problem = Unreadable(tell("sheet.order_in_doubt"))
    return tallies if best is tallies[0] else [best]


def _in_one_order(rows: list[Row], fit: Fit, cells: Cells | None) -> list[Tally]:
    if cells:
        return [_tally_as(cells, rows, fit)]
    better, worse = _both(rows[:_SAMPLE], fit)
    if len(rows) > _SAMPLE and worse.oddness > 2 * better.oddness + _PLAIN_LEAD:
        return [_tally_as(better.cells, rows, fit)]
    if len(rows) > _SAMPLE:
        better, worse = _both(rows, fit)
    if [deal.change for deal in better.deals] == [deal.change for deal in worse.deals]:
        return [better]
    lead = worse.oddness - better.oddness
    if lead <= (MISPRICED if better.oddness > RARE else 0):
        return [better, worse]
    if worse.oddness == RARE:
        better.notes.append(tell(f"sheet.narrowly_{better.cells}"))
    return [better]


def _both(rows: list[Row], fit: Fit) -> list[Tally]:
    return sorted(
        (_tally_as(cells, rows, fit) for cells in (Cells.CHANGES, Cells.TOTALS)), key=lambda tally: tally.oddness
    )


def _tally_as(cells: Cells, rows: list[Row], fit: Fit) -> Tally:
    tally = Tally(rows, fit, cells)
    if cells == Cells.CHANGES:
        return Tally(rows, fit, cells, trusts_chance=False) if tally.unlabelled.were_by_chance else tally
    restarting = Tally(rows, fit, cells, restarts=True)
    better, worse = sorted((tally, restarting), key=lambda each: each.oddness)
    lead = worse.oddness - better.oddness
    changes = {deal.row.line: deal.change for deal in worse.deals}
    for deal in better.deals if lead <= RARE else ():
        other = changes.get(deal.row.line)
        pays_nothing = other is not None and not any(other)  # which is too common to decide by
        if deal.change and deal.change != other and (not lead or pays_nothing):
            deal.problem = Unreadable(tell("sheet.totals_may_restart"))
    return better
