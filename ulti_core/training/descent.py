"""Gradient descent, one example at a time, with a step size for each row (Adagrad)."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

from ulti_core.bots.brain import ROWS, Features, logistic, output
from ulti_core.bots.lanes import WIDTH, Lanes, Row, load, plus, spread, store, times, total, where_positive
from ulti_core.kernel.dice import Dice, chance, seed_dice
from ulti_core.kernel.jit import Floats, Struct, compiled, inlined
from ulti_core.kernel.native import local

_FIRST_WEIGHTS = 0.1
_CAUTION = 0.3  # keeps a row's first steps small


class UnpackedBrain(Struct):
    rows: Annotated[Sequence[Row], Row, ROWS]


class Pupil(Struct):
    brain: Annotated[Any, UnpackedBrain]  # compiled code takes it wherever it takes a `Brain`
    squares: Annotated[Floats, "f4", ROWS]  # of each row's gradients so far


@compiled
def wake(pupil: Pupil, row: int) -> None:
    """Give a row its random start when it is first used, so that unused rows stay zero."""
    if pupil.squares[row] == 0:
        pupil.squares[row] = _CAUTION
        dice = local(Dice)
        seed_dice(dice, 0, row, 0)
        for lane in range(WIDTH):
            pupil.brain.rows[row].lanes[lane] = _FIRST_WEIGHTS * (2 * chance(dice) - 1)


@inlined
def _step(pupil: Pupil, row: int, wish: Lanes, size: float, rate: float) -> None:
    wake(pupil, row)
    pupil.squares[row] += size
    weights = pupil.brain.rows[row]
    store(weights, plus(load(weights), times(wish, spread(rate / math.sqrt(pupil.squares[row])))))


@compiled
def push_features(pupil: Pupil, features: Features, wish: Lanes, rate: float) -> None:
    """Move the sum of the features' rows in the direction wished for."""
    size = total(times(wish, wish))
    for feature in range(features.count):
        _step(pupil, features.rows[feature], wish, size, rate)


@compiled
def push_output(pupil: Pupil, sums: Lanes, row: int, error: float, rate: float) -> Lanes:
    """Move an output by `error`, and return what that wishes of the sums."""
    wish = times(where_positive(sums, load(pupil.brain.rows[row])), spread(error))
    own_wish = times(where_positive(sums, sums), spread(error))
    _step(pupil, row, own_wish, total(times(own_wish, own_wish)), rate)
    return wish


@inlined
def teach_chance(pupil: Pupil, sums: Lanes, row: int, happened: bool, rate: float) -> Lanes:
    return push_output(pupil, sums, row, happened - logistic(output(pupil.brain, sums, row)), rate)


@inlined
def teach_amount(pupil: Pupil, sums: Lanes, row: int, amount: float, rate: float) -> Lanes:
    return push_output(pupil, sums, row, amount - output(pupil.brain, sums, row), rate)
