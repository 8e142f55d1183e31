"""ulti.duckdb: our views, beside whatever tables the user keeps there."""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import duckdb
import msgspec

from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import BLANKS
from pipelines.lake.locks import exclusive
from pipelines.lake.store import finish_erasing
from pipelines.statistics.counting import Progress, recount, show_progress
from pipelines.statistics.definitions import macros, views
from pipelines.statistics.generated import generated
from pipelines.statistics.patterns import FOLDER_MACRO, matching_files, shard_patterns, write_blanks
from pipelines.statistics.people import refresh_aliases
from pipelines.statistics.queries import Scope
from pipelines.statistics.text import SQL, exact_path, literal
from pipelines.statistics.views import create_views

_OLD_CLIENTS = {"storage_compatibility_version": "v1.0.0", "autoinstall_known_extensions": "false"}
# Every view of ours says where the lake is: by the macro, or in format 1 by its path.
THEIR_TABLES = f"""
    SELECT table_name AS name FROM duckdb_tables() WHERE database_name = $database AND schema_name = 'main'
    UNION ALL
    SELECT view_name FROM duckdb_views()
    WHERE database_name = $database AND schema_name = 'main' AND NOT internal
        AND sql NOT LIKE '%{FOLDER_MACRO}%' AND sql NOT LIKE '%/lake/batches/%'
"""


def prepare(folder: DataFolder, refresh: bool = False, progress: Progress = show_progress) -> DataFolder:
    """Make a data folder ready for use: its catalog, its counts and its views. `refresh` trusts none of them.

    The database is opened only if its views are missing or stale.
    """
    folder.inbox.mkdir(parents=True, exist_ok=True)
    folder.studies.mkdir(exist_ok=True)
    finish_erasing(folder, is_urgent=refresh)
    refresh_aliases(folder)
    shards = shard_patterns(recount(folder, progress, thorough=refresh).batches)
    stamp = folder.lake / "views.stamp"

    def stamped() -> list[bytes]:
        """What the database was last made for: a version of the views, and a place."""
        return stamp.read_bytes().split(b" ", 1) if not refresh and stamp.exists() and folder.database.exists() else []

    def wanted() -> list[bytes]:
        return [_version(folder, shards), bytes(folder.root)]

    if stamped() != wanted():
        with exclusive(folder, "setup"):
            if not folder.database.exists():
                stamp.unlink(missing_ok=True)
            if stamped() != wanted() and _update(folder, shards, has_only_moved=stamped()[:1] == wanted()[:1]):
                stamp.write_bytes(b" ".join(wanted()))
    return folder


def _version(folder: DataFolder, shards: Iterable[str]) -> bytes:
    """Changes when the views or their blanks have to be made again, wherever the folder is."""
    blanks = sorted((path.name, path.stat().st_size) for path in (folder.batches / BLANKS).glob("*.parquet"))
    return hashlib.sha256(_definitions() + msgspec.json.encode([list(shards), blanks])).hexdigest().encode()


@cache
def _definitions() -> bytes:
    """All that the views follow from."""
    sources = [*sorted(SQL.rglob("*.*")), *sorted(SQL.parent.glob("*.py"))]
    return b"".join(path.read_bytes() for path in sources) + msgspec.json.encode(generated())


def _update(folder: DataFolder, shards: Mapping[str, Path | None], has_only_moved: bool) -> bool:
    try:
        with _opened(folder.database) as connection:
            connection.begin()
            connection.execute(f"CREATE OR REPLACE MACRO {FOLDER_MACRO}() AS {literal(exact_path(folder.root))}")
            if not has_only_moved:
                write_blanks(folder, shards)
                _create_views(connection, folder, shards)
            connection.commit()
    except duckdb.Error as error:
        cause = "another program has it open" if is_lock_error(error) else str(error).splitlines()[0]
        print(f"The views in {folder.database} will be brought up to date later: {cause}.", file=sys.stderr)
        return False
    return True


def is_lock_error(error: duckdb.Error) -> bool:
    return "set lock on file" in str(error)


def _create_views(connection: duckdb.DuckDBPyConnection, folder: DataFolder, shards: Iterable[str]) -> None:
    theirs = connection.execute(THEIR_TABLES, {"database": folder.database.stem}).fetchall()
    clashes = {name.lower() for (name,) in theirs} & views().keys()
    for name in sorted(clashes):
        print(f"Your own {name} in {folder.database.name} stays, in place of our view.", file=sys.stderr)
    connection.execute(macros())
    create_views(connection, Scope(matching_files(shards)), views().keys() - clashes)


@contextmanager
def _opened(database: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """For writing. It fails if another program has the file open."""
    if not database.exists():
        with whole_file(database) as scratch:
            duckdb.connect(scratch, config={**_OLD_CLIENTS}).close()
    with duckdb.connect(database, config={**_OLD_CLIENTS}) as connection:
        if "?" not in str(database):
            yield connection
            return
        # DuckDB takes what follows a ? for a URL's query, and cannot write its log. So we hold the file's lock and
        # work on a copy. Closing the original any sooner would drop that lock.
        if (log := database.with_name(f"{database.name}.wal")).exists():
            raise duckdb.IOException(f"DuckDB cannot read {log.name} in a folder with ? in its path")
        with tempfile.TemporaryDirectory() as elsewhere, database.open("rb") as original:
            copy = Path(elsewhere, database.name)
            with copy.open("wb") as file:
                shutil.copyfileobj(original, file)
            with duckdb.connect(copy, config={**_OLD_CLIENTS}) as other:
                yield other
            with whole_file(database) as scratch:
                shutil.copyfile(copy, scratch)
                shutil.copymode(database, scratch)
