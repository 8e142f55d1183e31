"""SIMD vectors of 64 numbers, and the operations on them, for compiled code.

A model plays in fixed point, which is exact, and is trained in floats with one fixed order of rounding. So a bot
decides alike on every machine.
"""

from typing import Annotated, Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import models, register_model

from ulti_core.kernel.jit import Floats, Ints, Struct
from ulti_core.kernel.native import native

WIDTH = 64
PACKED_UNIT = 2.0**-10
_FLOATS, _STEPS, _PRODUCTS = (ir.VectorType(each, WIDTH) for each in (ir.FloatType(), ir.IntType(16), ir.IntType(32)))


class LaneRow(Struct):
    """A vector of floats, as stored in memory."""

    lanes: Annotated[Floats, "f4", WIDTH]


class PackedRow(Struct):
    """A vector stored in 16-bit fixed point: half the size, so that a model fits the processor's cache."""

    lanes: Annotated[Ints, "i2", WIDTH]


class Lanes:
    """A vector in registers, in compiled code only. It is fixed point or float, like the row it was loaded from."""


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_PLAIN, _PACKED = _LanesType("Lanes"), _LanesType("PackedLanes")
register_model(_LanesType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _STEPS if kind == _PACKED else _FLOATS)
)


def load(row: LaneRow | PackedRow) -> Lanes:
    raise TypeError("compiled code only")


def store(row: LaneRow | PackedRow, lanes: Lanes) -> None:
    raise TypeError("compiled code only")


def plus(first: Lanes, second: Lanes) -> Lanes:
    raise TypeError("compiled code only")


def minus(first: Lanes, second: Lanes) -> Lanes:
    raise TypeError("compiled code only")


def where_positive(gate: Lanes, lanes: Lanes) -> Lanes:
    """Keep `lanes` where `gate` is above zero, and give zero elsewhere."""
    raise TypeError("compiled code only")


def dot(first: Lanes, second: Lanes) -> float:
    raise TypeError("compiled code only")


def spread(number: float) -> Lanes:
    """A vector with this number in every lane. This and `times` work on floats only, never on fixed point."""
    raise TypeError("compiled code only")


def times(first: Lanes, second: Lanes) -> Lanes:
    raise TypeError("compiled code only")


def _shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(cgutils.int32_t, len(lanes)), list(lanes)))


def _spread(builder: Any, _signature: Any, number: Any) -> Any:
    return _shuffle(builder, builder.insert_element(_FLOATS(None), number, cgutils.int32_t(0)), [0] * WIDTH)


def _where_positive(builder: Any, _signature: Any, gate: Any, lanes: Any) -> Any:
    compare = builder.icmp_signed if gate.type == _STEPS else builder.fcmp_ordered
    return builder.select(compare(">", gate, gate.type(None)), lanes, lanes.type(None))


def _dot(builder: Any, _signature: Any, first: Any, second: Any) -> Any:
    if first.type == _STEPS:
        kind = ir.FunctionType(cgutils.int32_t, [_PRODUCTS])
        add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{WIDTH}i32")
        steps = builder.call(add_up, [builder.mul(builder.sext(first, _PRODUCTS), builder.sext(second, _PRODUCTS))])
        return builder.fmul(builder.sitofp(steps, ir.DoubleType()), ir.DoubleType()(PACKED_UNIT**2))
    vector = builder.fmul(first, second)
    while (half := vector.type.count // 2) > 0:
        vector = builder.fadd(_shuffle(builder, vector, range(half)), _shuffle(builder, vector, range(half, 2 * half)))
    return builder.fpext(builder.extract_element(vector, cgutils.int32_t(0)), ir.DoubleType())


def _kind_of(row: Any) -> Any:
    return _PLAIN if row.size == LaneRow.dtype.itemsize else _PACKED


def _load(builder: Any, signature: Any, row: Any) -> Any:
    vector = _STEPS if signature.return_type == _PACKED else _FLOATS
    return builder.load(builder.bitcast(row, vector.as_pointer()), align=2)


def _store(builder: Any, _signature: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, builder.bitcast(row, lanes.type.as_pointer()), align=2)


def _either_way(packed: str, plain: str) -> Any:
    return lambda builder, _, first, second: getattr(builder, packed if first.type == _STEPS else plain)(first, second)


def _alike(first: Any, second: Any) -> Any:
    return first if first == second else None


native(load, _kind_of, _load)
native(store, lambda row, lanes: types.none if _kind_of(row) == lanes else None, _store)
native(plus, _alike, _either_way("add", "fadd"))
native(minus, _alike, _either_way("sub", "fsub"))
native(where_positive, _alike, _where_positive)
native(dot, lambda first, second: _alike(first, second) and types.float64, _dot)
native(spread, lambda number: _PLAIN(types.float32), _spread)
native(times, _alike, lambda builder, _, first, second: builder.fmul(first, second))
