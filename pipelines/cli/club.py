"""Commands for a club's season."""

import shlex
from datetime import datetime
from itertools import groupby
from typing import Annotated, Any

import typer

from pipelines.cli.options import AsJson, Language, WorkerCount, ready_folder
from pipelines.cli.output import note, progress_bar, say, say_json, say_table, speak
from ulti_core.errors import UltiError

app = typer.Typer()
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Included, as 2026-09-01.")]
_TABLES = {
    "league": "FROM {season_league} ORDER BY rules, population, place, player COLLATE hu",
    "evenings": """
        SELECT rules, population, day, match, player, deals, total, place, stake, money FROM {season_evenings}
        WHERE player = $player ORDER BY rules, population, day, evening_id
    """,
    "payments": """
        SELECT rules, population, day, payer, payee, amount FROM {settlements}
        WHERE is_between(day, $since::DATE, $until::DATE) ORDER BY rules, population, day, evening_id, amount DESC
    """,
    "boards": """
        FROM {tournament_standings} WHERE is_between(day, $since::DATE, $until::DATE)
        ORDER BY rules, population, day, place, player COLLATE hu
    """,
}


@app.command()
def league(
    since: Day = None,
    until: Day = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="List this player's evenings.")] = None,
    payments: Annotated[bool, typer.Option("--payments", help="List who pays whom.")] = False,
    boards: Annotated[bool, typer.Option("--boards", help="Rank the duplicate tournaments.")] = False,
    population: Annotated[str, typer.Option(help="Whose logs; `logs: ORIGIN` for records with an origin.")] = "logs",
    language: Language = None,
    as_json: AsJson = False,
) -> None:
    """The league table, for each rule set that the club has played under."""
    from pipelines.lake.words import tell
    from pipelines.statistics.files import published
    from pipelines.statistics.people import People
    from pipelines.statistics.queries import connect

    speak(language)
    if bool(player) + payments + boards > 1:
        raise UltiError("Give only one of --player, --payments and --boards.")
    folder = ready_folder()
    scope = published(folder)
    table = "evenings" if player else "payments" if payments else "boards" if boards else "league"
    asked: dict[str, Any] = {"since": since, "until": until}
    if player:
        asked["player"] = People(folder, scope).find(player)
    with connect() as connection:
        result = connection.execute(scope.expand(_TABLES[table]), asked)
        header, found = [column[0] for column in result.description], result.fetchall()
    rows = [row for row in found if row[1] == population]
    if as_json:
        say_json([dict(zip(header, row, strict=True)) for row in rows])
    for rules, group in groupby(() if as_json else rows, lambda row: row[0]):
        say(f"{population}, {rules}")
        say_table(header[2:], [row[2:] for row in group])
    if not rows:
        note(tell("people.no_evenings"))
        for other in sorted({row[1] for row in found}):
            note(f"  --population {shlex.quote(other)}")


@app.command()
def players(
    join: Annotated[
        tuple[str, str] | None, typer.Option(metavar="NAME OTHER", help="Count OTHER as NAME, in past deals too.")
    ] = None,
    part: Annotated[str | None, typer.Option(metavar="NAME", help="Make a joined name its own player again.")] = None,
    language: Language = None,
    as_json: AsJson = False,
) -> None:
    """List the players with their names, and point out likely twins."""
    from pipelines.lake.words import tell
    from pipelines.statistics import people
    from pipelines.statistics.files import published

    speak(language)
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
) -> None:
    """What each player's decisions lose a deal, and their results with the luck of the cards taken out."""
    from pipelines.statistics.files import published
    from pipelines.statistics.people import People
    from pipelines.statistics.queries import asker, connect

    folder = ready_folder()
    if review:
        from pipelines.lake.settings import load_settings
        from pipelines.simulation.reviews import review_new, waiting
        from pipelines.simulation.workers import Workers

        with progress_bar("Reviewing", min(review, waiting(folder))) as advance:
            review_new(folder, min(review, 10**9), Workers.asked_for(load_settings(folder), workers), advance)
    scope = published(folder)
    query = f"""
        SELECT * EXCLUDE (reviewer) FROM {"{decision_stats}" if player else "{skill_stats}"}
        WHERE reviewer = current_bot('club') AND coalesce(player = ?, true) ORDER BY rules, population, loss
    """
    with connect() as connection:
        result = connection.execute(scope.expand(query), [player and People(folder, scope).find(player)])
        header, rows = [column[0] for column in result.description], result.fetchall()
    if as_json:
        say_json([dict(zip(header, row, strict=True)) for row in rows])
    else:
        say_table(header, rows)
    with asker(scope) as ask:
        if left := ask("SELECT count(*) FROM {unreviewed}")[0][0]:
            note(f"{left:,} deals wait for their review: `ulti skill --review {left}`.")
