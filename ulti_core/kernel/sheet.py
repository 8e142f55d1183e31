"""Score a deal of which only the outcome is known, as on a score sheet."""

from ulti_core.kernel.auction import lay_out, set_trump, trump_choices
from ulti_core.kernel.codes import NONE, Ending, Fault
from ulti_core.kernel.endings import finish, may_concede
from ulti_core.kernel.jit import Array, entry
from ulti_core.kernel.judging import Outcome, judge, paid_outcome, silent_on_offer
from ulti_core.kernel.logs import DealColumns, Text, write_deal
from ulti_core.kernel.native import count, local, lowest
from ulti_core.kernel.payment import Payment, settle
from ulti_core.kernel.replay import Finding, replay_kontras
from ulti_core.kernel.state import Rules, Table


@entry
def score_outcome(
    rules: Rules, bid: tuple[int, int, int, int], kontras: Array, outcome: Outcome, table: Table, score: Payment
) -> int:
    """Return the fault, or fill in the score. `bid` is contract, declarer, hand game and marriages."""
    lay_out(table, (0, 0, 0))
    board = table.board
    contract, declarer, hand_game, marriages = bid
    if contract == NONE:
        return Fault.CONTRACT_NOT_ALLOWED
    if hand_game and not rules.hand_game:
        return Fault.BAD_AUCTION
    board.contract, board.declarer, board.hand_game = contract, declarer, hand_game != 0
    board.twenties[declarer] = marriages
    trumps = trump_choices(rules, contract)
    set_trump(rules, board, lowest(trumps) if count(trumps) == 1 else NONE)
    if replay_kontras(rules, board, Text(kontras, 0, len(kontras)), local(Finding)):
        return Fault.BAD_KONTRA
    if outcome.conceded and not may_concede(rules, board):
        return Fault.BAD_END
    finish(board, Ending.CONCEDED if outcome.conceded else Ending.PLAYED)
    ours = outcome.made & board.parts | outcome.declarer_silent & ~board.parts
    paid = paid_outcome(rules, board, ours, outcome.defence_silent, outcome.seven_seat, silent_on_offer(rules, board))
    settle(rules, board, judge(rules, table) if outcome.conceded else paid, score)
    return Fault.NONE


@entry
def append_deal(rules: Rules, table: Table, score: Payment, scored: DealColumns, row: int) -> None:
    write_deal(rules, table, score, scored, row)


@entry
def write_deals(rules: Rules, tables: Array, scores: Array, choices: Array, scored: DealColumns) -> None:
    """Fill `scored` with deals. Many rows of a sheet are alike, so each is a choice among few."""
    for row, choice in enumerate(choices):
        write_deal(rules, tables[choice], scores[choice], scored, row)
