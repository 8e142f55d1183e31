"""When a deal may end before its last card."""

from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import NONE, Ending, Part, Phase, Said, Stop
from ulti_core.kernel.jit import compiled, inlined
from ulti_core.kernel.judging import is_decided
from ulti_core.kernel.state import Board, Rules, Table


@inlined
def finish(board: Board, ending: int) -> None:
    board.ending, board.phase = ending, Phase.OVER


@inlined
def played_out(board: Board) -> int:
    """The ending of a deal with all thirty cards played."""
    return Ending.RAMSCH if board.declarer == NONE else Ending.PLAYED


@inlined
def no_trump_is_lost(board: Board) -> bool:
    """Whether a whole trick has gone the wrong way in a betli or a no-trump durchmars."""
    if board.trump != NONE or board.declarer == NONE or board.trick:
        return False
    needed = 0 if has(board.parts, Part.BETLI) else (1 << board.plays // 3) - 1
    return board.declarer_tricks != needed


@inlined
def must_stop(rules: Rules, board: Board) -> bool:
    return rules.stop == Stop.WHEN_NO_TRUMP_IS_LOST and no_trump_is_lost(board)


@inlined
def may_concede(rules: Rules, board: Board) -> bool:
    nothing_said = board.kontras == 0 or rules.said == Said.BEFORE_FIRST_LEAD
    return rules.may_concede and board.declarer != NONE and board.plays == 0 and nothing_said


@inlined
def may_give_rest(rules: Rules, board: Board) -> bool:
    return rules.may_give_rest and board.declarer != NONE and 3 <= board.plays < 30


@inlined
def may_call_revoke(rules: Rules, board: Board) -> bool:
    return rules.may_call_revoke and board.declarer != NONE


@compiled
def may_stop(rules: Rules, table: Table, scores_written: bool) -> bool:
    """Whether play may simply stop here. A cut-off log must not pass for one that gave up its bonuses."""
    board = table.board
    if rules.stop != Stop.WHEN_DECIDED or board.declarer == NONE:
        return must_stop(rules, board)
    bonuses_at_stake = board.trump != NONE and rules.silent_parts & ~(1 << Part.MARRIAGE) != 0
    return (scores_written or not bonuses_at_stake) and is_decided(rules, table)


@compiled
def call_revoke(table: Table, card: int) -> None:
    """End the deal on a card that the seat to play holds but may not play."""
    board = table.board
    board.cards[board.plays], board.players[board.plays] = card, board.turn
    board.plays += 1
    board.offender = board.turn
    finish(board, Ending.REVOKE)
