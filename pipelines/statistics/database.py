"""ulti.duckdb: our views, beside whatever tables the user keeps there. The file is never replaced."""

import hashlib
import re
import sys
import tomllib
from collections.abc import Iterable
from functools import cache

import duckdb

from pipelines.lake import store
from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import DEALS_PREFIX, DamagedBatch, Manifest, open_batch
from pipelines.statistics.queries import (
    SQL,
    Scope,
    connect,
    every_batch,
    exact_path,
    file_pattern,
    literal,
    macros,
    read_parquet,
    sql_files,
    write_counts,
)

EMPTY_BATCH = "empty"
_OLD_CLIENTS = {"storage_compatibility_version": "v1.0.0", "autoinstall_known_extensions": "false"}


def prepare(folder: DataFolder, refresh: bool = False) -> DataFolder:
    """Make a data folder ready for use. The database is opened only if its views are missing or stale."""
    folder.inbox.mkdir(parents=True, exist_ok=True)
    check_formats(folder)
    stamp, wanted = folder.lake / "views.stamp", _stamp(folder)

    def is_current() -> bool:
        has_files = folder.database.exists() and (folder.batches / EMPTY_BATCH).exists()
        return has_files and stamp.exists() and stamp.read_bytes() == wanted

    if refresh or not is_current():
        with exclusive(folder, "setup"):
            if not (folder.batches / EMPTY_BATCH).exists():
                _publish_empty_batch(folder)
            if (refresh or not is_current()) and _refresh_views(folder):
                stamp.write_bytes(wanted)
    return folder


def check_formats(folder: DataFolder) -> None:
    """Refuse a folder that a newer release has written to."""
    for path in store.batch_paths(folder):
        try:
            open_batch(path)
        except DamagedBatch:
            continue


def _stamp(folder: DataFolder) -> bytes:
    sources = b"".join(path.read_bytes() for path in sorted(SQL.rglob("*.*")))
    return hashlib.sha256(bytes(folder.batches) + sources).hexdigest().encode()


def _publish_empty_batch(folder: DataFolder) -> None:
    """A pattern that matches no file is an error, so there is always one file of each kind."""
    from pipelines.lake.schemas import SCHEMAS, write_rows  # pyarrow is slow to import

    stage = store.fresh_stage(folder, EMPTY_BATCH)
    for kind in SCHEMAS:
        write_rows(stage, kind, [])
    (stage / "simulated.parquet").rename(stage / f"{DEALS_PREFIX}0.parquet")
    with connect() as connection:
        for kind in ("simulated", "forced"):
            write_counts(connection, stage, kind, [read_parquet([f"{exact_path(stage)}/{file_pattern(kind)}"])])
    store.publish(folder, stage, EMPTY_BATCH, Manifest())


def _refresh_views(folder: DataFolder) -> bool:
    try:
        if not folder.database.exists():
            with whole_file(folder.database) as scratch:
                duckdb.connect(scratch, config={**_OLD_CLIENTS}).close()
        with duckdb.connect(folder.database, config={**_OLD_CLIENTS}) as connection:
            theirs = connection.execute(
                "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main' UNION ALL "
                "SELECT view_name FROM duckdb_views() "
                "WHERE schema_name = 'main' AND NOT internal AND sql NOT LIKE '%/lake/batches/%'"
            ).fetchall()
            clashes = {name.lower() for (name,) in theirs} & set(sql_files("views"))
            for name in sorted(clashes):
                print(f"Your own {name} in {folder.database.name} stays, in place of our view.", file=sys.stderr)
            connection.begin()
            connection.execute(macros())
            create_views(connection, Scope(every_batch(folder)), sql_files("views").keys() - clashes)
            connection.commit()
    except duckdb.Error as error:
        cause = "another program has it open" if "lock" in str(error).lower() else str(error).splitlines()[0]
        print(f"The views in {folder.database} will be brought up to date later: {cause}.", file=sys.stderr)
        return False
    return True


def views_named_in(query: str) -> set[str]:
    """The views that a query may need. Making one takes a look at every batch, so we make no others."""
    words = set(re.findall(r"\w+", query.lower()))
    asks_catalog = any(
        word.startswith(("show", "duckdb_", "information_schema", "pragma", "sqlite_")) for word in words
    )
    return {name for name in sql_files("views") if asks_catalog or name in words}


def create_views(connection: duckdb.DuckDBPyConnection, scope: Scope, names: Iterable[str]) -> None:
    for name in sorted(names):
        connection.execute(f"CREATE OR REPLACE VIEW {name} AS {scope.expand(sql_files('views')[name])}")
        write_comments(connection, name, "VIEW")


def write_comments(connection: duckdb.DuckDBPyConnection, name: str, kind: str) -> None:
    columns = connection.table(name).columns
    statements = [f"COMMENT ON {kind} {name} IS {literal(view_comment(name))}"]
    statements += [f'COMMENT ON COLUMN {name}."{each}" IS {literal(column_comment(name, each))}' for each in columns]
    connection.execute(";".join(statements))


def view_comment(name: str) -> str:
    """The comment that opens a view's file."""
    opening = re.match(r"(?:--.*\n)+", sql_files("views")[name])
    return " ".join(opening[0].replace("--", "").split()) if opening else ""


def column_comment(view: str, column: str) -> str:
    glossary = _glossary()
    return glossary.get(view, {}).get(column) or glossary["all"][re.sub(r"_[0-2]$", "_N", column)]


@cache
def _glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads((SQL / "columns.toml").read_text(encoding="utf-8"))


def example_queries() -> dict[str, str]:
    return tomllib.loads((SQL / "examples.toml").read_text(encoding="utf-8"))
