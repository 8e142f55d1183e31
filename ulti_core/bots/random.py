"""The `random` bot: any legal card, and an auction short enough to reach the whole ladder."""

from ulti_core.kernel.auction import can_be_overcalled, is_opening, rank_of
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.dice import Dice, any_of, roll
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.needs import lacks_cards_for, nameable_trumps
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import legal_cards
from ulti_core.kernel.turns import action, can_concede, next_marriage, open_kontras

# The bot does each of these one time in this many.
BIDS, LEAVES_TALON, CONCEDES, DOUBLES, WITHHOLDS = 3, 4, 20, 6, 8


@compiled
def _any_bid(rules: Rules, board: Board, seat: Seat, dice: Dice, takes_talon: bool) -> int:
    lowest = 0
    while lowest < rules.contract_count and rank_of(rules, lowest, takes_talon) <= board.rank:
        lowest += 1
    if lowest == rules.contract_count:
        return action(Move.PASS, 0)
    higher = rules.contract_count - lowest
    first = roll(dice, higher)
    for step in range(higher):
        contract = lowest + (first + step) % higher
        if not lacks_cards_for(rules, board, seat, contract, takes_talon):
            return action(Move.BID if takes_talon else Move.BID_WITHOUT_TALON, contract)
    return action(Move.PASS, 0)


@compiled
def _before_play(rules: Rules, board: Board, seat: Seat, dice: Dice) -> int:
    if board.phase == Phase.DISCARD:
        cards = seat.hand & ~rules.barred_discards
        first = 1 << any_of(dice, cards)
        return action(Move.DISCARD, first | 1 << any_of(dice, cards ^ first))
    if board.phase == Phase.TRUMP:
        return action(Move.NAME_TRUMP, any_of(dice, nameable_trumps(rules, board, seat)))
    if board.phase == Phase.SPEAK:
        marriage = next_marriage(rules, board, seat)
        if marriage != NONE and roll(dice, WITHHOLDS):
            return marriage
        parts = open_kontras(rules, board, seat.number)
        doubles = parts != 0 and roll(dice, DOUBLES) == 0
        return action(Move.KONTRA, any_of(dice, parts)) if doubles else action(Move.DONE, 0)
    may_pass = board.phase == Phase.CALL or (is_opening(rules, board) and rules.opener_may_pass)
    if may_pass and roll(dice, BIDS):
        return action(Move.PASS, 0)
    if board.phase == Phase.CALL and rules.bid_without_talon and roll(dice, LEAVES_TALON) == 0:
        return _any_bid(rules, board, seat, dice, False)
    if board.phase == Phase.BID or rules.one_round:
        return _any_bid(rules, board, seat, dice, True)
    return action(Move.TAKE_TALON if can_be_overcalled(rules, board) else Move.PASS, 0)


@inlined
def decide(rules: Rules, board: Board, seat: Seat, dice: Dice) -> int:
    if board.phase != Phase.PLAY:
        return _before_play(rules, board, seat, dice)
    if board.plays == 0 and can_concede(rules, board) and roll(dice, CONCEDES) == 0:
        return action(Move.CONCEDE, 0)
    return action(Move.PLAY, any_of(dice, legal_cards(rules, board, seat)))
