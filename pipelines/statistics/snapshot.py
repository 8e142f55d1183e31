"""The warehouse at one moment, without its damaged batches. This is what the dashboard reads."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import TYPE_CHECKING, Any

import duckdb

from pipelines.lake import catalog
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import take_inventory
from pipelines.lake.manifests import Batch, DamagedBatch, check_batch, check_files
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.ledger.snapshot import refresh
from pipelines.statistics.counting import Shortfall, shortfalls
from pipelines.statistics.definitions import queries, statistics
from pipelines.statistics.files import check_counted, listed_catalog, read_batches
from pipelines.statistics.generated import generated
from pipelines.statistics.queries import CATALOG, Scope, arrow_table, connect, counted_by
from pipelines.statistics.text import literal
from pipelines.statistics.views import statistics_in
from ulti_core.errors import UltiError

if TYPE_CHECKING:
    import polars as pl

_DEALS = ("entries", "stored_simulations")
_MOST_ANSWERS, _LARGEST_ANSWER = 500, 1 << 20


def _is_dated(name: str) -> bool:
    """Whether the filters are applied to this placeholder: deals, counts, and files with their three columns."""
    columns = generated().columns.get(name.removesuffix("_files"), {}) if name.endswith("_files") else {}
    return name in _DEALS or bool(counted_by(name)) or {"rules", "population", "day"} <= columns.keys()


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
        if not _is_dated(name):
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
    """`on_shortfall` hears when a selection's figures come from a statistic that lacks some of its pruned deals."""

    def __init__(self, folder: DataFolder, on_shortfall: Callable[[Shortfall], None] = lambda _: None) -> None:
        self.folder, self.rule_sets = folder, StoredRuleSets(folder)
        self.damaged: dict[str, str] = {}
        self.batches: list[Batch] = []
        self._connection, self._on_shortfall = connect(), on_shortfall
        self._look()

    def _look(self, complaint: str = "") -> bool:
        """Find the sound batches, and say whether they have changed. Only a shard in the complaint is read."""
        refresh(self.folder, checks_files=True)  # the ledger's own pages are made again
        inventory, sound = take_inventory(self.folder), list[Batch]()
        self.damaged = self.damaged | inventory.damaged
        for batch in (batch for batch in inventory.batches if batch.name not in self.damaged):
            try:
                check_batch(batch, thorough=False)
                if batch.name in complaint:
                    check_files(batch, (name for name in batch.files() if name in complaint), thorough=True)
                for statistic in statistics().values():
                    check_counted(batch, statistic)
            except DamagedBatch as damage:
                self.damaged = self.damaged | {damage.name: damage.problem}
            else:
                self.rule_sets.remember(batch.manifest)
                sound.append(batch)

        @cache
        def files(kind: str) -> str:
            if kind == CATALOG:
                return listed_catalog(catalog.listing(sound, ()))
            # The newest first, so that a search for the last deals can pass over most files.
            return read_batches(kind, sound, newest_first=True)

        has_changed, self.batches, self._files = sound != self.batches, sound, files
        self._answers: dict[object, Any] = {}  # the files never change, and every click asks it all again
        self.shortfalls = shortfalls(self.scope(), sound, statistics().values())
        return has_changed

    def scope(self, selection: Selection | None = None) -> Scope:
        return Scope(self._files) if selection is None else Scope(self._files, selection.narrow)

    def _table(self, sql: str, selection: Selection | None, parameters: Mapping[str, Any]) -> Any:
        if selection:
            self._tell_of_shortfalls(sql, selection)
        while True:
            files, answers, question = self._files, self._answers, (sql, selection, repr(parameters))
            if (table := answers.get(question)) is not None:
                return table
            try:
                with self._connection.cursor() as cursor:
                    table = arrow_table(cursor, self.scope(selection).expand(sql), dict(parameters))
            except duckdb.Error as error:
                # A file may have been pruned since we looked, or be damaged where a quick look does not reach.
                if files is self._files and not (".parquet" in str(error) and self._look(str(error))):
                    raise
            else:
                if len(answers) >= _MOST_ANSWERS:
                    answers.clear()
                return answers.setdefault(question, table) if table.nbytes < _LARGEST_ANSWER else table

    def _tell_of_shortfalls(self, sql: str, selection: Selection) -> None:
        for each in self.shortfalls:
            is_chosen = (each.rules, each.population) == (selection.rules, selection.population)
            if is_chosen and each.statistic in {used.view_name for used in statistics_in(sql)}:
                self._on_shortfall(each)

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
        figures = statistics()[counts].figure_columns if counts in statistics() else "{figures}"
        query = f"SELECT {columns}\n{figures} FROM {{{counts}_counts}} WHERE {conditions} GROUP BY ALL ORDER BY ALL"
        return self.frame(f"FROM ({query}) WHERE deals > 0", selection, **equal)

    def known_columns(self, counts: str, columns: Sequence[str], selection: Selection, contract: str) -> list[str]:
        """Those of a statistic's columns that say anything about a contract."""
        query = f"SELECT count(COLUMNS({list(columns)})) FROM {{{counts}_counts}} WHERE contract = $contract"
        known = self.frame(query, selection, contract=contract)
        return [name for name in columns if known[name].item()]

    def deals_behind(
        self, counts: str, equal: Mapping[str, str], selection: Selection, limit: int, before: int | None = None
    ) -> tuple["pl.DataFrame", bool]:
        """The last stored of the deals that a figure was counted from, and whether there are more.

        `equal` gives columns' values as text, and "?" for null.
        """
        facts = f"{{{counts}_facts}}"
        known = self.frame(f"FROM {facts} LIMIT 0").columns if f"{counts}_facts" in queries() else []
        if "deal_id" not in known or not set(equal) <= set(known):
            raise UltiError("This link does not lead to any statistic.")
        conditions = " AND ".join(
            [f"deal_id < {before or 2**63 - 1}", *(f"""coalesce("{name}"::VARCHAR, '?') = ${name}""" for name in equal)]
        )
        query = f"SELECT deal_id FROM {facts} WHERE {conditions} ORDER BY deal_id DESC LIMIT {limit + 1}"
        found = self.frame(query, selection, **equal)
        ids = ", ".join(map(str, [0, *found["deal_id"][:limit]]))
        return self.frame(f"FROM {{deals}} WHERE deal_id IN ({ids}) ORDER BY deal_id DESC", selection), len(
            found
        ) > limit

    def deal(self, deal_id: int) -> dict[str, Any] | None:
        """A deal's stored row."""
        rows: list[dict[str, Any]] = self._table(
            f"FROM {{stored}} WHERE deal_id = {int(deal_id)}", None, {}
        ).to_pylist()
        return rows[0] if rows else None
