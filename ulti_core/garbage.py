"""When Python's garbage collector runs."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_A_COLLECTION = 1_500_000


@contextmanager
def rare_garbage_collection() -> Iterator[None]:
    """Collecting while modules load or records pile up frees nothing, and would take half the time."""
    before = gc.get_threshold()
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*before)
