"""Choose a card by its mean payment over sampled deals."""

from typing import Annotated

from ulti_core.bots.club.cardplay import choices
from ulti_core.bots.search.sampling import Sampler, draw, observe
from ulti_core.bots.table import Players, play_for_score, seat_club
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.dice import Dice
from ulti_core.kernel.jit import Array, Floats, Struct, compiled
from ulti_core.kernel.native import clear, copy, local, lowest
from ulti_core.kernel.payment import Score
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.turns import play_on
from ulti_core.solver.payoffs import Aim
from ulti_core.solver.values import CardValues, Solver, prepare, value_cards


class Effort(Struct):
    """Counts, never a clock, so that a decision repeats."""

    samples: int  # each is played out by club bots
    stride: int  # one in so many is solved too,
    nodes: int  # until the solver has visited this many positions
    solver_weight: float


class Thinker(Struct):
    """The working memory of one thread."""

    effort: Effort
    solver: Solver
    sampler: Sampler


class Expectations(Struct):
    """For each card, the declarer's mean payment by the solver, and the player's own when bots play on."""

    solved: int
    by_solver: Annotated[Floats, float, 32]
    by_play: Annotated[Floats, float, 32]


@compiled
def weigh_cards(
    rules: Rules,
    brains: Array,
    thinker: Thinker,
    board: Board,
    seat: Seat,
    dice: Dice,
    cards: int,
    expected: Expectations,
) -> None:
    sampler, solver, effort = thinker.sampler, thinker.solver, thinker.effort
    branch, players, score, found = local(Table), local(Players), local(Score), local(CardValues)
    seat_club(players)
    clear(expected)
    observe(sampler, rules, brains[0], board, seat)
    solver.search.epoch += 1
    solver.search.nodes = solver.guess = 0
    for sample in range(effort.samples):
        draw(sampler, rules, brains[0], dice)
        solves = board.declarer != NONE and sample % effort.stride == 0 and solver.search.nodes < effort.nodes
        if solves:
            prepare(solver, rules, sampler.world, Aim.PAYMENT, 0)
            value_cards(solver, sampler.world, cards, found)
            expected.solved += 1
        for card in range(32):
            if has(cards, card):
                expected.by_solver[card] += found.values[card] if solves else 0
                copy(branch, sampler.world)
                play_on(rules, branch, card)
                play_for_score(rules, brains, branch, players, score)
                expected.by_play[card] += score.seats[seat.number] / effort.samples
    for card in range(32):
        expected.by_solver[card] /= max(expected.solved, 1)


@compiled
def best_card(rules: Rules, brains: Array, thinker: Thinker, board: Board, seat: Seat, dice: Dice) -> int:
    """The solver assumes that everyone sees all, and the play-outs that nobody searches. The blend beats either."""
    cards = choices(rules, board, seat)
    if cards & cards - 1 == 0:
        return lowest(cards)
    expected = local(Expectations)
    weigh_cards(rules, brains, thinker, board, seat, dice, cards, expected)
    share = 1.0 if seat.number == board.declarer else -0.5
    weight = thinker.effort.solver_weight
    best, most = NONE, -1e30
    for card in range(32):
        value = weight * share * expected.by_solver[card] + (1 - weight) * expected.by_play[card]
        if has(cards, card) and value > most:
            best, most = card, value
    return best
