"""The fitted model: small networks, each with one hidden layer over a few categorical features.

All weights are rows of one table. A network owns a stretch of it: first its outputs, then a row for
each value of each feature, in the order in which `note` is called.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Annotated

import numpy as np

from ulti_core.bots.lanes import Lanes, PackedRow, load, plus, spread, times, total, where_positive
from ulti_core.kernel.jit import Ints, Struct, inlined

# Rows for one network of each kind, and how many there are of that kind.
CARD_ROWS, HAND_ROWS, DISCARD_ROWS, CALL_ROWS, KONTRA_ROWS, TELL_ROWS = 1856, 1024, 640, 1152, 1024, 896
_STRETCHES = (28 * CARD_ROWS, 2 * HAND_ROWS, 2 * DISCARD_ROWS, 2 * CALL_ROWS, 4 * KONTRA_ROWS, 4 * TELL_ROWS)
CARD_NETS, HAND_NETS, DISCARD_NETS, CALL_NETS, KONTRA_NETS, TELL_NETS, ROWS = accumulate(_STRETCHES, initial=0)

_LOGIT_STEPS, _LOGIT_LIMIT = 64, 10
# A table, rounded, because exp() differs in its last digit from one system to another.
_LOGISTIC = np.round(
    1 / (1 + np.exp(-(np.arange(-_LOGIT_LIMIT * _LOGIT_STEPS, _LOGIT_LIMIT * _LOGIT_STEPS + 1) + 0.5) / _LOGIT_STEPS)),
    7,
)


class Brain(Struct):
    rows: Annotated[Sequence[PackedRow], PackedRow, ROWS]


class Features(Struct):
    outputs: int  # the network's first row
    next_row: int
    count: int
    rows: Annotated[Ints, int, 24]


@inlined
def begin(features: Features, net: int, outputs: int) -> None:
    features.outputs, features.next_row, features.count = net, net + outputs, 0


@inlined
def note(features: Features, value: int, values: int) -> None:
    """Add a feature that has this value, from 0 to `values - 1`."""
    note_shared(features, value)
    features.next_row += values


@inlined
def note_shared(features: Features, value: int) -> None:
    """Add a feature that shares its rows with the next one."""
    features.rows[features.count] = features.next_row + value
    features.count += 1


@inlined
def summed(brain: Brain, features: Features) -> Lanes:
    lanes = spread(0.0)
    for feature in range(features.count):
        lanes = plus(lanes, load(brain.rows[features.rows[feature]]))
    return lanes


@inlined
def output(brain: Brain, sums: Lanes, row: int) -> float:
    return total(times(where_positive(sums, sums), load(brain.rows[row])))


@inlined
def logistic(logit: float) -> float:
    return float(_LOGISTIC[int((min(max(logit, -_LOGIT_LIMIT), _LOGIT_LIMIT) + _LOGIT_LIMIT) * _LOGIT_STEPS)])


@inlined
def odds(logit: float) -> float:
    """About exp(logit)."""
    return logistic(logit) / (1 - logistic(logit))
