"""Exploration: try bids other than the bot's own choice, so that training meets every line a player might try."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots.club.bidding import cards_in_play, is_earnest
from ulti_core.bots.club.discard import Shortlist, next_discard, rate_discards
from ulti_core.bots.club.mixing import noise
from ulti_core.bots.club.offers import Offer, Offers, list_offers
from ulti_core.bots.club.player import weighs_robbing
from ulti_core.bots.club.traits import auction_of
from ulti_core.bots.network.brain import Brain
from ulti_core.bots.options.trials import Line, apply_line, line_of
from ulti_core.bots.table import Players, play_on_quickly
from ulti_core.kernel.auction import can_be_overcalled
from ulti_core.kernel.cards import ACES, DECK
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.dice import Dice, chance, roll
from ulti_core.kernel.jit import Array, Floats, Ints, Struct, compiled, inlined
from ulti_core.kernel.native import copy, count, local
from ulti_core.kernel.needs import known_talon
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.turns import action, apply_action

# The discards that are looked at: the best, then some from a little further down, then any.
_BEST, _NEAR, _ANY = 4, 3, 2
LOOKS = _BEST + _NEAR + _ANY
_MOST_OFFERS = 512
_TAKEN = -1e9
_SLIPS = 0.05  # how often a seat departs from its policy
_SLIPS_WITH_ACES = 0.25  # the same with three or four aces: traps need strong hands, and those are rare


class Survey(Struct):
    """The offers after several discards."""

    looks: int
    discards: Annotated[Ints, int, LOOKS]
    best_values: Annotated[Floats, float, LOOKS]
    best_value: float
    count: int
    offers: Annotated[Sequence[Offer], Offer, _MOST_OFFERS]
    values: Annotated[Floats, float, _MOST_OFFERS]


@inlined
def has_offers(rules: Rules, board: Board, seat: Seat) -> bool:
    return board.phase == Phase.DISCARD or (board.phase == Phase.CALL and not weighs_robbing(rules, board, seat))


@inlined
def _discard_for(look: int, shortlist: Shortlist, dice: Dice) -> int:
    if look >= _BEST + _NEAR:
        return shortlist.keys[roll(dice, shortlist.count)] & DECK
    for _ in range(roll(dice, 6) * (look >= _BEST)):
        next_discard(shortlist)
    return next_discard(shortlist)[0]


@compiled
def take_survey(rules: Rules, brain: Brain, board: Board, seat: Seat, dice: Dice, survey: Survey) -> None:
    offers, shortlist, cards = local(Offers), local(Shortlist), cards_in_play(board, seat)
    auction, earnest, looks = auction_of(rules, board, seat.number), is_earnest(rules, cards), 1
    if count(cards) == 12:
        rate_discards(rules, brain, board, auction, cards, shortlist)
        looks = LOOKS
    survey.looks, survey.count, survey.best_value = 0, 0, _TAKEN
    for look in range(looks):
        keeps_talon = look == 0 and board.phase == Phase.CALL
        discard = known_talon(board, seat) if keeps_talon else _discard_for(look, shortlist, dice)
        if not keeps_talon and (discard == 0 or (board.phase == Phase.CALL and discard == seat.discarded)):
            continue
        list_offers(rules, brain, board, seat, auction, discard, look == 0, offers)
        best = _TAKEN
        for place in range(min(offers.count, _MOST_OFFERS - survey.count)):
            offer = offers.items[place]
            copy(survey.offers[survey.count], offer)
            survey.values[survey.count] = offer.worth if earnest else offer.value
            best, survey.count = max(best, survey.values[survey.count]), survey.count + 1
        survey.discards[survey.looks], survey.best_values[survey.looks] = discard, best
        survey.looks, survey.best_value = survey.looks + (best > _TAKEN), max(survey.best_value, best)


@compiled
def draw_offer(rules: Rules, survey: Survey, dice: Dice, temperature: float, daring: float) -> int:
    """Remove and return an offer's index, drawn by value plus noise, or NONE. `daring` favours high contracts."""
    key, best, most = roll(dice, 1 << 30), NONE, _TAKEN / 2
    temperature *= 1 + max(survey.best_value, 0.0) / 16
    for place in range(survey.count):
        contract = survey.offers[place].contract
        stake = 0 if contract == NONE else rules.contracts[contract].total
        appeal = survey.values[place] + (temperature + daring * stake) * noise(key, place)
        if appeal > most:
            best, most = place, appeal
    if best != NONE:
        survey.values[best] = _TAKEN
    return best


@compiled
def explore(rules: Rules, brains: Array, table: Table, players: Players, dice: Dice, daring: float) -> None:
    """Take one turn of the auction, sometimes departing from the bot's choice. Cheaper departures are likelier."""
    board, seat = table.board, table.seats[table.board.turn]
    slips = _SLIPS_WITH_ACES if count(seat.hand & ACES) >= 3 and board.phase == Phase.DISCARD else _SLIPS
    if has_offers(rules, board, seat) and (daring or chance(dice) < slips):
        survey, line = local(Survey), local(Line)
        take_survey(rules, brains[0], board, seat, dice, survey)
        place = draw_offer(rules, survey, dice, float(1 << roll(dice, 4)), daring)
        line_of(rules, board, seat, survey.offers[place], line)
        apply_line(rules, table, line)
    elif (
        weighs_robbing(rules, board, seat)
        and can_be_overcalled(rules, board)
        and chance(dice) < _SLIPS / (1 + board.bids)
    ):
        apply_action(rules, table, action(Move.TAKE_TALON if roll(dice, 1 + board.bids) == 0 else Move.PASS, 0))
    else:
        play_on_quickly(rules, brains, table, players, 1)
