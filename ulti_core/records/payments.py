"""What one deal's payment looks like when nothing else is known of the deal."""

from collections.abc import Iterator

Points = tuple[int, ...]
ROUND_SUM = 5  # a stake is a multiple of this, unless much evidence says otherwise
_LEAST_NO_TRUMP_VALUE = 5


def is_even(points: Points) -> bool:
    """Whether two players pay a third the same, or are paid the same by a third."""
    paid = sorted(filter(None, points))
    return len(paid) == 3 and sum(paid) == 0 and paid[1] in (paid[0], paid[2])


def is_personal(points: Points, least: int = 1) -> bool:
    """Whether one defender's share is the other's with a kontra or a rekontra."""
    shares = sorted(map(abs, filter(None, points)))
    return len(shares) == 3 and sum(points) == 0 and shares[0] >= least and shares[1] in (2 * shares[0], 4 * shares[0])


def is_payment(points: Points) -> bool:
    return is_even(points) or is_personal(points, _LEAST_NO_TRUMP_VALUE)


def differences(one: Points, other: Points) -> int:
    return sum(a != b for a, b in zip(one, other, strict=True))


def multiple_of(points: Points, unit: Points) -> int | None:
    """The whole number by which some points are another's."""
    largest = max(unit, key=abs)
    times = points[unit.index(largest)] // largest if largest else 0
    return times if times and all(each == times * one for each, one in zip(points, unit, strict=True)) else None


def balanced_by_one_cell(points: Points, total: int = 0) -> Iterator[Points]:
    """Each way to make some points add up to a total by changing one of them."""
    excess = sum(points) - total
    return ((*points[:place], each - excess, *points[place + 1 :]) for place, each in enumerate(points))


def without_slip(points: Points) -> Points | None:
    """The payment that points which do not balance were meant to be, if exactly one is a single keystroke away."""
    meant = [
        payment
        for payment in balanced_by_one_cell(points)
        if is_payment(payment) and all(_one_key_apart(a, b) for a, b in zip(points, payment, strict=True) if a != b)
    ]
    return meant[0] if len(meant) == 1 else None


def _one_key_apart(one: int, other: int) -> bool:
    """A digit or a minus sign too many, or too few."""
    short, long = sorted((str(one), str(other)), key=len)
    return any(long[:place] + long[place + 1 :] == short for place in range(len(long)))
