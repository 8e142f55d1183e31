"""Train bidding: play several bids out on one deal, and move their predicted values toward the results."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots.club.appraisal import (
    Prospect,
    bonus_unit,
    contract_features,
    prospect_features,
    ruled_out,
    win_factor_of,
    worth_of_conceding,
)
from ulti_core.bots.club.bidding import cards_in_play
from ulti_core.bots.club.discard import discard_features, main_suit_of, setting_features
from ulti_core.bots.club.offers import (
    POINTS_A_UNIT,
    Offer,
    hand_features,
    is_raising,
    offer_features,
    output_weights,
    value_of,
)
from ulti_core.bots.club.traits import AuctionSoFar, auction_of
from ulti_core.bots.network.brain import Features, output, rough_exp, row_of, summed
from ulti_core.bots.network.lanes import plus
from ulti_core.bots.network.layout import Chances, Discards, Sequel
from ulti_core.bots.options.trials import Line, bid_out, line_of
from ulti_core.bots.table import Players, play_for_score
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import BID_PARTS, NONE, Ending, Phase
from ulti_core.kernel.dice import Dice
from ulti_core.kernel.jit import Array, Floats, Struct, compiled
from ulti_core.kernel.native import copy, local
from ulti_core.kernel.payment import Payment, loss
from ulti_core.kernel.state import Rules, Table
from ulti_core.training.descent import Trainer, push_features, push_output, teach_amount, teach_chance
from ulti_core.training.exploration import LOOKS, Survey, draw_offer, take_survey

# The (temperature, daring) with which each bid of a lesson is drawn; see `draw_offer`.
_TRIED = ((0.2, 0.0), (0.5, 0.0), (1.0, 0.0), (3.0, 0.0), (1.0, 0.3), (1.0, 0.9))
_STAKES_WEIGHT = 0.15  # the weight of the doubling and bonus outputs, relative to a part's chance
_DISCARD_TEMPERATURE = 0.7  # points


class _Result(Struct):
    features: Features
    place: int  # in the survey
    stood: bool
    error: float  # in points
    weight: float


class _Lesson(Struct):
    last_played: int  # the last hand and contract learnt from; offers often end alike, and should teach only once
    count: int
    results: Annotated[Sequence[_Result], _Result, len(_TRIED)]


class _Looks(Struct):
    features: Annotated[Sequence[Features], Features, LOOKS]
    merits: Annotated[Floats, float, LOOKS]


@compiled
def _learn_chances(rules: Rules, trainer: Trainer, table: Table, prospect: Prospect, score: Payment) -> None:
    """Train the `Chances` network on a deal that was played out with this prospect."""
    board, features = table.board, local(Features)
    auction = auction_of(rules, board, board.declarer)
    terms, win_factor = rules.contracts[board.contract], win_factor_of(rules, prospect)
    prospect_features(rules, board, auction, prospect, features)
    contract_features(rules, board.contract, auction.rank, features)
    sums, bonuses = summed(trainer.brain, features), float(score.seats[board.declarer])
    gradient = push_output(trainer, sums, row_of(features, Chances.bonuses), 0.0)
    for part in range(BID_PARTS):
        if not has(terms.parts, part):
            continue
        made, first, second = has(score.made_parts, part), (board.declarer + 1) % 3, (board.declarer + 2) % 3
        stakes = 1 << board.levels[part][first], 1 << board.levels[part][second]
        if made:
            paid = (stakes[0] + stakes[1]) / 2
            row, raised = row_of(features, Chances.raise_if_made, part), paid - 1
            bonuses -= 2 * terms.values[part] * paid * win_factor
        else:
            paid = (loss(rules, part, 1, stakes[0]) + loss(rules, part, 1, stakes[1])) / 2
            plain, doubled = loss(rules, part, 1, 1), loss(rules, part, 1, 2)
            row, raised = row_of(features, Chances.raise_if_lost, part), (paid - plain) / (doubled - plain)
            bonuses += 2 * terms.values[part] * paid
        if not has(ruled_out(prospect), part):
            gradient = plus(gradient, teach_chance(trainer, sums, row_of(features, Chances.made, part), made))
        if rules.top_level:
            gradient = plus(gradient, teach_amount(trainer, sums, row, min(raised, 3.0), _STAKES_WEIGHT))
    if bonus_unit(rules, terms):
        amount = bonuses / 2 / bonus_unit(rules, terms)
        gradient = plus(
            gradient, teach_amount(trainer, sums, row_of(features, Chances.bonuses), amount, _STAKES_WEIGHT)
        )
    push_features(trainer, features, gradient)


@compiled
def _learn_discards(rules: Rules, trainer: Trainer, table: Table, auction: AuctionSoFar, survey: Survey) -> None:
    """Train the `Discards` network to rank the discards as their fully valued bids do."""
    board, looks, twelve = table.board, local(_Looks), table.seats[table.board.turn].hand
    top, guessed, found = -1e9, 0.0, 0.0
    for look in range(survey.looks):
        features = looks.features[look]
        setting_features(rules, board, auction, features)
        discard_features(twelve, survey.discards[look], main_suit_of(rules, board, twelve), features)
        looks.merits[look] = output(trainer.brain, summed(trainer.brain, features), row_of(features, Discards.merit))
        top = max(top, looks.merits[look])
    for look in range(survey.looks):
        guessed += rough_exp(looks.merits[look] - top)
        found += rough_exp((survey.best_values[look] - survey.best_value) / _DISCARD_TEMPERATURE)
    for look in range(survey.looks):
        features = looks.features[look]
        error = rough_exp((survey.best_values[look] - survey.best_value) / _DISCARD_TEMPERATURE) / found
        error -= rough_exp(looks.merits[look] - top) / guessed
        gradient = push_output(trainer, summed(trainer.brain, features), row_of(features, Discards.merit), error)
        push_features(trainer, features, gradient)


@compiled
def _learn_values(trainer: Trainer, survey: Survey, lesson: _Lesson) -> None:
    """Train the `Sequel` network on the lesson's results. Their mean error is the deal's luck, and is taken out."""
    luck = weights = 0.0
    for each in range(lesson.count):
        luck += lesson.results[each].weight * lesson.results[each].error
        weights += lesson.results[each].weight
    for each in range(lesson.count):
        result = lesson.results[each]
        features, error = result.features, result.weight * (result.error - luck / weights) / POINTS_A_UNIT**2
        sums = summed(trainer.brain, features)
        kept, overcalled, correction = output_weights(survey.offers[result.place])
        gradient = push_output(trainer, sums, row_of(features, Sequel.share_kept), error * kept)
        gradient = plus(
            gradient, push_output(trainer, sums, row_of(features, Sequel.if_overcalled), error * overcalled)
        )
        gradient = plus(gradient, push_output(trainer, sums, row_of(features, Sequel.correction), error * correction))
        gradient = plus(gradient, teach_chance(trainer, sums, row_of(features, Sequel.stands), result.stood))
        push_features(trainer, features, gradient)


@compiled
def _try_offer(
    rules: Rules, brains: Array, trainer: Trainer, table: Table, players: Players, offer: Offer, lesson: _Lesson
) -> tuple[float, bool]:
    """Play an offer out and train `Chances` on the result. Returns its points, and whether nobody overcalled."""
    board, seat = table.board, table.seats[table.board.turn]
    branch, others, line, score = local(Table), local(Players), local(Line), local(Payment)
    copy(branch, table)
    copy(others, players)
    line_of(rules, board, seat, offer, line)
    end, is_bid = branch.board, offer.contract != NONE
    stood = others.seats[seat.number].mind.plays_on = bid_out(rules, brains, branch, others, line) and is_bid
    play_for_score(rules, brains, branch, others, score)
    if end.declarer != NONE and end.ending != Ending.CONCEDED:
        hand, played = branch.first_hands[end.declarer], branch.first_hands[end.declarer] << 8 | end.contract
        prospect = Prospect(hand, end.trump, branch.talon * (end.talon_from == end.declarer), False)
        if rules.one_round and board.phase == Phase.CALL:
            prospect = Prospect(branch.dealt[end.declarer], end.trump, 0, not end.hand_game and prospect.talon != 0)
        if played != lesson.last_played:
            _learn_chances(rules, trainer, branch, prospect, score)
        lesson.last_played = played
    concedes = stood and rules.may_concede and offer.worth <= worth_of_conceding(rules, offer.contract)
    is_unopposed = is_bid and end.takeovers <= board.takeovers + (board.declarer != seat.number)
    return offer.worth if concedes else float(score.seats[seat.number]), is_unopposed


@compiled
def learn_bids(rules: Rules, brains: Array, trainer: Trainer, table: Table, players: Players, dice: Dice) -> None:
    board, seat, survey, lesson = table.board, table.seats[table.board.turn], local(Survey), local(_Lesson)
    auction, lesson.count, lesson.last_played = auction_of(rules, board, seat.number), 0, 0
    take_survey(rules, brains[0], board, seat, dice, survey)
    if board.phase == Phase.DISCARD:
        _learn_discards(rules, trainer, table, auction, survey)
    for temperature, daring in _TRIED:
        place = draw_offer(rules, survey, dice, temperature, daring)
        if place == NONE:
            break
        offer, result = survey.offers[place], lesson.results[lesson.count]
        points, result.stood = _try_offer(rules, brains, trainer, table, players, offer, lesson)
        if is_raising(rules, board, seat):
            continue  # a raise is assumed to stand, so `Sequel` has nothing to learn from it
        hand_features(rules, board, auction, cards_in_play(board, seat) ^ offer.discard, offer, result.features)
        offer_features(rules, auction, offer, result.features)
        result.error = points - value_of(trainer.brain, summed(trainer.brain, result.features), result.features, offer)
        # High contracts get less weight, since their wild results would drown the rest.
        stake = 0.0 if offer.contract == NONE else offer.stands * rules.contracts[offer.contract].total
        result.place, result.weight, lesson.count = place, 1 / (1 + (stake / 8) ** 2), lesson.count + 1
    _learn_values(trainer, survey, lesson)
