"""Run a user's query in memory, fetching the views and the user's own tables as it asks for them."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import duckdb

from pipelines.lake.words import tell
from pipelines.statistics.database import THEIR_TABLES, is_lock_error
from pipelines.statistics.definitions import views
from pipelines.statistics.queries import Scope
from pipelines.statistics.text import literal
from pipelines.statistics.views import TABLE_MACROS, asks_for_catalog, create_views, views_named_in
from ulti_core.errors import UltiError, nearest, quoted
from ulti_core.text.languages import joined

Result = TypeVar("Result")


def answer(
    connection: duckdb.DuckDBPyConnection, scope: Scope, database: Path, query: str, run: Callable[[], Result]
) -> Result:
    """Call `run` with the views that the query needs. Attach `database` only if needed, as that locks out writers."""
    if not asks_for_catalog(query):
        with suppress(duckdb.CatalogException, duckdb.BinderException):
            return _with_views(connection, scope, run)
    # Create our views first, or those in the file would answer, which may be stale and verify no checksums.
    create_views(connection, scope, views_named_in(query))
    theirs, hidden = list[str](), ""
    try:
        theirs = _attach(connection, database, is_listing=bool(re.search(r"\bshow\s+tables\b", query, re.IGNORECASE)))
    except duckdb.Error as error:
        cause = f"another program has {database.name} open" if is_lock_error(error) else str(error).splitlines()[0]
        hidden = f" Your own tables cannot be seen: {cause}."
    try:
        return run()
    except duckdb.CatalogException as error:
        if not (name := _missing_table(error)):
            raise
        # DuckDB's own guess knows none of the views that we had no reason to make.
        known = {each.lower(): each for each in (*views(), *theirs)}
        guess = known[nearest(name, known)]
        raise UltiError(
            joined("", [tell("console.no_table", name=quoted(name), meant=quoted(guess)), hidden])
        ) from None


def _with_views(connection: duckdb.DuckDBPyConnection, scope: Scope, run: Callable[[], Result]) -> Result:
    """Call `run` again and again, creating each view that DuckDB finds missing. Making all would open every file."""
    unmade = set(views())
    while True:
        try:
            return run()
        except duckdb.CatalogException as error:
            name = _missing_table(error).lower()
            if name not in unmade:
                raise
        unmade.remove(name)
        create_views(connection, scope, [name], with_comments=False)


def _missing_table(error: duckdb.CatalogException) -> str:
    found = re.search(r"Table( Function)? with name (.+?) does not exist", str(error))
    name = found[2].strip('"') if found else ""
    return TABLE_MACROS.get(name.lower(), "") if found and found[1] else name


def _attach(connection: duckdb.DuckDBPyConnection, database: Path, is_listing: bool) -> list[str]:
    connection.execute(f"ATTACH {literal(database)} AS ulti (READ_ONLY)")
    theirs = [name for (name,) in connection.execute(THEIR_TABLES, {"database": "ulti"}).fetchall()]
    if not is_listing:
        connection.execute("SET search_path = 'memory.main,ulti.main'")
        return theirs
    # With the whole file on the search path, each of our views would be listed twice.
    for name in ('"' + name.replace('"', '""') + '"' for name in theirs):
        with suppress(duckdb.Error):  # a view of theirs may be broken
            connection.execute(f"CREATE VIEW IF NOT EXISTS {name} AS FROM ulti.main.{name}")
    return theirs
