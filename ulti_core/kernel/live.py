"""The kernel's doors for a game that is driven from Python."""

from ulti_core.kernel.auction import forehand_size, is_deal, shuffle
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import Ending, Fault, Move, Phase
from ulti_core.kernel.dice import Dice, seed_dice
from ulti_core.kernel.endings import call_revoke, finish, may_call_revoke, may_give_rest, may_stop
from ulti_core.kernel.jit import Array, compiled, entry
from ulti_core.kernel.judging import counted_marriages, final_haul, marriage_points
from ulti_core.kernel.native import local
from ulti_core.kernel.payment import Payment, score_deal
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.tricks import legal_cards
from ulti_core.kernel.turns import action, action_fault, apply_action, start

MAX_ACTIONS = 160
DEALING = 3  # the purpose of the dealer's dice; 0 to 2 are the seats'


@compiled
def hands_of(rules: Rules, seed: int, number: int) -> tuple[int, int, int]:
    dice = local(Dice)
    seed_dice(dice, seed, number, DEALING)
    return shuffle(rules, dice)


@entry
def deal_hands(rules: Rules, seed: int, number: int) -> tuple[int, int, int]:
    return hands_of(rules, seed, number)


@entry
def begin(rules: Rules, table: Table, hands: tuple[int, int, int]) -> bool:
    start(rules, table, hands)
    return is_deal(hands, forehand_size(rules))


@entry
def list_actions(rules: Rules, board: Board, seat: Seat, actions: Array) -> int:
    """Fill in the actions that have no fault, and return their number."""
    found = 0
    for move in range(Move.PLAY + 1):
        if action_fault(rules, board, seat, action(move, 0)) == Fault.OUT_OF_TURN:
            continue  # whatever the argument
        arguments = 1 if move in (Move.PASS, Move.TAKE_TALON, Move.CONCEDE, Move.DONE) else 32
        if move in (Move.BID, Move.BID_WITHOUT_TALON, Move.ANNOUNCE):
            arguments = max(rules.contract_count, 41)
        for argument in range(arguments):
            for other in range(argument if move == Move.DISCARD else 1):
                candidate = action(move, 1 << argument | 1 << other if move == Move.DISCARD else argument)
                if action_fault(rules, board, seat, candidate) == Fault.NONE:
                    actions[found] = candidate
                    found += 1
    return found


@entry
def try_action(rules: Rules, table: Table, chosen: int) -> int:
    """Carry out an action, or return its fault and change nothing."""
    fault = action_fault(rules, table.board, table.seats[table.board.turn], chosen)
    if fault == Fault.NONE:
        apply_action(rules, table, chosen)
    return fault


@entry
def try_ending(rules: Rules, table: Table, ending: int, card: int) -> bool:
    """End the deal as the table agrees to, if the rules let it. `card` is the offence of a revoke."""
    board = table.board
    if board.phase != Phase.PLAY:
        return False
    if ending == Ending.REVOKE:
        seat = table.seats[board.turn]
        allowed = may_call_revoke(rules, board) and has(seat.hand & ~legal_cards(rules, board, seat), card)
        if allowed:
            call_revoke(table, card)
    else:
        allowed = may_stop(rules, table, True) if ending == Ending.DECIDED else may_give_rest(rules, board)
    if allowed:
        finish(board, ending)
    return allowed


@entry
def fill_score(rules: Rules, table: Table, score: Payment) -> None:
    score_deal(rules, table, score)


@entry
def side_points(rules: Rules, table: Table) -> tuple[int, int, int, int]:
    """Of a deal that was played out: the declarer's points in cards and in marriages, and then the defence's."""
    haul = final_haul(rules, table)
    ours, theirs = counted_marriages(rules, table.board, haul)
    return haul.points, marriage_points(rules, ours), haul.their_points, marriage_points(rules, theirs)
