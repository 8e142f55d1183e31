"""Every network of the model: its features, and last its outputs. A change here needs a new fit."""

import hashlib

from ulti_core.bots.network.declaring import Network, Rows
from ulti_core.kernel.codes import BID_PARTS

CONTRACT_KINDS, BID_KINDS, CUSTOMS, STAKES = 48, 12, 8, 5  # see `club.traits`
NO_CARD = 8  # the rank that stands for a missing card

_CONTRACT = Rows(kind=CONTRACT_KINDS, face_up=2, piros=2)
_HEIGHT = Rows(jump=4, value=25)
_CONTRACT_BY_CUSTOM = Rows(kind=CONTRACT_KINDS, custom=CUSTOMS)
_DOUBLING_RULES = Rows(failed_ulti=3, top_level=3, binds=3, may_concede=2)
_PLAYING_RULES = Rows(must_beat=2, marriage_needs_trick=2, talon_points=3, silent_ulti=2)
_AUCTION_RULES = Rows(custom=CUSTOMS, all_pass=7)
_HOLDING = Rows(is_trump=2, cards=256)
_UNNAMED_HOLDING = Rows(plain_hearts_or_longest=3, cards=256)  # before trumps are named
_TALON_CARD = Rows(rank=NO_CARD + 1, role=3, left_in_suit=5)
_DISCARDED_CARD = Rows(rank=NO_CARD + 1, role=3, holders=4)
_RIVAL = Rows(place=2, bid=BID_KINDS, in_hearts=2)
_OWN_BIDS = Rows(bid=BID_KINDS, bids_so_far=4)
_TURN = Rows(passes=3, seat=3)


class Chances(Network):
    """Predicts how a contract on ten cards ends if it stands: the parts made, their doubling, and bonuses."""

    copies = Rows(no_trump=2)
    holding = _HOLDING
    talon_card = _TALON_CARD
    shape = Rows(trumps=9, side_aces=4, voids=3)
    losers = Rows(losers=8, trumps_out=6)
    hearts = Rows(rival_bid_hearts=2, are_trumps=2, held=6)
    talon_state = Rows(state=3, seat=3)
    rival = _RIVAL
    own_bids = _OWN_BIDS
    doubling_rules = _DOUBLING_RULES
    playing_rules = _PLAYING_RULES
    contract = _CONTRACT
    height = _HEIGHT
    contract_by_custom = _CONTRACT_BY_CUSTOM

    made = Rows(part=BID_PARTS)
    raise_if_made = Rows(part=BID_PARTS)
    raise_if_lost = Rows(part=BID_PARTS)
    bonuses = Rows()


class Sequel(Network):
    """Predicts the rest of the auction after a bid on ten cards or a pass: whether it stands, and its value."""

    copies = Rows(is_opening=2)
    holding = _UNNAMED_HOLDING
    talon_card = _TALON_CARD
    tops = Rows(aces=5, sevens=5, best_worth=8)
    rival = _RIVAL
    own_bids = _OWN_BIDS
    turn = _TURN
    auction_rules = _AUCTION_RULES
    contract = _CONTRACT
    height = _HEIGHT
    contract_by_custom = _CONTRACT_BY_CUSTOM
    way = Rows(pass_bid_or_hand_game=3, worth=12)

    stands = Rows()
    share_kept = Rows()
    if_overcalled = Rows()
    correction = Rows()


class Discards(Network):
    """A quick guess at the value of the best bid after each discard, to find those worth a closer look."""

    copies = Rows(stake=STAKES)
    holding = _UNNAMED_HOLDING
    talon_card = _TALON_CARD
    standing = _CONTRACT
    standing_value = Rows(value=25, custom=CUSTOMS)
    rival = _RIVAL
    own_bids = _OWN_BIDS

    merit = Rows()


class Robbing(Network):
    """What taking an unseen talon gains over passing."""

    copies = Rows(stake=STAKES)
    holding = _UNNAMED_HOLDING
    discarded_card = _DISCARDED_CARD
    tops = Rows(aces=5, sevens=5, losers=8)
    standing = _CONTRACT
    height = _HEIGHT
    contract_by_custom = _CONTRACT_BY_CUSTOM
    bidder = Rows(earlier_bid=BID_KINDS, place=3)
    rival = _RIVAL
    own_bids = _OWN_BIDS
    turn = _TURN
    doubling_rules = _DOUBLING_RULES
    auction_rules = _AUCTION_RULES

    gain = Rows()
    gain_by_stake = Rows()


