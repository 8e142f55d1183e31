"""Deal the hidden cards so that they fit all that one seat knows, and as the calls and plays make likely.

What is certain is a constraint. The rest is weighed by a random walk (Metropolis) that exchanges two cards at a time.
"""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots.brain import Brain, Features, odds, output, summed
from ulti_core.bots.club.cardplay import Appeal, choices, rate_cards
from ulti_core.bots.club.traits import known_talon
from ulti_core.bots.lanes import Row, load, plus, store
from ulti_core.bots.tells import conduct_features, tell_features
from ulti_core.kernel.announcements import countable_marriages, may_announce
from ulti_core.kernel.cards import DECK, has, married_kings
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.dice import Dice, any_of, chance, roll
from ulti_core.kernel.jit import Floats, Ints, Struct, compiled, inlined
from ulti_core.kernel.native import copy, count, local, lowest
from ulti_core.kernel.position import play_again, rewind
from ulti_core.kernel.state import Board, Rules, Seat, Table

TALON = 3  # as a place beside the three seats
_IMPOSSIBLE = -1000.0
_WITHHELD_MARRIAGE = -6.0  # as a log-likelihood
_SETTLING, _STEPS, _STRIDES = 250, 6, 3
_RESTART = 24  # samples
# Others do not bid and play just as the club bot would: its scores are softened, and any card may be played.
_TRUST_IN_CALLS, _TRUST_IN_PLAYS, _SURPRISE = 0.7, 0.6, 0.15


class Sampler(Struct):
    world: Table  # the latest sample
    observer: int
    hidden: int
    allowed: Annotated[Ints, int, 4]  # by place, the hidden cards that it may hold
    sizes: Annotated[Ints, int, 4]
    places: Annotated[Ints, int, 4]  # where they are now
    conduct: Annotated[Sequence[Row], Row, 3]
    features: Annotated[Sequence[Features], Features, 3]
    fits: Annotated[Floats, float, 3]
    play_fit: float
    drawn: int


@compiled
def _takers_after(board: Board, seat: int, from_last: bool) -> int:
    """The seats that took the talon after this seat first, or last, put it down."""
    takers, has_discarded = 0, False
    for call in range(board.calls):
        if board.call_took_talon[call] and call % 3 == seat:
            takers, has_discarded = 0 if from_last else takers, True
        elif board.call_took_talon[call] and has_discarded:
            takers |= 1 << call % 3
    return takers


@compiled
def observe(sampler: Sampler, rules: Rules, brain: Brain, board: Board, seat: Seat) -> None:
    """Begin sampling from a seat's view."""
    world, talon = sampler.world, known_talon(board, seat.number, seat.discarded)
    copy(world.board, board)
    sampler.observer, sampler.drawn, world.talon = seat.number, 0, talon
    sampler.hidden = DECK & ~(seat.hand | board.played | talon)
    sampler.allowed[TALON], sampler.sizes[TALON] = 0 if talon else sampler.hidden, 2 - count(talon)
    if board.talon_from != NONE:
        sampler.allowed[TALON] &= ~rules.barred_discards
    for other in range(3):
        allowed = board.shown[other] or sampler.hidden & ~board.lacks[other]
        allowed &= DECK if has(_takers_after(board, seat.number, True), other) else ~seat.discarded
        allowed &= DECK if has(_takers_after(board, seat.number, False), other) else ~seat.ever_discarded
        sampler.allowed[other], sampler.sizes[other] = allowed, 10 - count(board.spent[other])
        world.seats[other].number, world.seats[other].discarded, world.seats[other].ever_discarded = (
            other,
            0,
            0,
        )
        if board.declarer != NONE:
            conduct_features(rules, board, other, sampler.features[other])
            store(sampler.conduct[other], summed(brain, sampler.features[other]))
    copy(world.seats[seat.number], seat)
    sampler.allowed[seat.number] = sampler.sizes[seat.number] = 0


@compiled
def _owed_marriages(sampler: Sampler, seat: int, dice: Dice) -> int:
    """Some hidden cards that would make a seat's announcements true."""
    board = sampler.world.board
    kings = married_kings(sampler.allowed[seat] | board.spent[seat])
    owed, kings = kings & board.trumps * (board.forties[seat] > 0), kings & ~board.trumps
    for _ in range(min(board.twenties[seat], count(kings))):
        king = 1 << any_of(dice, kings)
        owed, kings = owed | king, kings ^ king
    return (owed | owed >> 1) & sampler.allowed[seat]


@compiled
def _try_to_deal(sampler: Sampler, dice: Dice) -> bool:
    """Place the cards with the fewest choices first. It may come to a dead end."""
    left = sampler.hidden
    for place in range(4):
        owed = _owed_marriages(sampler, place, dice) if place != TALON else 0
        if owed & ~left or count(owed) > sampler.sizes[place]:
            return False
        sampler.places[place] = owed
        left ^= owed
    for homes in range(1, 4):
        cards = left
        while cards:
            card = any_of(dice, cards)
            cards ^= 1 << card
            options = room = 0
            for place in range(4):
                options += has(sampler.allowed[place], card)
                room += has(sampler.allowed[place], card) * (sampler.sizes[place] - count(sampler.places[place]))
            if options != homes:
                continue
            if room == 0:
                return False
            slot = roll(dice, room)
            for place in range(4):
                slot -= has(sampler.allowed[place], card) * (sampler.sizes[place] - count(sampler.places[place]))
                if slot < 0:
                    sampler.places[place] |= 1 << card
                    break
            left ^= 1 << card
    return left == 0


