"""What can be counted from one's own cards, and so need not be estimated."""

import numpy as np

from ulti_core.kernel.cards import ACES, DECK, KINGS, ORDERS, OVERS, SEVENS, TEN_HIGH, TEN_LOW, holding
from ulti_core.kernel.codes import NONE, Part
from ulti_core.kernel.jit import inlined
from ulti_core.kernel.native import count, pick
from ulti_core.kernel.needs import EVERY_TRICK, impossible_parts, known_talon
from ulti_core.kernel.state import Board, Seat


def _run_from_top(cards: int, order: tuple[int, ...]) -> int:
    highest_missing = max((height for height, rank in enumerate(order) if not cards >> rank & 1), default=NONE)
    return sum(1 << rank for rank in order[highest_missing + 1 :])


# A suit's unbeatable cards, indexed by the card order and by the cards of the suit that no other seat can hold.
_MASTERS = np.array([[_run_from_top(cards, order) for cards in range(256)] for order in ORDERS], np.uint8)


def _risks(cards: int) -> int:
    heights = [height for height, rank in enumerate(ORDERS[TEN_LOW]) if cards >> rank & 1]
    return sum(height > 2 * place + 1 for place, height in enumerate(heights))


_RISKS = np.array([_risks(cards) for cards in range(256)], np.int8)


@inlined
def betli_risks(hand: int) -> int:
    """Count the cards that endanger a betli: those with too few lower cards of their suit in the hand."""
    return int(
        _RISKS[holding(hand, 0)] + _RISKS[holding(hand, 1)] + _RISKS[holding(hand, 2)] + _RISKS[holding(hand, 3)]
    )


@inlined
def masters_of(hand: int, gone: int, trump: int) -> int:
    """The cards that are the highest left in their suits. `gone` is what no other seat can hold."""
    order, masters = pick(trump == NONE, TEN_LOW, TEN_HIGH), 0
    for suit in range(4):
        masters |= int(_MASTERS[order, holding(hand | gone, suit)]) << 8 * suit
    return hand & masters


@inlined
def losers_of(hand: int, gone: int, trump: int) -> tuple[int, int]:
    """Count the cards that may lose and the trumps left undrawn, if suits are led from the top and split worst."""
    masters, losers, trumps_out = masters_of(hand, gone, trump), 0, 0
    for suit in range(4):
        left_out = 8 - count(holding(hand | gone, suit)) - count(holding(masters, suit))
        losers += pick(left_out > 0, count(holding(hand ^ masters, suit)), 0)
        trumps_out += pick(suit == trump, max(left_out, 0), 0)
    return losers, trumps_out


@inlined
def cannot_lose_a_trick(hand: int, gone: int, trump: int) -> bool:
    """Whether the hand, when on lead, is sure to take every remaining trick."""
    losers, trumps_out = losers_of(hand, gone, trump)
    return losers + trumps_out == 0


@inlined
def most_winners_against(hand: int, trump: int) -> int:
    """The most sure winners that another seat could hold against this hand, leading each suit from the top."""
    above, winners = masters_of(DECK ^ hand, 0, trump), 0
    for suit in range(4):
        own, higher = count(holding(hand, suit)), count(holding(above, suit))
        if own > higher and suit == trump:
            return 0
        winners += higher if own > higher else 8 - own
    return winners


@inlined
def can_keep_all_winners(twelve: int) -> bool:
    """Whether some discard leaves ten cards that cannot lose a trick."""
    if count(twelve & ACES) == 0:
        return False
    can = losers_of(twelve, 0, NONE)[0] <= 2
    for trump in range(4):
        if count(holding(twelve, trump)) >= 4:
            losers, trumps_out = losers_of(twelve, 0, trump)
            can |= losers <= 2 and trumps_out == 0
    return can


@inlined
def certainly_lost(board: Board, seat: Seat) -> int:
    """The parts that this seat, in the first trick, can see to be lost."""
    cards = seat.hand | board.spent[seat.number]
    lost_trick = board.plays >= 3 and board.declarer_tricks & 1 == 0
    lost = pick(lost_trick, EVERY_TRICK, 0) | (board.forties[board.declarer] == 0) << Part.HUNDRED_40
    lost |= (board.twenties[board.declarer] == 0) << Part.HUNDRED_20
    if seat.number == board.declarer:
        return lost | impossible_parts(cards, board.trump, known_talon(board, seat))
    trumps = cards & board.trumps
    return (
        lost
        | (trumps & SEVENS != 0) << Part.ULTI
        | (trumps & (KINGS | OVERS) != 0) << Part.HUNDRED_40
        | pick(trumps & ACES != 0, EVERY_TRICK | 1 << Part.FOUR_ACES, 0)
    )
