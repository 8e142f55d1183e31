"""Run a network: `note` its features, add up their rows of weights, and read its outputs from the sum."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ulti_core.bots.network.declaring import Rows, place_among
from ulti_core.bots.network.lanes import Lanes, PackedRow, dot, load, plus, where_positive
from ulti_core.bots.network.layout import ROWS
from ulti_core.kernel.jit import Ints, Struct, inlined

_LOGIT_STEPS, _LOGIT_LIMIT = 64, 10
# The logistic function as a rounded table, because exp() differs in its last digit between systems.
_LOGISTIC = np.round(
    1 / (1 + np.exp(-(np.arange(-_LOGIT_LIMIT * _LOGIT_STEPS, _LOGIT_LIMIT * _LOGIT_STEPS + 1) + 0.5) / _LOGIT_STEPS)),
    7,
)


class Brain(Struct):
    rows: Annotated[Sequence[PackedRow], PackedRow, ROWS]
    expert: int  # the address of `search.think`, if an expert sits at the table
    padding: Annotated[Ints, int, 7]  # up to a whole cache line


class Features(Struct):
    first_row: int  # where the rows of the network in use begin
    count: int
    rows: Annotated[Ints, int, 48]


@inlined
def begin(features: Features, copies: Rows, *case: int) -> None:
    features.first_row, features.count = place_among(copies, case), 0


@inlined
def row_of(features: Features, rows: Rows, *values: int) -> int:
    return features.first_row + place_among(rows, values)


@inlined
def note(features: Features, feature: Rows, *values: int) -> None:
    features.rows[features.count] = features.first_row + place_among(feature, values)
    features.count += 1


@inlined
def summed(brain: Brain, features: Features) -> Lanes:
    lanes = load(brain.rows[np.uint64(features.rows[0])])  # type: ignore[call-overload]
    for feature in range(1, features.count):
        lanes = plus(lanes, load(brain.rows[np.uint64(features.rows[feature])]))  # type: ignore[call-overload]
    return lanes


@inlined
def sum_and_clear(brain: Brain, features: Features) -> Lanes:
    """Sum the noted features' rows and clear the list, so that a part shared by many cases is summed only once."""
    lanes, features.count = summed(brain, features), 0
    return lanes


@inlined
def output(brain: Brain, sums: Lanes, row: int) -> float:
    return dot(where_positive(sums, sums), load(brain.rows[row]))


@inlined
def logistic(logit: float) -> float:
    return float(_LOGISTIC[int((min(max(logit, -_LOGIT_LIMIT), _LOGIT_LIMIT) + _LOGIT_LIMIT) * _LOGIT_STEPS)])


@inlined
def rough_exp(logit: float) -> float:
    """About exp(logit), from the table, so that every machine gets the same."""
    return logistic(logit) / (1 - logistic(logit))
