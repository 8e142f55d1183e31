"""The command that shows what a house rule does."""

from itertools import groupby
from typing import Annotated, Any

import typer

from pipelines.cli.options import AsCsv, AsJson, Language, Seed, WorkerCount, chosen_workers, find_rules
from pipelines.cli.output import note, progress_bar, say, say_rows, say_table

app = typer.Typer()
_BAR = 40  # characters


@app.command()
def compare(
    rules: Annotated[list[str], typer.Argument(help="Names or TOML files. The others are set against the first.")],
    vary: Annotated[
        str | None, typer.Option(metavar="KEY=A,B,C", help="Try values of one option, as in values.20-100=4,6,8.")
    ] = None,
    deals: Annotated[int, typer.Option(min=2, max=10**8)] = 100_000,
    bots: Annotated[str, typer.Option(metavar="BOT", help="Who plays; `expert` is far slower.")] = "club",
    seed: Seed = None,
    workers: WorkerCount = None,
    language: Language = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Play the same deals under each rule set, and show what changes. Nothing is stored."""
    from pipelines.simulation.compare import Comparison

    comparison = Comparison.of(list(map(find_rules, rules)), vary, deals, bots, seed)
    with progress_bar("Playing", deals) as advance:
        rows = comparison.run(chosen_workers(workers), advance).to_pylist()
    if as_json or as_csv:
        say_rows(rows, as_json)
    else:
        _say_changes(rows, comparison.rule_sets[0].name, deals, is_sweep=bool(vary))
    for warning in comparison.warnings():
        note(warning)


def _say_changes(rows: list[dict[str, Any]], base: str, deals: int, is_sweep: bool) -> None:
    from pipelines.figures import changes
    from pipelines.figures.words import say as words

    for name, group in groupby(rows, lambda row: row["rules"]):
        own = list(group)
        say(f"{base} → {name}")
        for sentence in changes.what_changes(own, deals):
            say(f"  {sentence}")
        if not is_sweep:
            cells = ([changes.measure_name(row), *changes.cells(row)] for row in changes.worth_listing(own))
            say_table(["", base, name, words("compare.change"), words("compare.interval")], cells)
        say()
    for measure in changes.swept_measures(rows) if is_sweep else ():
        own = [row for row in rows if row["measure"] == measure and row["value"] is not None]
        own.insert(0, own[0] | {"rules": base, "value": own[0]["base"]})
        most = max((abs(row["value"]) for row in own), default=0) or 1
        bars = (
            [row["rules"], changes.shown(row, "value"), "█" * round(_BAR * abs(row["value"]) / most)] for row in own
        )
        say_table([changes.measure_name(own[0]), "", ""], bars)
        say()
    note(words("compare.more_in_csv") if is_sweep else f"{words('compare.star')} {words('compare.more_in_csv')}")
