"""How a network's rows are declared. Their places in the table follow from the declarations alone."""

from math import prod
from typing import Any, ClassVar

from numba.core import cgutils, types
from numba.extending import typeof_impl

from ulti_core.kernel.native import native


class Rows:
    """A row for every combination of some named values, each counted from 0: a feature, or a set of outputs."""

    def __init__(self, **sizes: int) -> None:
        self.sizes = sizes

    def __len__(self) -> int:
        return prod(self.sizes.values())


class _NetworkMeta(type):
    pass


class Network(metaclass=_NetworkMeta):
    """Base class of a network. A subclass lists its `Rows`; `copies` names the cases that get separate weights.

    Each is then replaced by what compiled code needs: its first row, the step between rows, and its sizes.
    """

    declared: ClassVar[dict[str, dict[str, dict[str, int]]]] = {}
    total_rows: ClassVar[int] = 0

    def __init_subclass__(cls) -> None:
        own = {name: rows for name, rows in vars(cls).items() if isinstance(rows, Rows)}
        Network.declared[cls.__name__] = {name: rows.sizes for name, rows in own.items()}
        copies, length = own.pop("copies"), 0
        for name, rows in own.items():
            setattr(cls, name, (length, 1, *rows.sizes.values()))
            length += len(rows)
        setattr(cls, "copies", (Network.total_rows, length, *copies.sizes.values()))  # noqa: B010
        Network.total_rows += length * len(copies)


typeof_impl.register(_NetworkMeta, lambda network, _: types.Module(network))


def place_among(rows: Rows, values: tuple[int, ...]) -> int:
    """The row index for these values. Each value is clamped to its range, so it never reaches other rows."""
    raise TypeError("compiled code only")


def _place_among(builder: Any, signature: Any, rows: Any, values: Any) -> Any:
    first, step, *sizes = cgutils.unpack_tuple(builder, rows)
    place = zero = first.type(0)
    for size, value, kind in zip(sizes, cgutils.unpack_tuple(builder, values), signature.args[1], strict=True):
        value = (builder.sext if getattr(kind, "signed", False) else builder.zext)(value, first.type)
        value = builder.select(builder.icmp_signed("<", value, zero), zero, value)
        value = builder.select(builder.icmp_signed("<", value, size), value, builder.sub(size, first.type(1)))
        place = builder.add(builder.mul(place, size), value)
    return builder.add(first, builder.mul(step, place))


native(place_among, lambda rows, values: types.int64 if len(rows) == len(values) + 2 else None, _place_among)
