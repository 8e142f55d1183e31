"""Run a tournament: its players, its draws, how far each table is, and the standings."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from pipelines.club import draw
from pipelines.club.live import deals_that_count, season_of_tables
from pipelines.club.pad_score import PadScore, as_shown, has_other_players, in_its_place, on_paper, scores_in
from pipelines.club.season import Season
from pipelines.club.stored import StoredEvenings
from pipelines.club.tournament_record import Tournament, tournaments_in
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from pipelines.ledger.file import Ledger, reading, writing
from pipelines.ledger.model import Question
from ulti_core.errors import UltiError
from ulti_core.game.seeds import derive_seed
from ulti_core.records.sheets import TypedEvening
from ulti_core.text.words import TableKey, table_key

MOST_ROUNDS = 30


def tournaments(folder: DataFolder) -> dict[str, Tournament]:
    """All tournaments by id, the latest first."""
    with reading(folder) as ledger:
        return {each.id: each for each in tournaments_in(ledger).where("true ORDER BY id DESC")}


def create(folder: DataFolder, tournament: Tournament) -> None:
    draw.table_sizes(len(tournament.players))
    with writing(folder) as ledger:
        others = [
            each for each in tournaments_in(ledger).where() if each.day == tournament.day and each.id != tournament.id
        ]
        if any(each.name.casefold() == tournament.name.casefold() for each in others):
            raise UltiError(tell("tournament.name_taken"))
        # The league knows a board by its number and its date.
        if any(each.ranking == tournament.ranking == "matchpoints" for each in others):
            raise UltiError(tell("tournament.boards_taken"))
        if tournaments_in(ledger).get(tournament.id) is None:
            tournaments_in(ledger).put(tournament)


def _change(folder: DataFolder, seen: Tournament, change: Callable[[Ledger, Tournament], object]) -> None:
    with writing(folder) as ledger:
        if (tournament := tournaments_in(ledger).get(seen.id)) is None or tournament.version != seen.version:
            raise UltiError(tell("tournament.changed"))
        tournament.version += 1
        tournaments_in(ledger).put(tournament)
        change(ledger, tournament)
        if tournaments_in(ledger).select("id", "id = ?", seen.id):
            tournaments_in(ledger).put(tournament)


def set_players(folder: DataFolder, seen: Tournament, arrivals: str, gone: Sequence[str]) -> None:
    """Add the `arrivals`, a name a line, and set who has dropped out. It applies from the next round drawn."""

    def change(_: Ledger, tournament: Tournament) -> None:
        tournament.players, tournament.gone = draw.names_in("\n".join([*tournament.players, arrivals])), list(gone)

    _change(folder, seen, change)


def round_scores(ledger: Ledger, tournament: Tournament, round_: int) -> list[PadScore | None]:
    """The score of each table in a round, or None where its import was forgotten."""
    return [as_shown(ledger, tournament.score_id(round_, table)) for table in range(len(tournament.rounds[round_]))]


class TableProgress(NamedTuple):
    state: Literal[
        "playing", "also_on_paper", "in_question", "has_rejects", "not_as_drawn", "wrong_boards", "ended", "taken_back"
    ]
    deals: int  # on its pad, or those that count once it has ended

    @property
    def is_settled(self) -> bool:
        return self.state in ("ended", "taken_back")


def progress(folder: DataFolder, tournament: Tournament) -> list[list[TableProgress]]:
    """How far each table of each round is. A table is in question while an answer may change its points."""

    def of(score: PadScore | None) -> TableProgress:
        if not score:
            return TableProgress("taken_back", 0)
        if score.table_key in held:
            return TableProgress("in_question", len(score.deals))
        if score.status != "stored":
            return TableProgress("also_on_paper" if on_paper(ledger, score) else "playing", len(score.deals))
        source = ledger.imports.get(score.source)
        others = in_its_place(ledger, score) or []
        evenings = {each.id for each in others}.union(source.evenings if source else ())
        if any(each.source == score.source or evenings.intersection(each.rivals) for each in questions):
            return TableProgress("in_question", len(score.deals))
        if any(has_other_players(stored, score, each.current.players) for each in others):
            return TableProgress("not_as_drawn", len(score.deals))
        rows = (row for each in others for row in each.current.rows if row.id not in each.repeated)
        boards = Counter(row.cells.get("board") for row in rows if row.played and not row.is_penalty)
        if score.boards and boards - Counter(map(str, score.boards)):
            return TableProgress("wrong_boards", len(score.deals))
        has_rejects = any(not row.played for each in others for row in each.current.rows)
        deals = deals_that_count(ledger, score) if others else score.deals
        return TableProgress("has_rejects" if has_rejects else "ended", len(deals))

    with reading(folder) as ledger:
        stored, questions = StoredEvenings(ledger), ledger.questions.where("closed_by IS NULL")
        held = {key for each in questions for key in _tables_named(each, tournament.day)}
        return [list(map(of, round_scores(ledger, tournament, round_))) for round_ in range(len(tournament.rounds))]


def _tables_named(question: Question, day: str) -> set[TableKey]:
    """The tables that held records may be of. In a sheet that is not read yet, any cell may name one of that day."""
    worksheets = question.unread.worksheets if question.unread else []
    cells = {cell for grid, _ in worksheets for _, row in grid for cell in row}
    return {version.table_key for version in question.versions} | {table_key(day, cell) for cell in cells}


def _season_so_far(folder: DataFolder, tournament: Tournament) -> Season:
    with reading(folder) as ledger:
        kept = (score for round_ in range(len(tournament.rounds)) for score in round_scores(ledger, tournament, round_))
        stored, tables = StoredEvenings(ledger), []
        for score in filter(None, kept):
            deals = deals_that_count(ledger, score)
            if not has_other_players(stored, score, (name for deal in deals for name in deal.points if name)):
                tables.append(deals)
    person = stored.compare.person
    entered = {person(player): player for player in tournament.players}  # a sheet may spell a name otherwise
    for deals in tables:
        deals[:] = [
            deal._replace(points={entered.get(person(name), name): each for name, each in deal.points.items()})
            for deal in deals
        ]
    return season_of_tables(folder, tables)


def standings(folder: DataFolder, tournament: Tournament) -> list[dict[str, Any]]:
    """Rows like the league's, with every deal that has been written down so far."""
    season = _season_so_far(folder, tournament)
    league = season.league("places" if tournament.ranking == "places" else "total").to_pylist()
    rows = {row["player"]: row | {"matchpoints": None} for row in league}
    if tournament.ranking == "matchpoints":
        boards = {
            row["player"]: {key: row[key] for key in ("place", "matchpoints")}
            for row in season.boards("matchpoints").to_pylist()
        }
        rows = {player: row | boards.get(player, {"place": None}) for player, row in rows.items()}
    # Whoever has left takes no place, and the others close up.
    places = [row["place"] for player, row in rows.items() if row["place"] and player not in tournament.gone]
    for player, row in rows.items():
        row["place"] = (
            1 + sum(each < row["place"] for each in places) if row["place"] and player not in tournament.gone else None
        )
    return sorted(rows.values(), key=lambda row: (row["place"] is None, row["place"], -row["total"]))


