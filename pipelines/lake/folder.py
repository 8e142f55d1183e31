"""The data folder, which holds everything that is the user's."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(unsafe_hash=True)
class DataFolder:
    """The paths within a data folder. Two are equal if their roots are."""

    root: Path

    def __post_init__(self) -> None:
        self.settings = self.root / "ulti.toml"
        self.inbox = self.root / "inbox"
        self.rules = self.root / "rules"
        self.studies = self.root / "studies"
        self.players = self.root / "players.txt"  # the user's list of which names belong to the same person
        self.words = self.root / "words.toml"
        self.ledger = self.root / "ledger.sqlite"
        self.database = self.root / "ulti.duckdb"
        # DuckDB's write-ahead log, which holds a client's writes until they move into the database.
        self.database_log = self.root / "ulti.duckdb.wal"
        # Backups leave the dashboard's invitations out, so a restore cannot revive a revoked one.
        self.invitations = self.root / "invitations.json"
        self.backups = self.root / "backups"
        self.dagster_home = self.root / "dagster"

        self.lake = self.root / "lake"
        self.batches = self.lake / "batches"
        self.staging = self.lake / "staging"
        self.damaged = self.lake / "damaged"
        self.catalog = self.lake / "catalog.tsv"
        self.views_stamp = self.lake / "views.stamp"
        self.listed = self.lake / "listed.txt"  # the batches that count only because the ledger names them
        self.published = self.lake / "published"  # an empty file for each other batch that the lake should have
        self.nights = self.lake / "nights"  # an empty file for each night that has run to its end
        self.first_night = self.lake / "first-night"
        self.first_run = self.lake / "first-run"  # exists until an empty warehouse has had its first fill
        self.preparing = self.lake / "preparing"

    @classmethod
    def default(cls) -> "DataFolder":
        return cls(Path(os.environ.get("ULTI_DATA") or "data").expanduser().resolve())