@compiled
def _call_fit(sampler: Sampler, rules: Rules, brain: Brain, seat: int) -> float:
    """The log-likelihood of what a seat said, given the cards that it has in the sample."""
    board = sampler.world.board
    if seat == sampler.observer or board.declarer == NONE:
        return 0.0
    hand = sampler.places[seat] | board.spent[seat]
    forties, twenties = countable_marriages(rules, board, seat, hand)
    if forties < board.forties[seat] or twenties < board.twenties[seat]:
        return _IMPOSSIBLE
    unsaid = forties + twenties - board.forties[seat] - board.twenties[seat]
    # What counts without a word is on the board from the start.
    is_certain = rules.marriages_automatic or not may_announce(rules, board, seat)
    fit = unsaid * (_IMPOSSIBLE if is_certain else _WITHHELD_MARRIAGE * has(board.has_spoken, seat))
    features = local(Features)
    features.next_row, features.count = sampler.features[seat].next_row, 0
    tell_features(board, hand, sampler.places[TALON] * (board.talon_from == seat == board.declarer), features)
    return fit + _TRUST_IN_CALLS * output(
        brain, plus(load(sampler.conduct[seat]), summed(brain, features)), sampler.features[seat].outputs
    )


@inlined
def _exchange(sampler: Sampler, here: int, there: int, cards: int) -> None:
    sampler.places[here] ^= cards
    sampler.places[there] ^= cards


@compiled
def _walk(sampler: Sampler, rules: Rules, brain: Brain, dice: Dice, steps: int) -> None:
    first_other = (sampler.observer + 1) % 3
    second_other = (sampler.observer + 2) % 3
    for _ in range(steps):
        first, second = any_of(dice, sampler.hidden), any_of(dice, sampler.hidden)
        here = there = 0
        for place in range(4):
            here += place * has(sampler.places[place], first)
            there += place * has(sampler.places[place], second)
        if here == there or not (has(sampler.allowed[there], first) and has(sampler.allowed[here], second)):
            continue
        _exchange(sampler, here, there, 1 << first | 1 << second)
        first_fit, second_fit = (
            _call_fit(sampler, rules, brain, first_other),
            _call_fit(sampler, rules, brain, second_other),
        )
        change = first_fit + second_fit - sampler.fits[first_other] - sampler.fits[second_other]
        if change > _IMPOSSIBLE / 2 and chance(dice) < odds(change):
            sampler.fits[first_other], sampler.fits[second_other] = first_fit, second_fit
        else:
            _exchange(sampler, here, there, 1 << first | 1 << second)


@compiled
def _lay_out(sampler: Sampler) -> None:
    world = sampler.world
    world.talon = sampler.places[TALON] or world.talon
    for seat in range(3):
        if seat != sampler.observer:
            world.seats[seat].hand = sampler.places[seat]
            world.seats[seat].discarded = world.talon * (world.board.talon_from == seat)
        world.first_hands[seat] = world.seats[seat].hand | world.board.spent[seat]


@compiled
def _play_fit(sampler: Sampler, rules: Rules, brain: Brain) -> float:
    """The likelihood of the cards that the others have played, if they had the sample's hands."""
    _lay_out(sampler)
    past, appeal, fit = local(Table), local(Appeal), 1.0
    copy(past, sampler.world)
    rewind(rules, past)
    for play in range(sampler.world.board.plays):
        card, seat = sampler.world.board.cards[play], past.seats[past.board.turn]
        cards = choices(rules, past.board, seat) if seat.number != sampler.observer else 0
        if cards & cards - 1:
            top = rate_cards(rules, brain, past.board, seat, cards, appeal)
            whole, rest = 0.0, cards
            while rest:
                whole += odds(_TRUST_IN_PLAYS * (appeal.by_card[lowest(rest)] - appeal.by_card[top]))
                rest &= rest - 1
            stand_in = lowest(cards & -(1 << card))  # of equal cards only the highest is rated
            share = odds(_TRUST_IN_PLAYS * (appeal.by_card[stand_in] - appeal.by_card[top])) / whole
            fit *= (1 - _SURPRISE) * share + _SURPRISE / count(cards)
        play_again(rules, past, card)
    return fit


@compiled
def _restart(sampler: Sampler, rules: Rules, brain: Brain, dice: Dice) -> None:
    while True:
        if _try_to_deal(sampler, dice):
            for seat in range(3):
                sampler.fits[seat] = _call_fit(sampler, rules, brain, seat)
            _walk(sampler, rules, brain, dice, _SETTLING)
            if sampler.fits[0] + sampler.fits[1] + sampler.fits[2] > _IMPOSSIBLE / 2:
                sampler.play_fit = _play_fit(sampler, rules, brain)
                return


@compiled
def draw(sampler: Sampler, rules: Rules, brain: Brain, dice: Dice) -> None:
    """Put the next sample into `sampler.world`."""
    is_fresh = sampler.drawn % _RESTART == 0
    if is_fresh:
        _restart(sampler, rules, brain, dice)
    sampler.drawn += 1
    # The plays are dear to weigh, so they judge a few steps at a time.
    for _ in range(_STRIDES * (6 if is_fresh else 1)):
        places = sampler.places[0], sampler.places[1], sampler.places[2], sampler.places[3]
        fits = sampler.fits[0], sampler.fits[1], sampler.fits[2]
        _walk(sampler, rules, brain, dice, _STEPS * (1 if sampler.world.board.plays > 6 else 3))
        play_fit = _play_fit(sampler, rules, brain)
        if chance(dice) * sampler.play_fit < play_fit:
            sampler.play_fit = play_fit
        else:
            sampler.places[0], sampler.places[1], sampler.places[2], sampler.places[3] = places
            sampler.fits[0], sampler.fits[1], sampler.fits[2] = fits
    _lay_out(sampler)
