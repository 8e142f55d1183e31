"""Choose how to add a table up: as each deal's change, or as running totals."""

from ulti_core.errors import Unreadable
from ulti_core.records.sheets.fit import MISPRICED, RARE, Fit
from ulti_core.records.sheets.reading import Cells
from ulti_core.records.sheets.rows import Row
from ulti_core.records.sheets.tally import Tally
from ulti_core.text.languages import tell

_SAMPLE = 200  # rows, which nearly always show the kind of cells
_PLAIN_LEAD = 20


def likely_tallies(rows: list[Row], fit: Fit, cells: Cells | None) -> list[Tally]:
    """One; or both, if `cells` is not given and neither fits clearly better."""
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
    return sorted((_tally_as(cells, rows, fit) for cells in Cells), key=lambda tally: tally.oddness)


def _tally_as(cells: Cells, rows: list[Row], fit: Fit) -> Tally:
    tally = Tally(rows, fit, cells)
    if cells == Cells.CHANGES:
        return Tally(rows, fit, cells, trusts_chance=False) if tally.unlabelled.were_by_chance else tally
    restarting = Tally(rows, fit, cells, restarts=True)
    if tally.oddness != restarting.oddness:
        return min(tally, restarting, key=lambda each: each.oddness)
    changes = {deal.row.line: deal.change for deal in restarting.deals}
    for deal in tally.deals:
        if deal.change and deal.change != changes.get(deal.row.line):
            deal.problem = Unreadable(tell("sheet.totals_may_restart"))
    return tally
