"""A user's own query, over our views and the user's tables."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import take_inventory
from pipelines.statistics.counting import shortfalls
from pipelines.statistics.files import checked_files
from pipelines.statistics.queries import Scope, connect
from pipelines.statistics.read_only import only_reads
from pipelines.statistics.user_query import answer
from pipelines.statistics.views import statistics_behind
from ulti_core.errors import UltiError


@contextmanager
def run_query(
    folder: DataFolder, query: str, warn: Callable[[str], None] = lambda _: None, parameters: object = None
) -> Iterator[duckdb.DuckDBPyConnection]:
    """Run a user's read-only query, and yield a cursor. This works while another program has ulti.duckdb locked.

    `warn` is called with a warning for each statistic in the query that does not cover every deal.
    """
    with connect(temp_directory=str(folder.staging / "sql")) as connection:
        if not only_reads(connection, query):
            raise UltiError(
                f"`ulti sql` only reads. To keep tables of your own, open {folder.database} in a DuckDB client; "
                "to save a result, use --format csv."
            )
        inventory = take_inventory(folder)
        scope = Scope(checked_files(inventory))
        cursor = answer(connection, scope, folder.database, query, lambda: connection.execute(query, parameters))
        for shortfall in shortfalls(scope, inventory.batches, statistics_behind(query)):
            warn(str(shortfall))
        yield cursor


def arrow_table_of(
    folder: DataFolder, query: str, parameters: object = None, warn: Callable[[str], None] = lambda _: None
) -> Any:
    with run_query(folder, query, warn, parameters) as cursor:
        return cursor.to_arrow_table()
