"""The ledger's snapshot in the lake: a batch for each page, and the list of the batches that count.

It is a cache. Whatever is missing, stale or damaged in it is made again.
"""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pipelines.lake import store
from pipelines.lake.disk import write_whole
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import BATCH_NAME, DERIVED, NAMES, PAGE, folder_names, listed_names, write_catalog
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import DamagedBatch, Manifest, check_batch, open_batch
from pipelines.ledger.file import NAMES_PAGE, Ledger, reading, writing
from pipelines.ledger.model import LedgerPage, StoredBatch

_GRACE_SECONDS, _MOST_RETIRED = 60, 12  # how long, and how many, replaced pages are kept for running queries


def refresh(folder: DataFolder, checks_files: bool = False) -> None:
    """Bring the lake into line with the ledger, and finish any erasing. Only `checks_files` finds a damaged page."""
    with reading(folder) as ledger:
        has_trash = ledger.state.trash or ledger.state.erase_since is not None
        if not has_trash and _wanted(ledger, _pages(folder, checks_files)) == listed_names(folder):
            return
    with exclusive(folder, "snapshot"):
        with reading(folder) as ledger:
            pages, trash, erase_since = _pages(folder, checks_files), ledger.state.trash, ledger.state.erase_since
            for page in (page for page in ledger.pages.where() if page.stamp not in pages):
                pages[page.stamp] = _write_page(folder, ledger, page)
            before, names = listed_names(folder), _wanted(ledger, pages)
        write_whole(folder.listed, "".join(f"{name}\n" for name in names))
        write_catalog(folder)
        _retire(folder, set(before) - set(names), set(names), at_once=erase_since is not None)
        if trash or erase_since is not None:
            _erase(folder, trash, erase_since)


def _wanted(ledger: Ledger, pages: dict[str, str]) -> list[str]:
    return sorted([each.id for each in ledger.batches.where()] + [pages.get(p.stamp, "") for p in ledger.pages.where()])


def _pages(folder: DataFolder, checks_files: bool) -> dict[str, str]:
    """The batch name of each page in the lake, by its stamp. Damaged ones are left out."""
    pages, home = {}, folder.batches
    for name in (name for name in listed_names(folder) if name.startswith(DERIVED)):
        with suppress(DamagedBatch):
            batch = open_batch(home / name)
            if checks_files:
                check_batch(batch, thorough=False)
            pages[batch.manifest.stamp] = name
    return pages


def _write_page(folder: DataFolder, ledger: Ledger, page: LedgerPage) -> str:
    stage, labels = store.fresh_stage(folder, PAGE), set[str]()
    if page.id != NAMES_PAGE or ledger.names.select("id"):  # a new data folder does without pyarrow
        from pipelines.ledger.pages import write_page

        labels = write_page(ledger, page.id, stage)
    rule_sets = {label: found.rules for label in sorted(labels) if (found := ledger.rule_sets.get(label))}
    manifest = Manifest(stamp=page.stamp, rule_sets=rule_sets, counters=ledger.state.counters)
    return store.place(folder, stage, store.next_name(folder, NAMES if page.id == NAMES_PAGE else PAGE), manifest).name


def _retire(folder: DataFolder, just_now: set[str], listed: set[str], at_once: bool) -> None:
    names = (name for name in folder_names(folder) if name.startswith(DERIVED) and BATCH_NAME.fullmatch(name))
    retired = [folder.batches / name for name in names if name not in listed]
    for path in (path for path in retired if path.name in just_now):
        os.utime(path)
    for place, path in enumerate(sorted(retired, key=lambda path: -path.stat().st_mtime)):
        if at_once or place >= _MOST_RETIRED or path.stat().st_mtime < time.time() - _GRACE_SECONDS:
            shutil.rmtree(path)


def _erase(folder: DataFolder, trash: list[str], erase_since: float | None) -> None:
    """Delete the trash and renew the backups. The ledger lists this work until it is done, so a kill only delays it."""
    from pipelines.ledger.backup import renew_backups

    for path in (folder.root / name for name in trash):
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
    with reading(folder) as ledger:
        if erase_since is not None and ledger.state.names_from is None:
            return  # too early for a new backup: `Names` still has the forgotten records' players
    if erase_since is not None:
        renew_backups(folder, erase_since)
    with writing(folder) as ledger:
        if (ledger.state.trash, ledger.state.erase_since) == (trash, erase_since):
            ledger.state.trash, ledger.state.erase_since = [], None


def discard_batch(folder: DataFolder, ledger: Ledger, name: str) -> None:
    """Remove a batch from the ledger in this transaction. The next `refresh` deletes its folder."""
    ledger.batches.delete("id = ?", name)
    ledger.state.trash.append((folder.batches / name).relative_to(folder.root).as_posix())


def add_batch(
    folder: DataFolder, ledger: Ledger, kind: str, stage: Path, manifest: Manifest, source: int | None = None
) -> None:
    """Move a staged batch into the lake, to count once this transaction commits. Call it within `adding_batches`."""
    # No name is used twice, or an old copy laid over the folder would mix two batches.
    name = store.next_name(folder, kind, ledger.state.counters.get(counter := f"{kind} batch", 0))
    ledger.state.counters[counter] = int(name.rpartition("-")[2])
    with _unconfirmed(folder, kind).open("a") as names:
        print(name, file=names)
    store.place(folder, stage, name, manifest)
    ledger.batches.put(StoredBatch(name, source))


@contextmanager
def adding_batches(folder: DataFolder, kind: str) -> Iterator[None]:
    """Hold that kind's lock, and delete any batch whose transaction failed or was killed."""

    def drop_unconfirmed() -> None:
        if (path := _unconfirmed(folder, kind)).exists():
            with reading(folder) as ledger:
                for name in BATCH_NAME.findall(path.read_text()):
                    if not ledger.batches.get(name):
                        shutil.rmtree(folder.batches / name, ignore_errors=True)
            path.unlink()

    with exclusive(folder, kind):
        drop_unconfirmed()
        try:
            yield
        finally:
            drop_unconfirmed()


def _unconfirmed(folder: DataFolder, kind: str) -> Path:
    return folder.lake / f"unconfirmed-{kind}"
