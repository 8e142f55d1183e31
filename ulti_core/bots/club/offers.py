"""List the bids that ten cards allow, and value each, allowing for what may follow in the auction."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots.club.appraisal import (
    Appraisal,
    Prospect,
    appraise,
    own_prospect,
    worth_of_conceding,
    worth_of_play,
    worth_of_standing,
)
from ulti_core.bots.club.facts import betli_risks, losers_of
from ulti_core.bots.club.traits import (
    AuctionSoFar,
    likely_trumps,
    note_auction,
    note_auction_rules,
    note_contract,
    note_talon,
    note_turn,
    note_unnamed_holdings,
)
from ulti_core.bots.network.brain import Brain, Features, begin, logistic, note, output, row_of, sum_and_clear
from ulti_core.bots.network.lanes import Lanes, plus
from ulti_core.bots.network.layout import Sequel
from ulti_core.kernel.auction import is_opening, rank_of
from ulti_core.kernel.cards import ACES, HEARTS, SEVENS, holding, married_kings
from ulti_core.kernel.codes import NONE, Phase, Strain
from ulti_core.kernel.jit import Struct, compiled, inlined
from ulti_core.kernel.native import count, local, lowest, pick
from ulti_core.kernel.needs import impossible_parts, nameable_trumps
from ulti_core.kernel.state import MAX_CONTRACTS, Board, Rules, Seat

POINTS_A_UNIT = 10.0  # a network output of 1 stands for this many points
_NO_TRUMP = 4  # the bit for no trumps, after those of the four suits
_FEINT_RUNGS, _WAYS_OUT = 2, 2  # the ranks above the bid that may be feints; the ways out tried in each strain
_LEAST_TRUMPS, _MOST_RISKS = 3, 3
_FAR_BEHIND = 6.0  # points; a jump bid worth this much less than the best bid is dropped


class Offer(Struct):
    """A bid, or with contract NONE a pass."""

    contract: int
    trump: int
    discard: int
    takes_talon: bool
    worth: float  # the expected score if it stands; for a pass, that of the seat's own standing bid
    best_worth: float  # the highest `worth` of any offer on the same cards
    unopposed: float  # the expected score if nobody overcalls: its worth, or that of a later raise
    stands: float  # the chance that nobody overcalls
    value: float


class Offers(Struct):
    best_worth: float
    best_contract: int
    need_cards: bool  # leave out the bids with a part that the cards rule out
    count: int
    items: Annotated[Sequence[Offer], Offer, 8 * MAX_CONTRACTS + 1]  # each suit, with and without the talon


@inlined
def is_last_exchange(rules: Rules, board: Board) -> bool:
    """Whether the contract is settled, and only the discard is left to choose."""
    return rules.one_round and board.phase == Phase.DISCARD


@inlined
def is_raising(rules: Rules, board: Board, seat: Seat) -> bool:
    """Whether the others have passed the seat's own bid. The bot assumes that a raise of it will stand."""
    return board.declarer == seat.number and not rules.one_round


@inlined
def may_pass(rules: Rules, board: Board) -> bool:
    return board.phase == Phase.CALL or (is_opening(rules, board) and rules.opener_may_pass)


@inlined
def likely_suits(hand: int) -> int:
    """A mask of likely trump suits: hearts, the longest other, and any about as long, a 7 or marriage adding one."""
    suits, prizes = 1 << likely_trumps(hand) | 1 << HEARTS, hand & SEVENS | married_kings(hand)
    longest = count(holding(hand, likely_trumps(hand)))
    for suit in range(1, 4):
        length = count(holding(hand, suit))
        suits |= (length + (holding(prizes, suit) != 0) >= max(longest, 4)) << suit
    return suits


@inlined
def trumps_worth_naming(rules: Rules, board: Board, seat: Seat) -> int:
    suits = nameable_trumps(rules, board, seat)
    return suits & likely_suits(seat.hand) or suits


@compiled
def best_trump(rules: Rules, brain: Brain, board: Board, seat: Seat) -> tuple[int, float]:
    """For the seat's own standing bid: the trumps to name, and what it is then worth."""
    suits = trumps_worth_naming(rules, board, seat) or 1 << _NO_TRUMP
    best, most = NONE, -1e9
    while suits:
        trump = pick(lowest(suits) == _NO_TRUMP, NONE, lowest(suits))
        suits &= suits - 1
        worth = worth_of_standing(rules, brain, board, own_prospect(rules, board, seat, trump))
        if worth > most:
            best, most = trump, worth
    return best, most


