"""A batch of logs in the making. Its SQL sees the warehouse as it will be once the batch is published."""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.manifests import Batch, Manifest, StoredRules, check_batch
from pipelines.lake.schemas import SCHEMAS
from pipelines.statistics.files import published, read_batches, read_todays_files
from pipelines.statistics.generated import generated
from pipelines.statistics.queries import Scope, connect
from pipelines.statistics.text import literal, sql_files
from ulti_core.game.cores import all_cores
from ulti_core.records.verify import rare_garbage_collection

KIND = "import"
ROWS_A_RUN = 10**9  # a row's revision, and a reject's id, is its run's number times this plus its position
CHUNKS = "chunks"  # the folder that a killed import leaves to the next
_ROW_GROUP = "ROW_GROUP_SIZE 20000, ROW_GROUP_SIZE_BYTES '24MB'"  # it must fit in memory, and rejects can be long
_ENCODING = "DICTIONARY_SIZE_LIMIT 1000, WRITE_BLOOM_FILTER false"  # hands and plays never repeat
_MB, _MB_FOR_DEALS, _MB_A_THREAD = 320, 120, 80
_MOST_THREADS, _ROWS_A_THREAD = 4, 40_000
_SMALL, _MOST_SMALL = 1 << 20, 24  # bytes, and how many such files or batches may gather


def with_files(scope: Scope, more: Mapping[str, Sequence[Path]]) -> Scope:
    def files(kind: str) -> str:
        if not more.get(kind):
            return scope.files(kind)
        return f"(FROM {scope.files(kind)} UNION ALL BY NAME FROM {read_todays_files(kind, more[kind])})"

    return Scope(files)


class Staging:
    def __init__(self, folder: DataFolder, kind: str, path: Path, connection: duckdb.DuckDBPyConnection) -> None:
        self.path, self.sql, self.name = path, connection, store.next_name(folder, kind)
        # Those of batches that were set aside stay used.
        used = [manifest.counters for manifest in store.manifests_ever(folder, KIND)]
        self.counters = {name: max((each.get(name, 0) for each in used), default=0) for name in ("run", "deal")}
        self._pieces: dict[str, list[Path]] = defaultdict(list)
        self.scope = with_files(published(folder), self._pieces)
        self.batches = store.batches(folder, kind)
        self.rule_sets: set[str] = set()  # the labels of those that its own deals have
        self._absorbed: list[Batch] = []
        self._numbers = count()
        (path / "pieces").mkdir()

    def take_number(self, counter: str) -> int:
        self.counters[counter] += 1
        return self.counters[counter]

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

    def add(self, kind: str, query: str) -> int:
        """Stage a query's rows, and count them. A column that it lacks is null."""
        pieces, piece = self._pieces[kind], self.path / "pieces" / f"{kind}-{next(self._numbers):06}.parquet"
        if rows := self._copy(kind, query, piece):
            pieces.append(piece)
        if len(small := [each for each in pieces if each.stat().st_size < _SMALL]) > _MOST_SMALL:
            pieces[:] = [each for each in pieces if each not in small]
            self.add(kind, f"FROM {read_todays_files(kind, small)}")
        return rows

    def add_rows(self, kind: str, rows: Iterable[Mapping[str, Any]]) -> None:
        if rows := list(rows):
            self.sql.register("given_rows", pa.Table.from_pylist(rows, SCHEMAS[kind]))
            self.add(kind, "FROM given_rows")

    def _copy(self, kind: str, query: str, path: Path) -> int:
        types = generated().columns[kind].items()
        columns = ", ".join(f'"{name}"::{type_} AS "{name}"' for name, type_ in types)
        given = set(self.sql.sql(query).columns)
        absent = "".join(f', NULL AS "{name}"' for name, _ in types if name not in given)
        options = f"COMPRESSION zstd, COMPRESSION_LEVEL 1, {_ROW_GROUP}, {_ENCODING}"
        rows = f"SELECT {columns} FROM (SELECT *{absent} FROM ({query}))"
        return int(self.sql.execute(f"COPY ({rows}) TO {literal(path)} ({options})").fetchall()[0][0])

    def show(self, concerned: str) -> tuple[int, int]:
        """Put into the views exactly one version of each of these deals that still has any.

        Gives the number of deals whose rows leave the views or enter them, and of those that are there afterwards.
        """
        self.ask(f"CREATE OR REPLACE TABLE concerned AS SELECT DISTINCT deal_id FROM ({concerned})")
        if not self.ask("FROM concerned LIMIT 1"):
            return 0, 0
        self.run("show")
        ((unsettled,),) = self.ask("SELECT count(*) FROM unsettled")
        if not unsettled:
            return 0, 0
        self.add("removed", "FROM shown SEMI JOIN unsettled USING (deal_id)")
        return unsettled, self.add("logged", f"SELECT * REPLACE ({literal(self.name)} AS batch) FROM heirs")

    def absorb(
        self, batches: Sequence[Batch], staying: Callable[[str, str], str] = lambda _, rows: f"FROM {rows}"
    ) -> None:
        """Take over these batches' rows, or those that are `staying`. After this the scope has them twice."""
        for batch in batches:
            check_batch(batch, thorough=True)  # or damage would be sealed in as sound
        for kind in sorted({kind for batch in batches for kind in batch.contents}):
            self.add(kind, staying(kind, read_batches(kind, batches)))
        self._absorbed += batches

    def absorb_small_batches(self) -> None:
        """Every query opens every file, so a club's many small imports are gathered up now and then."""
        small = [each for each in self.batches if sum(file.size for file in each.files().values()) < _SMALL]
        if len(small) > _MOST_SMALL:
            self.absorb(small)

    def manifest(self, rule_sets: Mapping[str, StoredRules] = {}) -> Manifest:
        inherited = {label: rules for batch in self._absorbed for label, rules in batch.manifest.rule_sets.items()}
        absorbs = [batch.name for batch in self._absorbed]
        return Manifest(rule_sets=inherited | dict(rule_sets), counters=self.counters, absorbs=absorbs)

    def join_pieces(self) -> None:
        """Leave one file of each kind, ready to be published."""
        for kind, pieces in self._pieces.items():
            whole = self.path / f"{kind}.parquet"
            if len(pieces) == 1:
                pieces[0].rename(whole)
            elif pieces:
                self._copy(kind, f"FROM {read_todays_files(kind, pieces)}", whole)


@contextmanager
def staging(folder: DataFolder, kind: str = KIND) -> Iterator[Staging]:
    """Hold that kind's lock from here until the batch is published. What does not fit in memory goes to the disk."""
    path = folder.staging / kind
    _clear_all_but_chunks(path)
    limits = {"memory_limit": f"{_MB}MB", "temp_directory": str(path / "spill"), "preserve_insertion_order": "false"}
    try:
        with connect(threads=1, **limits) as connection, rare_garbage_collection():
            stage = Staging(folder, kind, path, connection)
            yield stage
            stage.join_pieces()
    except Exception:
        shutil.rmtree(path, ignore_errors=True)
        raise
    except BaseException:  # an interrupt, after which the same import may go on
        _clear_all_but_chunks(path)
        raise


def _clear_all_but_chunks(stage: Path) -> None:
    """Those go when this batch is published, or fails."""
    (stage / CHUNKS).mkdir(parents=True, exist_ok=True)
    for path in stage.iterdir():
        if not path.is_dir():
            path.unlink()
        elif path.name != CHUNKS:
            shutil.rmtree(path)
