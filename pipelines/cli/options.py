"""Options and helpers that several commands share."""

from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from pipelines.cli.output import choose_csv, choose_language
from pipelines.lake.folder import DataFolder

if TYPE_CHECKING:
    from pipelines.simulation.workers import Workers
    from ulti_core.rules import RuleLibrary, RuleSet

Rules = Annotated[str, typer.Option(metavar="R", help="A rule set's name, or the path of a TOML file.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
AsCsv = Annotated[bool, typer.Option("--csv", callback=choose_csv, help="Print the tables as CSV.")]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="Included, as 2026-09-01.")]
Population = Annotated[str, typer.Option(help="Whose logs; `logs: ORIGIN` for records with an origin.")]
Language = Annotated[
    Literal["en", "hu"] | None,
    typer.Option("--lang", envvar="ULTI_LANG", callback=choose_language, help="By default, the system's."),
]
Seed = Annotated[int | None, typer.Option(min=0, max=2**63 - 1, help="The same seed gives the same deals.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler.")]
WorkerCount = Annotated[int | None, typer.Option("--workers", min=1, max=1024, help="By default, as in ulti.toml.")]


def library() -> "RuleLibrary":
    from ulti_core.rules import RuleLibrary

    return RuleLibrary(DataFolder.default().rules)


def find_rules(name_or_path: str) -> "RuleSet":
    return library().load(name_or_path)


def ready_folder() -> DataFolder:
    from pipelines.statistics.database import prepare

    return prepare(DataFolder.default())


def chosen_workers(count: int | None = None, scheduler: str | None = None) -> "Workers":
    from pipelines.lake.settings import load_settings
    from pipelines.simulation.workers import Workers

    return Workers.asked_for(load_settings(DataFolder.default()), count, scheduler)


def local_workers(count: int | None = None) -> "Workers":
    """Workers on this machine, even if the settings name a scheduler."""
    return replace(chosen_workers(count), scheduler=None)
