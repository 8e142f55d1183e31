"""Run a stranger's SQL: read-only, confined to the warehouse, and in a process that can be killed."""

import io
import json
import subprocess
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import duckdb

from pipelines.statistics.database import create_views, views_named_in
from pipelines.statistics.queries import Scope, connect, read_parquet
from ulti_core.errors import UltiError

if TYPE_CHECKING:
    import polars as pl

    from pipelines.statistics.snapshot import Snapshot

SECONDS, ROWS, MEMORY_MB, RESULT_MB = 20, 10_000, 1024, 50
# Any other might write a file or change a setting: the folders that DuckDB may read, it may also write.
_HARMLESS = {
    "range",
    "generate_series",
    "unnest",
    "histogram",
    "duckdb_columns",
    "duckdb_views",
    "duckdb_functions",
}
_ONLY_SELECT = "Only one SELECT over the warehouse's views can run here."


class Result(NamedTuple):
    frame: "pl.DataFrame"
    is_cut: bool


def run_confined(snapshot: "Snapshot", query: str, seconds: float = SECONDS) -> Result:
    import polars as pl

    request = json.dumps({"query": query, "files": snapshot.files}).encode()
    try:
        done = subprocess.run([sys.executable, "-m", __name__], input=request, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise UltiError(f"The query was stopped at the limit of {seconds:g} seconds.") from None
    if done.returncode:
        refusal = done.stderr.decode(errors="replace").strip()[:2000]
        raise UltiError(refusal if done.returncode == 2 else f"The query was stopped at the limit of {MEMORY_MB} MB.")
    frame = pl.read_ipc(io.BytesIO(done.stdout))
    return Result(frame.head(ROWS), len(frame) > ROWS)


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for branch in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _nodes(branch)


def _require_plain_select(connection: duckdb.DuckDBPyConnection, query: str) -> None:
    connection.extract_statements(query)  # for its message, if the syntax is wrong
    tree = json.loads(connection.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0])
    if tree["error"] or len(tree["statements"]) != 1:
        raise UltiError(_ONLY_SELECT)
    for node in _nodes(tree):
        if node.get("type") == "TABLE_FUNCTION" and node["function"].get("function_name", "").lower() not in _HARMLESS:
            raise UltiError(f"{_ONLY_SELECT} Of the table functions, only these: {', '.join(sorted(_HARMLESS))}.")


def _answer(query: str, files: dict[str, list[str]]) -> bytes:
    connection = connect(memory_limit=f"{MEMORY_MB}MB", threads=2)
    _require_plain_select(connection, query)
    create_views(connection, Scope(lambda kind: read_parquet(files[kind])), views_named_in(query))
    patterns = [path for paths in files.values() for path in paths]
    real_paths = [path.replace("[*]", "*").replace("[?]", "?").replace("[[]", "[") for path in patterns]
    connection.execute("SET allowed_paths = ?", [patterns + real_paths])
    connection.execute("SET enable_external_access = false; SET lock_configuration = true")
    found = connection.sql(f"FROM query(?) LIMIT {ROWS + 1}", params=[query]).to_arrow_table()
    if found.nbytes > RESULT_MB << 20:
        raise UltiError(f"The result is larger than the limit of {RESULT_MB} MB.")
    # Whatever is not a plain number, date or flag goes to the page as text.
    relation = connection.from_arrow(found)
    plain = ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "DOUBLE", "FLOAT", "DECIMAL", "BOOLEAN", "DATE")
    columns = [
        duckdb.SQLExpression(f"#{place}" + "::VARCHAR" * (str(kind).partition("(")[0] not in plain)).alias(name)
        for place, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1)
    ]
    return bytes(relation.select(*columns).pl().write_ipc(None).getvalue())


def _limit_memory() -> None:
    """DuckDB's own limit does not cover a single huge value."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (3 * MEMORY_MB << 20,) * 2)


if __name__ == "__main__":
    _limit_memory()
    try:
        sys.stdout.buffer.write(_answer(**json.load(sys.stdin)))
    except (duckdb.OutOfMemoryException, MemoryError):
        sys.exit(3)
    except (UltiError, duckdb.Error, RecursionError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
