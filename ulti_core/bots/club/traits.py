"""Features that several of the networks share."""

from typing import NamedTuple

import numpy as np

from ulti_core.bots.network.brain import Features, note
from ulti_core.bots.network.declaring import Rows
from ulti_core.bots.network.layout import CONTRACT_KINDS, NO_CARD
from ulti_core.kernel.cards import HEARTS, holding, next_seat
from ulti_core.kernel.codes import BID_PARTS, HUNDREDS, NONE, Part
from ulti_core.kernel.jit import inlined
from ulti_core.kernel.native import count, highest, lowest, pick
from ulti_core.kernel.needs import EVERY_TRICK
from ulti_core.kernel.state import Board, Rules, Seat, Terms

NO_CONTRACT = CONTRACT_KINDS - 1  # the contract kind that stands for no contract
_DEALT = 1 << 32  # keeps `lowest` and `highest` defined where there are no cards


def _kind(parts: int) -> int:
    """Number a contract's kind by: points part (3 cases), ulti (2), four of a kind or double ulti (2), tricks (3)."""
    points = 1 if parts & 1 << Part.HUNDRED_40 else 2 if parts & (HUNDREDS | 1 << Part.SCHNEIDER) else 0
    extra = parts & (1 << Part.FOUR_ACES | 1 << Part.FOUR_TENS | 1 << Part.DOUBLE_ULTI) != 0
    tricks = 1 if parts & EVERY_TRICK else 2 if parts & 1 << Part.BETLI else 0
    return points + 3 * (parts >> Part.ULTI & 1) + 6 * extra + 12 * tricks


def _bid_kind(parts: int, no_trump: bool, piros: bool) -> int:
    """Number a bid's kind, from 1 to 11. It is coarser than `_kind`, and describes the auction's earlier bids."""
    if no_trump:
        return 10 + piros if parts & 1 << Part.BETLI else 9
    named = parts & ~(1 << Part.PARTI)
    return piros + (1 if not named else 3 if named == 1 << Part.ULTI else 7 if named & EVERY_TRICK else 5)


_ALL_PARTS = range(1 << BID_PARTS)
KIND_OF_PARTS = np.array([_kind(parts) for parts in _ALL_PARTS], np.int8)
_BID_KINDS = np.array(
    [[[_bid_kind(parts, no, piros) for piros in (False, True)] for no in (False, True)] for parts in _ALL_PARTS],
    np.int8,
)


class AuctionSoFar(NamedTuple):
    """A summary of the auction as a seat had heard it when it came to bid."""

    seat: int
    own_bid: int  # kinds of bid; 0 for none
    next_bid: int
    last_bid: int
    bids: int
    rank: int  # the rank that a bid had to beat


@inlined
def kind_of(terms: Terms) -> int:
    return int(KIND_OF_PARTS[terms.parts]) + 24 * (terms.no_trump & (terms.parts == 1 << Part.DURCHMARS))


@inlined
def bid_kind(rules: Rules, contract: int) -> int:
    terms = rules.contracts[max(contract, 0)]
    kind = int(_BID_KINDS[terms.parts, int(terms.no_trump), int((terms.factor == 2) | terms.face_up)])
    return kind * (contract != NONE)


@inlined
def bid_hearts(rules: Rules, board: Board, seat: int) -> bool:
    return (board.last_bids[seat] != NONE) & rules.contracts[max(board.last_bids[seat], 0)].hearts


@inlined
def auction_of(rules: Rules, board: Board, seat: int) -> AuctionSoFar:
    """Summarise the auction for a seat. For the standing bidder, give it as it was before that seat took the bid.

    Raising one's own bid costs nothing, so whatever was read into it could be used as a trap. It counts as one bid.
    """
    after, has_the_bid = next_seat(seat), seat == board.declarer
    return AuctionSoFar(
        seat,
        bid_kind(rules, pick(has_the_bid, board.earlier_bid, board.last_bids[seat])),
        bid_kind(rules, board.last_bids[after]),
        bid_kind(rules, board.last_bids[next_seat(after)]),
        board.takeovers - has_the_bid,
        pick(has_the_bid, board.overcalled_rank, board.rank),
    )


@inlined
def standing_value(rules: Rules, board: Board) -> int:
    return pick(board.contract == NONE, 0, rules.contracts[max(board.contract, 0)].total)


@inlined
def stake_of(rules: Rules, board: Board) -> int:
    """Grade the standing bid's value from 1 to 4, or 0 if there is no bid."""
    value = standing_value(rules, board)
    return (value > 0) + (value > 2) + (value > 7) + (value > 12)


@inlined
def custom_of(rules: Rules) -> int:
    """Encode, from 0 to 7, the rules that most change what a bid means: conceding, raising and a long ladder."""
    return rules.may_concede + 2 * (rules.closing_passes == 3) + 4 * (rules.contract_count > 32)


