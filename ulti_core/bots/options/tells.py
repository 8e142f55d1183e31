"""What a seat's calls, and the cards that passed between it and the observer, say about its hand."""

from ulti_core.bots.club.facts import losers_of
from ulti_core.bots.club.traits import (
    bid_kind,
    both_of,
    doubled_by,
    likely_trumps,
    note_contract,
    note_kind,
    note_talon,
    note_unnamed_holdings,
    rank_in,
    role_of,
)
from ulti_core.bots.network.brain import Features, begin, note
from ulti_core.bots.network.layout import Tells
from ulti_core.kernel.cards import ACES, HEARTS, has, holding
from ulti_core.kernel.codes import NONE, Phase
from ulti_core.kernel.jit import Struct, compiled, inlined
from ulti_core.kernel.native import count, pick
from ulti_core.kernel.state import Board, Rules


class Exchanges(Struct):
    """The cards that passed through the talon between the observer and another seat."""

    from_it: int  # its latest discard, if the observer took that
    from_me: int  # the observer's latest discard that it took


@inlined
def trumps_are_named(board: Board) -> bool:
    return board.parts != 0


@compiled
def conduct_features(rules: Rules, board: Board, seat: int, features: Features) -> None:
    """Start the `Tells` features with what the seat has said: its bids, passes and kontras."""
    first_bid, bids, over_rank, standing, declined = NONE, 0, NONE, NONE, 0
    for call in range(board.calls):
        contract = board.call_contracts[call]
        if call % 3 == seat and contract != NONE:
            over_rank = NONE if standing == NONE else rules.contracts[standing].rank
            first_bid, bids, declined = contract if first_bid == NONE else first_bid, bids + 1, 0
        elif call % 3 == seat:
            declined = declined or 1 + bid_kind(rules, standing)
        standing = standing if contract == NONE else contract
    begin(features, Tells.copies, trumps_are_named(board) * (1 + (board.trump == NONE)), seat == board.declarer)
    described = Tells.last_bid, Tells.height, Tells.contract_by_custom
    note_contract(features, described, rules, board.last_bids[seat], over_rank)
    note(features, Tells.bids, bid_kind(rules, first_bid), bids)
    note(features, Tells.declined, declined, bids > 0)
    note_kind(features, Tells.standing, rules, board.contract)
    has_spoken, others_doubled = has(board.has_spoken, seat) and rules.top_level > 0, board.doublers & ~(1 << seat) != 0
    note(features, Tells.kontras, doubled_by(board, seat), has_spoken, others_doubled, (seat - board.declarer) % 3)


@inlined
def strain_of(rules: Rules, board: Board, hand: int) -> int:
    """The trumps if they are named; otherwise a guess, from the standing contract and this hand."""
    if trumps_are_named(board) or board.contract == NONE:
        return board.trump
    terms = rules.contracts[board.contract]
    return pick(terms.no_trump, NONE, pick(terms.hearts, HEARTS, likely_trumps(hand)))


@inlined
def tell_features(rules: Rules, board: Board, hand: int, talon: int, exchanges: Exchanges, features: Features) -> None:
    """Add the features of a seat's ten cards, and of the talon if it put that down, to `conduct_features`."""
    strain, hearts = strain_of(rules, board, hand), holding(hand, HEARTS)
    main_suit = board.trump if board.phase > Phase.TRUMP and trumps_are_named(board) else likely_trumps(hand)
    note_unnamed_holdings(features, Tells.holding, hand, main_suit)
    note(features, Tells.hearts, count(hearts), hearts & 1, board.trump == HEARTS)
    note(features, Tells.shape, count(holding(hand, likely_trumps(hand))), count(hand & ACES))
    losers, trumps_out = losers_of(hand, talon, strain)
    note(features, Tells.losers, losers, trumps_out)
    if talon:
        note_talon(features, Tells.talon_card, hand, main_suit, talon)
    if exchanges.from_it:
        note_talon(features, Tells.card_from_it, hand, main_suit, exchanges.from_it)
    if exchanges.from_me:
        for card in both_of(exchanges.from_me):
            role, held = role_of(card >> 3, main_suit), count(holding(hand, card >> 3))
            note(features, Tells.card_from_me, rank_in(card), role, has(hand, card) + 2 * has(talon, card), held)
