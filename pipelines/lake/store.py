"""Batches are staged, sealed with a manifest, and published by one rename."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from pipelines.lake.disk import checksum, flush, whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.manifests import MANIFEST, Batch, DamagedBatch, Manifest, StoredFile, open_batch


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


def next_name(folder: DataFolder, kind: str) -> str:
    """The name for a new batch. Call it under the lock for that kind."""
    used = [*batch_paths(folder, kind), *folder.damaged.glob(f"{kind}-*")]
    numbers = [int(number) for path in used if (number := path.name.removeprefix(f"{kind}-")).isdigit()]
    return f"{kind}-{max(numbers, default=0) + 1:06}"


def fresh_stage(folder: DataFolder, kind: str) -> Path:
    """An empty staging folder, in place of whatever a dead run left. Call it under the lock for that kind."""
    stage = folder.staging / kind
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    return stage


def publish(folder: DataFolder, stage: Path, name: str, manifest: Manifest) -> Batch:
    """Seal a staging folder's Parquet files, drop the rest, and make it a batch."""
    for path in sorted(stage.iterdir()):
        if path.suffix == ".parquet":
            flush(path)
            manifest.files[path.name] = StoredFile(path.stat().st_size, checksum(path))
        elif path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    with whole_file(stage / MANIFEST) as scratch:
        scratch.write_bytes(msgspec.json.encode(manifest))
    flush(stage)
    folder.batches.mkdir(parents=True, exist_ok=True)
    stage.rename(folder.batches / name)
    flush(folder.batches)
    return Batch(folder.batches / name, manifest)
