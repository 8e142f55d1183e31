"""A tournament as the ledger keeps it."""

import secrets
from typing import Literal

import msgspec

from pipelines.club import draw
from pipelines.lake.manifests import StoredRules
from pipelines.ledger.file import Ledger
from pipelines.ledger.tables import Documents

Ranking = Literal["total", "places", "matchpoints"]


class Tournament(msgspec.Struct, kw_only=True):
    id: str
    name: str
    day: str
    stored_rules: StoredRules
    planned_rounds: int
    deals: int  # at each table in each round
    ranking: Ranking = "total"  # with `matchpoints`, every table plays the same boards
    seating: Literal["draw", "standings"] = "draw"
    seed: int = msgspec.field(default_factory=lambda: secrets.randbelow(10**12))  # of the draw and of the boards
    players: list[str] = []
    gone: list[str] = []  # those of them who have dropped out
    rounds: list[draw.Round] = []
    draws: list[int] = []  # for each round, the `version` at which it was drawn; part of its scores' ids
    version: int = 0

    @property
    def present(self) -> list[str]:
        return [player for player in self.players if player not in self.gone]

    def score_id(self, round_: int, table: int) -> str:
        """The id of a table's score; rounds and tables count from 0. A redrawn round gets new ids, and so links."""
        return f"{self.id}-{self.draws[round_]}-{table + 1}"

    def boards(self, round_: int) -> list[int]:
        return (
            list(range(round_ * self.deals + 1, (round_ + 1) * self.deals + 1)) if self.ranking == "matchpoints" else []
        )


def tournaments_in(ledger: Ledger) -> Documents[Tournament]:
    return Documents(ledger.connection, "tournaments", Tournament)
