"""The limits on untrusted SQL, shared by the SQL page and a study's condition."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from pipelines.lake.words import tell
from ulti_core.child import TooLarge
from ulti_core.errors import UltiError

SECONDS, MEMORY_MB = 20, 1024


def syntax_tree(connection: duckdb.DuckDBPyConnection, query: str) -> Any:
    connection.extract_statements(query)  # for its message, if the syntax is wrong
    return json.loads(connection.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0])


def nodes(tree: Any) -> Iterator[dict[str, Any]]:
    """Walk all the nodes of a syntax tree from `json_serialize_sql`."""
    if isinstance(tree, dict):
        yield tree
    for branch in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from nodes(branch)


def lock(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("SET enable_external_access = false; SET lock_configuration = true")


def limit_memory(megabytes: int = MEMORY_MB) -> None:
    """On Linux, cap this process at three times this much memory. DuckDB's own limit misses a single huge value."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (3 * megabytes << 20,) * 2)


@contextmanager
def as_refusals() -> Iterator[None]:
    """Turn DuckDB's errors into ours. We keep its English explanation, without the SQL that we added."""
    try:
        yield
    except (duckdb.OutOfMemoryException, MemoryError):
        raise TooLarge from None
    except (duckdb.Error, RecursionError) as error:
        cause = str(error).partition("\n\nLINE 1: FROM query(")[0].partition("\n\nLINE 1: SELECT coalesce((")[0]
        raise UltiError(tell("console.refused", cause=cause[:2000])) from None
