"""Decide, file by file, which deals are new, which are duplicates and which are corrections."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import duckdb
import pyarrow as pa

from pipelines.imports import evenings
from pipelines.statistics.queries import Scope
from pipelines.statistics.text import sql_files

_LINKS = pa.schema({"position": pa.int64(), "deal_id": pa.int64(), "replaces": pa.bool_()})
# Deals with cards know each other by them. Only where a sheet is involved do the scores have to tell.
_SHARED_EVENINGS = """
    CREATE OR REPLACE TABLE shared_evenings AS
    SELECT evening
    FROM (SELECT evening, bool_and(evidence = 'play') AS carded FROM arrivals GROUP BY ALL) AS new
    JOIN (SELECT evening, bool_and(evidence = 'play') AS carded FROM known GROUP BY ALL) AS old USING (evening)
    WHERE NOT (new.carded AND old.carded)
"""
_NEW_ROWS = """
    SELECT evening, table_key, own_match, day IS NOT NULL, position, record_id, payments, story, version_key, evidence
    FROM arrivals SEMI JOIN shared_evenings USING (evening) ANTI JOIN links USING (position)
    WHERE position = first_position ORDER BY position
"""
_STORED_ROWS = """
    SELECT evening, run_id, file, table_key, own_match, day IS NOT NULL,
        deal_id, record_id, payments, story, version_key, evidence
    FROM known SEMI JOIN shared_evenings USING (evening) ANTI JOIN links USING (deal_id)
    ORDER BY revision
"""
_SHOWN_EVIDENCE = (
    "SELECT deal_id, evidence FROM known SEMI JOIN shared_evenings USING (evening) WHERE shown IS NOT NULL"
)
_LOOKALIKES = """
    SELECT count(DISTINCT position) FROM arrivals ANTI JOIN links USING (position)
    JOIN known USING (cards_key, evening)
    WHERE arrivals.evidence = 'play' AND position = first_position AND shown IS NOT NULL
        AND (known.file = getvariable('file') OR arrivals.has_players AND arrivals.table_key = known.table_key)
"""
_REMEMBER = """
    INSERT INTO known BY NAME
    SELECT * EXCLUDE (position, first_position, is_stored, replaces), $first_revision + position AS revision,
        $run_id AS run_id, getvariable('file') AS file, CASE WHEN is_stored THEN $batch END AS shown
    FROM arrivals JOIN settled USING (position)
"""


@dataclass
class Settlement:
    stored: int = 0
    replaced: int = 0
    notes: list[str] = field(default_factory=list)


class Identity:
    """Keeps the tables `known`, `removals` and, for the latest file, `settled`."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, scope: Scope, batch: str, last_deal: int) -> None:
        self._connection, self._scope, self._batch, self.last_deal = connection, scope, batch, last_deal
        connection.execute(scope.expand(sql_files("imports")["known"]))
        connection.execute("CREATE TABLE removals (batch VARCHAR, deal_id BIGINT)")

    def _rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql).fetchall()

    def settle(self, file: str, run_id: str, first_revision: int) -> Settlement:
        """Settle the deals in the view `incoming`."""
        run = self._connection.execute
        run("SET VARIABLE last_deal = ?::BIGINT", [self.last_deal])
        run(self._scope.expand(sql_files("imports")["match_deals"]))
        notes = self._link_evenings(file)
        if lookalikes := self._rows(_LOOKALIKES)[0][0]:
            notes.append(
                f"{lookalikes:,} deals have the cards of stored ones but differ from them, "
                "and cannot be told to be corrections; both are kept"
            )
        run(sql_files("imports")["settle"])
        run(_REMEMBER, {"first_revision": first_revision, "run_id": run_id, "batch": self._batch})
        ((stored, replaced, last),) = self._rows(
            "SELECT countif(is_stored), countif(replaces), max(deal_id) FROM settled"
        )
        self.last_deal = max(self.last_deal, last)
        return Settlement(stored, replaced, notes)

    def _link_evenings(self, file: str) -> list[str]:
        self._connection.execute(_SHARED_EVENINGS)
        if not self._rows("FROM shared_evenings LIMIT 1"):
            return []
        new: dict[tuple[Any, ...], list[evenings.Row]] = defaultdict(list)
        for row in self._rows(_NEW_ROWS):
            new[row[:4]].append(evenings.Row(*row[4:]))
        old: dict[int, dict[tuple[Any, ...], list[evenings.Row]]] = defaultdict(lambda: defaultdict(list))
        for row in self._rows(_STORED_ROWS):
            old[row[0]][row[1:6]].append(evenings.Row(*row[6:]))
        linker = evenings.Linker(defaultdict(lambda: "points", self._rows(_SHOWN_EVIDENCE)))
        for (evening, *heading), rows in new.items():
            stored = [evenings.Evening._make((*key[1:], twins)) for key, twins in old[evening].items()]
            linker.link(evenings.Evening._make((file, *heading, rows)), stored)
        links = pa.Table.from_pylist([each._asdict() for each in linker.links.values()], _LINKS)
        self._connection.from_arrow(links).insert_into("links")
        return [
            f"it cannot be told how some rows stand to the stored ones from {name}; both are kept. "
            "`ulti forget` takes the wrong import back"
            for name in sorted(linker.doubts)
        ]
