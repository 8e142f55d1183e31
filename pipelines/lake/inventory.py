"""Decide which folders in lake/batches are valid batches. Every reader and writer starts from here."""

import os
import re
from dataclasses import dataclass, field

from pipelines.lake import catalog
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Batch, DamagedBatch, open_batch

BATCH_NAME = re.compile(r"[a-z]+-[0-9]{6}")
BATCH_PATTERN = "*-" + "[0-9]" * 6  # the closest glob to `BATCH_NAME`
BLANKS = "empty-000000"  # not a batch: it holds an empty file of each kind, since a glob must match something
_OUR_OWN = (BLANKS, "empty")  # the second held the blanks of format 1
IMPORT, REVIEW, PAGE, NAMES = "import", "review", "ledger", "names"
DERIVED = (PAGE, NAMES)  # kinds of batch that mirror the ledger, and can be rebuilt from it
LISTED = (IMPORT, REVIEW, *DERIVED)  # kinds that count only if the ledger names them


@dataclass
class Inventory:
    batches: list[Batch] = field(default_factory=list)  # oldest first within each kind
    damaged: dict[str, str] = field(default_factory=dict)  # those that cannot be opened, and why
    strays: dict[str, str] = field(default_factory=dict)  # folders that are not counted, and why

    def complete(self, kind: str = "") -> list[Batch]:
        """All the batches, or those of one kind. Raises `DamagedBatch` if any of them cannot be opened."""
        for name, problem in self.damaged.items():
            if name.startswith(kind):
                raise DamagedBatch(name, problem)
        return [batch for batch in self.batches if batch.name.startswith(kind)]

    def listing(self) -> str:
        return catalog.listing(self.batches, self.damaged)


def folder_names(folder: DataFolder) -> list[str]:
    if not folder.batches.exists():
        return []
    with os.scandir(folder.batches) as entries:
        return sorted(entry.name for entry in entries if entry.is_dir() and entry.name not in _OUR_OWN)


def listed_names(folder: DataFolder) -> list[str]:
    try:
        return BATCH_NAME.findall(folder.listed.read_text(encoding="ascii", errors="replace"))
    except FileNotFoundError:
        return []


def published_names(folder: DataFolder) -> set[str]:
    return set(filter(BATCH_NAME.fullmatch, os.listdir(folder.published) if folder.published.exists() else ()))  # noqa: PTH208


def take_inventory(folder: DataFolder, with_pages: bool = True) -> Inventory:
    """Sort the folders into batches, damaged ones and strays, reading only their manifests. Pages can be many."""
    listing = catalog.read(folder)  # first, because a batch is in the folder before it is in any list
    catalogued, listed, published = catalog.batches_in(listing or ""), listed_names(folder), published_names(folder)
    present, found, remembered = folder_names(folder), Inventory(), catalogued | published
    set_aside = {path.name for path in folder.damaged.glob("*")} - catalogued.intersection(present)
    known = {name for name in remembered - set_aside if not name.startswith(LISTED)}.union(listed)
    found.damaged = dict.fromkeys(sorted(known - set(present)), "its folder is missing")
    wanted = (name for name in present if with_pages or not name.startswith(PAGE))
    for name in sorted(wanted, key=lambda name: name not in known):
        if not BATCH_NAME.fullmatch(name):
            found.strays[name] = "it is not named like a batch"
        elif name in known or not name.startswith(LISTED):
            _take_in(found, folder, name, name in known, is_first_look=not remembered)
        elif not name.startswith(DERIVED):
            found.strays[name] = "the ledger does not name it"
    found.batches.sort(key=lambda batch: batch.name)
    return found


def _take_in(found: Inventory, folder: DataFolder, name: str, is_known: bool, is_first_look: bool) -> None:
    try:
        batch = open_batch(folder.batches / name)
    except DamagedBatch as damage:
        (found.damaged if is_first_look or is_known else found.strays)[name] = damage.problem
        return
    if batch.manifest.name not in (None, name):
        (found.damaged if is_known else found.strays)[name] = f"it is a copy of {batch.manifest.name}"
    elif not is_known and (objection := _objection(batch, found.batches, is_first_look)):
        found.strays[name] = objection
    else:
        found.batches.append(batch)


def _objection(batch: Batch, others: list[Batch], is_first_look: bool) -> str | None:
    """Why a batch that the catalog lacks must not count, or None if it was simply just published or restored."""
    manifest = batch.manifest
    for other in others:
        if other.manifest.created == manifest.created and other.kind == batch.kind:
            return f"it is a copy of {other.name}"
    if is_first_look:
        return None
    lakes = {other.manifest.lake for other in others} - {None}
    if manifest.lake and lakes and manifest.lake not in lakes:
        return "it comes from another data folder"
    for other in (other for other in others if other.kind == batch.kind):
        if any(ours.overlaps(theirs) for ours in manifest.streams for theirs in other.manifest.streams):
            return f"{other.name} holds some of the same deals"
        if not manifest.streams and other.name > batch.name:
            return f"{other.name} was stored without it, and may hold the same rows"
    return None


def update_catalog(folder: DataFolder) -> Inventory:
    """Rewrite the catalog if the manifests have changed, so that clients of ulti.duckdb see the change."""
    inventory = take_inventory(folder)
    return inventory if inventory.listing() == catalog.read(folder) else write_catalog(folder)


def write_catalog(folder: DataFolder) -> Inventory:
    with exclusive(folder, "catalog"):
        inventory = take_inventory(folder)
        catalog.write(folder, inventory.listing())
        folder.published.mkdir(exist_ok=True)
        names = {batch.name for batch in inventory.batches if not batch.name.startswith(LISTED)}
        for name in names - published_names(folder):
            (folder.published / name).touch()
    return inventory
