"""Commands for the game itself: its rules, and the bots that play it."""

import time
from typing import Annotated

import typer

from pipelines.cli.options import AsJson, Rules, Seed, WorkerCount, find_rules, library, ready_folder
from pipelines.cli.output import note, progress_bar, say, say_json, say_table
from ulti_core.errors import RulesError

app = typer.Typer()


@app.command()
def rules(
    name: Annotated[str | None, typer.Argument(help="A name, a TOML file, or a stored label like club#2.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the rule sets, or print one's ladder and options."""
    from pipelines.cli.rules_sheet import describe, find_any, listing

    if name is None:
        rows = listing(library())
        say_json(rows) if as_json else say_table(list(rows[0]), (list(row.values()) for row in rows))
    else:
        describe(find_any(name), as_json)


@app.command()
def simulate(
    deals: Annotated[int, typer.Option(min=1, help="How many deals.")],
    rules: Rules = "rablo",
    bots: Annotated[str, typer.Option(metavar="A[,B,C]", help="random, club or search; one, or one a player.")] = "club",
    seed: Seed = None,
    workers: WorkerCount = None,
    match_length: Annotated[int, typer.Option(min=0, help="Play matches of this many deals.")] = 0,
    players: Annotated[int | None, typer.Option(min=3, max=4, help="With 4, the dealer sits out.")] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")] = None,
    as_json: AsJson = False,
) -> None:
    """Let bots play, replay every deal, and store them."""
    from pipelines.settings import load_settings
    from pipelines.warehouse import simulation
    from pipelines.warehouse.workers import Workers
    from ulti_core.selfplay import Lineup

    order = simulation.Order(find_rules(rules), Lineup.of(bots, players, match_length), deals, seed)
    folder = ready_folder()
    settings = load_settings(folder)
    pool = Workers(workers or settings.workers, scheduler or (None if workers else settings.scheduler))
    started = time.perf_counter()
    with progress_bar("Playing", deals) as advance:
        plan = simulation.simulate(folder, [order], pool, advance)
    seconds = time.perf_counter() - started
    seed = plan.streams[0].seed if plan.streams else seed
    if plan.already_stored:
        note(f"{plan.already_stored:,} deals of this seed were there already, and are not counted twice.")
    if as_json:
        say_json({"deals": plan.deals, "seconds": round(seconds, 3), "duplicate": plan.already_stored, "seed": seed})
    else:
        say(f"Stored {plan.deals:,} deals of {order.lineup.population} with seed {seed} in {seconds:.1f} s.")
