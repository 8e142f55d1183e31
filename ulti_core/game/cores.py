"""The kernel releases the GIL, so threads put it on every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_cores(work: Callable[[Task], Result], tasks: Iterable[Task], cores: int | None = None) -> list[Result]:
    """The results, in order. By default it takes all cores."""
    if cores == 1:
        return list(map(work, tasks))
    with ThreadPoolExecutor(cores or all_cores()) as pool:
        return list(pool.map(work, tasks))
