"""Put the rows of a table that is sorted newest first in the order of play."""

from datetime import datetime, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from ulti_core.records.sheets.calendar import SheetSitting, clock_in
from ulti_core.records.sheets.cells import deal_number
from ulti_core.records.sheets.reading import SUMMARIES, Order
from ulti_core.records.sheets.rows import ParsedRow

_DAY = 24 * 60  # minutes


class _Block(NamedTuple):
    """A sitting's rows from its first deal to its last, with its opening balances and its closing rows."""

    opening: list[ParsedRow]
    rows: list[ParsedRow]
    closing: list[ParsedRow]


def orders_of_play(rows: list[ParsedRow]) -> dict[Order | None, list[ParsedRow]]:
    """The deal and sum rows in each possible order of play, by `Order`. If the order is certain, the key is None."""
    rows = [row for row in rows if row.role in ("deal", "penalty", "balance", *SUMMARIES)]
    deals = [place for place, row in enumerate(rows) if row.role == "deal"]
    marked = [at for at in deals if rows[at].facts.deal or rows[at].facts.time or "T" in (rows[at].played_at or "")]
    marked = [at for at in marked if _number(rows[at]) is not None or _minute(rows[at]) is not None]
    sittings: dict[SheetSitting, list[ParsedRow]] = {}
    for place in marked:
        sittings.setdefault(rows[place].sitting, []).append(rows[place])
    backwards = {sitting: _runs_backwards(its) for sitting, its in sittings.items() if len(its) > 1}
    days = [day for place in deals if (day := rows[place].sitting.day)]
    days_fall = days == sorted(days, reverse=True)
    if any(backwards.values()):
        blocks, grand_totals = _blocks(rows, marked)
        for block in (each for each in blocks if backwards.get(each.rows[0].sitting)):
            block.rows.reverse()
            _date_by_first_deal([row for row in block.rows + block.closing if row.sitting == block.rows[0].sitting])
        return {None: _joined(blocks[::-1] if days_fall and all(backwards.values()) else blocks) + grand_totals}
    if not days_fall or len(set(days)) < 2:
        return {None: rows}
    blocks, grand_totals = _blocks(rows, deals)
    orders: dict[Order | None, list[ParsedRow]] = {"written": rows, "evenings": _joined(blocks[::-1]) + grand_totals}
    if not backwards:  # nothing shows which way the deals of an evening run
        orders["reversed"] = _joined([each._replace(rows=each.rows[::-1]) for each in blocks[::-1]]) + grand_totals
    return orders


def _joined(blocks: list[_Block]) -> list[ParsedRow]:
    return [row for block in blocks for rows in block for row in rows]


def _number(row: ParsedRow) -> int | None:
    number = row.facts.deal and not row.odd_label and deal_number(row.facts.deal)
    return int(number) if number and number.isdecimal() else None


def _minute(row: ParsedRow) -> int | None:
    """The minute of the day at which a row was played, or None if it has no time of its own."""
    if row.played_at and "T" in row.played_at and (row.facts.date or row.facts.time):
        return 60 * int(row.played_at[11:13]) + int(row.played_at[14:16])
    clock = clock_in(row.facts.time) if row.facts.time else None
    return 60 * clock.hour + clock.minute if clock else None


def _runs_backwards(deals: list[ParsedRow]) -> bool:
    """Whether a sitting's deals are listed newest first. Times outrank numbers, which may be a countdown."""
    minutes = [each for each in map(_minute, deals) if each is not None]
    numbers = [each for each in map(_number, deals) if each is not None]
    falls = [(after - before) % _DAY > _DAY // 2 for before, after in pairwise(minutes) if after != before]
    falls = falls or [after < before for before, after in pairwise(numbers) if after != before]
    return 2 * sum(falls) > len(falls)


def _blocks(rows: list[ParsedRow], deals: list[int]) -> tuple[list[_Block], list[ParsedRow]]:
    """Split the rows around `deals` into sittings and grand totals. The table's ends show on which side sums stand."""
    runs = [list(places) for _, places in groupby(deals, key=lambda place: rows[place].sitting)]
    spans = [(run[0], run[-1] + 1) for run in runs]
    blocks, grand_totals = [_Block([], rows[start:end], []) for start, end in spans], []
    gaps = [rows[end:start] for (_, end), (start, _) in pairwise([(0, 0), *spans, (len(rows), 0)])]
    sums_above, balances_below = not all(map(_is_opening, gaps[0])), any(map(_is_opening, gaps[-1]))
    has_own_sums = any(not _is_opening(row) for gap in gaps[1:-1] for row in gap)
    for place, gap in enumerate(gaps):
        above, below = blocks[max(place - 1, 0)], blocks[min(place, len(blocks) - 1)]
        for row in gap:
            if _is_opening(row):
                (above if balances_below else below).opening.append(row)
            elif row.role in SUMMARIES and not has_own_sums:
                grand_totals.append(row)
            elif sums_above and (row.role in SUMMARIES or row.sitting == below.rows[0].sitting):
                below.closing.insert(0, row)
            else:
                above.closing.append(row)
    return blocks, grand_totals


def _is_opening(row: ParsedRow) -> bool:
    return row.role == "balance" or (row.role == "deal" and len(set(row.scores.cents or ())) == 1)


def _date_by_first_deal(rows: list[ParsedRow]) -> None:
    """Date a reversed evening by its first deal. If it passed midnight, reading it top down gave wrong days."""
    timed = [(row, datetime.fromisoformat(row.played_at)) for row in rows if row.played_at and _minute(row) is not None]
    for row, moment in timed[1:]:
        if timed[0][1].replace(tzinfo=None) - moment.replace(tzinfo=None) > timedelta(hours=12):
            row.played_at = (moment + timedelta(days=1)).isoformat()
    for row in rows if timed else ():
        row.sitting = row.sitting._replace(day=timed[0][1].date().isoformat())
