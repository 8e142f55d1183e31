"""Commands for the game itself: its rules, and the bots that play it."""

import sys
from contextlib import redirect_stdout
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from pipelines.cli.options import (
    AsCsv,
    AsJson,
    Rules,
    Scheduler,
    Seed,
    WorkerCount,
    chosen_workers,
    find_rules,
    local_workers,
    ready_folder,
)
from pipelines.cli.output import PrintedNumber, note, progress_bar, say, say_json, say_rows, say_table

app = typer.Typer()
_BOTS = "random, beginner, casual, regular, club, expert or search"
_ANY_BOT = f"{_BOTS}; or your own, as module:function."
_ENOUGH_FOR_LEAKS = 100  # deals


@app.command()
def rules(
    name: Annotated[str | None, typer.Argument(help="A name, a TOML file, or a stored label like club#2.")] = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List the rule sets, or print one's ladder and options."""
    from pipelines.cli.rules_sheet import describe, find_any, listing

    if name is None:
        say_rows(listing(), as_json)
    else:
        describe(find_any(name), as_json)


@app.command()
def simulate(
    deals: Annotated[int, typer.Option(min=1, help="How many deals.")],
    rules: Rules = "rablo",
    bots: Annotated[str, typer.Option(metavar="A[,B,C]", help=f"{_BOTS}; one, or one a player.")] = "club",
    seed: Seed = None,
    workers: WorkerCount = None,
    match_length: Annotated[int, typer.Option(min=0, help="Play matches of this many deals.")] = 0,
    players: Annotated[int | None, typer.Option(min=3, max=4, help="With 4, the dealer sits out.")] = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Let bots play, replay every deal, and store them."""
    from pipelines.simulation import self_play
    from ulti_core.analysis.selfplay import Lineup

    order = self_play.Order(find_rules(rules), Lineup.of(bots, players, match_length), deals, seed)
    folder, pool = ready_folder(), chosen_workers(workers, scheduler)
    with progress_bar("Playing", deals) as advance:
        done = self_play.simulate_once(folder, order, pool, advance)
    if done["duplicate"]:
        note(f"{done['duplicate']:,} deals of this seed were there already, and are not counted twice.")
    if as_json:
        say_json(done)
    else:
        population = order.lineup.population
        say(f"Stored {done['deals']:,} deals of {population} with seed {done['seed']} in {done['seconds']:.1f} s.")


@app.command()
def duel(
    bot: Annotated[str, typer.Argument(metavar="A", help=_ANY_BOT)],
    opponents: Annotated[str, typer.Argument(metavar="B")],
    deals: Annotated[int, typer.Option(min=1, max=10**8)],
    rules: Rules = "rablo",
    seed: Seed = None,
    workers: WorkerCount = None,
    as_json: AsJson = False,
) -> None:
    """Play one bot A against two bots B, with A in each seat of every deal, and store the result."""
    from pipelines.simulation.duels import run_duel
    from ulti_core.analysis.duel import load_bot

    with redirect_stdout(sys.stderr), progress_bar("Playing", deals) as advance:  # a user's bot may print
        bots = load_bot(bot), load_bot(opponents)
        result = run_duel(ready_folder(), find_rules(rules), bots, deals, seed, local_workers(workers), advance)
    if as_json:
        say_json(result._asdict())
    else:
        interval = "" if result.low is None else f" (95% interval {result.low:+.2f} to {result.high:+.2f})"
        say(f"{result.bot} scores {result.mean:+.2f} a deal against two {result.opponents}{interval}.")


@app.command()
def leaks(
    bot: Annotated[str, typer.Argument(help=_ANY_BOT)] = "club",
    rules: Rules = "rablo",
    deals: Annotated[int, typer.Option(min=2, max=10**7)] = 200,
    seed: Seed = None,
    workers: WorkerCount = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Measure what a bot loses at each kind of decision, compared with the best choice there, and store it."""
    from pipelines.simulation.leaks import run_leaks
    from ulti_core.analysis.duel import load_bot
    from ulti_core.bots.table import Kind

    chosen = find_rules(rules)
    with redirect_stdout(sys.stderr):  # a user's bot may print
        player, folder = load_bot(bot), ready_folder()
        with progress_bar("Trying every option", deals) as advance:
            seed, rows = run_leaks(folder, chosen, player, deals, seed, local_workers(workers), advance)
    if as_json:
        say_json(rows)
        return
    say(f"Leaks of {player.label} under {chosen.name}, in {deals:,} deals of seed {seed}:")
    figures = ("gain", "low", "high")
    say_table(
        ("decision", "times", *figures),
        (
            [
                row["decision"],
                row["decisions"],
                *(PrintedNumber(row[name], "+.2f") if row["decisions"] else None for name in figures),
            ]
            for row in rows
        ),
    )
    note("Points a deal for one player, with the 95% interval; for the opening, in a deal that this player opens.")
    if player.kind not in (Kind.RANDOM, Kind.CLUB):
        note(f"Each choice of {player.label} is set against the best one if club bots play the rest of the deal.")
        note("So this measures its single decisions, and not what they are worth with its own later play.")
    if deals < _ENOUGH_FOR_LEAKS:
        note(
            f"Fewer than {_ENOUGH_FOR_LEAKS} deals miss the rare, large leaks. The view leak_stats pools all your runs."
        )


@app.command()
def night(
    day: Annotated[datetime | None, typer.Argument(formats=["%Y-%m-%d"], help="By default, the latest.")] = None,
) -> None:
    """Run one night's work now, as ulti.toml sets it, without Dagster."""
    from pipelines.lake.settings import load_settings
    from pipelines.simulation.calendar import latest_night
    from pipelines.simulation.night import run_night

    folder = ready_folder()
    settings = load_settings(folder)
    chosen = day.date() if day else latest_night(settings.nightly, datetime.now(UTC))
    with progress_bar("Playing", sum(each.deals for each in settings.nightly.simulations)) as advance:
        stored = run_night(folder, settings, chosen, advance)
    say(f"Night {chosen}: {', '.join(f'{count:,} {what}' for what, count in stored.items())}.")


@app.command()
def fit(
    folder: Annotated[Path, typer.Argument(help="Where to write the model.")],
    card_points: Annotated[Literal["90", "120"], typer.Option(help="Which game's model.")] = "90",
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Train the club bot's model from scratch, and save it after each round. It takes up to an hour."""
    from ulti_core.bots.network import model
    from ulti_core.training import rounds

    folder.mkdir(parents=True, exist_ok=True)
    for each in rounds.fit(rounds.Course(int(card_points), seed, rounds.ROUNDS[int(card_points)])):
        model.save(each.weights, model.model_path(int(card_points), folder))
        say(f"Round {each.number}: {each.gain:+.3f} ± {each.margin:.3f} points a deal over the round before.")
