"""Which card to try first. A good guess makes the search quick, and no guess can change its answer."""

from ulti_core.kernel.cards import COUNTERS, DECK, SEVENS, either, same_suit
from ulti_core.kernel.jit import inlined
from ulti_core.kernel.native import highest, lowest, pick
from ulti_core.kernel.tricks import following
from ulti_core.solver.goal import Goal
from ulti_core.solver.payoffs import Mark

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
    """The lowest rank among them."""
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
def next_lead(goal: Goal, hands: Hands, trumps: int, seat: int, cards: int) -> int:
    if _is_betli(goal, trumps):
        if seat == 0:
            return _dearest(either(cards & at_or_below(hands[1] | hands[2]), cards))
        under = cards & at_or_below(hands[0])
        return _cheapest(either(under & at_or_below(above_all(hands[0], hands[3 - seat])), either(under, cards)))
    if seat == 0:
        theirs = hands[1] | hands[2]
        ruffed = pick(hands[1] & trumps != 0, ~suits_of(hands[1]), 0) | pick(
            hands[2] & trumps != 0, ~suits_of(hands[2]), 0
        )
        winners = above_all(cards, theirs) & ~(ruffed & ~trumps)
        if goal.seven_matters and hands[0] & trumps & SEVENS:
            forcing = cards & ruffed & ~trumps
            if forcing:
                return _cheapest(forcing)
        winners &= pick(theirs & trumps != 0, DECK, ~trumps)
        if winners:
            return _dearest(either(winners & trumps, winners))
        return _cheapest(either(cards & ~trumps & ~COUNTERS, cards))
    ruffed = pick(hands[0] & trumps != 0, ~suits_of(hands[0]), 0)
    if goal.seven_matters and hands[0] & trumps & SEVENS and cards & ruffed:
        return _cheapest(cards & ruffed)
    partner = hands[3 - seat]
    ours = suits_of(above_all(hands[seat] | partner, hands[0])) | pick(partner & trumps != 0, ~suits_of(partner), 0)
    winners = cards & ours & ~ruffed & ~trumps
    if winners:
        return _dearest(winners)
    return _cheapest(either(cards & ruffed & ~COUNTERS, either(cards & ~trumps & ~COUNTERS, cards)))


@inlined
def next_reply(
    goal: Goal,
    hands: Hands,
    trumps: int,
    seat: int,
    cards: int,
    led: int,
    winning: int,
    ahead: int,
    after: int,
) -> int:
    """`winning` is the cards that beat the seat `ahead`; `after` is the hand that plays next, if any."""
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