def board_results(folder: DataFolder, tournament: Tournament, board: int) -> list[dict[str, Any]]:
    return [row for row in _season_so_far(folder, tournament).board_results().to_pylist() if row["board"] == str(board)]


def draw_next_round(folder: DataFolder, seen: Tournament) -> None:
    """Draw a round and open its scores. A random draw plans all the remaining rounds, to avoid repeats later."""
    number, seed = len(seen.rounds), derive_seed("draw", seen.seed, seen.version)
    if number >= MOST_ROUNDS:
        raise UltiError(tell("tournament.no_more_rounds", limit=MOST_ROUNDS))
    if seen.seating == "standings" and number:
        if not all(table.is_settled for table in progress(folder, seen)[-1]):
            raise UltiError(tell("tournament.still_playing"))
        ranked = [row["player"] for row in standings(folder, seen) if row["player"] in seen.present]
        tables = draw.by_standings([*ranked, *(each for each in seen.present if each not in ranked)], seed, seen.rounds)
    else:
        tables = draw.draw_rounds(seen.present, max(seen.planned_rounds - number, 1), seed, seen.rounds)[0]

    def change(ledger: Ledger, tournament: Tournament) -> None:
        tournament.rounds.append(tables)
        tournament.draws.append(tournament.version)
        for table, players in enumerate(tables):
            heading = TypedEvening(players, tournament.day, name=f"{tournament.name} {number + 1}/{table + 1}")
            score = PadScore(tournament.score_id(number, table), tournament.stored_rules, heading)
            score.deals_due, score.boards = tournament.deals, tournament.boards(number)
            scores_in(ledger).put(score)

    _change(folder, seen, change)


def take_back_round(folder: DataFolder, seen: Tournament) -> None:
    """Undo the last round, if none of its tables has a deal. If there is no round, delete the tournament."""

    def change(ledger: Ledger, tournament: Tournament) -> None:
        if not tournament.rounds:
            tournaments_in(ledger).delete("id = ?", tournament.id)
            return
        for score in filter(None, round_scores(ledger, tournament, len(tournament.rounds) - 1)):
            if score.deals or score.source or on_paper(ledger, score):
                raise UltiError(tell("tournament.has_deals"))
            scores_in(ledger).delete("id = ?", score.id)
        del tournament.rounds[-1], tournament.draws[-1]

    _change(folder, seen, change)
