"""Statements about the hidden cards, such as "the next player has no trumps", and the worlds where each holds."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ulti_core.game.cards import CARDS, SUITS, cards_in
from ulti_core.game.position import Position
from ulti_core.kernel.cards import COUNTERS, DECK, suit_cards
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Array
from ulti_core.text.languages import Message, tell

_SMALL_CARD = 0.8  # the `appeal` of a statement about a small card, which tells less


class Lie(NamedTuple):
    key: str  # its message in the table `lie`
    holds: Array  # for each world, whether the statement is true there
    seat: int = NONE
    suit: int = NONE
    card: int = NONE
    length: int = 0
    appeal: float = 1.0

    def in_words(self, position: Position) -> Message:
        rank, suit = (CARDS[self.card][1], self.card >> 3) if self.card != NONE else ("A", max(self.suit, 0))
        suit_name = tell(f"suit.{SUITS[suit]}")
        card = tell("card.name", suit=suit_name, rank=tell(f"rank.{rank}"))
        return tell(f"lie.{self.key}", who=_who(position, self.seat), suit=suit_name, card=card, count=self.length)


def _who(position: Position, seat: int) -> Message:
    me, declarer = position.seat.number, position.board.declarer if position.board.parts else NONE
    if declarer not in (me, NONE):
        return tell("who.declarer" if seat == declarer else "who.partner")
    return tell("who.next" if seat == (me + 1) % 3 else "who.previous")


def lies(position: Position, worlds: Array, trump: int) -> Iterator[Lie]:
    others = [seat for seat in range(3) if seat != position.seat.number]
    hands = worlds["hands"][:, others]
    for suit in range(4):
        held = np.bitwise_count(hands & suit_cards(suit))
        kind = "trumps" if suit == trump else "suit"
        if suit == trump:
            yield Lie("one_has_all_trumps", (held.min(axis=1) == 0) & (held.max(axis=1) > 1))
            yield Lie("both_have_trumps", held.min(axis=1) > 0)
        for seat, lengths in zip(others, held.T, strict=True):
            yield Lie(f"no_{kind}", lengths == 0, seat, suit)
            yield Lie(f"some_{kind}", lengths > 0, seat, suit)
            for length in range(2, lengths.max() + 1):
                yield Lie(f"long_{kind}", lengths >= length, seat, suit, length=length)
                yield Lie(f"short_{kind}", lengths < length, seat, suit, length=length)
    for card in cards_in(DECK ^ int(position.seat.hand | position.board.played)):
        appeal = 1.0 if COUNTERS >> card & 1 or card >> 3 == trump else _SMALL_CARD
        yield Lie("in_talon", worlds["talon"] >> card & 1 == 1, card=card, appeal=appeal)
        for seat, hand in zip(others, hands.T, strict=True):
            yield Lie("holds", hand >> card & 1 == 1, seat, card=card, appeal=appeal)
