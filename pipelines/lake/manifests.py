"""A batch: a folder of Parquet files, and the manifest that says which they are."""

import hashlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from pipelines.lake.disk import cached_checksum, checksum, write_whole
from ulti_core.errors import UltiError

FORMAT = 3
MANIFEST = "manifest.json"
PRUNED = "pruned"  # an empty file that marks a batch whose deals were freed
SIMULATED = "simulated"  # the one kind of file that comes in many pieces, and can be pruned
DEALS_PREFIX = f"{SIMULATED}-"
SERIES_SIZE = 10**9  # a simulated deal's id is its series times this, plus its number
_FIRST_SEALED_FORMAT = 3
_SEAL = b',"seal":"'
_COUNTS = re.compile(r"\w+_counts(-\w+)?\.parquet")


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

    def overlaps(self, other: "Stream") -> bool:
        """Whether they share deals, or deals' ids."""
        is_related = self.key == other.key or self.series == other.series
        return is_related and self.start < other.stop and other.start < self.stop


class StoredFile(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    size: int
    sha256: str
    shape: str | None = None  # a hash of its column names. It only speeds up reading, and may be missing

    @classmethod
    def of(cls, path: Path) -> "StoredFile":
        from pyarrow.parquet import read_schema  # a query needs no pyarrow

        return cls(path.stat().st_size, checksum(path), hash_of_columns(read_schema(path).names))


class StoredRules(msgspec.Struct):
    name: str
    options: dict[str, Any]


class Manifest(msgspec.Struct, kw_only=True, frozen=True):
    format: int = FORMAT
    created: datetime = msgspec.field(default_factory=lambda: datetime.now(UTC))
    # The lake's id and the batch's name when it was published, by which a copy is detected. None in format 1.
    lake: str | None = None
    name: str | None = None
    rule_sets: dict[str, StoredRules] = {}  # by label
    streams: list[Stream] = []
    counters: dict[str, int] = {}  # a copy of the ledger's counters, or how many deals were reviewed
    topics: list[str] = []  # what a study covered
    stamp: str = ""  # the stamp of the ledger page that this batch mirrors
    files: dict[str, StoredFile] = {}


class _Version(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class Batch:
    """A batch's folder and manifest, as they were when it was opened."""

    path: Path
    manifest: Manifest
    is_pruned: bool = False

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def kind(self) -> str:
        return self.name.partition("-")[0]

    def files(self) -> dict[str, StoredFile]:
        """The files that should be there."""
        return {name: file for name, file in self.manifest.files.items() if not (self.is_pruned and is_shard(name))}

    @cached_property
    def contents(self) -> dict[str, list[str]]:
        """The names of its files, by kind of file."""
        return by_kind(self.files())


def is_shard(file_name: str) -> bool:
    return file_name.startswith(DEALS_PREFIX)


def is_counts(file_name: str) -> bool:
    """Whether a file holds counts. These derive from a batch's rows, and are all that a sealed batch can gain."""
    return bool(_COUNTS.fullmatch(file_name))


def by_kind(file_names: Iterable[str]) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {}
    for name in file_names:
        kinds.setdefault(SIMULATED if is_shard(name) else name.removesuffix(".parquet"), []).append(name)
    return kinds


def hash_of_columns(columns: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(columns).encode()).hexdigest()[:6]


def shard_name(columns: Iterable[str], series: int, start: int, stop: int) -> str:
    return f"{DEALS_PREFIX}s{hash_of_columns(columns)}-{series:06}-{start:09}-{stop:09}.parquet"


def series_of(shard: str) -> int:
    return int(shard.split("-")[-3])


def alike_shards(shard: str) -> str:
    """A glob for the shards with the same columns as this one. Format 1's names have no hash of the columns."""
    shape = shard.split("-")[1]
    return f"{DEALS_PREFIX}{'[0-9]' if shape.isdigit() else f'{shape}-'}*.parquet"


def open_batch(path: Path) -> Batch:
    try:
        found = os.stat(f"{path}/{MANIFEST}")  # noqa: PTH116
        manifest = _manifest_as_of(path, found.st_ino, found.st_ctime_ns)
    except (OSError, msgspec.DecodeError, UnicodeError):
        raise DamagedBatch(path.name, "its manifest cannot be read") from None
    return Batch(path, manifest, bool(manifest.streams) and (path / PRUNED).exists())


@lru_cache(maxsize=10_000)
def _manifest_as_of(path: Path, _inode: int, _changed: int) -> Manifest:
    name, data = path.name, (path / MANIFEST).read_bytes()
    version = msgspec.json.decode(data, type=_Version).format
    if (_FIRST_SEALED_FORMAT <= version <= FORMAT or _SEAL in data) and data != _sealed(data.rpartition(_SEAL)[0]):
        raise DamagedBatch(name, "its manifest has changed since it was stored")
    if version > FORMAT:
        raise UltiError(
            f"The batch {name} has format {version}, and this release reads formats up to {FORMAT}. "
            "Upgrade Ulti Analytics to use this data folder."
        )
    return msgspec.json.decode(data, type=Manifest)


def _sealed(fields: bytes) -> bytes:
    """Close a manifest's JSON with a last field, `seal`, which is the checksum of everything before it."""
    return fields + _SEAL + hashlib.sha256(fields).hexdigest().encode() + b'"}'


def write_manifest(path: Path, manifest: Manifest) -> None:
    write_whole(path / MANIFEST, _sealed(msgspec.json.encode(manifest).removesuffix(b"}")))


def check_batch(batch: Batch, thorough: bool) -> None:
    """Raise `DamagedBatch` unless it holds the files that were sealed, and no others."""
    for path in batch.path.glob("*.parquet"):
        # A recount writes its files before it enters them in the manifest.
        if path.name not in batch.manifest.files and not is_counts(path.name):
            raise DamagedBatch(batch.name, f"{path.name} does not belong to it")
    check_files(batch, batch.files(), thorough)


def check_files(batch: Batch, names: Iterable[str], thorough: bool) -> None:
    """Raise `DamagedBatch` unless these files are as they were sealed. Only `thorough` reads the shards."""
    for name in names:
        path, sealed = batch.path / name, batch.manifest.files[name]
        try:
            found = path.stat()
        except OSError:
            raise DamagedBatch(batch.name, f"{name} is missing") from None
        is_same = found.st_size == sealed.size
        if is_same and thorough:
            is_same = checksum(path) == sealed.sha256
        elif is_same and not is_shard(name):
            is_same = cached_checksum(path) == sealed.sha256
        if not is_same:
            raise DamagedBatch(batch.name, f"{name} has changed since it was stored")
