"""SQL that reads the stored files, for our own readers. It lists exactly the files that the manifests name."""

from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path

from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import Inventory, take_inventory
from pipelines.lake.manifests import Batch, DamagedBatch, check_files, hash_of_columns
from pipelines.statistics.definitions import Statistic, statistics
from pipelines.statistics.generated import generated
from pipelines.statistics.queries import CATALOG, Files, Scope
from pipelines.statistics.text import exact_path, filled, literal, read_parquet, sql_files


def published(folder: DataFolder, without: Collection[str] = ()) -> Scope:
    """A scope over the current batches. Reading a kind of file raises `DamagedBatch` if any of them is damaged."""
    inventory = take_inventory(folder)
    inventory.batches = [batch for batch in inventory.batches if batch.name not in without]
    inventory.damaged = {name: problem for name, problem in inventory.damaged.items() if name not in without}
    return Scope(checked_files(inventory))


def checked_files(inventory: Inventory) -> Files:
    @cache
    def files(kind: str) -> str:
        batches = inventory.complete()
        if kind == CATALOG:
            return listed_catalog(inventory.listing())
        statistic = statistic_in(kind)
        for batch in batches:
            check_files(batch, batch.contents.get(kind, ()), thorough=False)
            if statistic:
                check_counted(batch, statistic)
        return read_batches(kind, batches)

    return files


def check_counted(batch: Batch, statistic: Statistic) -> None:
    if statistic.source in batch.contents and statistic.kind not in batch.contents:
        raise DamagedBatch(batch.name, f"its rows have not been counted for {statistic.view_name}")


def statistic_in(kind: str) -> Statistic | None:
    """The statistic whose counts are this kind of file, if any."""
    if kind in generated().columns:
        return None
    return {each.kind: each for each in statistics().values()}[kind]


def read_batches(kind: str, batches: Sequence[Batch], newest_first: bool = False) -> str:
    """SQL that reads these batches' files of one kind, with the current schema's columns."""
    paths = [batch.path / name for batch in batches for name in batch.contents.get(kind, ())]
    if newest_first:
        paths.reverse()
    shapes = {batch.manifest.files[name].shape for batch in batches for name in batch.contents.get(kind, ())}
    is_todays = statistic_in(kind) or shapes <= {hash_of_columns(generated().columns[kind])}
    return read_todays_files(kind, paths) if is_todays else read_files(kind, paths)


def read_todays_files(kind: str, paths: Sequence[Path]) -> str:
    """SQL that reads files known to have the current columns, which DuckDB then binds four times as fast."""
    return read_parquet(map(exact_path, paths)) if paths else no_rows(kind)


def read_files(kind: str, paths: Sequence[Path]) -> str:
    """SQL that reads files written by any release. A column that is newer than a file is null in its rows."""
    columns = ", ".join(
        f"{literal(name)}: {{name: {literal(name)}, type: {literal(type_)}, default_value: NULL}}"
        for name, type_ in generated().columns[kind].items()
    )
    return read_parquet(map(exact_path, paths), f"schema = MAP {{{columns}}}")


def no_rows(kind: str) -> str:
    if statistic := statistic_in(kind):
        return Scope(no_rows).count(statistic)
    columns = ", ".join(f'NULL::{type_} AS "{name}"' for name, type_ in generated().columns[kind].items())
    return f"(SELECT {columns} LIMIT 0)"


def read_catalog(file: str) -> str:
    """SQL that parses the catalog. `file` is a query with one row, whose `content` is the catalog's text."""
    return f"({filled(sql_files('lake')['catalog'], file=file)})"


def listed_catalog(listing: str) -> str:
    return read_catalog(f"(SELECT {literal(listing)} AS content)")
