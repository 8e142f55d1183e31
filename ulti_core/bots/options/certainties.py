"""Decisions that need no mistake by the others: bid an unbeatable hand in full, and double only with proof."""

from ulti_core.bots.club.bidding import cards_in_play
from ulti_core.bots.club.doubling import settled_parts
from ulti_core.bots.club.facts import can_keep_all_winners, cannot_lose_a_trick, certainly_lost, most_winners_against
from ulti_core.kernel.auction import may_discard, trump_choices
from ulti_core.kernel.cards import COUNTERS, has
from ulti_core.kernel.codes import NONE, Move, Part, Phase
from ulti_core.kernel.jit import Struct, compiled, inlined
from ulti_core.kernel.native import count, local, lowest
from ulti_core.kernel.needs import EVERY_TRICK, impossible_parts, known_talon
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.turns import action, next_marriage, open_kontras


class SureBid(Struct):
    contract: int  # NONE if there is none
    trump: int
    discard: int


@inlined
def _sure_parts(hand: int, trump: int, talon: int) -> int:
    """The parts that a hand which cannot lose a trick surely makes, or 0. An unseen talon may hold aces and tens."""
    if not cannot_lose_a_trick(hand, talon, trump):
        return 0
    parts = EVERY_TRICK | 1 << Part.ULTI | 1 << Part.HUNDRED_40
    if talon:
        parts |= 1 << Part.FOUR_ACES | 1 << Part.FOUR_TENS | (count(talon & COUNTERS) < 2) << Part.HUNDRED_20
    return parts & ~impossible_parts(hand, trump, talon)


@compiled
def _improve(rules: Rules, board: Board, hand: int, talon: int, best: SureBid) -> None:
    for trump in range(NONE, 4):
        parts = _sure_parts(hand, trump, talon)
        for contract in range(rules.contract_count * (parts != 0)):
            terms = rules.contracts[contract]
            fits = terms.no_trump if trump == NONE else has(trump_choices(rules, contract), trump)
            pays_more = best.contract == NONE or terms.total > rules.contracts[best.contract].total
            if fits and pays_more and terms.rank > board.rank and terms.parts & ~parts == 0:
                best.contract, best.trump, best.discard = contract, trump, talon


@compiled
def find_sure_bid(rules: Rules, board: Board, seat: Seat, best: SureBid) -> None:
    """Store in `best` the dearest bid open to the seat with which it cannot lose a trick; contract NONE if none."""
    cards, best.contract = cards_in_play(board, seat), NONE
    if rules.one_round or (rules.forehand_leads and seat.number != 0):
        return
    if count(seat.hand) == 10:
        _improve(rules, board, seat.hand, known_talon(board, seat), best)
    if count(cards) == 12 and board.phase != Phase.BID and can_keep_all_winners(cards):
        for first in range(32):
            for second in range(first):
                discard = 1 << first | 1 << second
                if may_discard(rules, cards, discard):
                    _improve(rules, board, cards ^ discard, discard, best)


@compiled
def sure_step(rules: Rules, board: Board, seat: Seat) -> int:
    """In the auction: the next action toward playing a hand that cannot lose a trick, or NONE."""
    if board.phase == Phase.TRUMP:
        for trump in range(4):
            unsure = rules.contracts[board.contract].parts & ~_sure_parts(seat.hand, trump, known_talon(board, seat))
            if has(trump_choices(rules, board.contract), trump) and not unsure:
                return action(Move.NAME_TRUMP, trump)
        return NONE
    bid = local(SureBid)
    find_sure_bid(rules, board, seat, bid)
    if bid.contract == NONE:
        return NONE
    if board.phase == Phase.CALL:
        return action(Move.TAKE_TALON, 0)
    return action(Move.DISCARD, bid.discard) if board.phase == Phase.DISCARD else action(Move.BID, bid.contract)


@compiled
def safe_kontras(rules: Rules, board: Board, seat: Seat) -> int:
    """The parts that are safe to double: not a trap by a declarer who bid closed but cannot lose a trick."""
    if seat.number == board.declarer or not board.parts & EVERY_TRICK or rules.contracts[board.contract].face_up:
        return board.parts
    lost = certainly_lost(board, seat)
    is_stopped = lost & EVERY_TRICK or most_winners_against(seat.hand | board.spent[seat.number], board.trump) < 10
    return board.parts if is_stopped else lost


@compiled
def careful_speech(rules: Rules, board: Board, seat: Seat) -> int:
    """Announce every marriage, and double only what the seat can see its side winning."""
    marriage = next_marriage(rules, board, seat)
    if marriage != NONE:
        return marriage
    won = open_kontras(rules, board, seat.number) & settled_parts(board, seat)[0]
    return action(Move.KONTRA, lowest(won)) if won else action(Move.DONE, 0)
