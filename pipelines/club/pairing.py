"""Which row of a sheet goes with which logged deal. Rows are alike if they have the same `key`, and `agree`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher
from itertools import product

from rapidfuzz.distance import Levenshtein

from pipelines.ledger.model import Row

Pair = tuple[Row, Row]  # a sheet's row, and a logged deal
_MOST_PAIRS = 10**6  # in the search for the longest runs


def aligned(
    rows: list[Row],
    deals: list[Row],
    known: list[Pair],
    key: Callable[[Row], Hashable],
    agree: Callable[[Row, Row], bool] | None,
) -> tuple[list[Pair], list[Pair]]:
    """Align rows with deals in order. Returns the new pairs that are alike, and those that only share a position."""
    of_row, of_deal = {row.id: deal.id for row, deal in known}, {deal.id: deal.id for _, deal in known}
    ours, theirs = [of_row.get(row.id) or key(row) for row in rows], [of_deal.get(row.id) or key(row) for row in deals]
    alike, unlike = list[Pair](), list[Pair]()
    for tag, start, end, their_start, their_end in _steps(ours, theirs):
        step = -1 if start == their_start == 0 and tag != "equal" else 1  # before the first match, pair backwards
        left = [row for row in rows[start:end] if row.id not in of_row][::step]
        right = [deal for deal in deals[their_start:their_end] if deal.id not in of_deal][::step]
        for pair in _nearest_pairs(left, right):
            (alike if tag == "equal" and (not agree or agree(*pair)) else unlike).append(pair)
    return alike, unlike


def left_over(rows: list[Row], deals: list[Row], pairs: list[Pair], key: Callable[[Row], Hashable]) -> list[Pair]:
    """Pair the unmatched rows and deals as if moved or mistyped; none if one side just begins and ends earlier."""
    taken = {each.id for pair in pairs for each in pair}
    ours, theirs = ([each for each in side if each.id not in taken] for side in (rows, deals))
    for earlier, its, later, others in (rows, ours, deals, theirs), (deals, theirs, rows, ours):
        if its == earlier[: len(its)] and others == later[len(later) - len(others) :]:
            return []
    moved = in_any_order(ours, theirs, [], key, None)
    taken_too = taken.union(each.id for pair in moved for each in pair)

    def amid_the_pairs(side: list[Row]) -> list[Row]:
        places = [place for place, each in enumerate(side) if each.id in taken]
        return [each for each in side[places[0] : places[-1]] if each.id not in taken_too]

    return moved + _nearest_pairs(amid_the_pairs(rows), amid_the_pairs(deals))


def _nearest_pairs(rows: list[Row], deals: list[Row]) -> list[Pair]:
    """Pair rows with deals: in order if they are equally many (or very many), else by closest contract and points."""
    if len(rows) == len(deals) or len(rows) * len(deals) > _MOST_PAIRS // 100:
        return list(zip(rows, deals, strict=False))
    pairs, taken = list[Pair](), set[int]()
    for row, deal in sorted(product(rows, deals), key=lambda pair: _distance(*pair)):
        if taken.isdisjoint((row.id, deal.id)):
            pairs.append((row, deal))
            taken |= {row.id, deal.id}
    return pairs


def _distance(row: Row, deal: Row) -> tuple[bool, int]:
    ours, theirs = (Counter(dict(zip(each.players, each.points, strict=False))) for each in (row, deal))
    is_other_contract = bool(row.played and deal.played and row.played.contract not in (None, deal.played.contract))
    return is_other_contract, sum(abs(ours[name] - theirs[name]) for name in {*ours, *theirs})


def _steps(ours: list[Hashable], theirs: list[Hashable]) -> Iterator[tuple[str, int, int, int, int]]:
    if len(ours) * len(theirs) > _MOST_PAIRS:
        yield from Levenshtein.opcodes(ours, theirs).as_list()
    else:
        yield from SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()


def in_any_order(
    rows: list[Row],
    deals: list[Row],
    known: list[Pair],
    key: Callable[[Row], Hashable],
    agree: Callable[[Row, Row], bool] | None,
) -> list[Pair]:
    taken, free, pairs = {each.id for pair in known for each in pair}, defaultdict(list), []
    for deal in (each for each in deals if each.id not in taken):
        free[key(deal)].append(deal)
    for row in sorted(rows, key=lambda each: not each.has_story):  # rows with a contract choose first
        fitting = (deal for deal in free[key(row)] if row.id not in taken and (not agree or agree(row, deal)))
        if found := next(fitting, None):
            free[key(row)].remove(found)
            pairs.append((row, found))
    return pairs
