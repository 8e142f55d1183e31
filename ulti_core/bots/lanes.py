"""A vector of floats that lives in the processor's registers.

Every operation has one fixed order of rounding, so a bot decides alike on every machine.
"""

from typing import Annotated, Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from ulti_core.kernel.jit import Floats, Ints, Struct
from ulti_core.kernel.native import native

WIDTH = 64
PACKED_UNIT = 2.0**-11
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_ZEROS = ir.Constant(_VECTOR, None)


class Row(Struct):
    """The same in memory."""

    lanes: Annotated[Floats, "f4", WIDTH]


class PackedRow(Struct):
    """In fixed point and half the room, so that a model fits the processor's cache."""

    lanes: Annotated[Ints, "i2", WIDTH]


class Lanes:
    """Exists only in compiled code."""


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def load(row: Row | PackedRow) -> Lanes:
    raise TypeError("compiled code only")


def store(row: Row, lanes: Lanes) -> None:
    raise TypeError("compiled code only")


def spread(number: float) -> Lanes:
    """One number in every lane."""
    raise TypeError("compiled code only")


def plus(first: Lanes, second: Lanes) -> Lanes:
    raise TypeError("compiled code only")


def times(first: Lanes, second: Lanes) -> Lanes:
    raise TypeError("compiled code only")


def where_positive(gate: Lanes, lanes: Lanes) -> Lanes:
    """The lanes in which the gate is above zero; zero in the others."""
    raise TypeError("compiled code only")


def total(lanes: Lanes) -> float:
    raise TypeError("compiled code only")


def _shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), list(lanes)))


def _spread(builder: Any, _signature: Any, number: Any) -> Any:
    return _shuffle(builder, builder.insert_element(_ZEROS, number, cgutils.int32_t(0)), [0] * WIDTH)


def _total(builder: Any, _signature: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) > 0:
        vector = builder.fadd(_shuffle(builder, vector, range(half)), _shuffle(builder, vector, range(half, 2 * half)))
    return builder.fpext(builder.extract_element(vector, cgutils.int32_t(0)), ir.DoubleType())


def _pointer(builder: Any, row: Any) -> Any:
    return builder.bitcast(row, _VECTOR.as_pointer())


def _load(builder: Any, signature: Any, row: Any) -> Any:
    if signature.args[0].size == Row.dtype.itemsize:
        return builder.load(_pointer(builder, row), align=4)
    steps = builder.load(builder.bitcast(row, ir.VectorType(ir.IntType(16), WIDTH).as_pointer()), align=2)
    return builder.fmul(builder.sitofp(steps, _VECTOR), ir.Constant(_VECTOR, [PACKED_UNIT] * WIDTH))


native(load, lambda row: _LANES, _load)
native(
    store,
    lambda row, lanes: types.none,
    lambda builder, _, row, lanes: builder.store(lanes, _pointer(builder, row), align=4) and None,
)
native(spread, lambda number: _LANES(types.float32), _spread)
native(plus, lambda first, second: _LANES, lambda builder, _, first, second: builder.fadd(first, second))
native(times, lambda first, second: _LANES, lambda builder, _, first, second: builder.fmul(first, second))
native(
    where_positive,
    lambda gate, lanes: _LANES,
    lambda builder, _, gate, lanes: builder.select(builder.fcmp_ordered(">", gate, _ZEROS), lanes, _ZEROS),
)
native(total, lambda lanes: types.float64, _total)
