"""Find the tables that only list the results of evenings which other tables of the file have deal by deal."""

from collections.abc import Mapping

from ulti_core.records.payments import Points, is_payment
from ulti_core.records.sheets.scoresheet import Scoresheet
from ulti_core.records.sheets.story import NO_STORY
from ulti_core.records.sheets.tally import Tally

Result = frozenset[tuple[str, int]]


def find_summaries(tallies: Mapping[Scoresheet, Tally]) -> set[Scoresheet]:
    if len(tallies) < 2:
        return set()
    sources: dict[Result, set[Scoresheet]] = {}
    for sheet, tally in tallies.items():
        evenings: dict[object, list[Points]] = {}
        for deal in tally.deals:
            evenings.setdefault(deal.evening, []).extend([deal.change] if deal.change else [])
        for changes in (each for each in evenings.values() if len(each) > 1):
            sources.setdefault(_by_name(sheet, tuple(map(sum, zip(*changes, strict=True)))), set()).add(sheet)
    return {sheet for sheet, tally in tallies.items() if _is_summary(sheet, tally, sources)}


def _is_summary(sheet: Scoresheet, tally: Tally, sources: Mapping[Result, set[Scoresheet]]) -> bool:
    rows = [deal.row for deal in tally.deals]
    results = [row.scores.points for row in rows if row.story is NO_STORY and row.scores.points]
    repeated = [points for points in results if sources.get(_by_name(sheet, points), set()) - {sheet}]
    # Deals can equal evenings by chance, but then they look like deals, and share their dates.
    is_plain = len({row.sitting for row in rows}) == len(rows) > 1 or not all(map(is_payment, repeated))
    return is_plain and 2 * len(repeated) > len(rows)


def _by_name(sheet: Scoresheet, points: Points) -> Result:
    return frozenset((name, each) for name, each in zip(sheet.names, points, strict=True) if each)
