"""Gradient descent, one example at a time, with a step size for each row (Adagrad)."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

from ulti_core.bots.network.brain import Features, logistic, output
from ulti_core.bots.network.lanes import WIDTH, LaneRow, Lanes, dot, load, plus, spread, store, times, where_positive
from ulti_core.bots.network.layout import ROWS
from ulti_core.kernel.dice import Dice, chance, seed_dice
from ulti_core.kernel.jit import Floats, Struct, compiled, inlined
from ulti_core.kernel.native import local

_FIRST_WEIGHTS = 0.1
_CAUTION = 0.3  # keeps a row's first steps small


class UnpackedBrain(Struct):
    rows: Annotated[Sequence[LaneRow], LaneRow, ROWS]


class Trainer(Struct):
    brain: Annotated[Any, UnpackedBrain]  # compiled code takes it wherever it takes a `Brain`
    squares: Annotated[Floats, "f4", ROWS]  # the sum of each row's squared gradients so far
    rate: float


@compiled
def _wake(trainer: Trainer, row: int) -> None:
    """Give a row its random start when it is first used, so that unused rows stay zero."""
    trainer.squares[row] = _CAUTION
    dice = local(Dice)
    seed_dice(dice, 0, row, 0)
    for lane in range(WIDTH):
        trainer.brain.rows[row].lanes[lane] = _FIRST_WEIGHTS * (2 * chance(dice) - 1)


@inlined
def _step(trainer: Trainer, row: int, gradient: Lanes, size: float) -> None:
    if trainer.squares[row] == 0:
        _wake(trainer, row)
    trainer.squares[row] += size
    weights = trainer.brain.rows[row]
    store(weights, plus(load(weights), times(gradient, spread(trainer.rate / math.sqrt(trainer.squares[row])))))


@compiled
def push_features(trainer: Trainer, features: Features, gradient: Lanes) -> None:
    """Move the sum of the features' rows along a gradient."""
    size = dot(gradient, gradient)
    for feature in range(features.count):
        _step(trainer, features.rows[feature], gradient, size)


@compiled
def push_output(trainer: Trainer, sums: Lanes, row: int, error: float) -> Lanes:
    """Step an output's row so as to reduce `error` (target less output), and return the gradient for the sums."""
    gradient = times(where_positive(sums, load(trainer.brain.rows[row])), spread(error))
    own = times(where_positive(sums, sums), spread(error))
    _step(trainer, row, own, dot(own, own))
    return gradient


@inlined
def teach_chance(trainer: Trainer, sums: Lanes, row: int, happened: bool) -> Lanes:
    return push_output(trainer, sums, row, happened - logistic(output(trainer.brain, sums, row)))


@inlined
def teach_amount(trainer: Trainer, sums: Lanes, row: int, amount: float, weight: float) -> Lanes:
    return push_output(trainer, sums, row, weight * (amount - output(trainer.brain, sums, row)))
