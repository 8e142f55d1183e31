"""The club bot's estimate of each option, which is the starting point for trying them."""

from ulti_core.bots.club.bidding import appeal_of, cards_in_play, is_earnest
from ulti_core.bots.club.cardplay import choices
from ulti_core.bots.club.discard import Shortlist, next_discard, rate_discards
from ulti_core.bots.club.mixing import key_of
from ulti_core.bots.club.offers import Offer, Offers, list_offers
from ulti_core.bots.club.traits import auction_of
from ulti_core.bots.options.certainties import SureBid, find_sure_bid
from ulti_core.bots.options.trials import Line, line_of
from ulti_core.kernel.codes import Phase
from ulti_core.kernel.jit import Array, Struct, compiled, entry
from ulti_core.kernel.native import copy, count, local
from ulti_core.kernel.needs import known_talon
from ulti_core.kernel.state import Board, Rules, Seat


class Candidate(Struct):
    offer: Offer
    line: Line
    appeal: float


@compiled
def find_candidates(
    rules: Rules, brains: Array, board: Board, seat: Seat, seed: int, discards: int, found: Array
) -> int:
    """Fill `found` with the offers after each of the best `discards` discards, and return how many there are."""
    offers, shortlist, cards, length = local(Offers), local(Shortlist), cards_in_play(board, seat), 0
    auction, key, earnest = auction_of(rules, board, seat.number), key_of(seed, board, cards), is_earnest(rules, cards)
    on_table, shortlist.count = known_talon(board, seat), 0
    if count(cards) == 12 and board.phase != Phase.BID:
        rate_discards(rules, brains[0], board, auction, cards, shortlist)
    for look in range(discards):
        discard = on_table if look == 0 and board.phase != Phase.DISCARD else next_discard(shortlist)[0]
        if look and (discard == 0 or (discard == on_table and board.phase != Phase.DISCARD)):
            continue
        list_offers(rules, brains[0], board, seat, auction, discard, True, offers)
        for place in range(min(offers.count, len(found) - length)):
            candidate = found[length]
            copy(candidate.offer, offers.items[place])
            line_of(rules, board, seat, candidate.offer, candidate.line)
            candidate.appeal, length = appeal_of(rules, candidate.offer, key, earnest), length + 1
    return length


@entry
def list_candidates(
    rules: Rules, brains: Array, board: Board, seat: Seat, seed: int, discards: int, found: Array
) -> int:
    return find_candidates(rules, brains, board, seat, seed, discards, found)


@entry
def look_for_sure_bid(rules: Rules, board: Board, seat: Seat, found: SureBid) -> None:
    find_sure_bid(rules, board, seat, found)


@entry
def cards_on_offer(rules: Rules, board: Board, seat: Seat) -> int:
    return choices(rules, board, seat)
