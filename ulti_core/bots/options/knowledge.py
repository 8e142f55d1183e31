"""What one seat knows for certain about the hidden cards."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots.options.tells import Exchanges
from ulti_core.kernel.cards import DECK, has, married_kings
from ulti_core.kernel.codes import NONE, Phase
from ulti_core.kernel.dice import Dice, any_of, roll
from ulti_core.kernel.jit import Ints, Struct, compiled
from ulti_core.kernel.native import clear, count
from ulti_core.kernel.needs import known_talon
from ulti_core.kernel.state import Board, Rules, Seat

TALON = 3  # the talon's index among the places for a card, after the three seats


class Knowledge(Struct):
    hidden: int
    allowed: Annotated[Ints, int, 4]  # by place, the hidden cards that it may hold
    sizes: Annotated[Ints, int, 4]
    exchanges: Annotated[Sequence[Exchanges], Exchanges, 3]


class Placing(Struct):
    places: Annotated[Ints, int, 4]  # the hidden cards of each seat, and of the talon


@compiled
def _follow_the_talon(board: Board, seat: Seat, known: Knowledge) -> None:
    """Narrow where the seat's own discards can be: only where the talon went afterwards. Record the exchanges."""
    allowed, giver, own = known.allowed, NONE, 0
    for call in range(board.calls):
        taker = call % 3
        if not board.call_took_talon[call]:
            continue
        if taker != seat.number:
            allowed[taker] |= allowed[TALON]
            allowed[TALON], known.exchanges[taker].from_it = allowed[taker], 0
            if giver == seat.number and own:
                known.exchanges[taker].from_me = seat.discards[own - 1]
        elif own < seat.exchanges:
            if giver != NONE:
                known.exchanges[giver].from_it = seat.talons[own]
            for other in range(3):
                allowed[other] &= ~seat.discards[own]
            allowed[TALON], own = seat.discards[own], own + 1
        giver = taker
    if giver != NONE and (board.phase == Phase.DISCARD or board.phase == Phase.BID):
        known.exchanges[giver].from_it = seat.talons[own]


@compiled
def work_out(rules: Rules, board: Board, seat: Seat, known: Knowledge) -> None:
    clear(known)
    talon = known_talon(board, seat)
    known.hidden = DECK & ~(seat.hand | board.played | talon)
    for place in range(4):
        known.allowed[place] = DECK
    if not rules.one_round:
        _follow_the_talon(board, seat, known)
    for other in range(3):
        known.allowed[other] &= board.shown[other] or known.hidden & ~board.lacks[other]
        known.sizes[other] = 10 - count(board.spent[other])
    known.allowed[seat.number] = known.sizes[seat.number] = 0
    known.sizes[TALON] = 0 if talon or count(seat.hand) == 12 else 2
    known.allowed[TALON] &= known.hidden * (known.sizes[TALON] > 0)
    if board.talon_from != NONE:
        known.allowed[TALON] &= ~rules.barred_discards


@compiled
def _owed_marriages(board: Board, known: Knowledge, seat: int, dice: Dice) -> int:
    """Pick at random the hidden cards that a seat must hold for its announced marriages to be true."""
    kings = married_kings(known.allowed[seat] | board.spent[seat])
    owed, kings = kings & board.trumps * (board.forties[seat] > 0), kings & ~board.trumps
    for _ in range(min(board.twenties[seat], count(kings))):
        king = 1 << any_of(dice, kings)
        owed, kings = owed | king, kings ^ king
    return (owed | owed >> 1) & known.allowed[seat]


@compiled
def try_to_deal(board: Board, known: Knowledge, dice: Dice, placing: Placing) -> bool:
    """Deal the hidden cards at random, the most constrained first. Returns False at a dead end."""
    left, places = known.hidden, placing.places
    for place in range(4):
        owed = _owed_marriages(board, known, place, dice) if place != TALON else 0
        if owed & ~left or count(owed) > known.sizes[place]:
            return False
        places[place] = owed
        left ^= owed
    for homes in range(1, 4):
        cards = left
        while cards:
            card = any_of(dice, cards)
            cards ^= 1 << card
            options = room = 0
            for place in range(4):
                options += has(known.allowed[place], card)
                room += has(known.allowed[place], card) * (known.sizes[place] - count(places[place]))
            if options != homes:
                continue
            if room == 0:
                return False
            slot = roll(dice, room)
            for place in range(4):
                slot -= has(known.allowed[place], card) * (known.sizes[place] - count(places[place]))
                if slot < 0:
                    places[place] |= 1 << card
                    break
            left ^= 1 << card
    return left == 0


@compiled
def exchange_two(known: Knowledge, dice: Dice, placing: Placing) -> int:
    """Swap two random hidden cards if allowed, and return their places as a mask, or 0. The move is symmetric."""
    places, first = placing.places, any_of(dice, known.hidden)
    here = has(places[1], first) + 2 * has(places[2], first) + 3 * has(places[TALON], first)
    if places[here] == known.hidden:
        return 0
    second = any_of(dice, known.hidden ^ places[here])
    there = has(places[1], second) + 2 * has(places[2], second) + 3 * has(places[TALON], second)
    if not (has(known.allowed[there], first) and has(known.allowed[here], second)):
        return 0
    places[here] ^= 1 << first | 1 << second
    places[there] ^= 1 << first | 1 << second
    return 1 << here | 1 << there
