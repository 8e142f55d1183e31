"""Value cards with the solver, world by world. A module of its own, so that only its users compile the solver."""

import numpy as np

from ulti_core.bots.options.sampling import lay_world, set_table
from ulti_core.game.cards import mask_of
from ulti_core.game.position import Position
from ulti_core.kernel.jit import Array, entry
from ulti_core.kernel.native import local
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.solver.api import own_solver
from ulti_core.solver.payoffs import Aim
from ulti_core.solver.values import CardValues, Solver, prepare, value_cards

# The solver's weight in a blend with play-outs, which beats either: it assumes open cards, and they never search.
SOLVER_WEIGHT = 0.4


def open_card_scores(position: Position, cards: list[int], worlds: Array, nodes: int) -> Array:
    """The seat's score by card and world, for as many worlds as are solved within about `nodes` positions."""
    rules, board, seat = position
    values = np.zeros((len(worlds), 32))
    solved = solve_worlds(rules.kernel, own_solver(), board, seat, mask_of(cards), worlds.copy(), nodes, values)
    scores: Array = values[:solved, cards].T * (1.0 if seat.number == board.declarer else -0.5)
    return scores


@entry
def solve_worlds(
    rules: Rules, solver: Solver, board: Board, seat: Seat, cards: int, worlds: Array, nodes: int, values: Array
) -> int:
    """Fill a row for each world with the declarer's score after each card, and return how many are filled.

    It stops after the world in which more than `nodes` positions have been visited.
    """
    table, found = local(Table), local(CardValues)
    set_table(board, seat, table)
    solver.search.epoch += 1
    solver.search.nodes = solver.guess = 0
    for number in range(len(worlds)):
        if solver.search.nodes > nodes:
            return number
        lay_world(worlds[number], table)
        prepare(solver, rules, table, Aim.PAYMENT, 0)
        value_cards(solver, table, cards, found)
        for card in range(32):
            values[number, card] = found.values[card] * (cards >> card & 1)
    return len(worlds)
