"""Find damaged data and set it aside, and delete old simulated deals."""

import tempfile
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

import duckdb
import pyarrow as pa
from msgspec.structs import replace

from pipelines.club.runs import importing
from pipelines.imports.forget import take_back
from pipelines.lake import rule_sets, store
from pipelines.lake.disk import write_whole
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import IMPORT, LISTED, Inventory, take_inventory, update_catalog
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import DEALS_PREFIX, PRUNED, Batch, DamagedBatch, check_batch, is_shard, open_batch
from pipelines.lake.stored import replay_file
from pipelines.ledger import repair, snapshot
from pipelines.ledger.file import reading
from pipelines.ledger.model import Import
from pipelines.ledger.tables import DamagedLedger
from pipelines.simulation.self_play import KIND as SIMULATION
from pipelines.simulation.workers import Workers
from pipelines.statistics import counting
from pipelines.statistics.database import is_lock_error, prepare
from pipelines.statistics.definitions import statistics
from pipelines.statistics.files import check_counted


class Diagnosis(NamedTuple):
    batch: str
    deals: int  # how many were replayed
    problem: str | None


def examine(folder: DataFolder, inventory: Inventory, replay: bool = True) -> Iterator[Diagnosis]:
    """Check every file against its checksum, and replay every stored deal."""
    stored_rules = rule_sets.StoredRuleSets(folder)

    def diagnose(batch: Batch) -> Diagnosis:
        try:
            check_batch(batch, thorough=True)
            return Diagnosis(batch.name, _replay(batch, stored_rules) if replay else 0, None)
        except DamagedBatch as damage:
            return Diagnosis(batch.name, 0, damage.problem)

    yield from (Diagnosis(name, 0, problem) for name, problem in inventory.damaged.items())
    yield from (diagnosis for _, diagnosis in Workers().run(diagnose, inventory.batches))


def _replay(batch: Batch, stored_rules: rule_sets.StoredRuleSets) -> int:
    stored_rules.remember(batch.manifest)
    replays = []
    for name in (name for name in batch.files() if is_shard(name) or name == "logged.parquet"):
        try:
            replays += replay_file(batch.path / name, stored_rules)
        except (OSError, pa.ArrowException) as error:
            raise DamagedBatch(batch.name, f"{name} cannot be read ({error})") from None
    if failed := [deal for each in replays for deal in each.failed]:
        raise DamagedBatch(batch.name, f"deal {failed[0]} does not replay to its stored scores")
    return sum(each.rows for each in replays)


def examine_ledger(folder: DataFolder) -> tuple[str, list[str]] | None:
    """Check the ledger. Returns its problem and the imported files whose records are affected, or None if sound."""
    try:
        repair.require_sound(folder.ledger)
    except DamagedLedger as damage:
        with tempfile.TemporaryDirectory() as scratch:
            return damage.problem, repair.salvage(folder, Path(scratch, folder.ledger.name))
    return None


def examine_database(folder: DataFolder) -> list[Diagnosis]:
    """Check ulti.duckdb. Returns one diagnosis if DuckDB cannot open it, and otherwise none."""
    try:
        duckdb.connect(folder.database, read_only=True).close()
    except duckdb.IOException as error:
        if folder.database.exists() and not is_lock_error(error):
            problem = "DuckDB cannot open it. It holds no deals, only views and your own tables"
            return [Diagnosis(folder.database.name, 0, problem)]
    return []


def mend_ledger(folder: DataFolder) -> None:
    """Replace a damaged ledger with a copy of all that is still sound in it."""
    with exclusive(folder, IMPORT):
        repair.replace_by_salvage(folder)
    with importing(folder):
        snapshot.refresh(folder)
        take_back(folder, [], without=list(take_inventory(folder).damaged))  # so that each deal counts once


def files_of(folder: DataFolder, batches: Iterable[str]) -> list[str]:
    """The names of the imported files whose records are in these batches."""
    return sorted({each.file for each in _imports_of(folder, batches)})


def _imports_of(folder: DataFolder, batches: Iterable[str]) -> list[Import]:
    with reading(folder) as ledger:
        numbers = {batch.source for name in batches if (batch := ledger.batches.get(name))}
        return [source for number in numbers if (source := ledger.imports.get(number))]


def set_aside(folder: DataFolder, names: list[str]) -> None:
    """Move batches out of the views. Nothing is deleted, and what other batches can restore is restored."""
    for name in names:
        with exclusive(folder, name.partition("-")[0]), exclusive(folder, counting.LOCK):
            store.set_aside(folder, folder.batches / name)
    if listed := [name for name in names if name.startswith(LISTED)]:
        with importing(folder):
            lost = [replace(each, digest="") for each in _imports_of(folder, listed)]  # so the inbox can reimport them
            take_back(folder, lost, without=listed, is_lost=True)
    prepare(folder)
    rule_sets.restore(folder)


def prunable(folder: DataFolder, before: date) -> list[Batch]:
    """The simulated batches from before a date that still hold deals."""
    return [
        batch
        for batch in store.batches(folder, SIMULATION)
        if (batch.manifest.streams[0].night or batch.manifest.created.astimezone().date()) < before
        and any(batch.path.glob(f"{DEALS_PREFIX}*"))
    ]


def prune(folder: DataFolder, batches: list[Batch]) -> None:
    """Delete the batches' deals. Their counts and their manifests, which hold the seed ranges, stay."""
    with exclusive(folder, SIMULATION), exclusive(folder, counting.LOCK):
        batches = [open_batch(batch.path) for batch in batches]
        for batch in batches:
            check_batch(batch, thorough=False)
            for statistic in statistics().values():
                check_counted(batch, statistic)
        for batch in batches:
            write_whole(batch.path / PRUNED, b"")
        update_catalog(folder)  # before deleting, so that no client looks for a file that is gone
        for batch in batches:
            for name in filter(is_shard, batch.manifest.files):
                (batch.path / name).unlink(missing_ok=True)
