"""Find exact values at any point of a deal, by repeating the yes-or-no search with different targets."""

from typing import Annotated

from ulti_core.kernel.cards import DECK, HEIGHT, card_points, has
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Ints, Struct, compiled, entry, inlined
from ulti_core.kernel.judging import last_trick_points
from ulti_core.kernel.native import lowest
from ulti_core.kernel.state import Board, Rules, Table
from ulti_core.kernel.tricks import legal_cards
from ulti_core.solver.goal import mix, set_goal
from ulti_core.solver.payoffs import UNBOUNDED, Aim, Mark, Payoffs, neighbours, tabulate
from ulti_core.solver.search import Search, marks_of, reaches, set_equals

_MIDDLE_POINTS = 40


class Solver(Struct):
    """A solver's working memory. One thread at a time may use it."""

    search: Search
    payoffs: Payoffs
    target: int  # the target that `search.goal` is now set up for
    guess: int


@inlined
def _by_height(board: Board, card: int) -> int:
    return 1 << (card & 24) + int(HEIGHT[board.order, card])


@compiled
def _hand_at_trick_start(table: Table, seat: int) -> int:
    board, cards, hand = table.board, table.seats[seat].hand, 0
    for play in range(board.plays // 3 * 3, board.plays):
        cards |= (board.players[play] == seat) << board.cards[play]
    while cards:
        hand |= _by_height(board, lowest(cards))
        cards &= cards - 1
    return hand


@compiled
def _marks_so_far(board: Board) -> int:
    ours = board.won[board.declarer]
    theirs = board.won[0] ^ board.won[1] ^ board.won[2] ^ ours
    marks = (marks_of(ours, True) if ours else 0) | (marks_of(theirs, False) if theirs else 0)
    if has(board.declarer_tricks, 8):
        for play in range(24, 27):
            marks |= Mark.TRUMPED_HOME * (
                board.players[play] == board.declarer and has(board.trumps, board.cards[play])
            )
    return marks


@compiled
def prepare(solver: Solver, rules: Rules, table: Table, aim: int, parts: int) -> None:
    """Set the solver up for a deal in play: copy the rules of play, and tabulate the payoffs."""
    search, board = solver.search, table.board
    search.trumps, search.kept_seven, search.must_beat = (board.trumps, board.kept_seven, DECK * rules.must_beat)
    search.full_count, search.last_trick = rules.full_count, last_trick_points(rules)
    tabulate(rules, table, aim, parts, solver.payoffs)
    solver.target = UNBOUNDED


@compiled
def _can_get(solver: Solver, table: Table, card: int, target: int) -> bool:
    """Whether the declarer gets at least `target` if `card` is played next. With NONE, any card may be."""
    search, board = solver.search, table.board
    if target != solver.target:
        setting = mix(mix(1, search.trumps << 2 | search.full_count << 1 | search.must_beat & 1), search.kept_seven)
        set_goal(search.goal, solver.payoffs, target, board.declarer, setting)
        set_equals(search)
        solver.target = target
    on_table, search.first_size = board.plays % 3, 10 - board.plays // 3
    for place in range(3):
        given = board.cards[board.plays - on_table + place] if place < on_table else card if place == on_table else NONE
        search.given[place] = 0 if given == NONE else _by_height(board, given)
    declarer = board.declarer
    hands = (
        _hand_at_trick_start(table, declarer),
        _hand_at_trick_start(table, (declarer + 1) % 3),
        _hand_at_trick_start(table, (declarer + 2) % 3),
    )
    marks = _marks_so_far(board) & search.goal.marks
    points = card_points(board.won[declarer], search.full_count)
    return reaches(search, hands, (board.turn - on_table - declarer) % 3, marks, points)


@compiled
def value_after(solver: Solver, table: Table, card: int) -> int:
    """The exact value after `card`, or after the best card if NONE. The search starts from the last value found."""
    below, target = neighbours(solver.payoffs, solver.guess)
    if target == UNBOUNDED:
        below, target = neighbours(solver.payoffs, below)
    if below == -UNBOUNDED or _can_get(solver, table, card, target):
        while True:
            higher = neighbours(solver.payoffs, target + 1)[1]
            if higher == UNBOUNDED or not _can_get(solver, table, card, higher):
                break
            target = higher
    else:
        while True:
            below, target = neighbours(solver.payoffs, below)
            if below == -UNBOUNDED or _can_get(solver, table, card, target):
                break
    solver.guess = target
    return target


class CardValues(Struct):
    values: Annotated[Ints, int, 32]


@compiled
def value_cards(solver: Solver, table: Table, cards: int, found: CardValues) -> None:
    """Store each legal card's value in `found`, stepping from the position's value to ones worse for its player."""
    board = table.board
    maximises = board.turn == board.declarer
    level = value_after(solver, table, NONE)
    while cards:
        below, above = neighbours(solver.payoffs, level)[0], neighbours(solver.payoffs, level + 1)[1]
        worse, unsettled = below if maximises else above, cards
        while unsettled:
            card = lowest(unsettled)
            unsettled &= unsettled - 1
            if abs(worse) == UNBOUNDED or _can_get(solver, table, card, level if maximises else above) == maximises:
                found.values[card] = level
                cards ^= 1 << card
        level = worse


@entry
def solve_position(solver: Solver, rules: Rules, table: Table, aim: int, parts: int) -> tuple[int, bool]:
    """The position's value, and whether it is exact."""
    prepare(solver, rules, table, aim, parts)
    solver.guess = _MIDDLE_POINTS if aim == Aim.CARD_POINTS else 1
    return value_after(solver, table, NONE), solver.payoffs.rising


@entry
def solve_cards(solver: Solver, rules: Rules, table: Table, aim: int, parts: int, found: CardValues) -> int:
    """Store the value after each legal card in `found`, and return the mask of those cards."""
    cards = legal_cards(rules, table.board, table.seats[table.board.turn])
    prepare(solver, rules, table, aim, parts)
    value_cards(solver, table, cards, found)
    return cards
