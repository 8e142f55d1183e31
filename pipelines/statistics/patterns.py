"""Stored files as SQL, for the views in ulti.duckdb.

A client may hold that file for weeks, so its views cannot list files. They find them by pattern, keep the batches
that the catalog names, and fail if those are not as it says. Only what DuckDB 1.0 knows may be used here.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import BATCH_PATTERN, BLANKS
from pipelines.lake.manifests import SIMULATED, Batch, alike_shards, is_shard, shard_name
from pipelines.statistics.definitions import statistics
from pipelines.statistics.files import no_rows, read_catalog, statistic_in
from pipelines.statistics.generated import generated
from pipelines.statistics.queries import CATALOG, Files, connect
from pipelines.statistics.text import exact_path, filled, literal, read_parquet, sql_files

FOLDER_MACRO = "ulti_data_folder"  # the only thing in the database that says where it is
_BATCH_OF_ROW = "parse_filename(parse_dirpath(filename))"  # twice as quick as a list from parse_path


def shard_patterns(batches: Iterable[Batch]) -> dict[str, Path | None]:
    """A glob for each set of columns that shards have or will get, with an example file if it is an older set.

    One glob would not do: DuckDB 1.x fills in a missing column only by holding every file's footer in memory.
    """
    older: dict[str, Path | None] = {}
    for batch in batches:
        if shards := batch.contents.get(SIMULATED):
            older[alike_shards(shards[0])] = batch.path / shards[0]
    return dict(sorted((older | {_todays_shards(): None}).items()))


def _todays_shards() -> str:
    return alike_shards(shard_name(generated().columns[SIMULATED], 0, 0, 0))


def write_blanks(folder: DataFolder, shards: Mapping[str, Path | None]) -> None:
    """Write a file with no rows for each glob to match, since a glob that matches no file is an error."""
    kinds = [*generated().columns.keys() - {SIMULATED}, *(each.kind for each in statistics().values())]
    blanks = {f"{kind}.parquet": no_rows(kind) for kind in kinds}
    for pattern, example in shards.items():
        blanks[pattern] = read_parquet([exact_path(example)]) if example else no_rows(SIMULATED)
    (folder.batches / BLANKS).mkdir(parents=True, exist_ok=True)
    with connect() as connection:
        for pattern, query in blanks.items():
            with whole_file(folder.batches / BLANKS / _blank_for(pattern)) as scratch:
                connection.execute(f"COPY (FROM {query} LIMIT 0) TO {literal(scratch)} (FORMAT parquet)")


def _blank_for(pattern: str) -> str:
    return pattern.replace("[0-9]", "").replace("*", "0")


def matching_files(shards: Iterable[str]) -> Files:
    catalog = read_catalog(f"read_text({_in_lake('catalog.tsv')})")

    def files(kind: str) -> str:
        if kind == CATALOG:
            return catalog
        newest = _todays_shards() if kind == SIMULATED else f"{kind}.parquet"
        patterns, statistic = list(shards) if kind == SIMULATED else [newest], statistic_in(kind)
        alarm = filled(
            sql_files("lake")["alarm"],
            catalog=catalog,
            kind=literal(kind),
            source=literal(statistic.source) if statistic else "NULL",
            patterns=f"[{', '.join(map(_in_batches, patterns))}]",
            blank=f"read_parquet({_in_lake(f'batches/{BLANKS}/{_blank_for(newest)}')}, hive_partitioning = false)",
        )
        rows = (
            f"SELECT * EXCLUDE (filename) FROM read_parquet({_in_batches(pattern)}, hive_partitioning = false, "
            f"filename = true, union_by_name = {not statistic and not is_shard(pattern)}) "
            f"WHERE {_BATCH_OF_ROW} IN (SELECT batch FROM {catalog} WHERE kind = {literal(kind)})"
            for pattern in patterns
        )
        return f"(\n{' UNION ALL BY NAME '.join([alarm, *rows])})"

    return files


def _in_lake(pattern: str) -> str:
    return f"{FOLDER_MACRO}() || {literal(f'/lake/{pattern}')}"


def _in_batches(pattern: str) -> str:
    return _in_lake(f"batches/{BATCH_PATTERN}/{pattern}")
