"""Lessons from whole deals: what a hand makes, what a call gains, when kontra is right, and what bids tell."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots.brain import Features, logistic, output, summed
from ulti_core.bots.club.appraisal import (
    LOST_SEVEN,
    SILENT_OUTPUTS,
    Prospect,
    hand_features,
    impossible_parts,
    part_row,
)
from ulti_core.bots.club.calling import POINTS_A_UNIT, PRICES, Prices, call_features, priced
from ulti_core.bots.club.discard import discard_features
from ulti_core.bots.club.doubling import certainly_lost, kontra_features
from ulti_core.bots.club.player import way_to_bid
from ulti_core.bots.club.stakes import CHANCES, Chance
from ulti_core.bots.lanes import Row, load, plus, spread, store
from ulti_core.bots.table import Players, play_for_score
from ulti_core.bots.tells import conduct_features, tell_features
from ulti_core.kernel.cards import DECK, has
from ulti_core.kernel.codes import NONE, PARTS, Move, Part
from ulti_core.kernel.dice import Dice, any_of, roll
from ulti_core.kernel.jit import Array, Ints, Struct, compiled, inlined
from ulti_core.kernel.judging import bonuses_beside, judge
from ulti_core.kernel.native import copy, local, lowest
from ulti_core.kernel.payment import Score
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import action, apply_action, open_kontras, open_marriages
from ulti_core.training.descent import Pupil, push_features, push_output, teach_amount, teach_chance

_MOMENTS = 12
_IDLE_KONTRAS = 25  # one in so many, to see how the other side answers


@compiled
def learn_hand(rules: Rules, pupil: Pupil, table: Table, rivals: tuple[int, int], rate: float) -> None:
    """From a finished deal, with what the others had said when the declarer bid."""
    board, features = table.board, local(Features)
    terms, declarer, outcome = rules.contracts[board.contract], board.declarer, judge(rules, table)
    hand, exchanged = table.first_hands[declarer], board.talon_from == declarer
    possible = terms.parts & ~impossible_parts(hand, board.trump, table.talon * exchanged)
    prospect = Prospect(hand, board.trump, table.talon * exchanged, False, declarer, rivals)
    if rules.one_round:
        prospect = Prospect(table.dealt[declarer], board.trump, 0, exchanged, declarer, rivals)
    hand_features(rules, prospect, features)
    sums, wish = summed(pupil.brain, features), spread(0.0)
    bonuses = bonuses_beside(rules, terms)
    for part in range(PARTS):
        made, row = has(outcome.made, part), features.outputs + part_row(terms, part)
        if has(possible, part) or (has(terms.parts, part) and prospect.will_exchange):
            wish = plus(wish, teach_chance(pupil, sums, row + Chance.MADE, made, rate))
        if has(terms.parts, part) and rules.top_level:
            doubled = board.levels[part][(declarer + 1 + (hand & 1)) % 3] > 0
            wish = plus(wish, teach_chance(pupil, sums, row + Chance.RAISED_IF_LOST - made, doubled, rate))
        if has(bonuses, part):
            won = has(outcome.declarer_silent, part) - has(outcome.defence_silent, part)
            won *= board.forties[declarer] + board.twenties[declarer] if part == Part.MARRIAGE else 1
            wish = plus(wish, teach_amount(pupil, sums, features.outputs + SILENT_OUTPUTS + part, won, rate))
    if has(bonuses, Part.ULTI):
        lost = outcome.seven_seat != NONE and not has(outcome.declarer_silent | outcome.defence_silent, Part.ULTI)
        sign = -1.0 if outcome.seven_seat == declarer else 1.0
        wish = plus(wish, teach_amount(pupil, sums, features.outputs + LOST_SEVEN, sign * lost, rate))
    push_features(pupil, features, wish, rate)

    if exchanged:
        discard_features(hand, board.trump, table.talon, features)
        errors = local(Row)
        store(errors, summed(pupil.brain, features))
        for lane in range(len(errors.lanes)):
            counts = lane < PARTS and has(possible, lane)
            errors.lanes[lane] = has(outcome.made, lane) - logistic(errors.lanes[lane]) if counts else 0.0
        push_features(pupil, features, load(errors), rate)


@compiled
def learn_call(rules: Rules, brains: Array, pupil: Pupil, table: Table, players: Players, rate: float) -> None:
    """Play the deal out twice, after bidding and after passing."""
    board, seat = table.board, table.seats[table.board.turn]
    bid, worth = way_to_bid(rules, brains[0], board, seat, players.seats[seat.number].mind)
    if bid == NONE:
        return
    branch, score, gain = local(Table), local(Score), 0
    for way in range(2):
        copy(branch, table)
        apply_action(rules, branch, action(Move.PASS, 0) if way else bid)
        play_for_score(rules, brains, branch, players, score)
        gain += -score.seats[seat.number] if way else score.seats[seat.number]
    features, prices = local(Features), local(Prices)
    call_features(rules, board, seat, worth, features, prices)
    # High auctions have wild results; scaling by the stake keeps them from drowning the rest.
    error = (gain / POINTS_A_UNIT - priced(pupil.brain, features, prices)) / (1 + 4 * prices.weights[7] ** 2)
    sums, wish = summed(pupil.brain, features), spread(0.0)
    for price in range(PRICES):
        wish = plus(wish, push_output(pupil, sums, features.outputs + price, error * prices.weights[price], rate))
    push_features(pupil, features, wish, rate)


class Moments(Struct):
    """The points of a deal at which a seat could double."""

    count: int
    features: Annotated[Sequence[Features], Features, _MOMENTS]
    parts: Annotated[Ints, int, _MOMENTS]
    seats: Annotated[Ints, int, _MOMENTS]


@compiled
def watch_speech(rules: Rules, table: Table, dice: Dice, moments: Moments) -> None:
    """Remember a chance to double, and now and then take it for no reason."""
    board, seat = table.board, table.seats[table.board.turn]
    parts = open_kontras(rules, board, seat.number)
    if not parts or open_marriages(rules, board, seat) != (0, 0) or moments.count == _MOMENTS:
        return
    kontra_features(rules, board, seat, moments.features[moments.count])
    moments.parts[moments.count], moments.seats[moments.count] = (
        parts & ~certainly_lost(board, seat),
        seat.number,
    )
    moments.count += 1
    if roll(dice, _IDLE_KONTRAS) == 0:
        apply_action(rules, table, action(Move.KONTRA, any_of(dice, parts)))


@compiled
def learn_kontras(rules: Rules, pupil: Pupil, table: Table, moments: Moments, rate: float) -> None:
    board, made_parts = table.board, judge(rules, table).made
    for moment in range(moments.count):
        features, parts, seat = moments.features[moment], moments.parts[moment], moments.seats[moment]
        sums, wish = summed(pupil.brain, features), spread(0.0)
        while parts:
            part = lowest(parts)
            parts &= parts - 1
            made, row = has(made_parts, part), features.outputs + part * CHANCES
            wish = plus(wish, teach_chance(pupil, sums, row + Chance.MADE, made, rate))
            if seat != board.declarer and board.levels[part][seat] and rules.top_level > 1:
                answered = board.levels[part][seat] > 1
                wish = plus(wish, teach_chance(pupil, sums, row + Chance.RAISED_IF_LOST - made, answered, rate))
        push_features(pupil, features, wish, rate)


@inlined
def _swapped(cards: int, first: int, second: int) -> int:
    return cards ^ (1 << first | 1 << second) * (has(cards, first) != has(cards, second))


@compiled
def learn_tells(rules: Rules, pupil: Pupil, table: Table, dice: Dice, rate: float) -> None:
    """Tell each true hand from one with a card exchanged. The difference of scores is then a log-likelihood ratio."""
    board, true, false = table.board, local(Features), local(Features)
    for seat in range(3):
        hand, talon = table.first_hands[seat], table.talon * (board.talon_from == seat == board.declarer)
        first = any_of(dice, hand | talon)
        second = any_of(dice, DECK ^ (hand if has(hand, first) else talon))
        conduct_features(rules, board, seat, true)
        copy(false, true)
        tell_features(board, hand, talon, true)
        tell_features(board, _swapped(hand, first, second), _swapped(talon, first, second), false)
        true_sums, false_sums = summed(pupil.brain, true), summed(pupil.brain, false)
        lead = output(pupil.brain, true_sums, true.outputs) - output(pupil.brain, false_sums, true.outputs)
        error = 1 - logistic(lead)
        push_features(pupil, true, push_output(pupil, true_sums, true.outputs, error, rate), rate)
        push_features(pupil, false, push_output(pupil, false_sums, true.outputs, -error, rate), rate)
