"""Compile an entry point once for each version of the sources, whatever the clone and however many processes ask."""

import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, event
from numba.core.compiler_lock import global_compiler_lock

from ulti_core.kernel.cache import folder_for


class Locator(caching.UserProvidedCacheLocator):  # type: ignore[misc]
    """numba's own keeps each clone's code apart, by its path. Our folder's name already tells versions apart."""

    @classmethod
    def get_suitable_cache_subpath(cls, source: str) -> str:
        return Path(source).parent.name


def keep_on_disk(dispatcher: Any) -> None:
    folder = folder_for(dispatcher.__module__)
    if folder is None:
        return
    # With only this locator, numba cannot fall back on a folder that outlives an edit.
    before = numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES = str(folder), f"{__name__}.{Locator.__name__}"
    try:
        with suppress(RuntimeError):  # it found no place, so each process compiles for itself
            dispatcher.enable_caching()
    finally:
        numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES = before
    load_or_compile, kept = dispatcher.compile, dispatcher._cache
    # Before it loads code, numba would import all that it can compile, which takes 0.2 s and which ours never needs.
    kept.load_overload = partial(_load_only, kept.load_overload)

    def in_turn(signature: Any) -> Any:
        """A second process waits for the first, and loads what that has compiled."""
        from filelock import FileLock  # slow to import, and many commands call no compiled code

        with global_compiler_lock, FileLock(folder / f"{dispatcher.__name__}.lock"):
            return load_or_compile(signature)

    dispatcher.compile = in_turn


def _load_only(load: Any, signature: Any, context: Any) -> Any:
    context.refresh = lambda: None
    try:
        return load(signature, context)
    finally:
        del context.refresh


class _CompileNotice(event.Listener):  # type: ignore[misc]
    said = False

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            print("Compiling a part of the engine. This happens once, and takes up to a minute.", file=sys.stderr)

    def on_end(self, _: object) -> None:
        pass


event.register("numba:compile", _CompileNotice())
