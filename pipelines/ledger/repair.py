"""Find damage in the ledger, and save all that is sound."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from pipelines.lake import store
from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import PAGE, listed_names
from pipelines.lake.manifests import Batch, DamagedBatch, check_batch, open_batch
from pipelines.lake.words import tell
from pipelines.ledger.file import NAMES_PAGE, Ledger, connected, creating, transaction
from pipelines.ledger.model import Import, ImportSettings, State, number_of
from pipelines.ledger.tables import KEYS, DamagedLedger, insert, is_sound

_MOST_UNREADABLE = 1000  # consecutive failed reads, after which we give up on a table


def require_sound(path: Path) -> None:
    with transaction(path, writes=False) as ledger:
        if (finding := ledger.connection.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
            raise DamagedLedger(" ".join(finding.split()))
        for name in KEYS:
            if not all(map(is_sound, ledger.connection.execute(f"SELECT * FROM {name}"))):
                raise DamagedLedger(tell("ledger.changed", table=name))
        _ = ledger.state


def salvage(folder: DataFolder, target: Path) -> list[str]:
    """Write a new ledger at `target` with the undamaged rows. Returns the names of the files that lost records."""
    pages = list(_pages(folder))
    with creating(target) as ledger:
        ledger.states.delete("true")
        with suppress(DamagedLedger), connected(folder.ledger) as damaged:
            for name in KEYS:
                for row in _sound_rows(damaged, name):
                    insert(ledger.connection, name, row)
        if not ledger.states.select("id"):
            counters = sorted((item for page in pages for item in page.manifest.counters.items()), key=lambda n: n[1])
            ledger.states.put(State(counters=dict(counters)))
        shown = list(_imports_shown(pages))
        lost = sorted({each.file for each in shown if not _is_whole(ledger, each.id)})
        for source in (each for each in shown if not ledger.imports.get(each.id)):
            _enter_again(ledger, source)
        ledger.state.names_from = None
        for (page,) in [(NAMES_PAGE,), *ledger.imports.select("page"), *ledger.evenings.select("page")]:
            ledger.change_page(page)
        return lost


def _enter_again(ledger: Ledger, source: Import) -> None:
    """Recreate a lost import if any of its records survive, so that they show and can be forgotten."""
    for evening in ledger.evenings.each("true"):
        if any(each.id == source.id for version in evening.versions for each in version.sources):
            source.evenings.add(evening.id)
    source.records = len(ledger.records.select("id", "source = ?", source.id))
    source.questions = {each.number for each in ledger.questions.where("source = ?", source.id)}
    if source.evenings or source.records or source.questions or ledger.batches.select("id", "source = ?", source.id):
        ledger.save_import(source)


def replace_by_salvage(folder: DataFolder) -> None:
    """Replace the ledger with its `salvage`, and move the damaged file to lake/damaged."""
    with whole_file(folder.ledger) as scratch:
        salvage(folder, scratch)
        if folder.ledger.exists():
            store.set_aside(folder, folder.ledger)


def _sound_rows(connection: sqlite3.Connection, name: str) -> Iterator[Any]:
    """The rows of a table whose checksums hold. Each is fetched by itself, since damage would end a scan."""
    last, failures = 0, 0
    while failures <= _MOST_UNREADABLE:
        try:
            found = connection.execute(f"SELECT rowid, * FROM {name} WHERE rowid > ? LIMIT 1", [last]).fetchone()
        except sqlite3.Error:
            last, failures = last + 1, failures + 1
            continue
        if found is None:
            return
        last, failures = max(last + 1, found[0]), 0
        if is_sound(found[1:]):
            yield found[1:]


def _pages(folder: DataFolder) -> Iterator[Batch]:
    for name in (name for name in listed_names(folder) if name.startswith(PAGE)):
        with suppress(DamagedBatch):
            check_batch(batch := open_batch(folder.batches / name), thorough=True)
            yield batch


def _imports_shown(pages: list[Batch]) -> Iterator[Import]:
    """The imports listed in the snapshot's pages, which survive damage to the ledger. Omits forgotten ones."""
    import pyarrow.parquet as pq

    for page in (page for page in pages if "runs" in page.contents):
        runs = pq.ParquetFile(page.path / "runs.parquet").read().to_pylist()
        for run in (run for run in runs if not run["forgotten"]):
            settings = msgspec.json.decode(run["settings"], type=ImportSettings)
            started = run["finished_at"].timestamp() - run["seconds"]
            yield Import(
                id=number_of(run["run_id"]), file=run["what"], digest=run["sha256"], settings=settings, started=started
            )


def _is_whole(ledger: Ledger, number: int) -> bool:
    if (source := ledger.imports.get(number)) is None:
        return False
    has_evenings = all(ledger.evenings.select("id", "id = ?", each) for each in source.evenings)
    has_records = len(ledger.records.select("id", "source = ?", number)) == source.records
    has_questions = len(ledger.questions.select("id", "source = ?", number)) == len(source.questions)
    return has_evenings and has_records and has_questions
