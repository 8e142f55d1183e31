"""What `ulti up` is still preparing, kept where the dashboard can see it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from pipelines.lake import failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell

STEPS = ("deals", "samples", "drills", "studies", "bots", "coach")


@contextmanager
def planned(folder: DataFolder, steps: tuple[str, ...]) -> Iterator[None]:
    """Mark these steps as pending, until each has run or the block ends."""
    shutil.rmtree(folder.preparing, ignore_errors=True)
    folder.preparing.mkdir(parents=True)
    try:
        for name in steps:
            (folder.preparing / name).touch()
        yield
    finally:
        shutil.rmtree(folder.preparing, ignore_errors=True)


@contextmanager
def step(folder: DataFolder, name: str) -> Iterator[None]:
    with failures.recording(folder, tell("work.first_start", step=name)):
        yield
    (folder.preparing / name).unlink(missing_ok=True)


def pending(folder: DataFolder) -> list[str]:
    return [name for name in STEPS if (folder.preparing / name).exists()]
