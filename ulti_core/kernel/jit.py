"""How Python becomes machine code here: two decorators, named records and named numbers."""

from collections.abc import Callable, MutableSequence
from enum import EnumMeta, IntEnum
from typing import Annotated, Any, ClassVar, Self, TypeAlias, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.core import types
from numba.extending import register_jitable, typeof_impl

from ulti_core.kernel.keeping import keep_on_disk
from ulti_core.kernel.linking import LinkOnlyCompiler

Function = TypeVar("Function", bound=Callable[..., Any])
Ints: TypeAlias = MutableSequence[int]
Floats: TypeAlias = MutableSequence[float]
Array: TypeAlias = np.ndarray[Any, Any]

# Compiled code never allocates, so it needs no reference counts.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER = {**_OPTIONS, "pipeline_class": LinkOnlyCompiler}


def compiled(function: Function) -> Function:
    """Make a function callable from other compiled functions."""
    return cast(Function, register_jitable(forceinline=False, **_INNER)(function))  # or callers would decide


def inlined(function: Function) -> Function:
    """Like `compiled`, for a small function on a hot path."""
    return cast(Function, register_jitable(forceinline=True, **_INNER)(function))


def recursive(function: Function) -> Function:
    """Like `compiled`, for a function that calls itself. Give it no constant as an argument."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_INNER)(function))


def entry(function: Function) -> Function:
    """Make a compiled function callable from Python: cached on disk, and free of the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    keep_on_disk(dispatcher)
    return cast(Function, dispatcher)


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


# In compiled code a struct's class stands for its layout.
_type_of_other_class = typeof_impl.dispatch(type)
typeof_impl.register(
    type,
    lambda cls, context: (
        types.DType(numba.from_dtype(cls.dtype)) if issubclass(cls, Struct) else _type_of_other_class(cls, context)
    ),
)
