"""A club's season: its dates, and the tables that are read off it."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from pipelines.club.stored import StoredEvenings
from pipelines.club.tournament_record import Ranking, tournaments_in
from pipelines.lake.words import tell
from pipelines.ledger.file import reading
from pipelines.statistics.people import People
from pipelines.statistics.reader import Reader, Selection
from ulti_core.errors import UltiError
from ulti_core.records import LOGS

# What decides a place, most important first. Sums of fractions are rounded, so that equal results share a place.
_LEAGUE_ORDERS = {"total": "total DESC", "places": "round(mean_place, 9), total DESC"}
_BOARD_ORDERS = {None: "round(gain, 6) DESC", "total": "total DESC", "matchpoints": "round(matchpoints, 9) DESC"}
_IN_SEASON = "is_between(day, $since::DATE, $until::DATE)"


@dataclass(frozen=True)
class Season:
    """A club's results between two dates. An evening is in or out as a whole, by the date on which it began."""

    reader: Reader
    since: date | None = None
    until: date | None = None
    population: str = LOGS
    rules: str | None = None  # None for each rule set that the club has played under

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise UltiError(tell("people.backwards", since=self.since, until=self.until))

    def table(self, query: str, order: str = "ALL", **values: Any) -> Any:
        """The rows of a query that belong to this club, as an Arrow table. It is given `$since` and `$until`."""
        own = f"FROM ({query}) WHERE population = $population AND coalesce(rules = $rules::VARCHAR, true)"
        asked = {"since": self.since, "until": self.until, "population": self.population, "rules": self.rules}
        return self.reader.table(f"{own} ORDER BY {order}", None, **asked, **values)

    def listing(self, player: str | None, payments: bool, boards: bool, by: Ranking | None) -> Any:
        """The league; or else one player's evenings, the payments, or the duplicate tournaments."""
        if bool(player) + payments + boards > 1 or (by and (player or payments)):
            raise UltiError(tell("people.one_listing"))
        if player:
            columns = ["rules", "population", "day", "match", "player", "deals", "total", "place", "stake", "money"]
            return self.evenings(self.find_player(player)).select(columns)
        if payments:
            return self.payments().drop_columns(["evening_id", "match_id"])
        return self.boards(by) if boards else self.league(by)

    def selections(self, player: str | None = None) -> list[Selection]:
        """A `Selection` for each rule set that was played in the season."""
        played = self.evenings(player)["rules"].unique().to_pylist()
        return [Selection(rules, self.population, self.since, self.until, player) for rules in played]

    def league(self, by: Ranking | None = None) -> Any:
        if by == "matchpoints":
            raise UltiError(tell("people.matchpoints_need_boards"))
        rank = f"rank() OVER (PARTITION BY rules, population, place IS NULL ORDER BY {_LEAGUE_ORDERS[by or 'total']})"
        query = f"SELECT * REPLACE (CASE WHEN place IS NOT NULL THEN {rank} END AS place) FROM {{season_league}}"
        return self.table(query, "rules, place, total DESC, player COLLATE hu")

    def boards(self, by: Ranking | None = None) -> Any:
        """The standings of each duplicate tournament; by default, by the points gained over the other tables."""
        if by == "places":
            raise UltiError(tell("people.places_need_league"))
        has_left = "list_contains($gone::VARCHAR[], concat(day, ' ', lower(player)))"
        rank = f"rank() OVER (PARTITION BY rules, population, day, {has_left} ORDER BY {_BOARD_ORDERS[by]})"
        place = f"CASE WHEN NOT {has_left} THEN {rank} END AS place"
        query = f"SELECT * REPLACE ({place}) FROM {{tournament_standings}} WHERE {_IN_SEASON}"
        gone = [f"{day} {player}" for day, players in self.drawn_duplicates().items() for player in players]
        return self.table(query, "rules, day, place, player COLLATE hu", gone=gone)

    def drawn_duplicates(self) -> dict[str, list[str]]:
        """The date of each duplicate tournament that was drawn here, and its drop-outs' names in lower case."""
        with reading(self.reader.folder) as ledger:
            person, drawn = StoredEvenings(ledger).compare.person, tournaments_in(ledger).where()
        return {each.day: list(map(person, each.gone)) for each in drawn if each.ranking == "matchpoints"}

    def board_results(self) -> Any:
        return self.table(f"FROM {{board_results}} WHERE {_IN_SEASON}", "rules, length(board), board, seat, score DESC")

    def evenings(self, player: str | None = None) -> Any:
        """A row for each evening and player."""
        query = "FROM {season_evenings} WHERE coalesce(player = $player::VARCHAR, true)"
        return self.table(query, "rules, day, evening_id, total DESC, player COLLATE hu", player=player)

    def payments(self) -> Any:
        return self.table(
            f"FROM {{settlements}} WHERE {_IN_SEASON}", "rules, day, evening_id, amount DESC, payer, payee"
        )

    def head_to_head(self) -> Any:
        return self.table("FROM {season_pairs}", "rules, player COLLATE hu, deals DESC, opponent COLLATE hu")

    def find_player(self, name: str) -> str:
        return People(self.reader.folder, self.reader.scope()).find(name)

    def other_populations(self) -> list[str]:
        """The populations of logged deals other than this season's."""
        query = "SELECT DISTINCT population FROM {stored_logs} WHERE population <> $own ORDER BY ALL"
        return [row["population"] for row in self.reader.rows(query, own=self.population)]
