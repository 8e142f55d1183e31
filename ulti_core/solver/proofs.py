"""What can be seen without playing on. Each holds with or without the duty to beat."""

from ulti_core.kernel.cards import SEVENS, suit_cards
from ulti_core.kernel.jit import inlined
from ulti_core.kernel.native import count, highest
from ulti_core.solver.ordering import Hands, above_all, exposed


@inlined
def safe_trumps(hands: Hands, trumps: int) -> tuple[int, int]:
    """For each side, its trumps that are above all of the other's. Their tricks are its own."""
    ours, theirs = hands[0] & trumps, (hands[1] | hands[2]) & trumps
    return ours & -(2 << highest(theirs | 1)), theirs & -(2 << highest(ours | 1))


@inlined
def ulti_is_sure(hands: Hands, leader: int, trumps: int) -> bool:
    """The declarer can draw trumps, cash the top cards, and trump as often as the rest can force it."""
    theirs, own_trumps = hands[1] | hands[2], hands[0] & trumps & ~SEVENS
    rounds = max(count(hands[1] & trumps), count(hands[2] & trumps))
    masters = above_all(hands[0], theirs)
    if leader:
        return rounds == 0 and count(own_trumps) >= count(hands[0] & ~trumps)
    losers = count(hands[0] & ~trumps & ~masters)
    # The last loser can give the lead away: the 7 then trumps the last trick.
    return count(masters & own_trumps) >= rounds and count(own_trumps) - rounds >= losers - 1


@inlined
def ulti_is_lost(hands: Hands, trumps: int) -> bool:
    """A defender has nothing but trumps."""
    return hands[1] & ~trumps == 0 or hands[2] & ~trumps == 0


@inlined
def ducks_everything(hands: Hands) -> bool:
    """Without trumps and without the lead, the declarer can never take a trick."""
    return exposed(hands) == 0


@inlined
def takes_everything(hands: Hands, trumps: int) -> bool:
    """On lead, the declarer can draw trumps and then run every suit from the top."""
    masters = above_all(hands[0], hands[1] | hands[2])
    for suit in range(4):
        cards = suit_cards(suit)
        longest = max(count(hands[1] & cards), count(hands[2] & cards))
        if count(masters & cards) < (longest if cards == trumps else min(longest, count(hands[0] & cards))):
            return False
    return True
