"""The ledger's file, and transactions on it."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from pathlib import Path

from pipelines.lake.folder import DataFolder
from pipelines.lake.manifests import FORMAT
from pipelines.lake.words import tell
from pipelines.ledger import model
from pipelines.ledger.tables import DamagedLedger, Documents, create_tables, missing_later_tables
from ulti_core.errors import UltiError

PAGE_ROWS = 2000  # a change to a page writes all of it again, and every query opens every page
NAMES_PAGE = 0
_PATIENCE = 600  # seconds that a transaction waits for another
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")  # our SQL is fixed, so the last means a lost table


class Ledger:
    """The ledger within one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self.states = Documents(connection, "state", model.State)
        self.pages = Documents(connection, "pages", model.LedgerPage)
        self.names = Documents(connection, "names", model.Names)
        self.rule_sets = Documents(connection, "rule_sets", model.StoredRuleSet)
        self.imports = Documents(connection, "imports", model.Import)
        self.records = Documents(connection, "records", model.Records)
        self.batches = Documents(connection, "batches", model.StoredBatch)
        self.superseded = Documents(connection, "superseded", model.Superseded)
        self.evenings = Documents(connection, "evenings", model.Evening)
        self.questions = Documents(connection, "questions", model.Question)
        self.layouts = Documents(connection, "layouts", model.Layout)
        self.practice = Documents(connection, "practice", model.StoredSitting)
        self._changed: dict[int, model.LedgerPage] = {}

    @cached_property
    def state(self) -> model.State:
        """The one `State` document. Changes to it are saved with the transaction."""
        if (state := self.states.get(1)) is None:
            raise DamagedLedger(tell("ledger.changed", table="state"))
        return state

    def take_number(self, counter: str) -> int:
        self.state.counters[counter] = self.state.counters.get(counter, 0) + 1
        return self.state.counters[counter]

    def change_page(self, number: int, more_rows: int = 0) -> model.LedgerPage:
        """Give a page a new stamp, so that the next snapshot writes it again, and add to its count of rows."""
        if number not in self._changed:
            rows = page.rows if (page := self.pages.get(number)) else 0
            self._changed[number] = model.LedgerPage(number, secrets.token_hex(8), rows)
        self._changed[number].rows += more_rows
        return self._changed[number]

    def page_for(self, rows: int) -> int:
        page = self.state.page
        if self.change_page(page, rows).rows >= PAGE_ROWS:
            self.state.page += 1
        return page

    def save_import(self, source: model.Import) -> None:
        source.page = source.page or self.page_for(1)
        self.imports.put(source)
        self.change_page(source.page)

    def add_records(self, source: model.Import, kind: str, rows: list[dict[str, object]]) -> None:
        source.records, source.page = source.records + 1, source.page or self.page_for(len(rows))
        rows = [{name: value for name, value in row.items() if value is not None} for row in rows]
        number = source.id * model.NUMBERS_A_READING + source.records
        self.records.put(model.Records(id=number, source=source.id, kind=kind, rows=rows))

    def supersede(self, source: int, revisions: Iterable[int], by: int | None) -> None:
        """Take some records of an import out of the views."""
        found = self.superseded.get(f"{source} {by}")
        found = found or model.Superseded(id=f"{source} {by}", source=source, by=by, revisions=[])
        before, found.revisions = len(found.revisions), sorted({*found.revisions, *revisions})
        self.superseded.put(found)
        self.change_import(source, (len(found.revisions) - before) // 10)

    def has_logs(self) -> bool:
        return any(table.select("id", "source IS NOT NULL LIMIT 1") for table in (self.records, self.batches))

    def change_import(self, source: int, more_rows: int = 0) -> None:
        for (page,) in self.imports.select("page", "id = ?", source):
            self.change_page(page, more_rows)

    def save(self) -> None:
        for page in self._changed.values():
            self.pages.put(page)
        if "state" in vars(self):
            self.states.put(self.state)


@contextmanager
def connected(path: Path) -> Iterator[sqlite3.Connection]:
    """Connect to a ledger, translating SQLite's errors. With no write-ahead log, an idle file is safe to copy."""
    if not path.exists():
        raise DamagedLedger(tell("ledger.missing", name=path.name))
    try:
        with closing(sqlite3.connect(path, _PATIENCE, isolation_level=None)) as connection:
            connection.execute("PRAGMA secure_delete = ON")
            yield connection
    except sqlite3.Error as error:
        # An error without a name comes from Python's sqlite3 module, for text that is not valid UTF-8.
        if getattr(error, "sqlite_errorname", _DAMAGE[0]).startswith(_DAMAGE):
            raise DamagedLedger(str(error)) from None
        raise UltiError(tell("ledger.failed", cause=error)) from None


@contextmanager
def transaction(path: Path, writes: bool) -> Iterator[Ledger]:
    with connected(path) as connection:
        is_older = bool(missing_later_tables(connection))
        connection.execute("BEGIN IMMEDIATE" if writes or is_older else "BEGIN")
        if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
            raise UltiError(tell("ledger.newer", version=version, known=FORMAT))
        if is_older:
            create_tables(connection, missing_later_tables(connection))
        ledger = Ledger(connection)
        yield ledger
        if writes:
            ledger.save()
        connection.execute("COMMIT")


def reading(folder: DataFolder) -> AbstractContextManager[Ledger]:
    return transaction(folder.ledger, writes=False)


def writing(folder: DataFolder) -> AbstractContextManager[Ledger]:
    """An atomic write transaction. The lake shows its changes after the next `snapshot.refresh`."""
    return transaction(folder.ledger, writes=True)


@contextmanager
def creating(path: Path) -> Iterator[Ledger]:
    path.write_bytes(b"")
    with transaction(path, writes=True) as ledger:
        ledger.connection.execute(f"PRAGMA user_version = {FORMAT}")
        create_tables(ledger.connection)
        ledger.states.put(model.State())
        ledger.change_page(NAMES_PAGE)
        yield ledger
