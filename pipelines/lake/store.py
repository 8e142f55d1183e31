"""Batches are staged, sealed with a manifest, and published by one rename."""

import shutil
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from pipelines.lake.disk import flush, whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import BATCH_NAME, take_inventory, update_catalog
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import FORMAT, Batch, DamagedBatch, Manifest, StoredFile, open_batch, write_manifest

_GRACE_SECONDS = 60


def batches(folder: DataFolder, kind: str = "") -> list[Batch]:
    """The published batches, oldest first within each kind."""
    return take_inventory(folder).complete(kind)


def manifests_ever(folder: DataFolder, kind: str) -> Iterator[Manifest]:
    """Those of the published batches, and those that can still be read of the batches set aside."""
    yield from (batch.manifest for batch in batches(folder, kind))
    for path in folder.damaged.glob(f"{kind}-*"):
        with suppress(DamagedBatch):
            yield open_batch(path).manifest


def next_name(folder: DataFolder, kind: str) -> str:
    """The name for a new batch. Call it under the lock for that kind."""
    found = take_inventory(folder)
    used = [*(batch.name for batch in found.batches), *found.damaged, *(path.name for path in folder.damaged.glob("*"))]
    numbers = [int(name[-6:]) for name in used if name.startswith(f"{kind}-") and BATCH_NAME.fullmatch(name)]
    names = (f"{kind}-{number:06}" for number in count(max(numbers, default=0) + 1))
    return next(name for name in names if name not in found.strays)


def fresh_stage(folder: DataFolder, kind: str) -> Path:
    """An empty staging folder, in place of whatever a dead run left. Call it under the lock for that kind."""
    stage = folder.staging / kind
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    return stage


def publish(folder: DataFolder, stage: Path, name: str, manifest: Manifest, erase_at_once: bool = True) -> Batch:
    """Seal a staging folder's Parquet files, drop the rest, and make it a batch.

    What it absorbs is deleted, at once or when the queries that may be reading it have had their time.
    """
    if manifest.absorbs:
        finish_erasing(folder, is_urgent=True)
    files = {}
    for path in sorted(stage.iterdir()):
        if path.suffix == ".parquet":
            flush(path)
            files[path.name] = StoredFile.of(path)
        elif path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    folder.batches.mkdir(parents=True, exist_ok=True)
    with exclusive(folder, "publication"):  # so that a new lake gets one id
        lakes = (batch.manifest.lake for batch in take_inventory(folder).batches)
        manifest = replace(manifest, lake=next(filter(None, lakes), uuid.uuid4().hex), name=name, files=files)
        write_manifest(stage, manifest)
        flush(stage)
        if manifest.absorbs:
            with whole_file(folder.erasing) as marker:
                marker.write_text(str(0 if erase_at_once else round(time.time()) + _GRACE_SECONDS))
            flush(folder.lake)
        stage.rename(folder.batches / name)
    flush(folder.batches)
    update_catalog(folder)
    finish_erasing(folder)
    return Batch(folder.batches / name, manifest)


def finish_erasing(folder: DataFolder, is_urgent: bool = False) -> None:
    """Delete the batches that others have absorbed. Without the marker, such a folder is one that the user put back."""
    try:
        due = int(folder.erasing.read_text())
    except (OSError, ValueError):
        return
    if is_urgent or due <= time.time():
        with exclusive(folder, "publication"):
            for name in (name for batch in update_catalog(folder).batches for name in batch.manifest.absorbs):
                if BATCH_NAME.fullmatch(name) and (folder.batches / name).exists():
                    shutil.rmtree(folder.batches / name)
            flush(folder.batches)
            folder.erasing.unlink(missing_ok=True)


def enter_counts(batch: Batch, names: Iterable[str]) -> None:
    """Add to a batch's manifest the counts that have been written into its folder. Update the catalog afterwards."""
    files = batch.manifest.files | {name: StoredFile.of(batch.path / name) for name in names}
    flush(batch.path)
    write_manifest(batch.path, replace(batch.manifest, format=FORMAT, files=files))
    flush(batch.path)
