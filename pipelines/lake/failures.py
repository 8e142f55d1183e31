"""Runs that failed, kept where the dashboard can see them until the same work succeeds or they are dismissed."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from pipelines.lake.disk import is_full_disk
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from ulti_core.errors import UltiError
from ulti_core.text.languages import from_store, spoken, to_store

_LONGEST = 2000


class Failure(msgspec.Struct):
    work: str
    at: datetime
    message: str
    wordings: tuple[str | None, str | None] = None, None  # translatable forms of `work` and `message`

    def in_words(self) -> tuple[str, ...]:
        """The work and the message, in the reader's language."""
        return tuple(map(spoken, map(from_store, (self.work, self.message), self.wordings)))


def _path(folder: DataFolder, work: str) -> Path:
    return folder.lake / "failures" / f"{hashlib.sha256(work.encode()).hexdigest()[:16]}.json"


def record(folder: DataFolder, work: str, message: str) -> None:
    with suppress(OSError):  # the disk may be what failed
        _path(folder, work).parent.mkdir(exist_ok=True)
        message = message if len(message) <= _LONGEST else message[:_LONGEST]
        failure = Failure(str(work), datetime.now(UTC), str(message), (to_store(work)[1], to_store(message)[1]))
        _path(folder, work).write_bytes(msgspec.json.encode(failure))


def clear(folder: DataFolder, work: str) -> None:
    _path(folder, work).unlink(missing_ok=True)


@contextmanager
def recording(folder: DataFolder, *works: str) -> Iterator[None]:
    """Record an exception as the failure of these works and re-raise it; on success, clear their earlier failures."""
    try:
        yield
    except Exception as error:
        message = error.message if isinstance(error, UltiError) else str(error)
        for work in works:
            record(folder, work, tell("upkeep.full_disk") if is_full_disk(error) else message)
        raise
    for work in works:
        clear(folder, work)


def open_failures(folder: DataFolder) -> list[Failure]:
    failures = []
    for path in (folder.lake / "failures").glob("*.json"):
        with suppress(OSError, msgspec.DecodeError):
            failures.append(msgspec.json.decode(path.read_bytes(), type=Failure))
    return sorted(failures, key=lambda failure: failure.at, reverse=True)
