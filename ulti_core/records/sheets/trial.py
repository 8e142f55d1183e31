"""List the ways in which a table can be added up, and keep those that explain it."""

from collections.abc import Iterable, Mapping
from itertools import pairwise, product

from ulti_core.records.payments import is_payment
from ulti_core.records.sheets.cells import CENTS
from ulti_core.records.sheets.fit import UNEXPLAINED, Fit
from ulti_core.records.sheets.reading import Cells, Order, SheetAnswer
from ulti_core.records.sheets.rows import ParsedRow
from ulti_core.records.sheets.story import NO_STORY
from ulti_core.records.sheets.tally import Tally

_SAMPLE = 200  # rows to try first, which nearly always rule out all but one way
_PLAIN_LEAD = 10

Orders = Mapping[Order | None, list[ParsedRow]]


def passing_tallies(orders: Orders, fit: Fit, given: SheetAnswer) -> list[Tally]:
    """The tallies that the best does not beat, fewest faults first. Of those with equal standings, one is kept."""
    ways = [way for way in _ways(orders, given) if given.allows(way)] or [given]
    if len(next(iter(orders.values()))) > _SAMPLE and len(ways) > 1:
        faults = [min(map(_faults, _tallies(orders, fit, way, given, _SAMPLE))) for way in ways]
        ways = [way for way, its in zip(ways, faults, strict=True) if its <= 2 * min(faults) + _PLAIN_LEAD]
    tallies = sorted((each for way in ways for each in _tallies(orders, fit, way, given, None)), key=_faults)
    passing: dict[object, Tally] = {}
    for tally in (each for each in tallies if each is tallies[0] or not _beats(tallies[0], each)):
        passing.setdefault(tally.standings, tally)
    return list(passing.values())


def agreeing(tallies: list[Tally], habit: SheetAnswer) -> list[Tally]:
    """Keep the tallies that agree with a habit, unless each of them explains some row worse than another tally."""
    allowed = [each for each in tallies if habit.allows(each.way)]
    return allowed if any(not any(_lead(other, each) for other in tallies) for each in allowed) else tallies


def _ways(orders: Orders, given: SheetAnswer) -> list[SheetAnswer]:
    rows = next(iter(orders.values()))
    cells = [row.scores.cents for row in rows[:_SAMPLE] if row.role == "deal" and row.scores.cents]
    if given.cells == Cells.DECLARER:
        return [SheetAnswer(Cells.DECLARER, bool(given.against_both))]
    if not given.cells and 2 * sum(len(each) - each.count(0) == 1 for each in cells) > sum(map(any, cells)):
        are_even = all(sum(each) % (2 * CENTS) == 0 for each in cells)
        return [
            SheetAnswer(Cells.CHANGES),
            SheetAnswer(Cells.DECLARER, False),
            *[SheetAnswer(Cells.DECLARER, True)] * are_even,
        ]
    has_breaks = any(row.role != "deal" or row.sitting != below.sitting for row, below in pairwise(rows))
    choices = product(orders, (False, True) if has_breaks else [None])
    return [
        SheetAnswer(Cells.CHANGES),
        *(SheetAnswer(Cells.TOTALS, order=order, restarts=each) for order, each in choices),
    ]


def _tallies(orders: Orders, fit: Fit, way: SheetAnswer, given: SheetAnswer, most_rows: int | None) -> list[Tally]:
    """Tally a table in one way. Where unlabelled rows may be sums, return two tallies: without and with sums."""
    rows = (orders.get(way.order) or next(iter(orders.values())))[:most_rows]
    tallies = [Tally(rows, fit, way | SheetAnswer(sums=given.sums))]
    if tallies[0].may_have_sums and given.sums is None:
        tallies[0].way |= SheetAnswer(sums=False)
        tallies.append(Tally(rows, fit, way | SheetAnswer(sums=True)))
    for tally in tallies if way.cells == Cells.DECLARER and not given.cells else ():
        # Any number can be shared out so that it balances. Only a contract shows that it should be.
        unproved = (deal for deal in tally.deals if deal.change and fit.prices(deal.row.story, deal.change) is None)
        tally.faults |= {deal.row.line: UNEXPLAINED for deal in unproved if any(deal.change or ())}
    return tallies


def _faults(tally: Tally) -> int:
    return sum(tally.faults.values())


def _beats(one: Tally, other: Tally) -> bool:
    """Whether a tally explains far more of the other's faults than the other explains of its own."""
    return _lead(one, other) >= max(1, 2 * _lead(other, one))


def _lead(one: Tally, other: Tally) -> int:
    """How much of the other's faults a tally explains."""
    return sum(max(0, fault - one.faults.get(line, 0)) for line, fault in other.faults.items())


def find_summaries(tallies: list[Tally]) -> set[Tally]:
    """Find the tables that only summarise evenings which the file's other tables have deal by deal."""
    sources: dict[object, set[Tally]] = {}
    for tally in tallies if len(tallies) > 1 else ():
        for changes in ([deal.change for deal in deals if deal.change] for deals in tally.evenings if len(deals) > 1):
            sources.setdefault(_by_name(tally, map(sum, zip(*changes, strict=True))), set()).add(tally)
    found = set()
    for tally in tallies if sources else ():
        results = filter(None, (deal.row.scores.cents for deal in tally.deals if deal.row.story is NO_STORY))
        repeated = [cents for cents in results if sources.get(_by_name(tally, cents), set()) - {tally}]
        # Deals can equal evenings by chance, but then they look like deals, and share their dates.
        is_plain = len(tally.evenings) == len(tally.deals) > 1 or not all(map(is_payment, repeated))
        found |= {tally} if is_plain and 2 * len(repeated) > len(tally.deals) else set()
    return found


def _by_name(tally: Tally, cents: Iterable[int]) -> object:
    return frozenset((name, each) for name, each in zip(tally.names, cents, strict=False) if each)
