"""The club bot's next action."""

from ulti_core.bots.brain import Brain
from ulti_core.bots.club.appraisal import worth_of_conceding
from ulti_core.bots.club.bidding import Mind, update_plan
from ulti_core.bots.club.calling import gain_over_passing
from ulti_core.bots.club.cardplay import best_card
from ulti_core.bots.club.discard import aim_of, best_discard
from ulti_core.bots.club.doubling import part_to_double
from ulti_core.kernel.auction import can_be_overcalled, is_opening
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import first_leader
from ulti_core.kernel.turns import action, can_concede, open_kontras, open_marriages


@inlined
def may_choose_to_pass(rules: Rules, board: Board) -> bool:
    return board.phase == Phase.CALL or (
        board.phase == Phase.BID and is_opening(rules, board) and rules.opener_may_pass
    )


@compiled
def way_to_bid(rules: Rules, brain: Brain, board: Board, seat: Seat, mind: Mind) -> tuple[int, float]:
    """The action by which the seat would enter the auction, or NONE; and its worth, if that can be known yet."""
    if board.phase == Phase.CALL and not rules.one_round:
        # Its own talon has nothing new to offer.
        worth_a_look = board.talon_from != seat.number and can_be_overcalled(rules, board)
        return action(Move.TAKE_TALON, 0) if worth_a_look else NONE, 0.0
    update_plan(rules, brain, board, seat, mind)
    plan = mind.plan
    if plan.contract == NONE:
        return NONE, 0.0
    return action(Move.BID if plan.takes_talon else Move.BID_WITHOUT_TALON, plan.contract), plan.worth


@compiled
def _before_play(rules: Rules, brain: Brain, board: Board, seat: Seat, mind: Mind) -> int:
    if board.phase == Phase.CALL or board.phase == Phase.BID:
        bid, worth = way_to_bid(rules, brain, board, seat, mind)
        if bid == NONE or (
            may_choose_to_pass(rules, board) and gain_over_passing(rules, brain, board, seat, worth) <= 0
        ):
            return action(Move.PASS, 0)
        return bid
    if board.phase == Phase.DISCARD and rules.one_round:
        return action(Move.DISCARD, best_discard(rules, brain, seat.hand, board.trump, aim_of(board.parts)))
    update_plan(rules, brain, board, seat, mind)
    plan = mind.plan
    return action(Move.DISCARD, plan.discard) if board.phase == Phase.DISCARD else action(Move.NAME_TRUMP, plan.trump)


@compiled
def _concedes(rules: Rules, brain: Brain, board: Board, seat: Seat, mind: Mind) -> bool:
    if mind.whim.is_set or (board.phase != Phase.PLAY and board.turn == first_leader(rules, board)):
        return False  # the leader decides when it has to lead
    update_plan(rules, brain, board, seat, mind)
    plan = mind.plan
    return plan.worth <= worth_of_conceding(rules, board.contract)


@compiled
def _speech(rules: Rules, brain: Brain, board: Board, seat: Seat) -> int:
    forties, twenties = open_marriages(rules, board, seat)
    if forties + twenties:
        return action(Move.ANNOUNCE, 40 if forties else 20)
    parts = open_kontras(rules, board, seat.number)
    part = part_to_double(rules, brain, board, seat, parts) if parts else NONE
    return action(Move.DONE, 0) if part == NONE else action(Move.KONTRA, part)


@inlined
def decide(rules: Rules, brain: Brain, board: Board, seat: Seat, mind: Mind) -> int:
    if board.phase < Phase.SPEAK:
        return _before_play(rules, brain, board, seat, mind)
    if board.plays == 0 and can_concede(rules, board) and _concedes(rules, brain, board, seat, mind):
        return action(Move.CONCEDE, 0)
    if board.phase == Phase.SPEAK:
        return _speech(rules, brain, board, seat)
    return action(Move.PLAY, best_card(rules, brain, board, seat))
