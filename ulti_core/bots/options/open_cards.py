"""Value the cards on offer with the solver, world by world. It is apart, so that only its users compile the solver."""

from ulti_core.bots.options.sampling import lay_world, set_table
from ulti_core.kernel.jit import Array, entry
from ulti_core.kernel.native import local
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.solver.payoffs import Aim
from ulti_core.solver.values import CardValues, Solver, prepare, value_cards


@entry
def solve_worlds(
    rules: Rules,
    solver: Solver,
    board: Board,
    seat: Seat,
    cards: int,
    worlds: Array,
    least: int,
    nodes: int,
    values: Array,
) -> int:
    """Fill a row for each world with the declarer's score after each card, and return how many are filled.

    After the least number of worlds, it stops when so many positions have been visited.
    """
    table, found = local(Table), local(CardValues)
    set_table(board, seat, table)
    solver.search.epoch += 1
    solver.search.nodes = solver.guess = 0
    for number in range(len(worlds)):
        if number >= least and solver.search.nodes > nodes:
            return number
        lay_world(worlds[number], table)
        prepare(solver, rules, table, Aim.PAYMENT, 0)
        value_cards(solver, table, cards, found)
        for card in range(32):
            values[number, card] = found.values[card] * (cards >> card & 1)
    return len(worlds)
