"""The command for studies."""

from typing import Annotated

import typer

from pipelines.cli.options import AsCsv, AsJson, Scheduler, Seed, WorkerCount, chosen_workers, ready_folder
from pipelines.cli.output import NOT_ALL_OK, note, progress_bar, say, say_json, say_table

app = typer.Typer()
_SHOWN = ("situations", "ev", "ev_low", "ev_high", "gain", "gain_low", "gain_high", "stood", "main_rate")


@app.command()
def study(
    file: Annotated[str | None, typer.Argument(help="A TOML file, or a study's name. Without it, list them.")] = None,
    situations: Annotated[int | None, typer.Option(min=1, help="How many to have, in place of the file's.")] = None,
    seed: Seed = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """Play each choice of a study on the same situations, store the results, and compare the choices."""
    if file is None:
        return _list_studies(as_json)
    from pipelines.simulation.studies.files import find_study
    from pipelines.simulation.studies.results import stored_rows
    from pipelines.simulation.studies.running import run_study
    from pipelines.statistics.reader import Reader

    folder, changes = ready_folder(), {"situations": situations, "seed": seed}
    chosen = find_study(folder, file).changed(**{key: value for key, value in changes.items() if value is not None})
    pool = chosen_workers(workers, scheduler)
    runs = 1 if chosen.compares_rules else len(chosen.rules)
    with progress_bar("Playing", chosen.definition.situations * runs) as advance:
        report = run_study(folder, chosen, pool, advance)
    rows = stored_rows(Reader(folder), chosen)
    if report.already_stored:
        note(f"{report.already_stored:,} situations were there already, and {report.added:,} were added.")
    if as_json:
        say_json(rows)
    else:
        header = [*(["rules"] if runs > 1 else []), *chosen.by, "choice", *_SHOWN]
        say(chosen.question())
        say_table(header, ([row[name] for name in header] for row in rows))
    if report.shortfall:
        note(report.shortfall)
    raise typer.Exit(NOT_ALL_OK if report.shortfall else 0)


def _list_studies(as_json: bool) -> None:
    from pipelines.lake.folder import DataFolder
    from pipelines.simulation.studies.files import all_studies

    studies, mistakes = all_studies(DataFolder.default())
    if as_json:
        say_json([{"study": each.name, "question": each.question(), "shipped": each.is_shipped} for each in studies])
    else:
        say_table(["study", "question"], ((each.name, each.question()) for each in studies))
    for mistake in mistakes.values():
        note(mistake)
    raise typer.Exit(NOT_ALL_OK if mistakes else 0)