@inlined
def _at_worst_conceded(rules: Rules, contract: int, worth: float) -> float:
    return max(worth, worth_of_conceding(rules, contract)) if rules.may_concede and worth < 0 else worth


@inlined
def _add(offers: Offers, contract: int, prospect: Prospect, worth: float) -> None:
    offer = offers.items[offers.count]
    offer.contract, offer.trump, offer.discard, offer.worth = contract, prospect.trump, prospect.talon, worth
    offer.value = worth
    offer.takes_talon = (prospect.talon != 0) | prospect.will_exchange
    offers.best_contract = pick(worth > offers.best_worth, contract, offers.best_contract)
    offers.count, offers.best_worth = offers.count + 1, max(offers.best_worth, worth)


@inlined
def _is_promising(prospect: Prospect) -> bool:
    hand = prospect.hand
    if prospect.trump == NONE:
        return betli_risks(hand) <= _MOST_RISKS or losers_of(hand, prospect.talon, NONE)[0] <= _MOST_RISKS
    return count(holding(hand, prospect.trump)) >= _LEAST_TRUMPS


@compiled
def _add_bids(
    rules: Rules, brain: Brain, board: Board, auction: AuctionSoFar, prospect: Prospect, every_bid: bool, offers: Offers
) -> None:
    """Add one strain's bids: those that may be made, the lowest as feints, and ways out if all so far lose."""
    in_hearts = prospect.trump == HEARTS and rules.hearts_are_bid
    strain = pick(prospect.trump == NONE, Strain.NO_TRUMP, pick(in_hearts, Strain.HEARTS, Strain.ANY_SUIT))
    contracts = rules.by_strain[strain]
    takes_talon, place = (prospect.talon != 0) | prospect.will_exchange, 0
    while contracts[place] != NONE and rank_of(rules, contracts[place], takes_talon) <= board.rank:
        place += 1
    if contracts[place] == NONE:
        return
    ways_out = _WAYS_OUT * (offers.best_worth < 0)
    barred = impossible_parts(prospect.hand, prospect.trump, prospect.talon) if offers.need_cards else 0
    feint_rank = board.rank + _FEINT_RUNGS * (auction.seat != board.declarer)
    is_promising = every_bid or _is_promising(prospect)
    has_feint = rules.contracts[contracts[place]].rank <= feint_rank
    if not (is_promising or has_feint or ways_out):
        return
    appraisal = local(Appraisal)
    appraise(rules, brain, board, auction, prospect, appraisal)
    while contracts[place] != NONE:
        contract = int(contracts[place])
        terms = rules.contracts[contract]
        is_likely = is_promising & (terms.parts & pick(terms.face_up, appraisal.doubtful, appraisal.hopeless) == 0)
        if (every_bid | is_likely | (ways_out > 0) | (terms.rank <= feint_rank)) & (terms.parts & barred == 0):
            ways_out -= 1
            worth = worth_of_play(rules, brain, appraisal, contract)
            _add(offers, contract, prospect, _at_worst_conceded(rules, contract, worth))
        place += 1


@compiled
def _add_bids_of_each_strain(
    rules: Rules,
    brain: Brain,
    board: Board,
    auction: AuctionSoFar,
    hand: int,
    discard: int,
    every_bid: bool,
    offers: Offers,
) -> None:
    # Where bids need cards, the only one that is allowed may be in an unlikely suit.
    strains, trump = pick(offers.need_cards, 0b1111, likely_suits(hand)) | 1 << _NO_TRUMP, likely_trumps(hand)
    while strains:
        strains ^= 1 << pick(trump == NONE, _NO_TRUMP, trump)
        for way in range(1 + (discard == 0 and rules.bid_without_talon)):
            prospect = Prospect(hand, trump, discard, discard == 0 and way == 0)
            _add_bids(rules, brain, board, auction, prospect, every_bid, offers)
        trump = pick(lowest(strains | 1 << _NO_TRUMP) == _NO_TRUMP, NONE, lowest(strains | 1 << _NO_TRUMP))


