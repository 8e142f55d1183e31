"""Where a deal was won or lost."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ulti_core.bots.options.bench import Bench
from ulti_core.bots.options.open_cards import solve_worlds
from ulti_core.errors import UltiError
from ulti_core.game.cards import CARD_NUMBERS, CARDS, mask_of
from ulti_core.game.ledger import Log
from ulti_core.game.position import Position
from ulti_core.game.seeds import derive_seed
from ulti_core.game.stepping import steps
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.position import unsay_the_future
from ulti_core.kernel.state import Table
from ulti_core.rules import RuleSet
from ulti_core.solver.api import OpenCards, own_solver

SAMPLES = 192
_BLOCKS = 8  # neighbouring samples are alike, so the error is taken over blocks of them
_T_OF_BLOCKS = 2.365
_MOST_NODES = 3_000_000  # of the solver; hard positions get fewer samples
_WORTH_KNOWING = 0.5  # points


@dataclass(frozen=True)
class Step:
    """One card. Values are the declarer's score with open cards and perfect play from there on."""

    number: int  # from 1
    seat: int
    card: str
    value: int
    loss: int  # what the card cost its side, in hindsight
    better: tuple[str, ...]  # the cards that would have lost nothing

    @property
    def trick(self) -> int:
        return (self.number + 2) // 3


@dataclass(frozen=True)
class Mistake:
    """A card that lost points, judged again on deals that fit what its player knew."""

    step: Step
    likely_best: str  # chosen on one sample,
    expected_loss: float  # and compared with the card played on another
    foreseeable: bool  # the whole 95% interval of that loss is above zero, and the loss is not trifling


@dataclass(frozen=True)
class Review:
    opening_value: int
    steps: list[Step]
    mistakes: list[Mistake]  # the dearest first


def _walk(rules: RuleSet, log: Log) -> Iterator[tuple[Table, Step]]:
    for table, card in steps(rules, log):
        if card is not None:
            values, board = OpenCards((rules, table)).card_values(), table.board
            best = (max if board.turn == board.declarer else min)(values.values())
            value = values[CARDS[card]]
            better = tuple(name for name, each in values.items() if each == best != value)
            yield (
                table,
                Step(int(board.plays) + 1, int(board.turn), CARDS[card], value, abs(best - value), better),
            )


def first_position(rules: RuleSet, log: Log) -> OpenCards:
    table, _ = next(steps(rules, log))
    if table.board.declarer == NONE:
        raise UltiError("Nobody declared in this deal, so there are no two sides to solve for.")
    if table.board.trump == NONE and not rules.ladder[table.board.contract].bid.no_trump:
        raise UltiError("This deal was conceded before trumps were named.")
    return OpenCards((rules, table))


def open_card_steps(rules: RuleSet, log: Log) -> list[Step]:
    return [step for _, step in _walk(rules, log)]


def review(rules: RuleSet, log: Log) -> Review:
    opening_value, all_steps, mistakes = first_position(rules, log).payment(), [], []
    for table, step in _walk(rules, log):
        all_steps.append(step)
        if step.loss:
            mistakes.append(_judge(rules, table, step))
    return Review(opening_value, all_steps, sorted(mistakes, key=lambda each: -each.step.loss))


def _judge(rules: RuleSet, table: Table, step: Step) -> Mistake:
    position = Position.at(rules, table)
    _, board, seat = position
    unsay_the_future(rules.kernel, board, seat)
    legal = [CARD_NUMBERS[name] for name in OpenCards((rules, table)).card_values()]
    worlds, values = (
        Bench(position, derive_seed(int(seat.hand), step.number)).draw(2 * SAMPLES),
        np.zeros((2 * SAMPLES, 32)),
    )
    solved = solve_worlds(
        rules.kernel, own_solver(), board, seat, mask_of(legal), worlds, 2 * _BLOCKS, _MOST_NODES, values
    )
    choosing, checking = np.array_split(values[:solved] * (1 if step.seat == board.declarer else -1), 2)
    played = CARD_NUMBERS[step.card]
    best = max([played, *legal], key=lambda card: choosing[:, card].mean())
    losses = np.array([block.mean() for block in np.array_split(checking[:, best] - checking[:, played], _BLOCKS)])
    margin = _T_OF_BLOCKS * losses.std(ddof=1) / _BLOCKS**0.5
    return Mistake(step, CARDS[best], float(losses.mean()), bool(losses.mean() > max(margin, _WORTH_KNOWING)))
