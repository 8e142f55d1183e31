"""Score the evidence that two evenings are the same one, from their payments alone: not names, dates or order.

The score is a log likelihood ratio in bits: at 10, the likeness is about a thousand times likelier in an edited copy
than in another evening. Each shared payment adds its rarity, and each edit that must be assumed takes some away.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import permutations
from math import gcd, lgamma, log, log2
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Levenshtein

from pipelines.ledger.model import Row, shape_of

Payment = TypeVar("Payment", bound=Hashable)
_USUAL_SHARE, _PRIOR_ROWS = 1 / 12, 40  # the prior for a payment's frequency, and its weight in rows
_WHO = log2(3)  # bits gained if the same one of three players wins or loses most
_GAP, _ROW_OF_A_GAP, _OTHER_ORDER, _UNSORTED_ROW = 4.0, 1.0, 1.0, 1.5  # the cost in bits of assuming each edit
_MOST_PERMUTED = 5  # players
_MOST_PAIRS = 10**5  # of rows, in the search for the longest run


class Likeness(NamedTuple):
    bits: float
    rows: int  # that both have
    is_reordered: bool = False


class Rarity:
    def __init__(self, shapes: Iterable[str]) -> None:
        self._counts = Counter("".join(shapes))
        self._total = self._counts.total()

    def within(self, old: str) -> dict[str, float]:
        """The rarity in bits of each payment in the shape `old`, by its frequency in all the other evenings."""
        others = max(0, self._total - len(old)) + _PRIOR_ROWS
        return {
            letter: -log2((max(0, self._counts[letter] - times) + _USUAL_SHARE * _PRIOR_ROWS) / others)
            for letter, times in Counter(old).items()
        }


def most_by_shapes(new: str, old: str, rarity: Rarity) -> float:
    """A quick, optimistic estimate of the bits of `likeness`, which assumes that the same players were paid."""
    return _likeness(new, old, {letter: bits + _WHO for letter, bits in rarity.within(old).items()}).bits


def likeness(new: list[Row], old: list[Row], rarity: Rarity) -> Likeness:
    """The likeness of two evenings under the best pairing of their players. One may be the other in money."""
    new, old = [row for row in new if row.played], [row for row in old if row.played]
    theirs, their_payees = shape_of(old), _payees(old)
    bits, our_payees = rarity.within(theirs), _payees(new)
    players = max([3, *(each + 1 for each in (*our_payees, *their_payees))])
    found = [Likeness(0, 0)]
    for ours in _shapes_in_its_unit(new, old):
        if players > _MOST_PERMUTED:
            found.append(_likeness(ours, theirs, bits))
            continue
        theirs_paid = list(zip(theirs, their_payees, strict=True))
        bits_paid = {each: bits[each[0]] + _WHO * (each[1] >= 0) for each in theirs_paid}
        for pairing in permutations(range(players)):
            ours_paid = [
                (letter, pairing[who] if who >= 0 else who) for letter, who in zip(ours, our_payees, strict=True)
            ]
            best = _likeness(ours_paid, theirs_paid, bits_paid)
            found.append(best._replace(bits=best.bits - _log2_factorial(players)))
    return max(found)


def _shapes_in_its_unit(new: list[Row], old: list[Row]) -> Iterator[str]:
    yield shape_of(new)
    ours, theirs = (gcd(*(each for row in rows for each in row.points)) for rows in (new, old))
    if ours and theirs and max(ours, theirs) >= 5 * min(ours, theirs):
        yield shape_of(new, theirs, ours)


def _payees(rows: list[Row]) -> list[int]:
    """For each row, a number for the player who wins or loses most, or -1."""
    numbers: dict[str, int] = {}
    most = ((row, max(row.points, key=abs)) for row in rows)
    return [numbers.setdefault(row.players[row.points.index(top)], len(numbers)) if top else -1 for row, top in most]


def _likeness(new: Sequence[Payment], old: Sequence[Payment], bits: dict[Payment, float]) -> Likeness:
    alignments = [[tuple(block) for block in Levenshtein.editops(new, old).as_matching_blocks()]]
    if len(new) * len(old) <= _MOST_PAIRS:  # edit distance misses pages that overlap at their ends; a run finds them
        alignments.append([SequenceMatcher(None, new, old, autojunk=False).find_longest_match()])
    lengths = {len(new), min(len(new), len(old))}  # play may have gone on
    unsorted = [_in_any_order(new[:length], old, bits, len(new) - length) for length in lengths]
    return max(*unsorted, *(_in_order(new, old, bits, blocks) for blocks in alignments))


def _in_order(
    new: Sequence[Payment], old: Sequence[Payment], bits: dict[Payment, float], blocks: list[tuple[int, ...]]
) -> Likeness:
    """The likeness of the best stretch of consecutive matching `blocks`, less the cost of its gaps and loose ends."""
    best, so_far, ends = Likeness(0, 0), Likeness(-1e9, 0), (0, 0)
    for ours, theirs, size in (block for block in blocks if block[2]):
        gap = _GAP + _ROW_OF_A_GAP * max(ours - ends[0], theirs - ends[1])
        so_far = max(Likeness(so_far.bits - gap, so_far.rows), Likeness(-_loose_end(ours, theirs), 0))
        so_far = Likeness(so_far.bits + sum(bits[each] for each in old[theirs : theirs + size]), so_far.rows + size)
        ends = ours + size, theirs + size
        best = max(best, so_far._replace(bits=so_far.bits - _loose_end(len(new) - ends[0], len(old) - ends[1])))
    return best


def _loose_end(ours: int, theirs: int) -> float:
    """The cost in bits of unmatched rows at one end. It is small if only one evening has any, which is common."""
    return log2(1 + ours) + log2(1 + theirs) if ours and theirs else min(2.0, log2(1 + ours + theirs))


def _in_any_order(new: Sequence[Payment], old: Sequence[Payment], bits: dict[Payment, float], more: int) -> Likeness:
    common = Counter(new) & Counter(old)
    rows = common.total()
    orders = _log2_factorial(len(new)) - _log2_factorial(len(new) - rows) - sum(map(_log2_factorial, common.values()))
    choices = _log2_factorial(len(old)) - _log2_factorial(rows) - _log2_factorial(len(old) - rows)
    cost = orders + choices / 2 + _OTHER_ORDER + _UNSORTED_ROW * (max(len(new), len(old)) - rows) + _loose_end(more, 0)
    return Likeness(sum(bits[each] * times for each, times in common.items()) - cost, rows, is_reordered=True)


def _log2_factorial(number: int) -> float:
    return lgamma(number + 1) / log(2)
