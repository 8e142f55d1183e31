"""Move ordering: which card the search tries first. It affects only the speed, never the answer."""

import numpy as np

from ulti_core.kernel.cards import COUNTERS, DECK, SEVENS, either, next_seat, same_suit
from ulti_core.kernel.jit import inlined
from ulti_core.kernel.native import highest, lowest, pick
from ulti_core.kernel.tricks import following
from ulti_core.solver.goal import Goal
from ulti_core.solver.payoffs import Mark
from ulti_core.solver.scoring import best_scored

Hands = tuple[int, int, int]


@inlined
def at_or_below(cards: int) -> int:
    """In each suit, every rank up to the highest of these cards."""
    cards |= cards >> 1 & 0x7F7F7F7F
    cards |= cards >> 2 & 0x3F3F3F3F
    return cards | cards >> 4 & 0x0F0F0F0F


@inlined
def above_all(cards: int, others: int) -> int:
    return cards & ~at_or_below(others)


@inlined
def suits_of(cards: int) -> int:
    """Every card of the suits that these cards are in."""
    return (at_or_below(cards) & SEVENS) * 0xFF


@inlined
def _cheapest(cards: int) -> int:
    """The card of the lowest rank among these."""
    ranks = cards | cards >> 16
    return lowest(cards & SEVENS << lowest((ranks | ranks >> 8) & 0xFF))


@inlined
def _dearest(cards: int) -> int:
    ranks = cards | cards >> 16
    return lowest(cards & SEVENS << highest((ranks | ranks >> 8) & 0xFF))


@inlined
def _is_betli(goal: Goal, trumps: int) -> bool:
    return trumps == 0 and goal.marks == Mark.WON_TRICK


@inlined
def exposed(hands: Hands) -> int:
    """The declarer's cards that have a defender's card below them."""
    return hands[0] & at_or_above(hands[1] | hands[2])


@inlined
def at_or_above(cards: int) -> int:
    cards |= cards << 1 & 0xFEFEFEFE
    cards |= cards << 2 & 0xFCFCFCFC
    return cards | cards << 4 & 0xF0F0F0F0


@inlined
def _next_betli_lead(hands: Hands, seat: int, cards: int) -> int:
    if seat == 0:
        return _dearest(either(cards & at_or_below(hands[1] | hands[2]), cards))
    under = cards & at_or_below(hands[0])
    return _cheapest(either(under & at_or_below(above_all(hands[0], hands[3 - seat])), either(under, cards)))


@inlined
def _below(cards: int) -> int:
    return at_or_below(cards) >> 1 & 0x7F7F7F7F


@inlined
def long_suits(hand: int) -> int:
    """Every card of the suits in which the hand has two or more cards."""
    return suits_of(hand & _below(hand))


@inlined
def _single(hand: int) -> int:
    return suits_of(hand) & ~long_suits(hand)


# What each trait of a lead adds to its score: for the declarer, the next seat and the last. They were found by
# random search for the fewest positions visited, on random deals.
_LEAD_WEIGHTS = np.array(
    [
        (-119, -1, -2),  # a trump
        (-21, -10, 33),  # beats all of its suit
        (74, 65, 35),  # and cannot be trumped
        (-82, 12, -8),  # counts
        (82, 68, 53),  # counts, beats all and cannot be trumped
        (91, 9, 59),  # the second seat trumps it
        (161, 15, 31),  # the third does
        (-45, -42, -61),  # the second seat is void
        (-106, -52, -11),  # the third is
        (21, -4, 59),  # draws trumps
        (-18, -63, -94),  # the lowest of its suit in the hand
        (10, 37, 58),  # the highest
        (-15, 50, 76),  # the only one
        (58, -34, 132),  # the second seat has one of the suit
        (50, 131, -31),  # the third has
        (14, -8, 16),  # the second seat has a counter in it
        (-44, -2, 74),  # the third has
        (26, -19, -76),  # the leader has
        (0, 20, -13),  # the second seat has the suit's best card
        (65, -9, 15),  # the third has
        (-40, -76, -31),  # beats the second seat's
        (15, 17, -40),  # beats the third's
        (58, 110, 18),  # is trumped while the declarer keeps the 7
        (57, 92, -41),  # a trump, beside one's own 7
        (-56, 65, -88),  # both trump it
        (26, -18, -17),  # counts and is trumped
    ],
    np.int16,
).T.copy()


@inlined
def next_lead(goal: Goal, hands: Hands, trumps: int, seat: int, cards: int) -> int:
    if cards & cards - 1 == 0:
        return lowest(cards)
    if _is_betli(goal, trumps):
        return _next_betli_lead(hands, seat, cards)
    own, second, third = hands[seat], hands[next_seat(seat)], hands[next_seat(next_seat(seat))]
    second_void, third_void = ~suits_of(second), ~suits_of(third)
    second_ruffs, third_ruffs = pick(second & trumps != 0, second_void, 0), pick(third & trumps != 0, third_void, 0)
    over_own, over_second, over_third = ~at_or_below(own), ~at_or_below(second), ~at_or_below(third)
    counters, masters, ruffed = COUNTERS * goal.points_matter, over_second & over_third, second_ruffs | third_ruffs
    seven = trumps & SEVENS * goal.seven_matters
    traits = (
        trumps,
        masters,
        masters & ~ruffed,
        counters,
        counters & masters & ~ruffed,
        second_ruffs,
        third_ruffs,
        second_void,
        third_void,
        trumps & masters & ~(second_void & third_void),
        ~(at_or_above(own) << 1 & ~SEVENS),
        ~_below(own),
        _single(own),
        _single(second),
        _single(third),
        suits_of(second & counters),
        suits_of(third & counters),
        suits_of(own & counters),
        suits_of(second & over_third & over_own),
        suits_of(third & over_second & over_own),
        over_second,
        over_third,
        pick(hands[0] & seven != 0, ruffed, 0),
        pick(own & seven != 0, trumps, 0),
        second_ruffs & third_ruffs,
        counters & ruffed,
    )
    return best_scored(cards, traits, _LEAD_WEIGHTS[seat])


@inlined
def next_reply(
    goal: Goal, hands: Hands, trumps: int, seat: int, cards: int, led: int, winning: int, ahead: int, after: int
) -> int:
    """The reply to try next. `winning` is the cards that beat the seat `ahead`; `after` is the next hand, or 0."""
    if cards & cards - 1 == 0:
        return lowest(cards)
    if _is_betli(goal, trumps):
        if seat == 0:
            safe = cards & (~winning | at_or_below(after))
            return _dearest(either(safe & exposed(hands), either(safe, cards)))
        if cards & same_suit(led):
            return lowest(cards) if after == hands[0] or ahead == 0 else highest(cards)
        return _dearest(either(cards & suits_of(exposed(hands)), cards))
    rivals = following(after, led, trumps) if (seat == 0) != (after == hands[0]) else 0
    rivals &= same_suit(led) | trumps
    safe = above_all(cards & winning, rivals) & pick(rivals & trumps != 0, trumps, DECK)
    if safe:
        return _cheapest(either(safe & COUNTERS * goal.points_matter, safe))
    partner_wins = seat != 0 and (
        (ahead != 0 and rivals & winning == 0) or (ahead == 0 and following(after, led, trumps) & winning != 0)
    )
    if partner_wins and goal.points_matter:
        return _cheapest(either(cards & COUNTERS, cards))
    return _cheapest(cards)
