"""A table at which search bots may sit. It is apart from the quick one, so that only they compile the solver."""

from ulti_core.bots.search.player import Thinker, best_card
from ulti_core.bots.table import Kind, Players, quick_decision
from ulti_core.kernel.codes import Move, Phase
from ulti_core.kernel.jit import Array, entry
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import action, apply_action, split_action


@entry
def advance_with_search(
    rules: Rules, brains: Array, table: Table, players: Players, thinker: Thinker, actions: int
) -> None:
    """Play until the deal is over, an outsider is to act, or this many actions have been taken."""
    board = table.board
    while actions and board.phase != Phase.OVER and players.seats[board.turn].kind != Kind.OUTSIDER:
        player = players.seats[board.turn]
        chosen = quick_decision(rules, brains, table, player)
        if player.kind == Kind.SEARCH and split_action(chosen)[0] == Move.PLAY:
            chosen = action(Move.PLAY, best_card(rules, brains, thinker, board, table.seats[board.turn], player.dice))
        apply_action(rules, table, chosen)
        actions -= 1