class Doubling(Network):
    """What a kontra or rekontra on each part gains, for each point of the part's value."""

    copies = Rows(declares=2, no_trump=2)
    holding = _HOLDING
    discarded_card = _DISCARDED_CARD
    shape = Rows(trumps=9, side_aces=4, forties_against=2)
    losers = Rows(losers=8, trumps_out=6)
    contract = _CONTRACT
    height = _HEIGHT
    contract_by_custom = _CONTRACT_BY_CUSTOM
    bidder = Rows(earlier_bid=BID_KINDS, place=3)
    rival = _RIVAL
    own_bids = _OWN_BIDS
    marriages = Rows(place=3, forties=2, twenties=3)
    kontras = Rows(place=2, role=3, doubled=16)
    played_card = Rows(place=3, rank=NO_CARD + 1, is_trump=2, follows=2)
    own_chance = Rows(part=BID_PARTS, odds=10)
    trick = Rows(plays=4, declarer_ahead=2, can_win=2, held_in_suit=4)
    doubling_rules = _DOUBLING_RULES
    playing_rules = _PLAYING_RULES

    gain = Rows(part=BID_PARTS)


class Tells(Network):
    """Predicts the log-likelihood, up to a constant, of another seat's calls if it holds a given hand."""

    copies = Rows(auction_trumps_or_none=3, declares=2)
    last_bid = _CONTRACT
    height = _HEIGHT
    contract_by_custom = _CONTRACT_BY_CUSTOM
    bids = Rows(first=BID_KINDS, count=4)
    declined = Rows(first_since_bidding=BID_KINDS + 1, has_bid=2)
    standing = _CONTRACT
    kontras = Rows(doubled=16, has_spoken=2, others_doubled=2, role=3)
    holding = _UNNAMED_HOLDING
    hearts = Rows(held=7, has_seven=2, are_trumps=2)
    shape = Rows(longest=9, aces=5)
    losers = Rows(losers=8, trumps_out=6)
    talon_card = _TALON_CARD
    card_from_it = _TALON_CARD
    card_from_me = Rows(rank=NO_CARD + 1, role=3, kept_or_put_down=3, held_in_suit=5)

    fit = Rows()


class Cards(Network):
    """How good each card on offer is, as log-odds of playing it."""

    copies = Rows(game=7, defends=2, follows=2)
    moment = Rows(trick=10, is_last=2, is_second_defender=2)
    contract = Rows(kind=12, is_open=2, parti_doubled=2)
    doublers = Rows(ulti_level=3, next_seat=2, last_seat=2, role=3)
    trumps = Rows(own=7, unseen=7)
    trump_holders = Rows(next_seat=2, last_seat=2, is_second_defender=2, seven=3, silent_ulti=2)
    trump_pattern = Rows(pattern=128)
    side_pattern = Rows(pattern=128)
    masters = Rows(masters=5, others=7, must_beat=2)
    goal = Rows(needed=8, to_spare=7)
    hundreds = Rows(ours=6, theirs=6)
    threat = Rows(threat=9, leader_role=3, counters=3)
    led_suit = Rows(unseen=6, trump_led=2, trump_ahead=2, is_void=2)

    card = Rows(height=8, is_trump=2, wins=2)
    rivals = Rows(higher=5, lower=5, is_trump=2, counts=2)
    neighbours = Rows(own_higher=4, own_lower=4, unseen=7)
    pattern = Rows(pattern=128, is_trump=2)
    reach = Rows(next_seat=6, last_seat=6, is_second_defender=2, is_trump=2)
    tops = Rows(ace=3, ten=3, counts=2, twenties=4)
    spent = Rows(next_seat=3, last_seat=3, own=3, is_second_defender=2, is_trump=2)
    auction = Rows(next_bid_it=2, last_bid_it=2, given_away=3, role=3)
    open_suit = Rows(under=4, over=3, partner=4, partner_over=3)
    open_pattern = Rows(pattern=128, longer_than_partner=2)

    appeal = Rows()


ROWS = Network.total_rows
LAYOUT = hashlib.sha256(repr(Network.declared).encode()).hexdigest()[:16]
