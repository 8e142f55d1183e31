"""Commands for a club's season."""

import shlex
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from pipelines.cli.options import AsCsv, AsJson, Day, Language, Population, WorkerCount, chosen_workers, ready_folder
from pipelines.cli.output import note, progress_bar, say, say_json, say_rows, say_table, wants_csv
from pipelines.lake.words import tell
from ulti_core.errors import UltiError
from ulti_core.records import LOGS

if TYPE_CHECKING:
    from pipelines.club.season import Season

app = typer.Typer()
Player = Annotated[str | None, typer.Option(metavar="NAME", help="For this player alone.")]
_APART = ("population", "rules")
_BIDDING_COLUMNS = (
    *(*_APART, "contract", "deals", "share", "bots_share", "main_rate", "bots_main_rate", "doubled", "bots_doubled"),
    *("replayed", "same_cards_rate", "bidding", "play"),
)


def _season(since: datetime | None, until: datetime | None, population: str, rules: str | None = None) -> "Season":
    from pipelines.club.season import Season
    from pipelines.statistics.reader import Reader

    return Season(Reader(ready_folder()), since and since.date(), until and until.date(), population, rules)


def _say_season(season: "Season", rows: list[dict[str, Any]], as_json: bool) -> None:
    say_rows(rows, as_json, _APART)
    if not rows:
        note(tell("people.no_evenings"))
        for other in season.other_populations():
            note(f"  --population {shlex.quote(other)}")


@app.command()
def league(
    since: Day = None,
    until: Day = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="List this player's evenings.")] = None,
    payments: Annotated[bool, typer.Option("--payments", help="List who pays whom.")] = False,
    boards: Annotated[bool, typer.Option("--boards", help="Rank the duplicate tournaments.")] = False,
    by: Annotated[
        Literal["total", "places", "matchpoints"] | None,
        typer.Option(help="What decides the place: points, the mean table place, or with --boards the percentage."),
    ] = None,
    population: Population = LOGS,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Print the league table, for each rule set that the club has played under."""
    season = _season(since, until, population)
    _say_season(season, season.listing(player, payments, boards, by).to_pylist(), as_json)


@app.command()
def ratings(
    since: Day = None,
    until: Day = None,
    versus: Annotated[
        tuple[str, str] | None, typer.Option(metavar="NAME OTHER", help="Say whether these two can be told apart.")
    ] = None,
    population: Population = LOGS,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Rate each member in points a deal against two average members, with a 95% interval."""
    from pipelines.club.ratings import ratings_by_rules, ratings_table
    from pipelines.figures.verdicts import head_to_head, how_far_apart, who_is_best

    season = _season(since, until, population)
    pair = [season.find_player(name) for name in versus or ()]
    by_rules = ratings_by_rules(season)
    if pair and not any(len(set(pair) & set(found.players)) == 2 for found in by_rules.values()):
        raise UltiError(tell("ratings.not_both_rated"))
    _say_season(season, ratings_table(by_rules, population).to_pylist(), as_json)
    for rules, found in by_rules.items():
        own, heading = replace(season, rules=rules), f"{rules}: " if len(by_rules) > 1 else ""
        note(heading + who_is_best(found))
        if len(two := [name for name in pair or found.contenders[:2] if name in found.players]) == 2:
            note(f"{heading}{how_far_apart(found, own, *two)} {head_to_head(own, *two)}")


@app.command()
def bidding(
    since: Day = None,
    until: Day = None,
    player: Player = None,
    population: Population = LOGS,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Show whether points go in the bidding or the play, by comparing each contract with bots on the same cards."""
    from pipelines.club.bidding import bidding_and_play
    from pipelines.figures.verdicts import where_points_go

    season = _season(since, until, population)
    name = player and season.find_player(player)
    found = {each.rules: bidding_and_play(season.reader, each).to_dicts() for each in season.selections(name)}
    rows = [{"rules": rules, "population": population} | row for rules, own in found.items() for row in own]
    shown = rows if as_json or wants_csv() else [{key: row[key] for key in _BIDDING_COLUMNS} for row in rows]
    _say_season(season, shown, as_json)
    for rules, own in found.items():
        note((f"{rules}: " if len(found) > 1 else "") + where_points_go(own, name))


@app.command()
def report(
    file: Annotated[
        Path, typer.Argument(help="Ending in .html for the season, or .xlsx for the league as a workbook.")
    ],
    since: Day = None,
    until: Day = None,
    population: Population = LOGS,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file that is no report of ours.")] = False,
    language: Language = None,
) -> None:
    """Write the season as one self-contained file to send to the members."""
    from pipelines.figures.report import write_report

    write_report(_season(since, until, population), file, overwrite)
    say(tell("report.written", file=file))


@app.command()
def players(
    join: Annotated[
        tuple[str, str] | None, typer.Option(metavar="NAME OTHER", help="Count OTHER as NAME, in past deals too.")
    ] = None,
    part: Annotated[str | None, typer.Option(metavar="NAME", help="Make a joined name its own player again.")] = None,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List the players with their other names, and point out names that are probably the same person."""
    from pipelines.statistics import people
    from pipelines.statistics.files import published

    folder = ready_folder()
    if join:
        people.join(folder, *join)
    if part:
        people.part(folder, part)
    known = people.People(folder, published(folder))
    in_order = people.in_alphabetical_order(known.spellings)
    rows = [(name, known.deals_of(name), known.spellings[name][1:]) for name in in_order]
    rows = [row for row in rows if row[1]]
    if as_json:
        say_json([dict(zip(("player", "deals", "also"), row, strict=True)) for row in rows])
    else:
        say_table(("player", "deals", "also"), ((name, deals, ", ".join(also)) for name, deals, also in rows))
    for name, other in known.likely_twins():
        note(tell("people.twins", name=name, other=other, command=shlex.join([name, other])))


@app.command()
def skill(
    review: Annotated[int, typer.Option(metavar="N", min=0, help="First review up to N deals that wait.")] = 0,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="This player's losses by kind of decision.")
    ] = None,
    workers: WorkerCount = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Show what each player's decisions lose per deal, and their results with the luck of the cards taken out."""
    from pipelines.statistics.people import People
    from pipelines.statistics.reader import Reader
    from ulti_core.analysis.coach.levels import level_of

    folder = ready_folder()
    if review:
        from pipelines.simulation.reviews import review_new, waiting

        with progress_bar("Reviewing", min(review, waiting(folder))) as advance:
            review_new(folder, min(review, 10**9), chosen_workers(workers), advance)
    reader = Reader(folder)
    query = f"""
        SELECT * EXCLUDE (reviewer) FROM {"{decision_stats}" if player else "{skill_stats}"}
        WHERE reviewer = current_bot('club') AND coalesce(player = $player, true) ORDER BY rules, population, loss
    """
    found = reader.rows(query, player=player and People(folder, reader.scope()).find(player))
    if not player:
        found = [row | {"level": level_of(row["mistakes"], row["decisions"], row["deals"])} for row in found]
    say_rows(found, as_json)
    if left := reader.rows("SELECT count(*) AS deals FROM {unreviewed}")[0]["deals"]:
        note(f"{left:,} deals wait for their review: `ulti skill --review {left}`.")
