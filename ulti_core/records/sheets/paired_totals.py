"""Check the running totals that stand beside the changes."""

from collections.abc import Iterator

from ulti_core.records.payments import differences
from ulti_core.records.sheets.books import Played
from ulti_core.records.sheets.scoresheet import Scoresheet
from ulti_core.text.languages import Message, tell

Totals = list[int | None]  # None where one is blank, or not known


def check_paired_totals(sheet: Scoresheet, deals: list[Played]) -> Iterator[Message]:
    """A note for each that is wrong. Where a change does not balance, the totals may mend it."""
    columns = [sheet.columns.totals.get(column) for column in sheet.columns.players]
    has_balances = any(row.role == "balance" for row in sheet.rows)
    written: Totals = [0] * len(columns)
    right = written.copy()  # a writer may go on from a wrong total, or from the right one
    for above, deal in zip([None, *deals], deals if sheet.columns.totals else (), strict=False):
        begins = above is None or above.evening != deal.evening
        if begins and has_balances:
            written, right = [None] * len(columns), [None] * len(columns)
        totals = [None if column is None else sheet.read.score(deal.row.cells[column]).points for column in columns]
        _mend(deal, written, totals)
        change = deal.meant or deal.change
        for place, total in enumerate(totals):
            before = written[place]
            expected = None if before is None or change is None else before + change[place]
            if total is not None and expected is not None and change:
                if total - change[place] in (before, right[place], 0 if begins else before):
                    expected = total
                else:
                    name = sheet.names[place]
                    yield tell(
                        "sheet.running_total_wrong", line=deal.row.line, name=name, written=total, right=expected
                    )
            written[place], right[place] = expected if total is None else total, expected


def _mend(deal: Played, before: Totals, after: Totals) -> None:
    if deal.change and sum(deal.change):
        steps = tuple(0 if new is None else new - (old or 0) for old, new in zip(before, after, strict=True))
        if not sum(steps) and differences(steps, deal.change) == 1:
            deal.meant = steps
