"""The club bot's own view of each option, which says where trying them should start."""

from typing import Annotated

from ulti_core.bots.club.appraisal import own_prospect, worth_of_standing
from ulti_core.bots.club.bidding import appeal_of, cards_in_play, is_earnest
from ulti_core.bots.club.cardplay import choices
from ulti_core.bots.club.discard import Shortlist, next_discard, rate_discards
from ulti_core.bots.club.doubling import Gains, parts_to_double
from ulti_core.bots.club.facts import known_talon
from ulti_core.bots.club.mixing import key_of
from ulti_core.bots.club.offers import Offer, Offers, list_offers
from ulti_core.bots.club.player import (
    appeal_of_robbing,
    gain_by_conceding,
    play_or_speak,
    weighs_conceding,
    weighs_robbing,
)
from ulti_core.bots.club.traits import auction_of
from ulti_core.bots.options.certainties import SureBid, find_sure_bid
from ulti_core.bots.options.trials import Line, line_of
from ulti_core.kernel.codes import Phase
from ulti_core.kernel.jit import Array, Floats, Struct, entry
from ulti_core.kernel.native import copy, count, local
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.turns import open_kontras


class Candidate(Struct):
    offer: Offer
    line: Line
    appeal: float


class Estimates(Struct):
    """In points. Each is filled in only where the seat has that choice."""

    robs_or_passes: int  # whether that is all its choice
    robbing: float  # over passing
    conceding: float  # over playing on
    playing_on: int  # the action that it would then take
    by_trump: Annotated[Floats, float, 4]
    kontras: Gains
    cards: int  # the legal ones, less those that are as good as another
    sure_bid: SureBid


@entry
def list_candidates(
    rules: Rules, brains: Array, board: Board, seat: Seat, seed: int, discards: int, every_bid: bool, found: Array
) -> int:
    """The offers after each of the best so many discards. Returns how many there are."""
    offers, shortlist, cards, length = local(Offers), local(Shortlist), cards_in_play(board, seat), 0
    auction, key, earnest = auction_of(rules, board, seat.number), key_of(seed, board, cards), is_earnest(rules, cards)
    on_table, shortlist.count = known_talon(board, seat), 0
    if count(cards) == 12 and board.phase != Phase.BID:
        rate_discards(rules, brains[0], board, auction, cards, shortlist)
    for look in range(discards):
        discard = on_table if look == 0 and board.phase != Phase.DISCARD else next_discard(shortlist)[0]
        if look and (discard == 0 or (discard == on_table and board.phase != Phase.DISCARD)):
            continue
        list_offers(rules, brains[0], board, seat, auction, discard, every_bid, offers)
        for place in range(min(offers.count, len(found) - length)):
            candidate = found[length]
            copy(candidate.offer, offers.items[place])
            line_of(rules, board, seat, candidate.offer, candidate.line)
            candidate.appeal, length = appeal_of(rules, candidate.offer, key, earnest), length + 1
    return length


@entry
def estimate(rules: Rules, brains: Array, board: Board, seat: Seat, seed: int, found: Estimates) -> None:
    brain = brains[0]
    if weighs_robbing(rules, board, seat):
        found.robs_or_passes, found.robbing = True, appeal_of_robbing(rules, brain, board, seat, seed)
    if weighs_conceding(rules, board):
        found.conceding = gain_by_conceding(rules, brain, board, seat)
    if board.phase < Phase.TRUMP:
        find_sure_bid(rules, board, seat, found.sure_bid)
    if board.phase == Phase.TRUMP:
        for trump in range(4):
            found.by_trump[trump] = worth_of_standing(rules, brain, board, own_prospect(rules, board, seat, trump))
    if board.phase >= Phase.SPEAK:
        found.playing_on = play_or_speak(rules, brain, board, seat, seed)
    if board.phase == Phase.SPEAK:
        parts_to_double(rules, brain, board, seat, seed, open_kontras(rules, board, seat.number), found.kontras)
    if board.phase == Phase.PLAY:
        found.cards = choices(rules, board, seat)
