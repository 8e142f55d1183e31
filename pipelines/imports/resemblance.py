"""How a new evening stands to a stored one. Payments repeat, so each test asks for more than chance would give."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from rapidfuzz.distance import Levenshtein

from pipelines.imports.evenings import Row, Version
from pipelines.statistics.people import may_be_one

ENOUGH_ROWS = 3  # fewer can agree by chance
LONG_RUN = 8  # so many rows in a row never do


def at_one_table(new: Version, old: Version) -> bool:
    """The same players, though a fourth may have joined."""
    return new.heading.population == old.heading.population and (new.table <= old.table or old.table <= new.table)


def are_one_match(new: Version, old: Version) -> bool:
    return None in (new.heading.name, old.heading.name) or new.heading.name == old.heading.name


def rows_agree(new: Row, old: Row) -> bool:
    """They say the same, or one has only the points."""
    return new.paid() == old.paid() if "points" in (new.evidence, old.evidence) else new.claim == old.claim


def starts_with(new: Version, old: Version, to_the_letter: bool = False) -> bool:
    if new.payments[: len(old.rows)] != old.payments:
        return False
    pairs = zip(new.rows, old.rows, strict=False)
    if to_the_letter:
        return all(row.spelling == twin.spelling and row.claim == twin.claim for row, twin in pairs)
    return all(rows_agree(*pair) for pair in pairs)


def says_the_same(new: Version, old: Version) -> bool:
    return new.payments == old.payments and starts_with(new, old)


def payments_as_in(new: Version, old: Version) -> list[str]:
    """With the names that only one of them has paired off in the order of the columns."""
    ours, theirs = _other_names(new, old), _other_names(old, new)
    renamed = dict(zip(ours, theirs, strict=False))
    return [row.paid(renamed) for row in new.rows] if renamed else new.payments


def _other_names(one: Version, other: Version) -> list[str]:
    return [name for name in map(str.lower, one.heading.players) if name not in other.table]


def may_be_one_table(new: Version, old: Version) -> bool:
    """At most one name is quite another."""
    pairs = zip(_other_names(new, old), _other_names(old, new), strict=False)
    return new.heading.population == old.heading.population and sum(not may_be_one(*pair) for pair in pairs) <= 1


def mostly_alike(new: Version, old: Version, may_go_on: bool = True) -> bool:
    """Fewer than half of the rows were changed, added or removed. Mending a reject is no change.

    Nor is playing on; but a long evening has many chances to begin like a short one, so then it is under a third.
    """
    ours, theirs = payments_as_in(new, old), old.payments
    mended = max(0, theirs.count("") - ours.count(""))

    def changed_share(rows: list[str]) -> float:
        return (Levenshtein.distance(rows, theirs) - mended) / max(len(rows) - mended, len(theirs) - mended, 1)

    goes_on = may_go_on and ENOUGH_ROWS < len(theirs) < len(ours)
    starts = range(len(theirs) - 1, min(len(theirs) + 2, len(ours))) if goes_on else ()
    return changed_share(ours) < 1 / 2 or any(changed_share(ours[:length]) < 1 / 3 for length in starts)


def distance(new: Version, old: Version) -> float:
    return Levenshtein.normalized_distance(payments_as_in(new, old), old.payments)


def added_payments(new: Version, old: Version) -> list[str]:
    """Those of the rows that the new one adds or changes."""
    if new.payments[: len(old.rows)] == old.payments:
        return new.payments[len(old.rows) :]
    steps = Levenshtein.opcodes(old.payments, new.payments)
    return [each for step in steps if step.tag != "equal" for each in new.payments[step.dest_start : step.dest_end]]


def reordered(new: Version, old: Version, share: float) -> bool:
    common = (Counter(payments_as_in(new, old)) & Counter(old.payments)).total()
    return common > 1 and common >= share * max(len(new.rows), len(old.rows))


class Runs:
    """The stretches of readable rows in a list of payments."""

    def __init__(self, payments: Sequence[str]) -> None:
        self._of_length = cache(lambda length: set(_runs(payments, length)))

    def meet(self, other: Version, length: int) -> bool:
        """Whether so many rows in a row are in both."""
        return not self._of_length(length).isdisjoint(_runs(other.payments, length))


def _runs(payments: Sequence[str], length: int) -> Iterator[tuple[str, ...]]:
    return filter(all, zip(*(payments[start:] for start in range(length)), strict=False))


def meet_at_a_seam(new: Version, old: Version) -> bool:
    """The rows that end one begin the other: two or more, or one under the same number."""
    return any(
        first.payments[-size:] == second.payments[:size]
        and (size > 1 or (first.rows[-1].number or "") == second.rows[0].number)
        for first, second in ((new, old), (old, new))
        for size in range(1, min(len(new.rows), len(old.rows), LONG_RUN) + 1)
    )
