"""Access the kernel's records as plain bytes, to speed up the calls that Python makes at every move.

numpy takes a microsecond to find a field of a record, and several to describe the record to numba, which only wants
its address. A move itself takes far less.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

from ulti_core.kernel.codes import Phase
from ulti_core.kernel.jit import Array, Struct
from ulti_core.kernel.state import Board, Seat, Table

Record = TypeVar("Record", bound=Struct)


def direct(entry: Callable[..., Any], *examples: object) -> Callable[..., Any]:
    """Compile an entry point for the types of `examples`. The result accepts a record's bytes, and checks no types."""
    return cast(Callable[..., Any], cast(Any, entry).compile(tuple(map(numba.typeof, examples))))


def address_of(entry: Callable[..., Any], *examples: object) -> int:
    """Compile an entry point as `direct` does, and return the address of its machine code, for `call_at`."""
    direct(entry, *examples)
    compiled = cast(Any, entry).overloads[tuple(map(numba.typeof, examples))]
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def bytes_of(record: Any) -> Array:
    """View a record as an array of bytes that shares its memory."""
    return np.frombuffer(record, np.uint8)


def record_of(struct: type[Record], memory: Array) -> Record:
    """A record that holds a copy of these bytes."""
    return cast(Record, np.frombuffer(memory.copy(), struct.dtype)[0])


def _offset(struct: type[Struct], field: str) -> int:
    assert struct.dtype.fields
    return struct.dtype.fields[field][1]


def _span(struct: type[Struct], first: int, index: int = 0) -> slice:
    size = struct.dtype.itemsize
    return slice(first + index * size, first + (index + 1) * size)


_BOARD = _span(Board, _offset(Table, "board"))
_SEATS = [_span(Seat, _offset(Table, "seats"), seat) for seat in range(3)]
_PHASE, _TURN = (_offset(Board, field) // 8 for field in ("phase", "turn"))
_NUMBER = _offset(Seat, "number") // 8
_OVER = int(Phase.OVER)


def is_turn_of(board: Array, seat: Array) -> bool:
    return board.data.cast("q")[_TURN] == seat.data.cast("q")[_NUMBER]


class TableMemory:
    """Byte views of a table, its board and its seats. They share the table's memory, so they are always current."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.whole = whole = bytes_of(table)
        self.board = whole[_BOARD]
        self.seats = [whole[span] for span in _SEATS]
        self._words = self.board.data.cast("q")

    def __reduce__(self) -> tuple[Any, ...]:
        return TableMemory, (self.table,)

    def is_over(self) -> bool:
        return self._words[_PHASE] == _OVER

    def turn(self) -> int:
        return self._words[_TURN]
