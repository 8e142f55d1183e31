"""A user's own query, over our views and the user's tables."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb

from pipelines.lake.folder import DataFolder
from pipelines.statistics.database import create_views, views_named_in
from pipelines.statistics.queries import Scope, connect, every_batch, literal
from ulti_core.errors import UltiError

_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)


@contextmanager
def run_query(folder: DataFolder, query: str) -> Iterator[duckdb.DuckDBPyConnection]:
    """A cursor on the result. This works while another program has ulti.duckdb locked."""
    with connect(temp_directory=str(folder.staging / "sql")) as connection:
        statements = connection.extract_statements(query)
        # PIVOT comes as a CREATE of its own columns, and then a SELECT.
        if not statements or statements[-1].type not in _READING:
            raise UltiError(
                f"`ulti sql` only reads. To keep tables of your own, open {folder.database} in a DuckDB client."
            )
        create_views(connection, Scope(every_batch(folder)), views_named_in(query))
        try:
            connection.execute(query)
        except (duckdb.CatalogException, duckdb.BinderException):
            # Only a query that needs the user's own tables opens the file, and so locks out writers.
            with suppress(duckdb.IOException):
                connection.execute(f"ATTACH {literal(folder.database)} AS ulti (READ_ONLY)")
                connection.execute("SET search_path = 'memory.main,ulti.main'")
            connection.execute(query)
        yield connection
