"""Recognise and correct one deal's payment from its points alone."""

from collections.abc import Iterator

from ulti_core.kernel.cards import DECK, card_points
from ulti_core.rules import RuleSet

Points = tuple[int, ...]
_ALL_POINTS = 120
_RICHEST_TALON = 22
_LEAST_NO_TRUMP_VALUE = 5


def is_even(points: Points) -> bool:
    """Whether one player pays or receives the same amount from two others, or from three if the dealer takes part."""
    paid = sorted(filter(None, points))
    return len(paid) in (3, 4) and sum(paid) == 0 and (paid[0] == paid[-2] or paid[1] == paid[-1])


def is_personal(points: Points, least: int = 1) -> bool:
    """Whether one defender's share is two or four times the other's, as after a personal kontra or rekontra."""
    shares = sorted(map(abs, filter(None, points)))
    return len(shares) == 3 and sum(points) == 0 and shares[0] >= least and shares[1] in (2 * shares[0], 4 * shares[0])


def is_payment(points: Points, point: int = 1) -> bool:
    """Whether points have the usual shape of a deal's payment. `point` is the written value of one point."""
    return is_even(points) or is_personal(points, _LEAST_NO_TRUMP_VALUE * point)


def differences(one: Points, other: Points) -> int:
    return sum(a != b for a, b in zip(one, other, strict=True))


def is_ramsch(rules: RuleSet, points: Points) -> bool:
    """Whether points fit a ramsch: nobody gains, and the losses total all card points but what a talon can hold."""
    missing = card_points(DECK, rules.options.play.card_points == _ALL_POINTS) + sum(points)
    return rules.options.auction.all_pass == "ramsch" and max(points) <= 0 <= missing <= _RICHEST_TALON


def without_dealer(points: Points, declarer: int | None) -> Points:
    """Convert a payment of four, with the dealer last, to one of three by undoing what dealer and declarer settled."""
    if declarer is None:
        declarer = max(range(3), key=lambda seat: abs(points[seat]))
    return tuple(each + points[3] * (seat == declarer) for seat, each in enumerate(points[:3]))


def with_dealer(points: Points, declarer: int) -> Points:
    """Convert a payment of three to one of four, where the dealer settles like a defender who did not double."""
    share = min((each for seat, each in enumerate(points) if seat != declarer), key=abs)
    return (*(each - share * (seat == declarer) for seat, each in enumerate(points)), share)


def balanced_by_one_cell(points: Points, total: int = 0) -> Iterator[Points]:
    """Yield each way to make the points add up to `total` by changing one of them."""
    excess = sum(points) - total
    return ((*points[:place], each - excess, *points[place + 1 :]) for place, each in enumerate(points))


def without_slip(points: Points) -> Points | None:
    """Correct a typo in unbalanced points: return the payment one keystroke away, or None unless there is just one."""
    meant = [
        payment
        for payment in balanced_by_one_cell(points)
        if is_payment(payment) and all(_one_key_apart(a, b) for a, b in zip(points, payment, strict=True) if a != b)
    ]
    return meant[0] if len(meant) == 1 else None


def _one_key_apart(one: int, other: int) -> bool:
    """Whether two numbers differ by one added or missing digit or minus sign."""
    short, long = sorted((str(one), str(other)), key=len)
    return any(long[:place] + long[place + 1 :] == short for place in range(len(long)))
