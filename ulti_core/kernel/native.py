"""Machine instructions and stack records, which numba does not offer. Each has the same meaning in Python."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from ulti_core.kernel.jit import Struct

Record = TypeVar("Record", bound=Struct)


def native(function: Callable[..., Any], typer: Callable[..., Any], emit: Callable[..., Any]) -> None:
    """Teach numba a function: `typer` gives its signature, and `emit` its LLVM code from a builder and arguments."""
    type_callable(function)(lambda _context: typer)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = emit(builder, signature, *arguments)
        return context.get_dummy_value() if result is None else result

    lower_builtin(function, types.VarArg(types.Any))(lower)


def local(struct: type[Record]) -> Record:
    """An uninitialised record on the stack. It must not outlive the function that asks for it."""
    return struct.new()


def _allocate(builder: Any, signature: Any, _struct: Any) -> Any:
    with builder.goto_entry_block():
        slot = builder.alloca(ir.ArrayType(ir.IntType(8), signature.return_type.size))
    slot.align = 64
    return slot


def copy(target: Record, source: Record) -> None:
    """Overwrite one record with another."""
    for name in source.dtype.names or ():
        setattr(target, name, getattr(source, name))


def clear(target: Struct) -> None:
    """Fill a record with zeros."""
    copy(target, np.zeros(1, target.dtype)[0])


def _size(signature: Any) -> Any:
    return cgutils.intp_t(signature.args[0].size)


native(local, lambda struct: struct.dtype, _allocate)
native(
    copy,
    lambda target, source: types.none if target == source else None,
    lambda builder, signature, target, source: cgutils.raw_memcpy(builder, target, source, _size(signature), 1),
)
native(
    clear,
    lambda target: types.none,
    lambda builder, signature, target: cgutils.memset(builder, target, _size(signature), 0),
)


def call_at(address: int, arguments: tuple[object, ...]) -> int:
    """Call an entry point by its address, so that the caller is compiled without it. Nothing checks the types."""
    raise TypeError("compiled code only")


@lower_builtin(call_at, types.Integer, types.BaseTuple)  # type: ignore[untyped-decorator]
def _call_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    convention, kinds, values = context.call_conv, list(signature.args[1]), cgutils.unpack_tuple(builder, arguments[1])
    function = builder.inttoptr(arguments[0], convention.get_function_type(types.int64, kinds).as_pointer())
    return convention.call_function(builder, function, types.int64, kinds, values)[1]


type_callable(call_at)(lambda _context: lambda address, arguments: types.int64)


def count(mask: int) -> int:
    """The number of set bits."""
    return int(mask).bit_count()


def lowest(mask: int) -> int:
    """The position of the lowest set bit."""
    return int(mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    """The position of the highest set bit."""
    return int(mask).bit_length() - 1


def pick(condition: bool, then: int, otherwise: int) -> int:
    """A choice without a jump, for conditions that the processor cannot predict."""
    return then if condition else otherwise


def _select(builder: Any, _signature: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    choice = builder.select(condition, then, otherwise)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


def _of_mask(mask: Any) -> Any:
    return types.int64(types.int64)


native(count, _of_mask, lambda builder, _, mask: builder.ctpop(mask))
native(lowest, _of_mask, lambda builder, _, mask: builder.cttz(mask, cgutils.false_bit))
native(highest, _of_mask, lambda builder, _, mask: builder.sub(mask.type(63), builder.ctlz(mask, cgutils.false_bit)))
native(pick, lambda condition, then, otherwise: types.int64(types.boolean, types.int64, types.int64), _select)
