"""Write the counts that are stored with a batch: before it is published, and again whenever they are missing."""

import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import duckdb

from pipelines.lake import store
from pipelines.lake.disk import UNFINISHED, whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import Inventory, take_inventory, update_catalog
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import SIMULATED, Batch, DamagedBatch, by_kind, check_files, series_of
from pipelines.statistics.definitions import Statistic, statistics
from pipelines.statistics.files import read_files
from pipelines.statistics.queries import Scope, asker, connect
from pipelines.statistics.text import literal

LOCK = "recount"  # held by whatever changes a published batch
Progress = Callable[[int, int], None]  # the batches done, and how many there are to do


def count_stage(connection: duckdb.DuckDBPyConnection, stage: Path) -> None:
    """Write the counts of each statistic beside a staged batch's rows."""
    contents = by_kind(sorted(path.name for path in stage.glob("*.parquet")))
    for statistic in statistics().values():
        if statistic.source in contents:
            _count(connection, statistic, stage, contents[statistic.source])


def _count(connection: duckdb.DuckDBPyConnection, statistic: Statistic, path: Path, names: list[str]) -> None:
    pieces = _pieces(connection, statistic.source, [path / name for name in names])
    counts = " UNION ALL ".join(Scope({statistic.source: piece}.__getitem__).count(statistic) for piece in pieces)
    with whole_file(path / statistic.file_name) as scratch:
        connection.execute(f"COPY ({counts} ORDER BY ALL) TO {literal(scratch)} (FORMAT parquet, COMPRESSION zstd)")


def _pieces(connection: duckdb.DuckDBPyConnection, kind: str, paths: list[Path]) -> Iterator[str]:
    """Queries that read these files, one for each series of deals: DuckDB groups much faster by constants than text."""
    if kind != SIMULATED:
        yield read_files(kind, paths)
        return
    for _, shards in groupby(paths, lambda path: series_of(path.name)):
        rows = read_files(kind, list(shards))
        ((rules, population, day),) = connection.execute(
            f"SELECT rules, population, day FROM {rows} LIMIT 1"
        ).fetchall()
        constants = f"{literal(rules)} AS rules, {literal(population)} AS population, DATE '{day}' AS day"
        yield f"(SELECT * REPLACE ({constants}) FROM {rows})"


def show_progress(done: int, total: int) -> None:
    """Print the progress: on a terminal as one changing line, and otherwise as a line for each tenth."""
    text = f"Counting statistics: {done:,} of {total:,} batches."
    if sys.stderr.isatty():
        print(f"\r{text}", end="\n" if done == total else "", file=sys.stderr, flush=True)
    elif done * 10 // total != (done - 1) * 10 // total:
        print(text, file=sys.stderr)


def recount(folder: DataFolder, progress: Progress = show_progress, thorough: bool = False) -> Inventory:
    """Give every batch the counts that it lacks and can have. A run that is killed keeps the batches that it did.

    No count is ever deleted. One that was lost or spoilt is made again; only `thorough` reads them to find out.
    """
    inventory = update_catalog(folder)
    if not any(_to_count(batch, thorough) for batch in inventory.batches):
        return inventory
    with exclusive(folder, LOCK), connect(temp_directory=str(folder.staging / LOCK)) as connection:
        work = [(batch, wanted) for batch in take_inventory(folder).batches if (wanted := _to_count(batch, thorough))]
        for done, (batch, wanted) in enumerate(work):
            progress(done, len(work))
            with suppress(DamagedBatch):  # reported when these counts are next queried
                _recount(connection, batch, wanted)
        if work:
            progress(len(work), len(work))
    return update_catalog(folder)


def _to_count(batch: Batch, thorough: bool) -> list[Statistic]:
    return [
        each
        for each in statistics().values()
        if (each.source in batch.contents or _same_counts(batch, each)) and not _is_counted(batch, each, thorough)
    ]


def _is_counted(batch: Batch, statistic: Statistic, thorough: bool) -> bool:
    with suppress(KeyError, OSError, DamagedBatch):
        check_files(batch, [statistic.file_name] * thorough, thorough)
        return batch.manifest.files[statistic.file_name].size == (batch.path / statistic.file_name).stat().st_size
    return False


def _same_counts(batch: Batch, statistic: Statistic) -> list[str]:
    """The file, if there is one, that holds the same counts under another identity."""
    return next((batch.contents[kind] for kind in statistic.other_kinds if kind in batch.contents), [])


def _recount(connection: duckdb.DuckDBPyConnection, batch: Batch, wanted: Sequence[Statistic]) -> None:
    sources = {each.name: batch.contents.get(each.source) or _same_counts(batch, each) for each in wanted}
    # Verify the sources in full, since the counts will be sealed and may outlive the rows.
    check_files(batch, {name for names in sources.values() for name in names}, thorough=True)
    for leftover in batch.path.glob(f".*{UNFINISHED}"):
        leftover.unlink()
    for statistic in wanted:
        if statistic.source in batch.contents:
            _count(connection, statistic, batch.path, sources[statistic.name])
        else:
            with whole_file(batch.path / statistic.file_name) as scratch:
                shutil.copyfile(batch.path / sources[statistic.name][0], scratch)
    store.enter_counts(batch, (each.file_name for each in wanted))


class Shortfall(NamedTuple):
    """A statistic lacks the deals of a population that were pruned before it had its present definition."""

    statistic: str
    rules: str
    population: str
    covered: int
    deals: int

    def __str__(self) -> str:
        return (
            f"{self.statistic} covers {self.covered:,} of the {self.deals:,} deals of {self.population} "
            f"under {self.rules}. The others were pruned before it was counted as it is now."
        )


def _lacking(statistic: Statistic, pruned: list[Batch]) -> list[Batch]:
    could_count = (
        batch for batch in pruned if statistic.source == SIMULATED and batch.manifest.format >= statistic.first_format
    )
    return [batch for batch in could_count if statistic.kind not in batch.contents]


def shortfalls(scope: Scope, batches: Iterable[Batch], counted: Iterable[Statistic]) -> list[Shortfall]:
    """The rows of the view `coverage` in which one of these statistics lacks pruned deals."""
    pruned = [batch for batch in batches if batch.is_pruned]
    views = {each.view_name for each in counted if _lacking(each, pruned)}
    if not views:
        return []
    query = f"SELECT {', '.join(Shortfall._fields)} FROM {{coverage}} WHERE covered < deals ORDER BY ALL"
    with asker(scope) as ask:
        return [Shortfall(*row) for row in ask(query) if row[0] in views]


def uncounted(batches: Iterable[Batch]) -> Iterator[str]:
    """A line for each statistic that pruned batches lack, with the identities that its `same_as` could join."""
    pruned = [batch for batch in batches if batch.is_pruned]
    for each in statistics().values():
        if lacking := _lacking(each, pruned):
            held = {identity for batch in lacking for identity in each.identities_in(batch.contents)}
            others = f", which were counted as {', '.join(sorted(held))}" if held else ""
            yield f"{each.view_name}, defined as {each.identity}, leaves out {len(lacking):,} pruned batches{others}."
