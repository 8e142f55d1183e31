"""Estimate a declarer's score with ten cards if the bid stands: each part's chance, times its price."""

from typing import NamedTuple

from ulti_core.bots.club.facts import losers_of
from ulti_core.bots.club.traits import (
    AuctionSoFar,
    auction_of,
    bid_hearts,
    note_auction,
    note_contract,
    note_doubling_rules,
    note_holdings,
    note_playing_rules,
    note_talon,
)
from ulti_core.bots.network.brain import Brain, Features, begin, logistic, note, output, row_of, summed
from ulti_core.bots.network.lanes import Lanes, PackedRow, load, plus, store
from ulti_core.bots.network.layout import Chances
from ulti_core.kernel.cards import ACES, HEARTS, TENS, has, holding, next_seat
from ulti_core.kernel.codes import NONE, Part
from ulti_core.kernel.jit import Struct, compiled, inlined
from ulti_core.kernel.judging import bonuses_beside
from ulti_core.kernel.native import count, local, lowest, pick
from ulti_core.kernel.needs import EVERY_TRICK, impossible_parts, known_talon, trumps_of
from ulti_core.kernel.payment import concession, loss
from ulti_core.kernel.state import Board, Rules, Seat, Terms

_HOPELESS, _DOUBTFUL = 0.15, 0.5  # a part is hopeless or doubtful if its chance is below these
_TOO_MANY_LOSERS = 6  # with this many, taking every trick counts as hopeless


class Prospect(NamedTuple):
    """A hand as it would be declared: its ten cards, the trumps and the talon."""

    hand: int
    trump: int
    talon: int  # 0 if unseen
    will_exchange: bool  # the declarer takes the talon after the auction


class Appraisal(Struct):
    sums: PackedRow
    first_row: int
    over_rank: int
    win_factor: int
    # Masks of parts. `worth_of_play` adds to the last two as it prices contracts.
    sure: int
    impossible: int
    hopeless: int
    doubtful: int


@inlined
def prospect_features(
    rules: Rules, board: Board, auction: AuctionSoFar, prospect: Prospect, features: Features
) -> None:
    hand, trump, talon, will_exchange = prospect
    trumps, after = trumps_of(trump), next_seat(auction.seat)
    begin(features, Chances.copies, trump == NONE)
    note_holdings(features, Chances.holding, hand, trump)
    note_talon(features, Chances.talon_card, hand, trump, talon)
    voids = (holding(hand, 0) == 0) + (holding(hand, 1) == 0) + (holding(hand, 2) == 0) + (holding(hand, 3) == 0)
    note(features, Chances.shape, count(hand & trumps), count(hand & ACES & ~trumps), voids)
    losers, trumps_out = losers_of(hand, talon, trump)
    note(features, Chances.losers, losers, trumps_out)
    rival_hearts = bid_hearts(rules, board, after) | bid_hearts(rules, board, next_seat(after))
    note(features, Chances.hearts, rival_hearts, trump == HEARTS, count(holding(hand, HEARTS)))
    note(features, Chances.talon_state, pick(talon != 0, 0, 1 + will_exchange), auction.seat)
    note_auction(features, Chances.rival, Chances.own_bids, auction, trump == HEARTS)
    note_doubling_rules(features, Chances.doubling_rules, rules)
    note_playing_rules(features, Chances.playing_rules, rules)


@inlined
def contract_features(rules: Rules, contract: int, over_rank: int, features: Features) -> None:
    note_contract(features, (Chances.contract, Chances.height, Chances.contract_by_custom), rules, contract, over_rank)


@inlined
def win_factor_of(rules: Rules, prospect: Prospect) -> int:
    return 1 + (rules.hand_game & (prospect.talon == 0) & (not prospect.will_exchange))


@inlined
def ruled_out(prospect: Prospect) -> int:
    return pick(prospect.will_exchange, 0, impossible_parts(prospect.hand, prospect.trump, prospect.talon))


