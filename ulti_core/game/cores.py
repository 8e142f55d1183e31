"""Run work on every core. Threads are enough, since the kernel releases the GIL."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_cores(work: Callable[[Task], Result], tasks: Iterable[Task], cores: int | None = None) -> list[Result]:
    """Map `work` over the tasks on threads, one per core by default, and return the results in order."""
    if cores == 1:
        return list(map(work, tasks))
    with ThreadPoolExecutor(cores or all_cores()) as pool:
        return list(pool.map(work, tasks))
