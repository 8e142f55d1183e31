"""A batch: a folder of Parquet files, and the manifest that says which they are."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from pipelines.lake.disk import checksum
from ulti_core.errors import UltiError

FORMAT = 1
MANIFEST = "manifest.json"
PRUNED = "pruned"  # an empty file that marks a batch whose deals were freed
DEALS_PREFIX = "simulated-"
SERIES_SIZE = 10**9  # a simulated deal's id is its series times this, plus its number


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


def _remembered_checksum(path: Path) -> str:
    return _checksum_as_of(path, path.stat().st_ctime_ns)


@lru_cache(maxsize=100_000)
def _checksum_as_of(path: Path, _changed: int) -> str:
    return checksum(path)