@compiled
def appraise(
    rules: Rules, brain: Brain, board: Board, auction: AuctionSoFar, prospect: Prospect, appraisal: Appraisal
) -> None:
    features, hand = local(Features), prospect.hand
    prospect_features(rules, board, auction, prospect, features)
    store(appraisal.sums, summed(brain, features))
    appraisal.first_row, appraisal.over_rank = features.first_row, auction.rank
    appraisal.win_factor, appraisal.impossible = win_factor_of(rules, prospect), ruled_out(prospect)
    losers, trumps_out = losers_of(hand, prospect.talon, prospect.trump)
    appraisal.sure = pick(losers + trumps_out == 0 and not rules.forehand_leads, EVERY_TRICK, 0)
    appraisal.hopeless = appraisal.doubtful = (
        appraisal.impossible
        | pick(losers >= _TOO_MANY_LOSERS + 2 * prospect.will_exchange, EVERY_TRICK, 0)
        | (count(hand & ACES) < 2) << Part.FOUR_ACES
        | (count(hand & TENS) < 2) << Part.FOUR_TENS
    )


@inlined
def bonus_unit(rules: Rules, terms: Terms) -> float:
    """The largest silent bonus on offer beside a contract. The network's `bonuses` output is in this unit."""
    offered, most = bonuses_beside(rules, terms), 0
    while offered:
        most = max(most, rules.silent[lowest(offered)])
        offered &= offered - 1
    return float(most * terms.factor)


@inlined
def sums_under(rules: Rules, brain: Brain, appraisal: Appraisal, contract: int, features: Features) -> Lanes:
    features.first_row, features.count = appraisal.first_row, 0
    contract_features(rules, contract, appraisal.over_rank, features)
    return plus(load(appraisal.sums), summed(brain, features))


@inlined
def worth_of_play(rules: Rules, brain: Brain, appraisal: Appraisal, contract: int) -> float:
    """The declarer's expected score in a contract. It also marks hopeless and doubtful parts in `appraisal`."""
    terms, features = rules.contracts[contract], local(Features)
    sums, may_double = sums_under(rules, brain, appraisal, contract, features), rules.top_level > 0
    worth, parts = bonus_unit(rules, terms) * output(brain, sums, row_of(features, Chances.bonuses)), terms.parts
    while parts:
        part = lowest(parts)
        parts &= parts - 1
        made = logistic(output(brain, sums, row_of(features, Chances.made, part)))
        made = 1.0 if has(appraisal.sure, part) else made * (not has(appraisal.impossible, part))
        if_made = max(output(brain, sums, row_of(features, Chances.raise_if_made, part)), 0.0) * may_double
        if_lost = max(output(brain, sums, row_of(features, Chances.raise_if_lost, part)), 0.0) * may_double
        plain, doubled = loss(rules, part, 1, 1), loss(rules, part, 1, 2)
        cost = plain + (doubled - plain) * if_lost
        worth += terms.values[part] * (made * appraisal.win_factor * (1 + if_made) - (1 - made) * cost)
        appraisal.hopeless |= ((made < _HOPELESS) & (part != Part.PARTI)) << part
        appraisal.doubtful |= (made < _DOUBTFUL) << part
    return 2 * worth


@inlined
def worth_of_conceding(rules: Rules, contract: int) -> float:
    terms = rules.contracts[contract]
    worth, parts = 0.0, terms.parts
    while parts:
        worth -= 2 * concession(rules, terms, lowest(parts), 1)[0]
        parts &= parts - 1
    return worth


@inlined
def own_prospect(rules: Rules, board: Board, seat: Seat, trump: int) -> Prospect:
    """The `Prospect` of the seat that made the standing bid, with these trumps."""
    talon = known_talon(board, seat)
    return Prospect(seat.hand, trump, talon, rules.one_round and not talon and board.call_took_talon[seat.number] == 1)


@compiled
def worth_of_standing(rules: Rules, brain: Brain, board: Board, prospect: Prospect) -> float:
    """The declarer's expected score from playing the standing contract."""
    appraisal = local(Appraisal)
    appraise(rules, brain, board, auction_of(rules, board, board.declarer), prospect, appraisal)
    return worth_of_play(rules, brain, appraisal, board.contract)
