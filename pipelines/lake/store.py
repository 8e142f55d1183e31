"""Batches are staged, sealed with a manifest, and published by one rename."""

import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from pipelines.lake import catalog
from pipelines.lake.disk import flush
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import (
    BATCH_NAME,
    PAGE,
    folder_names,
    listed_names,
    published_names,
    take_inventory,
    update_catalog,
)
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import FORMAT, Batch, DamagedBatch, Manifest, StoredFile, open_batch, write_manifest


def batches(folder: DataFolder, kind: str = "") -> list[Batch]:
    """The published batches, oldest first within each kind."""
    return take_inventory(folder, with_pages=PAGE.startswith(kind)).complete(kind)


def manifests_set_aside(folder: DataFolder, kind: str) -> Iterator[Manifest]:
    """The readable manifests of a kind's batches in lake/damaged, whose numbers must not be used again."""
    for path in folder.damaged.glob(f"{kind}-*"):
        with suppress(DamagedBatch):
            yield open_batch(path).manifest


def next_name(folder: DataFolder, kind: str, after: int = 0) -> str:
    """The name for a new batch, with a number above `after`. Call it under the lock for that kind."""
    present, set_aside = folder_names(folder), [path.name for path in folder.damaged.glob("*")]
    used = [
        *catalog.batches_in(catalog.read(folder) or ""),
        *published_names(folder),
        *listed_names(folder),
        *set_aside,
    ]
    numbers = [int(name[-6:]) for name in used if name.startswith(f"{kind}-") and BATCH_NAME.fullmatch(name)]
    names = (f"{kind}-{number:06}" for number in count(max([after, *numbers]) + 1))
    return next(name for name in names if name not in present)


def fresh_stage(folder: DataFolder, kind: str) -> Path:
    """An empty staging folder, in place of whatever a dead run left. Call it under the lock for that kind."""
    stage = folder.staging / kind
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir(parents=True)
    return stage


def publish(folder: DataFolder, stage: Path, name: str, manifest: Manifest) -> None:
    """Turn a staging folder into a batch, and enter it in the catalog."""
    with exclusive(folder, "publication"):  # so that a new lake gets one id
        lakes = (batch.manifest.lake for batch in take_inventory(folder).batches)
        place(folder, stage, name, replace(manifest, lake=next(filter(None, lakes), uuid.uuid4().hex)))
    update_catalog(folder)


def place(folder: DataFolder, stage: Path, name: str, manifest: Manifest) -> Batch:
    """Write a manifest for a staging folder's Parquet files, delete its other files, and move it to lake/batches."""
    files = {}
    for path in sorted(stage.iterdir()):
        if path.suffix == ".parquet":
            flush(path)
            files[path.name] = StoredFile.of(path)
        elif path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    manifest = replace(manifest, name=name, files=files)
    write_manifest(stage, manifest)
    flush(stage)
    folder.batches.mkdir(parents=True, exist_ok=True)
    stage.rename(folder.batches / name)
    flush(folder.batches)
    return Batch(folder.batches / name, manifest)


def set_aside(folder: DataFolder, path: Path) -> None:
    """Move a batch or a file to lake/damaged. For a lost batch, an empty folder there stops it being reported."""
    folder.damaged.mkdir(parents=True, exist_ok=True)
    places = (folder.damaged / (f"{path.name}-{number}" if number else path.name) for number in count())
    free = next(each for each in places if not each.exists())
    if path.exists():
        path.rename(free)
    else:
        free.mkdir()


def enter_counts(batch: Batch, names: Iterable[str]) -> None:
    """Add to a batch's manifest the counts that have been written into its folder. Update the catalog afterwards."""
    files = batch.manifest.files | {name: StoredFile.of(batch.path / name) for name in names}
    flush(batch.path)
    write_manifest(batch.path, replace(batch.manifest, format=FORMAT, files=files))
    flush(batch.path)
