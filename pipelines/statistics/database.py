"""ulti.duckdb: our views, beside whatever tables the user keeps there."""

import hashlib
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import duckdb
import msgspec

from pipelines.lake.disk import checksum, whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import BLANKS
from pipelines.lake.locks import exclusive
from pipelines.ledger.opening import open_ledger
from pipelines.statistics.counting import Progress, recount, show_progress
from pipelines.statistics.definitions import macros, views
from pipelines.statistics.generated import sources_digest
from pipelines.statistics.patterns import FOLDER_MACRO, matching_files, shard_patterns, write_blanks
from pipelines.statistics.people import refresh_records
from pipelines.statistics.queries import Scope
from pipelines.statistics.text import exact_path, literal
from pipelines.statistics.views import create_views
from ulti_core.kernel.cache import folder_for

Shards = Mapping[str, Path | None]  # from `shard_patterns`
_OLD_CLIENTS = {"storage_compatibility_version": "v1.0.0", "autoinstall_known_extensions": "false"}
# The user's own tables and views. Ours are recognised by naming the lake: by the macro, or in format 1 by its path.
THEIR_TABLES = f"""
    SELECT table_name AS name FROM duckdb_tables() WHERE database_name = $database AND schema_name = 'main'
    UNION ALL
    SELECT view_name FROM duckdb_views()
    WHERE database_name = $database AND schema_name = 'main' AND NOT internal
        AND sql NOT LIKE '%{FOLDER_MACRO}%' AND sql NOT LIKE '%/lake/batches/%'
"""


def prepare(folder: DataFolder, refresh: bool = False, progress: Progress = show_progress) -> DataFolder:
    """Make a data folder ready for use: its catalog, its counts and its views. `refresh` checks them all.

    The database is opened only if its views are missing or stale.
    """
    folder.inbox.mkdir(parents=True, exist_ok=True)
    folder.studies.mkdir(exist_ok=True)
    open_ledger(folder)
    refresh_records(folder, checks_files=True)
    _prepare_views(folder, shard_patterns(recount(folder, progress, thorough=refresh).batches), refresh)
    return folder


def _prepare_views(folder: DataFolder, shards: Shards, refresh: bool, is_model: bool = False) -> None:
    def is_current() -> bool:
        found = _stamp_of(folder)
        is_same = (found.version, found.place) == (_version(folder, shards), bytes(folder.root))
        return is_same and not (refresh and found.state != _state(folder))

    if is_current():
        return
    with exclusive(folder, "setup"):
        if not folder.database.exists():
            folder.views_stamp.unlink(missing_ok=True)
            if not is_model and not any(shards.values()):
                with suppress(OSError):
                    _copy_model(folder, shards)
        if is_current():
            return
        found = _stamp_of(folder)
        is_untouched = found.state == _state(folder)
        has_only_moved = found.version == _version(folder, shards) and (is_untouched or not refresh)
        if _update(folder, shards, has_only_moved):
            _write_stamp(folder, shards, bytes(folder.root), is_untouched or not has_only_moved)


class _Stamp(NamedTuple):
    """The contents of views.stamp: the views' version, the database's state and the folder's path, when last made."""

    version: bytes = b""
    state: bytes = b""  # `_state` as we left it, or "?" if somebody else had written to the database
    place: bytes = b""


def _stamp_of(folder: DataFolder) -> _Stamp:
    is_there = folder.views_stamp.exists() and folder.database.exists()
    return _Stamp(*folder.views_stamp.read_bytes().split(b" ", 2)) if is_there else _Stamp()


def _write_stamp(folder: DataFolder, shards: Shards, place: bytes, is_ours: bool) -> None:
    folder.views_stamp.write_bytes(b" ".join([_version(folder, shards), _state(folder) if is_ours else b"?", place]))


def _copy_model(folder: DataFolder, shards: Shards) -> None:
    """Create the database by copying a template kept beside the compiled engine, as making the views takes seconds."""
    if home := folder_for(__name__):
        model = DataFolder(home / f"views-{_digest(duckdb.__version__, sources_digest()).decode()[:16]}")
        _prepare_views(model, shards, refresh=True, is_model=True)
        if _stamp_of(model).state == _state(model):
            shutil.copytree(model.batches / BLANKS, folder.batches / BLANKS, dirs_exist_ok=True)
            with whole_file(folder.database) as scratch:
                shutil.copyfile(model.database, scratch)
            _write_stamp(folder, shards, bytes(model.root), is_ours=True)


def _digest(*facts: object) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(facts)).hexdigest().encode()


def _blanks(folder: DataFolder) -> list[Path]:
    return sorted((folder.batches / BLANKS).glob("*.parquet"))


def _version(folder: DataFolder, shards: Iterable[str]) -> bytes:
    """A digest that changes when the views or the blank files must be made again, but not when the folder moves."""
    return _digest(sources_digest(), list(shards), [(path.name, path.stat().st_size) for path in _blanks(folder)])


def _state(folder: DataFolder) -> bytes:
    """A digest that changes with any write to the database, its log or the blank files."""
    found, has_log = folder.database.exists() and folder.database.stat(), folder.database_log.exists()
    return _digest(found and (found.st_size, found.st_mtime_ns), has_log, list(map(checksum, _blanks(folder))))


def _update(folder: DataFolder, shards: Shards, has_only_moved: bool) -> bool:
    try:
        with _opened(folder) as connection:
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
def _opened(folder: DataFolder) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open ulti.duckdb for writing, creating it if need be. Fails if another program has it open."""
    database = folder.database
    if not database.exists():
        with whole_file(database) as scratch:
            duckdb.connect(scratch, config={**_OLD_CLIENTS}).close()
    with duckdb.connect(database, config={**_OLD_CLIENTS}) as connection:
        if "?" not in str(database):
            yield connection
            return
        # DuckDB takes what follows a ? for a URL's query, and cannot write its log. So we hold the file's lock and
        # work on a copy. Closing the original any sooner would drop that lock.
        if (log := folder.database_log).exists():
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
