"""Compile inner functions only as far as linking needs.

numba optimises every function, with all that it calls, and turns it into machine code. Ours are only ever
linked into an entry point, which does both again, so skipping this halves the first compile. It reaches
into numba, which is why pyproject.toml holds numba to one minor version.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _UnfinishedLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    @property
    def codegen(self) -> Any:
        # With no machine code, there is no place for the function's Python environment. It needs none.
        return SimpleNamespace(set_env=lambda name, environment: None) if self._finalized else self._codegen


class LinkOnlyCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _library: Any, *arguments: Any) -> None:
        super().__init__(typing, target, _UnfinishedLibrary(target.codegen(), "inner"), *arguments)
