"""Cards as bits. Card `8 * suit + rank` is that bit of a mask; ranks rise as they do with trumps."""

import numpy as np

from ulti_core.kernel.jit import inlined
from ulti_core.kernel.native import count, pick

HEARTS = 0
SEVEN, EIGHT, NINE, UNDER, OVER, KING, TEN, ACE = range(8)

DECK = 0xFFFFFFFF
SEVENS = 0x01010101
UNDERS, OVERS, KINGS, TENS, ACES = (SEVENS << rank for rank in (UNDER, OVER, KING, TEN, ACE))
COUNTERS = ACES | TENS

TEN_HIGH, TEN_LOW = 0, 1
ORDERS = (
    (SEVEN, EIGHT, NINE, UNDER, OVER, KING, TEN, ACE),
    (SEVEN, EIGHT, NINE, TEN, UNDER, OVER, KING, ACE),
)
# By order and card: its height in its suit, and the cards of that suit above it.
HEIGHT = np.array([[order.index(card & 7) for card in range(32)] for order in ORDERS])
ABOVE = np.array(
    [
        [sum(1 << (card & 24) + rank for rank in order[order.index(card & 7) + 1 :]) for card in range(32)]
        for order in ORDERS
    ]
)


@inlined
def has(mask: int, bit: int) -> bool:
    return mask >> bit & 1 == 1


@inlined
def either(cards: int, otherwise: int) -> int:
    """These cards if there are any, else the others."""
    return pick(cards != 0, cards, otherwise)


@inlined
def suit_cards(suit: int) -> int:
    return 0xFF << 8 * suit


@inlined
def same_suit(card: int) -> int:
    return 0xFF << (card & 24)


@inlined
def holding(cards: int, suit: int) -> int:
    """One suit of a hand as a number below 256."""
    return cards >> 8 * suit & 0xFF


@inlined
def married_kings(hand: int) -> int:
    return hand & KINGS & (hand & OVERS) << 1


@inlined
def card_points(cards: int, full_count: bool) -> int:
    """The worth of some cards: in the game of 120 if `full_count`, else aces and tens alone."""
    points = 10 * count(cards & COUNTERS)
    if full_count:
        points += count(cards & ACES) + 4 * count(cards & KINGS)
        points += 3 * count(cards & OVERS) + 2 * count(cards & UNDERS)
    return points


@inlined
def next_seat(seat: int) -> int:
    return pick(seat == 2, 0, seat + 1)
