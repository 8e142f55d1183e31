"""Atomic file writes, checksums, and checks for free disk space."""

import errno
import hashlib
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from ulti_core.errors import UltiError

UNFINISHED = ".unfinished"


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A scratch path to write to. The file appears under its real name only when it is complete."""
    scratch = path.with_name(f".{uuid.uuid4().hex}{UNFINISHED}")
    try:
        yield scratch
        flush(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_whole(path: Path, content: str | bytes) -> None:
    """Write a file that appears only when it is complete. Text is written as UTF-8."""
    with whole_file(path) as scratch:
        if isinstance(content, str):
            scratch.write_text(content, encoding="utf-8")
        else:
            scratch.write_bytes(content)


def flush(path: Path) -> None:
    if path.is_dir() and os.name == "nt":
        return
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def cached_checksum(path: Path) -> str:
    return _checksum_as_of(path, path.stat().st_ctime_ns)


@lru_cache(maxsize=100_000)
def _checksum_as_of(path: Path, _changed: int) -> str:
    return checksum(path)


def require_space(folder: DataFolder, needed: int) -> None:
    needed += 16 << 20
    free = shutil.disk_usage(folder.lake).free
    if free < needed:
        raise UltiError(tell("upkeep.needs_space", needed=needed >> 20, folder=folder.root, free=free >> 20))


def is_full_disk(error: BaseException) -> bool:
    """Whether an error means a full disk, be it from the operating system, SQLite, Arrow or DuckDB."""
    return getattr(error, "sqlite_errorname", "") == "SQLITE_FULL" or os.strerror(errno.ENOSPC) in str(error)
