"""Run a stranger's SQL: read-only, confined to the warehouse, and in a process that can be killed."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import duckdb

from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from pipelines.statistics.confinement import MEMORY_MB as MEMORY_MB
from pipelines.statistics.confinement import SECONDS as SECONDS
from pipelines.statistics.confinement import as_refusals, limit_memory, lock, nodes, syntax_tree
from pipelines.statistics.counting import Shortfall
from pipelines.statistics.queries import Scope, connect
from pipelines.statistics.read_only import only_reads
from pipelines.statistics.text import exact_path
from pipelines.statistics.user_query import answer
from pipelines.statistics.views import TABLE_MACROS, kinds_in, statistics_behind, views_named_in
from ulti_core.child import start_spare, take_child
from ulti_core.errors import UltiError

if TYPE_CHECKING:
    import polars as pl

    from pipelines.statistics.snapshot import Snapshot

ROWS, RESULT_MB = 10_000, 50
# The table functions allowed. Others might change a setting or write a file: DuckDB may write wherever it may read.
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


class QueryResult(NamedTuple):
    frame: "pl.DataFrame"
    is_cut: bool
    shortfalls: list[Shortfall]  # of the statistics that it read


def run_confined(snapshot: "Snapshot", query: str, seconds: float = SECONDS, megabytes: int = MEMORY_MB) -> QueryResult:
    import polars as pl

    kinds = kinds_in(" ".join(f"{{{name}}}" for name in views_named_in(query)))
    files = {kind: snapshot.scope().files(kind) for kind in kinds}
    with take_child(__name__) as child:
        try:
            child.employ(_server, snapshot.folder.root, files, megabytes, seconds=seconds)
            frame = pl.DataFrame(child.ask(query, seconds=seconds))
        finally:
            # Start the next child now: each serves one query, and takes longer to start than most queries to run.
            start_spare(__name__)
    read = {each.view_name for each in statistics_behind(query)}
    return QueryResult(
        frame.head(ROWS), len(frame) > ROWS, [each for each in snapshot.shortfalls if each.statistic in read]
    )


def _require_harmless(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    """Refuse all but one SELECT whose table functions are listed. Only its syntax tree can show which it calls."""
    tree = syntax_tree(connection, query)
    if tree["error"] or len(tree["statements"]) != 1:
        raise UltiError(tell("console.pivot" if "pivot" in query.lower() else "console.only_select"))
    for node in nodes(tree):
        if node.get("type") == "TABLE_FUNCTION" and node["function"].get("function_name", "").lower() not in _HARMLESS:
            raise UltiError(tell("console.functions", names=", ".join(sorted(_HARMLESS))))


def _confine(connection: duckdb.DuckDBPyConnection, folder: DataFolder) -> None:
    """Limit the connection's file access to the batches, ulti.duckdb and the catalog, and lock its settings."""
    files = (folder.catalog, folder.database, folder.database_log)
    for setting, paths in ("allowed_directories", [folder.batches]), ("allowed_paths", files):
        connection.execute(f"SET {setting} = ?", [[spell(path) for path in paths for spell in (str, exact_path)]])
    connection.execute("SET allowed_configs = ['search_path']")
    lock(connection)


def _server(root: Path, files: dict[str, str], megabytes: int) -> Callable[[str], Any]:
    limit_memory(megabytes)
    return as_refusals()(partial(_serve, connect(threads=2, memory_limit=f"{megabytes}MB"), DataFolder(root), files))


def _serve(connection: duckdb.DuckDBPyConnection, folder: DataFolder, files: dict[str, str], query: str) -> Any:
    if not only_reads(connection, query):
        raise UltiError(tell("console.only_select"))
    _require_harmless(connection, query)
    _confine(connection, folder)
    found = answer(
        connection,
        Scope(files.__getitem__),
        folder.database,
        query,
        lambda: connection.sql(f"{_WRAPPER} LIMIT {ROWS + 1}", params=[query]).to_arrow_table(),
    )
    if found.nbytes > RESULT_MB << 20:
        raise UltiError(tell("console.too_large", megabytes=RESULT_MB))
    # Whatever is not a plain number, date or flag goes to the page as text.
    relation = connection.from_arrow(found)
    plain = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "DOUBLE", "FLOAT", "DECIMAL", "BOOLEAN", "DATE")
    columns = []
    for place, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        cast = "" if str(kind).partition("(")[0] in plain else "::VARCHAR"
        columns.append(duckdb.SQLExpression(f"#{place}{cast}").alias(name))
    return relation.select(*columns).to_arrow_table()
