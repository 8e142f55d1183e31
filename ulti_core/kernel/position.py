"""Set a deal down at its first lead, with the auction taken as given."""

from ulti_core.kernel.auction import lay_out, make_call, set_trump
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import compiled, entry
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import begin_play


@compiled
def impose(rules: Rules, table: Table, hands: tuple[int, int, int], declarer: int, contract: int, trump: int) -> None:
    """The declarer has put down the talon and bid; nobody else has said a word."""
    lay_out(table, hands)
    for _ in range(declarer):
        make_call(rules, table, NONE, False, 0)
    make_call(rules, table, contract, True, table.talon)
    table.seats[declarer].discarded, table.board.talon_from = table.talon, declarer
    set_trump(rules, table.board, trump)
    begin_play(rules, table)


@entry
def set_position(rules: Rules, table: Table, hands: tuple[int, int, int], declarer: int, contract: int, trump: int) -> None:
    impose(rules, table, hands, declarer, contract, trump)