@inlined
def note_auction(features: Features, rival: Rows, own_bids: Rows, auction: AuctionSoFar, in_hearts: bool) -> None:
    note(features, rival, 0, auction.next_bid, in_hearts)
    note(features, rival, 1, auction.last_bid, in_hearts)
    note(features, own_bids, auction.own_bid, auction.bids)


@inlined
def note_kind(features: Features, feature: Rows, rules: Rules, contract: int) -> None:
    terms, is_bid = rules.contracts[max(contract, 0)], contract != NONE
    kind = pick(is_bid, kind_of(terms), NO_CONTRACT)
    note(features, feature, kind, terms.face_up & is_bid, (terms.factor == 2) & is_bid)


@inlined
def note_contract(
    features: Features, described: tuple[Rows, Rows, Rows], rules: Rules, contract: int, over_rank: int
) -> None:
    """Add a contract's kind, height, and kind by custom. The lowest overcall is often a way out; a jump is not."""
    terms, is_bid = rules.contracts[max(contract, 0)], contract != NONE
    note_kind(features, described[0], rules, contract)
    note(features, described[1], (terms.rank - over_rank - 1) * is_bid, terms.total * is_bid)
    note(features, described[2], pick(is_bid, kind_of(terms), NO_CONTRACT), custom_of(rules))


@inlined
def note_doubling_rules(features: Features, feature: Rows, rules: Rules) -> None:
    note(features, feature, rules.failed_ulti, rules.top_level, rules.kontra_binds, rules.may_concede)


@inlined
def note_playing_rules(features: Features, feature: Rows, rules: Rules) -> None:
    silent_ulti = rules.silent[Part.ULTI] > 0
    note(features, feature, rules.must_beat, rules.marriage_needs_trick, rules.talon_points, silent_ulti)


@inlined
def note_auction_rules(features: Features, feature: Rows, rules: Rules) -> None:
    all_pass = pick(rules.ramsch, 6, 1 + min(rules.all_pass_cost, 4)) * (rules.opener_may_pass | rules.one_round)
    note(features, feature, custom_of(rules), all_pass)


@inlined
def note_turn(features: Features, feature: Rows, board: Board, seat: int) -> None:
    note(features, feature, board.passes, seat)


@inlined
def likely_trumps(hand: int) -> int:
    """The longest suit other than hearts. On a tie, the one with the higher cards."""
    most = 0
    for suit in range(1, 4):
        most = max(most, count(holding(hand, suit)) << 10 | holding(hand, suit) << 2 | suit)
    return most & 3


@inlined
def role_of(suit: int, main_suit: int) -> int:
    """2 for the trumps, or the suit most likely to become them; 1 for hearts; 0 for the others."""
    return pick(suit == main_suit, 2, int(suit == HEARTS))


@inlined
def note_holdings(features: Features, feature: Rows, hand: int, trump: int) -> None:
    for suit in range(4):
        note(features, feature, suit == trump, holding(hand, suit))


@inlined
def note_unnamed_holdings(features: Features, feature: Rows, hand: int, main_suit: int) -> None:
    for suit in range(4):
        note(features, feature, role_of(suit, main_suit), holding(hand, suit))


@inlined
def both_of(cards: int) -> tuple[int, int]:
    """The two cards of a talon mask. A missing card is given as 32."""
    return lowest(cards | _DEALT), pick(count(cards) == 2, highest(cards | 1), 32)


@inlined
def rank_in(card: int) -> int:
    return pick(card == 32, NO_CARD, card & 7)


@inlined
def note_talon(features: Features, feature: Rows, hand: int, main_suit: int, talon: int) -> None:
    """Add a feature for each card in the talon: its rank, its suit's role, and how many of the suit are held."""
    for card in both_of(talon):
        note(features, feature, rank_in(card), role_of(card >> 3, main_suit), count(holding(hand, card >> 3)))


@inlined
def may_hold_discard(board: Board, seat: Seat, other: int) -> bool:
    """Whether another seat has had the talon since this one put it down."""
    return board.exchanged[other] > board.exchanged[seat.number]


@inlined
def note_discarded(features: Features, feature: Rows, board: Board, seat: Seat, main_suit: int) -> None:
    """Add a feature for each card of the seat's latest discard, with the seats that may hold it now."""
    after = next_seat(seat.number)
    holders = may_hold_discard(board, seat, after) + 2 * may_hold_discard(board, seat, next_seat(after))
    for card in both_of(seat.discarded):
        note(features, feature, rank_in(card), role_of(card >> 3, main_suit), holders * (card != 32))


@inlined
def doubled_by(board: Board, seat: int) -> int:
    """A mask of what a seat has doubled: the parti (1), ulti (2), a 100 (4), or anything else (8)."""
    parts = 0
    for call in range(board.kontras):
        parts |= (board.kontra_seats[call] == seat) << board.kontra_parts[call]
    others = parts & ~(1 << Part.PARTI | 1 << Part.ULTI | HUNDREDS)
    return (parts >> Part.PARTI & 1) + 2 * (parts >> Part.ULTI & 1) + 4 * (parts & HUNDREDS != 0) + 8 * (others != 0)
