"""Ask the warehouse our own questions, over all of it or over a selection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, Any

from pipelines.lake.folder import DataFolder
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.words import tell
from pipelines.statistics.definitions import queries, statistics
from pipelines.statistics.files import published
from pipelines.statistics.generated import generated
from pipelines.statistics.queries import Files, Scope, arrow_table, connect, counted_by
from pipelines.statistics.text import literal
from ulti_core.errors import UltiError

if TYPE_CHECKING:
    import polars as pl

_DEALS = ("entries", "stored_simulations")


def _is_dated(name: str) -> bool:
    """Whether the filters are applied to this placeholder: deals, counts, and files with their three columns."""
    columns = generated().columns.get(name.removesuffix("_files"), {}) if name.endswith("_files") else {}
    return name in _DEALS or bool(counted_by(name)) or {"rules", "population", "day"} <= columns.keys()


@dataclass(frozen=True)
class Selection:
    """A filter on deals. It always has one rule set and one population, so that two are never pooled."""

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


class Reader:
    """Runs our queries for commands and notebooks, and raises at a damaged batch. The dashboard uses `Snapshot`."""

    def __init__(self, folder: DataFolder) -> None:
        self.folder, self.rule_sets = folder, StoredRuleSets(folder)
        self._connection = connect()

    @cached_property
    def _files(self) -> Files:
        return published(self.folder).files

    def scope(self, selection: Selection | None = None) -> Scope:
        return Scope(self._files) if selection is None else Scope(self._files, selection.narrow)

    def table(self, sql: str, selection: Selection | None = None, **parameters: Any) -> Any:
        """Run our own SQL, with `{name}` for the queries in sql/, as an Arrow table. Users' values are parameters."""
        with self._connection.cursor() as cursor:
            return arrow_table(cursor, self.scope(selection).expand(sql), parameters)

    def rows(self, sql: str, selection: Selection | None = None, **parameters: Any) -> list[dict[str, Any]]:
        rows: list[dict[str, Any]] = self.table(sql, selection, **parameters).to_pylist()
        return rows

    def frame(self, sql: str, selection: Selection | None = None, **parameters: Any) -> "pl.DataFrame":
        import polars as pl  # the command line needs none

        return pl.DataFrame(self.table(sql, selection, **parameters))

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
        """Those of a statistic's columns that are not always null for a contract."""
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
            raise UltiError(tell("upkeep.no_statistic"))
        conditions = " AND ".join(
            [f"deal_id < {before or 2**63 - 1}", *(f"""coalesce("{name}"::VARCHAR, '?') = ${name}""" for name in equal)]
        )
        query = f"SELECT deal_id FROM {facts} WHERE {conditions} ORDER BY deal_id DESC LIMIT {limit + 1}"
        found = self.frame(query, selection, **equal)
        ids = ", ".join(map(str, [0, *found["deal_id"][:limit]]))
        deals = self.frame(f"FROM {{deals}} WHERE deal_id IN ({ids}) ORDER BY deal_id DESC", selection)
        return deals, len(found) > limit

    def deal(self, deal_id: int) -> dict[str, Any] | None:
        return next(iter(self.rows(f"FROM {{stored}} WHERE deal_id = {int(deal_id)}")), None)
