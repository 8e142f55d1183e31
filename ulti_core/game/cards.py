"""The names of cards. A card is its suit, `H B L A`, then its rank, `7 8 9 T U O K A`."""

from collections.abc import Iterable

SUITS = "HBLA"
SUIT_NAMES = ("hearts", "bells", "leaves", "acorns")
RANKS = "789UOKTA"
CARDS = tuple(suit + rank for suit in SUITS for rank in RANKS)
CARD_NUMBERS = {name: number for number, name in enumerate(CARDS)}
_HAND_ORDER = sorted(range(32), key=lambda card: (card >> 3, -card))


def cards_in(mask: int) -> list[int]:
    """The cards of a mask as a player sorts them: by suit, highest first."""
    return [card for card in _HAND_ORDER if mask >> card & 1]


# For each suit, the card names of each of its 256 possible masks.
_HOLDINGS = [[tuple(suit + RANKS[rank] for rank in ranks) for ranks in map(cards_in, range(256))] for suit in SUITS]


def names_in(mask: int) -> tuple[str, ...]:
    hearts, bells, leaves, acorns = _HOLDINGS
    mask = int(mask)
    return hearts[mask & 255] + bells[mask >> 8 & 255] + leaves[mask >> 16 & 255] + acorns[mask >> 24 & 255]


def spell(mask: int) -> str:
    return " ".join(names_in(mask))


def mask_of(cards: Iterable[int]) -> int:
    return sum(1 << card for card in set(cards))
