"""Tables of documents. A row is a document as JSON, the fields that it is looked up by, and a checksum of them all."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import msgspec

from pipelines.lake.words import tell
from ulti_core.errors import UltiError

Document = TypeVar("Document")
KEYS = {
    "state": (),
    "pages": (),
    "names": (),
    "rule_sets": (),
    "imports": ("file", "digest", "page", "first_day", "last_day"),
    "records": ("source",),
    "batches": ("source",),
    "superseded": ("source", "by"),
    "evenings": ("page", "day", "seated", "shape", "sorted_shape", "has_cards"),
    "questions": ("source", "closed_by", "file"),
    "layouts": ("source",),
    "scores": ("status", "source"),
    "practice": ("played",),
    "tournaments": (),
    "drills": ("theme",),
    "learners": (),
}
_LATER = ("tournaments", "drills", "learners")  # a ledger of this format may have been made without these


class DamagedLedger(UltiError):
    def __init__(self, problem: str) -> None:
        super().__init__(tell("ledger.damaged", problem=problem))
        self.problem = problem


def missing_later_tables(connection: sqlite3.Connection) -> list[str]:
    present = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    return [name for name in _LATER if name not in present and "state" in present]


def create_tables(connection: sqlite3.Connection, names: Iterable[str] = KEYS) -> None:
    for name, keys in ((name, KEYS[name]) for name in names):
        columns = "".join(f'"{key}", ' for key in keys)
        connection.execute(f"CREATE TABLE {name} (id PRIMARY KEY, {columns}body BLOB NOT NULL, checksum INTEGER)")
        for key in keys:
            connection.execute(f'CREATE INDEX {name}_by_{key} ON {name} ("{key}", id)')


def is_sound(row: Sequence[Any]) -> bool:
    return isinstance(row[-2], bytes) and _checksum(row[:-1]) == row[-1]


def _checksum(values: Sequence[Any]) -> int:
    return zlib.crc32(values[-1], zlib.crc32(repr(list(values[:-1])).encode()))


def insert(connection: sqlite3.Connection, name: str, row: Sequence[Any]) -> None:
    connection.execute(f"INSERT OR REPLACE INTO {name} VALUES ({', '.join('?' * len(row))})", row)


class Documents(Generic[Document]):
    """One table of documents. A `condition` is our own SQL over its keys; users' text goes in as parameters."""

    def __init__(self, connection: sqlite3.Connection, name: str, shape: type[Document]) -> None:
        self._connection, self._name, self._shape = connection, name, shape

    def put(self, document: Document) -> None:
        keys = (getattr(document, key) for key in ("id", *KEYS[self._name]))
        values = [int(key) if isinstance(key, bool) else key for key in keys] + [msgspec.json.encode(document)]
        insert(self._connection, self._name, [*values, _checksum(values)])

    def get(self, key: object) -> Document | None:
        return next(iter(self.where("id = ?", key)), None)

    def where(self, condition: str = "true", *parameters: object) -> list[Document]:
        return list(self.each(condition, *parameters))

    def each(self, condition: str, *parameters: object) -> Iterator[Document]:
        for row in self._connection.execute(f"SELECT * FROM {self._name} WHERE {condition}", parameters):
            if not is_sound(row):
                raise DamagedLedger(tell("ledger.changed", table=self._name))
            yield msgspec.json.decode(row[-2], type=self._shape)

    def select(self, columns: str, condition: str = "true", *parameters: object) -> list[Any]:
        return self._connection.execute(f"SELECT {columns} FROM {self._name} WHERE {condition}", parameters).fetchall()

    def delete(self, condition: str, *parameters: object) -> None:
        self._connection.execute(f"DELETE FROM {self._name} WHERE {condition}", parameters)
