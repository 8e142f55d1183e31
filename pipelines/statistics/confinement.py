"""What holds a stranger's SQL in, on the SQL page and in a study's condition alike."""

import sys
from collections.abc import Iterator
from typing import Any

import duckdb

SECONDS, MEMORY_MB = 20, 1024


def nodes(tree: Any) -> Iterator[dict[str, Any]]:
    """Those of a statement as `json_serialize_sql` gives it."""
    if isinstance(tree, dict):
        yield tree
    for branch in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from nodes(branch)


def lock(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("SET enable_external_access = false; SET lock_configuration = true")


def limit_memory(megabytes: int = MEMORY_MB) -> None:
    """Of this process. DuckDB's own limit does not cover a single huge value."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (3 * megabytes << 20,) * 2)
