"""Shortcuts that settle a position without searching. Each holds with or without the duty to beat."""

from ulti_core.kernel.cards import ACES, COUNTERS, DECK, SEVENS, TENS, next_seat
from ulti_core.kernel.jit import inlined
from ulti_core.kernel.native import count, highest, pick
from ulti_core.solver.ordering import Hands, above_all, exposed, long_suits, suits_of


@inlined
def safe_trumps(hands: Hands, trumps: int) -> tuple[int, int]:
    """The declarer's and the defenders' trumps that outrank all of the other side's, and so are sure tricks."""
    ours, theirs = hands[0] & trumps, (hands[1] | hands[2]) & trumps
    return ours & -(2 << highest(theirs | 1)), theirs & -(2 << highest(ours | 1))


@inlined
def trumps_last_trick(hands: Hands, leader: int, trumps: int) -> bool:
    """Whether the declarer, who must hold a trump, can surely keep the lowest one for the last trick.

    It draws trumps, cashes the top cards, and trumps as often as the rest can force it.
    """
    theirs, own_trumps = hands[1] | hands[2], hands[0] & trumps & (hands[0] & trumps) - 1
    rounds = max(count(hands[1] & trumps), count(hands[2] & trumps))
    masters = above_all(hands[0], theirs)
    if leader:
        return rounds == 0 and count(own_trumps) >= count(hands[0] & ~trumps)
    losers = count(hands[0] & ~trumps & ~masters)
    # The last loser can give the lead away: the 7 then trumps the last trick.
    return count(masters & own_trumps) >= rounds and count(own_trumps) - rounds >= losers - 1


@inlined
def _followed(hand: int, trumps: int) -> tuple[int, int]:
    """Two masks: the suits whose first round this hand cannot trump, and those whose second it cannot."""
    harmless = pick(hand & trumps == 0, DECK, 0)
    return suits_of(hand) | harmless, long_suits(hand) | harmless


@inlined
def quick_counters(hands: Hands, leader: int, trumps: int) -> int:
    """The aces and tens outside trumps that the leader can take at once, with those that must fall under them."""
    own, second, third = hands[leader], hands[next_seat(leader)], hands[next_seat(next_seat(leader))]
    masters = above_all(own, second | third)
    if count(masters & trumps) >= max(count(second & trumps), count(third & trumps)):
        second, third = second & ~trumps, third & ~trumps
    (once, twice), (once_too, twice_too) = _followed(second, trumps), _followed(third, trumps)
    counters = masters & COUNTERS & ~trumps
    tens_after_aces = counters & counters >> 1 & TENS
    taken = (counters ^ tens_after_aces) & once & once_too | tens_after_aces & twice & twice_too
    bare = second & ~suits_of(second & ~TENS) | third & ~suits_of(third & ~TENS)
    return taken | bare & taken >> 1 & TENS


@inlined
def ulti_is_lost(hands: Hands, trumps: int) -> bool:
    """Whether the declarer's ulti must fail because a defender holds nothing but trumps."""
    return hands[1] & ~trumps == 0 or hands[2] & ~trumps == 0


@inlined
def ducks_everything(hands: Hands) -> bool:
    """Whether the declarer is sure to take no trick. Valid only without trumps and with a defender on lead."""
    return exposed(hands) == 0


@inlined
def _by_suit(cards: int) -> int:
    """Count the cards of each suit, with one byte of the result for each suit."""
    cards -= cards >> 1 & 0x55555555
    cards = (cards & 0x33333333) + (cards >> 2 & 0x33333333)
    return cards + (cards >> 4) & 0x0F0F0F0F


@inlined
def _stops(own: int, hand: int, trumps: int) -> int:
    """Not 0 if this defender can keep one suit guarded until the declarer's higher cards are gone."""
    masters = above_all(own, hand)
    outlasts = (_by_suit(hand) | ACES) - _by_suit(masters) - SEVENS & ACES
    return outlasts & (trumps | suits_of(own ^ masters))


@inlined
def takes_everything(hands: Hands, trumps: int) -> bool:
    """Whether the declarer, on lead, can take every trick. One guard stops it, so no defender is ever squeezed."""
    return _stops(hands[0], hands[1], trumps) | _stops(hands[0], hands[2], trumps) == 0
