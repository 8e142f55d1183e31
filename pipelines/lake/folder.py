"""The data folder, which holds everything that is the user's."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


@dataclass(frozen=True)
class DataFolder:
    root: Path

    @classmethod
    def default(cls) -> "DataFolder":
        return cls(Path(os.environ.get("ULTI_DATA") or "data").expanduser().resolve())

    @property
    def database(self) -> Path:
        return self.root / "ulti.duckdb"

    @property
    def database_log(self) -> Path:
        """DuckDB's write-ahead log, which holds a client's writes until they move into the database."""
        return self.root / "ulti.duckdb.wal"

    @property
    def settings(self) -> Path:
        return self.root / "ulti.toml"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def rules(self) -> Path:
        return self.root / "rules"

    @property
    def studies(self) -> Path:
        return self.root / "studies"

    @property
    def players(self) -> Path:
        """The user's list of which names belong to the same person."""
        return self.root / "players.txt"

    @property
    def words(self) -> Path:
        return self.root / "words.toml"

    @property
    def ledger(self) -> Path:
        return self.root / "ledger.sqlite"

    @property
    def invitations(self) -> Path:
        """The dashboard's invitations. Backups leave them out, so a restore cannot revive a revoked one."""
        return self.root / "invitations.json"

    @property
    def backups(self) -> Path:
        return self.root / "backups"

    @property
    def dagster_home(self) -> Path:
        return self.root / "dagster"

    @cached_property
    def lake(self) -> Path:
        return self.root / "lake"

    @cached_property
    def batches(self) -> Path:
        return self.lake / "batches"

    @property
    def catalog(self) -> Path:
        return self.lake / "catalog.tsv"

    @property
    def views_stamp(self) -> Path:
        return self.lake / "views.stamp"

    @property
    def staging(self) -> Path:
        return self.lake / "staging"

    @property
    def damaged(self) -> Path:
        return self.lake / "damaged"

    @property
    def listed(self) -> Path:
        """The list of the batches that count only because the ledger names them."""
        return self.lake / "listed.txt"

    @property
    def published(self) -> Path:
        """Holds an empty file for each batch that the lake should have, beside those that the ledger names."""
        return self.lake / "published"

    @property
    def nights(self) -> Path:
        """Holds an empty file for each night that has run to its end."""
        return self.lake / "nights"

    @property
    def first_run(self) -> Path:
        """A marker file that exists until an empty warehouse has had its first fill."""
        return self.lake / "first-run"

    @property
    def preparing(self) -> Path:
        return self.lake / "preparing"

    @property
    def first_night(self) -> Path:
        return self.lake / "first-night"