@inlined
def hand_features(
    rules: Rules, board: Board, auction: AuctionSoFar, hand: int, offer: Offer, features: Features
) -> None:
    main_suit = board.trump if is_last_exchange(rules, board) else likely_trumps(hand)
    begin(features, Sequel.copies, board.calls == 0)
    note_unnamed_holdings(features, Sequel.holding, hand, main_suit)
    note_talon(features, Sequel.talon_card, hand, main_suit, offer.discard)
    note(features, Sequel.tops, count(hand & ACES), count(hand & SEVENS), int(offer.best_worth / 4 + 2))
    note_auction(features, Sequel.rival, Sequel.own_bids, auction, False)
    note_turn(features, Sequel.turn, board, auction.seat)
    note_auction_rules(features, Sequel.auction_rules, rules)


@inlined
def offer_features(rules: Rules, auction: AuctionSoFar, offer: Offer, features: Features) -> None:
    described = Sequel.contract, Sequel.height, Sequel.contract_by_custom
    note_contract(features, described, rules, offer.contract, auction.rank)
    note(features, Sequel.way, pick(offer.contract == NONE, 0, 2 - offer.takes_talon), int(offer.worth / 4 + 6))


@inlined
def output_weights(offer: Offer) -> tuple[float, float, float]:
    """How much `share_kept`, `if_overcalled` and `correction` each count in an offer's value, in points."""
    return (1 - offer.stands) * max(offer.best_worth, 0.0) / 2, (1 - offer.stands) * POINTS_A_UNIT, POINTS_A_UNIT / 4


@inlined
def value_of(brain: Brain, sums: Lanes, features: Features, offer: Offer) -> float:
    """An offer's expected score. If overcalled, the seat may bid again, so it keeps some of its cards' worth."""
    kept, overcalled, correction = output_weights(offer)
    return (
        offer.stands * offer.unopposed
        + kept * output(brain, sums, row_of(features, Sequel.share_kept))
        + overcalled * output(brain, sums, row_of(features, Sequel.if_overcalled))
        + correction * output(brain, sums, row_of(features, Sequel.correction))
    )


@compiled
def list_offers(
    rules: Rules,
    brain: Brain,
    board: Board,
    seat: Seat,
    auction: AuctionSoFar,
    discard: int,
    every_bid: bool,
    offers: Offers,
) -> None:
    """Fill `offers` with the valued bids and pass open after this discard, which is 0 if the talon is unseen."""
    hand, offers.count = (seat.hand | (seat.discarded if count(seat.hand) == 10 else 0)) ^ discard, 0
    offers.best_worth, offers.need_cards = -1e9, rules.bids_need_cards
    if may_pass(rules, board) and (board.phase != Phase.CALL or discard == seat.discarded):
        worth = 0.0
        if board.declarer == seat.number:
            worth = _at_worst_conceded(rules, board.contract, best_trump(rules, brain, board, seat)[1])
        _add(offers, NONE, Prospect(hand, NONE, discard, False), worth)
    if is_last_exchange(rules, board):
        prospect = Prospect(hand, board.trump, discard, False)
        _add(offers, board.contract, prospect, worth_of_standing(rules, brain, board, prospect))
    else:
        _add_bids_of_each_strain(rules, brain, board, auction, hand, discard, every_bid, offers)
    if offers.count == 0 and offers.need_cards and board.phase != Phase.CALL:  # it has to bid, and so may bid anything
        offers.need_cards = False
        _add_bids_of_each_strain(rules, brain, board, auction, hand, discard, every_bid, offers)
    if offers.count == 0 or is_raising(rules, board, seat):
        return

    features, listed, offers.count = local(Features), offers.count, 0
    offers.items[0].best_worth = offers.best_worth
    hand_features(rules, board, auction, hand, offers.items[0], features)
    shared = sum_and_clear(brain, features)
    may_raise = rules.closing_passes == 3 and not rules.one_round and offers.best_contract != NONE
    raised_rank = rules.contracts[offers.best_contract].rank if may_raise else NONE
    for place in range(listed):
        offer = offers.items[place]
        is_jump = offer.contract != NONE and rules.contracts[offer.contract].rank > board.rank + _FEINT_RUNGS
        if is_jump and not every_bid and offer.worth < offers.best_worth - _FAR_BEHIND:
            continue
        rank = NONE if offer.contract == NONE else rules.contracts[offer.contract].rank
        offer.best_worth = offers.best_worth
        offer.unopposed = offers.best_worth if NONE < rank < raised_rank else offer.worth
        offer_features(rules, auction, offer, features)
        sums = plus(shared, sum_and_clear(brain, features))
        offer.stands = logistic(output(brain, sums, row_of(features, Sequel.stands)))
        offer.value = value_of(brain, sums, features, offer)
        offers.items[offers.count] = offer  # type: ignore[index]
        offers.count += 1
