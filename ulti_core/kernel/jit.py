"""How Python becomes machine code here: two decorators, named records and named numbers."""

import hashlib
import sys
from collections.abc import Callable, MutableSequence
from enum import EnumMeta, IntEnum
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeAlias, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
import platformdirs
from numba.core import cgutils, event, types
from numba.extending import intrinsic, overload, register_jitable, typeof_impl

Function = TypeVar("Function", bound=Callable[..., Any])
Ints: TypeAlias = MutableSequence[int]
Floats: TypeAlias = MutableSequence[float]
Array: TypeAlias = np.ndarray[Any, Any]

_PACKAGE = Path(__file__).parent.parent
# Compiled code never allocates, so it needs no reference counts.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Make a function callable from other compiled functions."""
    return cast(Function, register_jitable(**_OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Like `compiled`, for a small function on a hot path."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def entry(function: Function) -> Function:
    """Make a compiled function callable from Python: cached on disk, and free of the GIL."""
    in_kernel = function.__module__.startswith(__package__)
    default_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(("kernel",) if in_kernel else ("kernel", "solver", "bots"))
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    finally:
        numba.config.CACHE_DIR = default_folder


@cache
def _cache_folder(packages: tuple[str, ...]) -> str:
    # numba misses edits in the files that a function calls into, and would keep old rules alive.
    sources = sorted(path for package in packages for path in (_PACKAGE / package).rglob("*.py"))
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
    return str(platformdirs.user_cache_path("ulti-analytics") / digest[:16])


class _CompileNotice(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            print("Compiling the engine. This happens once and takes under a minute.", file=sys.stderr)

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())


class _CodeMeta(EnumMeta):
    pass


class Code(IntEnum, metaclass=_CodeMeta):
    """An enumeration whose members are plain integers in compiled code."""

    @property
    def label(self) -> str:
        return self.name.lower()


typeof_impl.register(_CodeMeta, lambda code_class, _: types.Module(code_class))
typeof_impl.register(Code, lambda _member, _: types.int64)


class Struct:
    """A fixed record, passed by reference. Its annotations give the layout.

    A field is an `int`, `float`, `bool` or another struct, or `Annotated[type, element, *shape]`.
    """

    dtype: ClassVar[np.dtype[np.void]]

    def __init_subclass__(cls) -> None:
        fields = [_field(name, annotation) for name, annotation in cls.__annotations__.items()]
        cls.dtype = np.dtype((np.record, np.dtype(fields, align=True)))

    @classmethod
    def new(cls) -> Self:
        """A record of zeros, made from Python. Compiled code uses `local`."""
        return cast(Self, np.zeros(1, cls.dtype)[0])


def _field(name: str, annotation: Any) -> tuple[Any, ...]:
    element, *shape = get_args(annotation)[1:] if get_origin(annotation) is Annotated else (annotation,)
    return name, getattr(element, "dtype", element), tuple(shape)


Record = TypeVar("Record", bound=Struct)
typeof_impl.register(
    type,
    lambda cls, context, otherwise=typeof_impl.dispatch(type): (
        types.DType(numba.from_dtype(cls.dtype)) if issubclass(cls, Struct) else otherwise(cls, context)
    ),
)


def local(struct: type[Record]) -> Record:
    """An uninitialised record on the stack. It must not outlive the function that asks for it."""
    return struct.new()


def copy(target: Record, source: Record) -> None:
    """Overwrite one record with another."""
    for name in source.dtype.names or ():
        setattr(target, name, getattr(source, name))


def clear(target: Struct) -> None:
    """Fill a record with zeros."""
    copy(target, np.zeros(1, target.dtype)[0])


def count(mask: int) -> int:
    """The number of set bits."""
    return int(mask).bit_count()


def lowest(mask: int) -> int:
    """The position of the lowest set bit."""
    return int(mask & -mask).bit_length() - 1


def highest(mask: int) -> int:
    """The position of the highest set bit."""
    return int(mask).bit_length() - 1


def _instruction(function: Callable[[int], int], emit: Callable[..., Any]) -> None:
    @intrinsic  # type: ignore[untyped-decorator]
    def native(_typing: Any, mask: Any) -> Any:
        return types.int64(types.int64), lambda _context, builder, _signature, args: emit(builder, args[0])

    overload(function, jit_options={"forceinline": True, **_OPTIONS})(lambda mask: lambda mask: native(mask))


_instruction(count, lambda builder, mask: builder.ctpop(mask))
_instruction(lowest, lambda builder, mask: builder.cttz(mask, cgutils.false_bit))
_instruction(highest, lambda builder, mask: builder.sub(mask.type(63), builder.ctlz(mask, cgutils.false_bit)))


@numba.extending.type_callable(local)  # type: ignore[untyped-decorator]
def _type_local(_typing: Any) -> Any:
    return lambda struct: struct.dtype


@numba.extending.lower_builtin(local, types.DType)  # type: ignore[untyped-decorator]
def _lower_local(context: Any, builder: Any, signature: Any, _args: Any) -> Any:
    with builder.goto_entry_block():
        slot = builder.alloca(context.get_data_type(signature.return_type))
    slot.align = 32
    return slot


@numba.extending.type_callable(copy)  # type: ignore[untyped-decorator]
def _type_copy(_typing: Any) -> Any:
    return lambda target, source: types.none if target == source else None


@numba.extending.lower_builtin(copy, types.Record, types.Record)  # type: ignore[untyped-decorator]
def _lower_copy(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, args[0], args[1], cgutils.intp_t(signature.args[0].size), 1)
    return context.get_dummy_value()


@numba.extending.type_callable(clear)  # type: ignore[untyped-decorator]
def _type_clear(_typing: Any) -> Any:
    return lambda target: types.none


@numba.extending.lower_builtin(clear, types.Record)  # type: ignore[untyped-decorator]
def _lower_clear(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    cgutils.memset(builder, args[0], cgutils.intp_t(signature.args[0].size), 0)
    return context.get_dummy_value()
