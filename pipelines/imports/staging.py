"""One log's records on their way in. Its SQL sees the warehouse as it was before."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet as pq

from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import IMPORT
from pipelines.lake.manifests import Manifest
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.ledger.file import PAGE_ROWS, Ledger
from pipelines.ledger.model import Import, number_of
from pipelines.ledger.snapshot import add_batch
from pipelines.statistics.generated import generated
from pipelines.statistics.queries import Scope, connect
from pipelines.statistics.text import literal, sql_files
from ulti_core.game.cores import all_cores

_ROW_GROUP = "ROW_GROUP_SIZE 20000, ROW_GROUP_SIZE_BYTES '24MB'"  # it must fit in memory, and rejects can be long
_ENCODING = "DICTIONARY_SIZE_LIMIT 1000, WRITE_BLOOM_FILTER false"  # hands and plays never repeat
_MB, _MB_FOR_DEALS, _MB_A_THREAD = 320, 120, 80
_MOST_THREADS, _ROWS_A_THREAD = 4, 40_000
SMALL = PAGE_ROWS  # so many records go into the ledger; more make a batch of their own


class Staging:
    def __init__(self, folder: DataFolder, scope: Scope, connection: duckdb.DuckDBPyConnection) -> None:
        self.folder, self.scope, self.sql = folder, scope, connection
        self.path, self.rule_sets = store.fresh_stage(folder, IMPORT), StoredRuleSets(folder)
        self.rows: dict[str, int] = {}  # that are staged, by kind
        self.labels: set[str] = set()  # of their rule sets
        self._superseded: list[tuple[str, list[int], bool]] = []

    def ask(self, query: str, parameters: object = None) -> list[Any]:
        """`query` is our own: users' text goes in as parameters."""
        return self.sql.execute(self.scope.expand(query), parameters).fetchall()

    def run(self, script: str) -> None:
        self.sql.execute(self.scope.expand(sql_files("imports")[script]))

    @contextmanager
    def only_deals(self, rows: int) -> Iterator[None]:
        """DuckDB fills what memory it may have, and their short rows need less than a reject's text can."""
        threads = min(all_cores(), _MOST_THREADS, 1 + rows // _ROWS_A_THREAD)
        self.sql.execute(f"SET memory_limit = '{_MB_FOR_DEALS + _MB_A_THREAD * threads}MB'; SET threads = {threads}")
        yield
        self.sql.execute(f"SET threads = 1; SET memory_limit = '{_MB}MB'")

    def add(self, kind: str, query: str) -> None:
        """Stage a query's rows, and count them. A column that it lacks is null."""
        types, query, path = generated().columns[kind].items(), self.scope.expand(query), self.path / f"{kind}.parquet"
        columns = ", ".join(f'"{name}"::{type_} AS "{name}"' for name, type_ in types)
        given = set(self.sql.sql(query).columns)
        absent = "".join(f', NULL AS "{name}"' for name, _ in types if name not in given)
        options = f"COMPRESSION zstd, COMPRESSION_LEVEL 1, {_ROW_GROUP}, {_ENCODING}"
        copy = f"COPY (SELECT {columns} FROM (SELECT *{absent} FROM ({query}))) TO {literal(path)} ({options})"
        if rows := int(self.sql.execute(copy).fetchall()[0][0]):
            self.rows[kind] = rows
        else:
            path.unlink()

    def supersede(self, query: str, are_deals: bool = False) -> None:
        """Take stored records out of the views. The query gives their `run_id` and `revision`."""
        found = self.ask(f"SELECT run_id, list(revision) FROM ({query}) GROUP BY run_id")
        self._superseded += [(run_id, revisions, are_deals) for run_id, revisions in found]

    def commit(self, ledger: Ledger, source: Import) -> None:
        """Make what is staged part of an import."""
        for run_id, revisions, are_deals in self._superseded:
            ledger.supersede(number_of(run_id), revisions, None if are_deals else source.id)
        if sum(self.rows.values()) > SMALL:
            rule_sets = {label: to_stored(self.rule_sets[label]) for label in sorted(self.labels)}
            add_batch(self.folder, ledger, IMPORT, self.path, Manifest(rule_sets=rule_sets), source.id)
        else:
            for kind in self.rows:
                ledger.add_records(source, kind, pq.ParquetFile(self.path / f"{kind}.parquet").read().to_pylist())
        self.path, self.rows, self._superseded = store.fresh_stage(self.folder, IMPORT), {}, []


def chunks_folder(folder: DataFolder) -> Path:
    """For the rows of the file that is being read. The next import or `forget` clears what a killed one has left."""
    return folder.staging / "chunks"


@contextmanager
def staging(folder: DataFolder, scope: Scope) -> Iterator[Staging]:
    """Call it within `importing`. What does not fit in memory goes to the disk."""
    spill = folder.staging / f"{IMPORT}-spill"
    limits = {"memory_limit": f"{_MB}MB", "temp_directory": str(spill), "preserve_insertion_order": "false"}
    try:
        with connect(threads=1, **limits) as connection:
            yield Staging(folder, scope, connection)
    finally:
        for path in spill, folder.staging / IMPORT:
            shutil.rmtree(path, ignore_errors=True)
