"""Find damaged batches, set them aside, and free old simulated deals."""

from collections.abc import Iterator
from datetime import date
from itertools import count
from typing import Any, NamedTuple

import pyarrow as pa

from pipelines.imports.forget import resettle
from pipelines.imports.staging import KIND as IMPORT
from pipelines.lake import rule_sets, store
from pipelines.lake.columns import LOG_COLUMNS, SCORES
from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import Inventory, update_catalog
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import (
    DEALS_PREFIX,
    PRUNED,
    Batch,
    DamagedBatch,
    check_batch,
    is_shard,
    open_batch,
)
from pipelines.lake.stored import failed_logs, map_pieces
from pipelines.simulation.self_play import KIND as SIMULATION
from pipelines.simulation.workers import Workers
from pipelines.statistics import counting
from pipelines.statistics.database import prepare
from pipelines.statistics.definitions import statistics
from pipelines.statistics.files import check_counted


class Diagnosis(NamedTuple):
    batch: str
    deals: int  # replayed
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
    deals = 0

    def replayed(table: Any) -> int:
        if failed := failed_logs(table, stored_rules):
            raise DamagedBatch(batch.name, f"deal {failed[0]} does not replay to its stored scores")
        return len(table)

    for name in (name for name in batch.files() if is_shard(name) or name == "logged.parquet"):
        try:
            deals += sum(map_pieces(replayed, batch.path / name, ["deal_id", "rules", *LOG_COLUMNS, *SCORES]))
        except (OSError, pa.ArrowException) as error:
            raise DamagedBatch(batch.name, f"{name} cannot be read ({error})") from None
    return deals


def set_aside(folder: DataFolder, names: list[str]) -> None:
    """Move batches out of the views. Nothing is deleted, and what other batches can restore is restored."""
    folder.damaged.mkdir(exist_ok=True)
    for name in names:
        with exclusive(folder, name.partition("-")[0]), exclusive(folder, counting.LOCK):
            places = (folder.damaged / (f"{name}-{number}" if number else name) for number in count())
            place = next(place for place in places if not place.exists())
            if (folder.batches / name).exists():
                (folder.batches / name).rename(place)
            else:
                place.mkdir()  # which says that it is no longer missed, and keeps its name taken
    prepare(folder)
    rule_sets.restore(folder)
    if any(name.startswith(IMPORT) for name in names):
        resettle(folder)


def prunable(folder: DataFolder, before: date) -> list[Batch]:
    """The simulated batches from before a date that still hold deals."""
    return [
        batch
        for batch in store.batches(folder, SIMULATION)
        if (batch.manifest.streams[0].night or batch.manifest.created.astimezone().date()) < before
        and any(batch.path.glob(f"{DEALS_PREFIX}*"))
    ]


def prune(folder: DataFolder, batches: list[Batch]) -> None:
    """Delete their deals. Their counts and their manifests, which hold the seed ranges, stay."""
    with exclusive(folder, SIMULATION), exclusive(folder, counting.LOCK):
        batches = [open_batch(batch.path) for batch in batches]
        for batch in batches:
            check_batch(batch, thorough=False)
            for statistic in statistics().values():
                check_counted(batch, statistic)
        for batch in batches:
            with whole_file(batch.path / PRUNED) as marker:
                marker.touch()
        update_catalog(folder)  # before any file goes, so that no client misses it
        for batch in batches:
            for name in filter(is_shard, batch.manifest.files):
                (batch.path / name).unlink(missing_ok=True)
