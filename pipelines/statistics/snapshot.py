"""The warehouse at one moment, without its damaged batches. This is what the dashboard reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

import duckdb

from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.manifests import DamagedBatch, check_files, is_shard, open_batch
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.statistics.database import EMPTY_BATCH
from pipelines.statistics.queries import Scope, connect, exact_path, literal, read_parquet, sql_files
from ulti_core.errors import UltiError

if TYPE_CHECKING:
    import polars as pl

_DEALS = ("stored_logs", "stored_simulations")
_DATED = (*_DEALS, "forced", "solved", *sql_files("counts"))


@dataclass(frozen=True)
class Selection:
    """One rule set and one population. Nothing here pools two."""

    rules: str
    population: str
    first_day: date | None = None
    last_day: date | None = None
    player: str | None = None  # of a logged population
    as_declarer: bool = False  # only the deals that the player declared
    matches: tuple[int, ...] = ()

    def narrow(self, name: str, query: str) -> str:
        if name not in _DATED:
            return query
        conditions = [f"rules = {literal(self.rules)}", f"population = {literal(self.population)}"]
        conditions += [
            f"day {sign} DATE '{day}'" for sign, day in ((">=", self.first_day), ("<=", self.last_day)) if day
        ]
        if self.player is not None and name in _DEALS:
            seats = "player_0, player_1, player_2"
            conditions.append(
                f"{literal(self.player)} IN ({f'of_seat(declarer, {seats})' if self.as_declarer else seats})"
            )
        if self.matches and name in _DEALS:
            conditions.append(f"match_id IN ({', '.join(map(str, self.matches))})")
        return f"(FROM {query} WHERE {' AND '.join(conditions)})"


class Snapshot:
    def __init__(self, folder: DataFolder) -> None:
        self.folder, self.rule_sets = folder, StoredRuleSets(folder)
        self.damaged: dict[str, str] = {}
        self._connection = connect()
        self._look(thorough=False)

    def _look(self, thorough: bool) -> None:
        files: dict[str, list[str]] = {}
        for path in store.batch_paths(self.folder):
            try:
                batch = open_batch(path)
                check_files(batch, thorough)
            except DamagedBatch as damage:
                self.damaged[damage.name] = damage.problem
                continue
            self.rule_sets.remember(batch.manifest)
            for name in batch.files():
                kind = "simulated" if is_shard(name) else name.removesuffix(".parquet")
                files.setdefault(kind, []).append(exact_path(path / name))
        if EMPTY_BATCH in self.damaged:
            raise UltiError("The warehouse's empty batch is damaged. `ulti doctor --set-aside` makes it anew.")
        self.files = files

    def scope(self, selection: Selection | None = None) -> Scope:
        scope = Scope(lambda kind: read_parquet(self.files[kind]))
        return scope if selection is None else Scope(scope.files, selection.narrow)

    def _table(self, sql: str, selection: Selection | None, parameters: Mapping[str, Any]) -> Any:
        def run() -> Any:
            with self._connection.cursor() as cursor:
                return cursor.sql(self.scope(selection).expand(sql), params=dict(parameters)).to_arrow_table()

        try:
            return run()
        except duckdb.Error:
            # A file may have been pruned since we looked, or be damaged where a quick look does not reach.
            self._look(thorough=True)
            return run()

    def frame(self, sql: str, selection: Selection | None = None, **parameters: Any) -> "pl.DataFrame":
        """`sql` is our own, with `{name}` for the queries in sql/. Users' values go in as parameters."""
        import polars as pl  # the command line needs none

        return pl.DataFrame(self._table(sql, selection, parameters))

    def figures(
        self, counts: str, by: Sequence[str], selection: Selection, where: str = "true", **equal: Any
    ) -> "pl.DataFrame":
        """Rates and means with their intervals, from one of the counts, grouped by some of its columns."""
        conditions = " AND ".join([where, *(f'"{name}" = ${name}' for name in equal)])
        columns = "".join(f"{column}, " for column in by)
        query = f"SELECT {columns}\n{{figures}} FROM {{{counts}_counts}} WHERE {conditions} GROUP BY ALL ORDER BY ALL"
        return self.frame(f"FROM ({query}) WHERE deals > 0", selection, **equal)

    def deals_behind(self, counts: str, equal: Mapping[str, str], selection: Selection, limit: int) -> "pl.DataFrame":
        """Some of the deals that a figure was counted from. `equal` gives columns' values as text."""
        facts = f"{{{counts}_facts}}"
        known = self.frame(f"FROM {facts} LIMIT 0").columns if f"{counts}_facts" in sql_files("facts") else []
        if "deal_id" not in known or not set(equal) <= set(known):
            raise UltiError("This link does not lead to any statistic.")
        conditions = " AND ".join(["true", *(f'"{name}"::VARCHAR = ${name}' for name in equal)])
        found = self.frame(f"SELECT deal_id FROM {facts} WHERE {conditions} LIMIT {limit}", selection, **equal)
        ids = ", ".join(map(str, [0, *found["deal_id"]]))
        return self.frame(f"FROM {{deals}} WHERE deal_id IN ({ids}) ORDER BY deal_id", selection)

    def deal(self, deal_id: int) -> dict[str, Any] | None:
        """A deal's stored row."""
        rows: list[dict[str, Any]] = self._table(
            f"FROM {{stored}} WHERE deal_id = {int(deal_id)}", None, {}
        ).to_pylist()
        return rows[0] if rows else None
