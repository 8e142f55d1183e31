"""Whether to take a talon that one has not seen."""

from ulti_core.bots.club.facts import losers_of
from ulti_core.bots.club.offers import POINTS_A_UNIT
from ulti_core.bots.club.traits import (
    auction_of,
    bid_kind,
    likely_trumps,
    note_auction,
    note_auction_rules,
    note_contract,
    note_discarded,
    note_doubling_rules,
    note_turn,
    note_unnamed_holdings,
    stake_of,
    standing_value,
)
from ulti_core.bots.network.brain import Brain, Features, begin, note, output, row_of, summed
from ulti_core.bots.network.lanes import Lanes
from ulti_core.bots.network.layout import Robbing
from ulti_core.kernel.cards import ACES, SEVENS
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.native import count, local
from ulti_core.kernel.state import Board, Rules, Seat


@inlined
def robbing_features(rules: Rules, board: Board, seat: Seat, features: Features) -> None:
    hand, main_suit = seat.hand, likely_trumps(seat.hand)
    begin(features, Robbing.copies, stake_of(rules, board))
    note_unnamed_holdings(features, Robbing.holding, hand, main_suit)
    note_discarded(features, Robbing.discarded_card, board, seat, main_suit)
    note(features, Robbing.tops, count(hand & ACES), count(hand & SEVENS), losers_of(hand, 0, NONE)[0])
    described = Robbing.standing, Robbing.height, Robbing.contract_by_custom
    note_contract(features, described, rules, board.contract, board.overcalled_rank)
    note(features, Robbing.bidder, bid_kind(rules, board.earlier_bid), (board.declarer - seat.number) % 3)
    note_auction(features, Robbing.rival, Robbing.own_bids, auction_of(rules, board, seat.number), False)
    note_turn(features, Robbing.turn, board, seat.number)
    note_doubling_rules(features, Robbing.doubling_rules, rules)
    note_auction_rules(features, Robbing.auction_rules, rules)


@inlined
def gain_of(brain: Brain, sums: Lanes, features: Features, stake: int) -> float:
    by_stake = stake * output(brain, sums, row_of(features, Robbing.gain_by_stake))
    return POINTS_A_UNIT * output(brain, sums, row_of(features, Robbing.gain)) + by_stake


@compiled
def gain_by_robbing(rules: Rules, brain: Brain, board: Board, seat: Seat) -> float:
    """The expected gain, in points, of taking the talon rather than passing."""
    features = local(Features)
    robbing_features(rules, board, seat, features)
    return gain_of(brain, summed(brain, features), features, standing_value(rules, board))
