"""Batches: folders of Parquet files that are staged, sealed with a manifest, and published by one rename."""

import hashlib
import os
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from pipelines.lake.folder import DataFolder
from ulti_core.errors import UltiError

FORMAT = 1
MANIFEST = "manifest.json"
PRUNED = "pruned"  # an empty file that marks a batch whose deals were freed
DEALS_PREFIX = "simulated-"
SERIES_SIZE = 10**9  # a simulated deal's id is its series times this, plus its number
_UNFINISHED = ".unfinished"


class DamagedBatch(UltiError):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"The batch {name} is damaged: {problem}. Run `ulti doctor`.")
        self.name, self.problem = name, problem


class Stream(msgspec.Struct, frozen=True):
    """Deals `start` up to `stop` of a series: one rule set, one population, one seed."""

    series: int
    rules: str
    population: str
    seed: int
    night: date | None
    seating: str  # the players and match length, if there are matches
    start: int
    stop: int

    @property
    def key(self) -> tuple[object, ...]:
        return self.rules, self.population, self.seed, self.night, self.seating


class StoredFile(msgspec.Struct):
    size: int
    sha256: str


class StoredRules(msgspec.Struct):
    name: str
    options: dict[str, Any]


class Manifest(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    created: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC))
    rule_sets: dict[str, StoredRules] = {}  # by label
    streams: list[Stream] = []
    counters: dict[str, int] = {}  # the last run number and deal id that imports have used
    topics: list[str] = []  # what a study covered
    files: dict[str, StoredFile] = {}


class _Version(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class Batch:
    path: Path
    manifest: Manifest

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def is_pruned(self) -> bool:
        return (self.path / PRUNED).exists()

    def files(self) -> dict[str, StoredFile]:
        """The files that should be there."""
        freed = self.manifest.streams and self.is_pruned
        return {name: file for name, file in self.manifest.files.items() if not (freed and is_shard(name))}


def is_shard(file_name: str) -> bool:
    return file_name.startswith(DEALS_PREFIX)


def open_batch(path: Path) -> Batch:
    try:
        data = (path / MANIFEST).read_bytes()
        version = msgspec.json.decode(data, type=_Version).format
        if version > FORMAT:
            raise UltiError(
                f"The batch {path.name} has format {version}, and this release reads formats up to {FORMAT}. "
                "Upgrade Ulti Analytics to use this data folder."
            )
        return Batch(path, msgspec.json.decode(data, type=Manifest))
    except (OSError, msgspec.DecodeError, UnicodeError):
        raise DamagedBatch(path.name, "its manifest cannot be read") from None


def batch_paths(folder: DataFolder, kind: str = "") -> list[Path]:
    if not folder.batches.exists():
        return []
    with os.scandir(folder.batches) as entries:
        names = sorted(entry.name for entry in entries if entry.name.startswith(kind) and entry.is_dir())
    return [folder.batches / name for name in names]


def batches(folder: DataFolder, kind: str = "") -> list[Batch]:
    """The published batches, oldest first within each kind."""
    return [open_batch(path) for path in batch_paths(folder, kind)]


def manifests_ever(folder: DataFolder, kind: str) -> Iterator[Manifest]:
    """Those of the published batches, and those that can still be read of the batches set aside."""
    yield from (batch.manifest for batch in batches(folder, kind))
    for path in folder.damaged.glob(f"{kind}-*"):
        with suppress(DamagedBatch):
            yield open_batch(path).manifest


def check_files(batch: Batch, thorough: bool) -> None:
    """Raise `DamagedBatch` unless the files are those sealed. Only `thorough` reads the large ones."""
    files = batch.files()
    for path in batch.path.glob("*.parquet"):
        if path.name not in batch.manifest.files:
            raise DamagedBatch(batch.name, f"{path.name} does not belong to it")
    for name, sealed in files.items():
        path = batch.path / name
        if not path.is_file():
            raise DamagedBatch(batch.name, f"{name} is missing")
        is_read = thorough or not is_shard(name)
        if path.stat().st_size != sealed.size or (
            is_read and (checksum if thorough else _remembered_checksum)(path) != sealed.sha256
        ):
            raise DamagedBatch(batch.name, f"{name} has changed since it was stored")


def next_name(folder: DataFolder, kind: str) -> str:
    """The name for a new batch. Call it under the lock for that kind."""
    used = [*batch_paths(folder, kind), *folder.damaged.glob(f"{kind}-*")]
    numbers = [int(number) for path in used if (number := path.name.removeprefix(f"{kind}-")).isdigit()]
    return f"{kind}-{max(numbers, default=0) + 1:06}"


@contextmanager
def exclusive(folder: DataFolder, activity: str) -> Iterator[None]:
    """One writer of a kind at a time. The system frees the lock of a process that dies."""
    path = folder.lake / "locks" / activity
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(path)
    try:
        lock.acquire(timeout=3)
    except Timeout:
        print(f"Waiting for another {activity} to finish.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def is_locked(folder: DataFolder, activity: str) -> bool:
    try:
        with FileLock(folder.lake / "locks" / activity, timeout=0):
            return False
    except Timeout:
        return True


def fresh_stage(folder: DataFolder, kind: str) -> Path:
    """An empty staging folder, in place of whatever a dead run left. Call it under the lock for that kind."""
    stage = folder.staging / kind
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    return stage


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """A scratch path to write to. The file appears under its real name only when it is complete."""
    scratch = path.with_name(f".{uuid.uuid4().hex}{_UNFINISHED}")
    try:
        yield scratch
        _flush(scratch)
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def _flush(path: Path) -> None:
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


def _remembered_checksum(path: Path) -> str:
    return _checksum_as_of(path, path.stat().st_ctime_ns)


@lru_cache(maxsize=100_000)
def _checksum_as_of(path: Path, _changed: int) -> str:
    return checksum(path)


def publish(folder: DataFolder, stage: Path, name: str, manifest: Manifest) -> Batch:
    """Seal a staging folder's Parquet files, drop the rest, and make it a batch."""
    for path in sorted(stage.iterdir()):
        if path.suffix == ".parquet":
            _flush(path)
            manifest.files[path.name] = StoredFile(path.stat().st_size, checksum(path))
        elif path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    with whole_file(stage / MANIFEST) as scratch:
        scratch.write_bytes(msgspec.json.encode(manifest))
    _flush(stage)
    folder.batches.mkdir(parents=True, exist_ok=True)
    stage.rename(folder.batches / name)
    _flush(folder.batches)
    return Batch(folder.batches / name, manifest)


def require_space(folder: DataFolder, needed: int) -> None:
    needed += 16 << 20
    free = shutil.disk_usage(folder.lake).free
    if free < needed:
        raise UltiError(
            f"This needs about {needed >> 20:,} MB of disk, and {folder.root} has {free >> 20:,} MB free. "
            "Free some space, perhaps with `ulti prune`, and run it again."
        )
