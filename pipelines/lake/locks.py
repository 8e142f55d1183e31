"""Locks between processes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from pipelines.lake.folder import DataFolder


@contextmanager
def exclusive(folder: DataFolder, activity: str) -> Iterator[None]:
    """Hold the lock for an activity, waiting if another process has it. A process that dies releases its locks."""
    lock = FileLock(folder.lake / "locks" / activity)
    try:
        held = lock.acquire(timeout=3)
    except Timeout:
        print(f"Waiting for another {activity} to finish.", file=sys.stderr)
        held = lock.acquire()
    with held:
        yield
