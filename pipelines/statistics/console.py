"""Run a stranger's SQL: read-only, confined to the warehouse, and in a process that can be killed."""

import io
import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import duckdb
import pyarrow as pa

from pipelines.lake.folder import DataFolder
from pipelines.statistics.confinement import MEMORY_MB as MEMORY_MB
from pipelines.statistics.confinement import SECONDS as SECONDS
from pipelines.statistics.confinement import limit_memory, lock, nodes
from pipelines.statistics.counting import Shortfall
from pipelines.statistics.queries import Scope, connect
from pipelines.statistics.text import exact_path
from pipelines.statistics.user_query import answer
from pipelines.statistics.views import TABLE_MACROS, kinds_in, statistics_behind, views_named_in
from ulti_core.errors import UltiError

if TYPE_CHECKING:
    import polars as pl

    from pipelines.statistics.snapshot import Snapshot

ROWS, RESULT_MB = 10_000, 50
# Any other might write a file or change a setting: the folders that DuckDB may read, it may also write.
_HARMLESS = {
    "range",
    "generate_series",
    "unnest",
    "histogram",
    "duckdb_columns",
    "duckdb_tables",
    "duckdb_views",
    "duckdb_functions",
    *TABLE_MACROS,
}
_WRAPPER = "FROM query(?)"
_ONLY_SELECT = "Only one SELECT over the warehouse's views and your own tables can run here."
_spares: list["subprocess.Popen[bytes]"] = []


class Result(NamedTuple):
    frame: "pl.DataFrame"
    is_cut: bool
    shortfalls: list[Shortfall]  # of the statistics that it read


def run_confined(snapshot: "Snapshot", query: str, seconds: float = SECONDS, megabytes: int = MEMORY_MB) -> Result:
    import polars as pl

    kinds = kinds_in(" ".join(f"{{{name}}}" for name in views_named_in(query)))
    files = {kind: snapshot.scope().files(kind) for kind in kinds}
    request = json.dumps({"query": query, "root": str(snapshot.folder.root), "files": files, "megabytes": megabytes})
    with _take_process() as process:
        try:
            rows, complaint = process.communicate(request.encode(), seconds)
        except subprocess.TimeoutExpired:
            raise UltiError(f"The query was stopped at the limit of {seconds:g} seconds.") from None
        finally:
            process.kill()
            _keep_a_spare()
    if process.returncode == 2:
        raise UltiError(complaint.decode(errors="replace").strip()[:2000])
    if process.returncode:
        raise UltiError(f"The query was stopped at the limit of {megabytes} MB.")
    frame = pl.read_ipc_stream(io.BytesIO(rows))
    read = {each.view_name for each in statistics_behind(query)}
    return Result(frame.head(ROWS), len(frame) > ROWS, [each for each in snapshot.shortfalls if each.statistic in read])


def _start() -> "subprocess.Popen[bytes]":
    pipes: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-m", __name__], **pipes)


def _keep_a_spare() -> None:
    """A process serves one query, and takes longer to start than most of them to run. It ends when we do."""
    if not _spares:
        _spares.append(_start())


def _take_process() -> "subprocess.Popen[bytes]":
    with suppress(IndexError):
        if (spare := _spares.pop()).poll() is None:
            return spare
    return _start()


def _require_plain_select(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    connection.extract_statements(query)  # for its message, if the syntax is wrong
    tree = json.loads(connection.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0])
    if tree["error"] or len(tree["statements"]) != 1:
        hint = " A PIVOT must list its values, as in: ON contract IN ('ulti', 'betli')." * ("pivot" in query.lower())
        raise UltiError(_ONLY_SELECT + hint)
    for node in nodes(tree):
        if str(node.get("type")).endswith("_QUERY_NODE"):  # a COPY, INSERT or the like within a WITH
            raise UltiError(_ONLY_SELECT)
        if node.get("type") == "TABLE_FUNCTION" and node["function"].get("function_name", "").lower() not in _HARMLESS:
            raise UltiError(f"{_ONLY_SELECT} Of the table functions, only these: {', '.join(sorted(_HARMLESS))}.")


def _confine(connection: duckdb.DuckDBPyConnection, folder: DataFolder) -> None:
    """To the batches; and to ulti.duckdb, with the catalog that the views in it read."""
    files = (folder.catalog, folder.database, folder.database_log)
    for setting, paths in ("allowed_directories", [folder.batches]), ("allowed_paths", files):
        connection.execute(f"SET {setting} = ?", [[spell(path) for path in paths for spell in (str, exact_path)]])
    connection.execute("SET allowed_configs = ['search_path']")
    lock(connection)


def _serve(connection: duckdb.DuckDBPyConnection, query: str, root: str, files: dict[str, str], megabytes: int) -> Any:
    folder = DataFolder(Path(root))
    limit_memory(megabytes)
    connection.execute(f"SET memory_limit = '{megabytes}MB'")
    _require_plain_select(connection, query)
    _confine(connection, folder)
    found = answer(
        connection,
        Scope(files.__getitem__),
        folder.database,
        query,
        lambda: connection.sql(f"{_WRAPPER} LIMIT {ROWS + 1}", params=[query]).to_arrow_table(),
    )
    if found.nbytes > RESULT_MB << 20:
        raise UltiError(f"The result is larger than the limit of {RESULT_MB} MB.")
    # Whatever is not a plain number, date or flag goes to the page as text.
    relation = connection.from_arrow(found)
    plain = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "DOUBLE", "FLOAT", "DECIMAL", "BOOLEAN", "DATE")
    columns = [
        duckdb.SQLExpression(f"#{place}" + "::VARCHAR" * (str(kind).partition("(")[0] not in plain)).alias(name)
        for place, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1)
    ]
    return relation.select(*columns).to_arrow_table()


if __name__ == "__main__":
    try:
        ready = connect(threads=2)
        if not (request := sys.stdin.read()):
            sys.exit()  # a spare that was never needed
        table = _serve(ready, **json.loads(request))
        with pa.ipc.new_stream(sys.stdout.buffer, table.schema) as stream:
            stream.write_table(table)
    except (duckdb.OutOfMemoryException, MemoryError):
        sys.exit(3)
    except (UltiError, duckdb.Error, RecursionError) as error:
        print(str(error).partition(f"\n\nLINE 1: {_WRAPPER}")[0], file=sys.stderr)
        sys.exit(2)
