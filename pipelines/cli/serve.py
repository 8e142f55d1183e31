"""`ulti up`."""

import signal
from contextlib import suppress
from functools import partial
from typing import Annotated

import typer

from pipelines.cli.options import local_workers, ready_folder
from pipelines.cli.output import note
from pipelines.cli.sharing import welcome
from pipelines.lake.folder import DataFolder

app = typer.Typer()
Port = Annotated[int | None, typer.Option(min=1, max=65535)]


@app.command()
def up(
    dashboard_port: Port = None,
    dagster_port: Port = None,
    share: Annotated[
        bool, typer.Option("--share", help="Serve the club's network too, to those who are invited.")
    ] = False,
) -> None:
    """Start the dashboard and Dagster, with the nightly schedule on. Ctrl-C stops both."""
    from pipelines.lake.settings import Ports, load_settings
    from pipelines.service import servers, start

    folder = DataFolder.default()
    settings = load_settings(folder)
    ports = Ports(dashboard_port or settings.ports.dashboard, dagster_port or settings.ports.dagster)
    servers.require_free(ports)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        start.serve(
            folder,
            ports,
            partial(print, flush=True),
            note,
            partial(welcome, folder, ports.dashboard) if share else None,
        )


@app.command(hidden=True)
def first_figures() -> None:
    from pipelines.service import first_run
    from pipelines.statistics.database import prepare

    folder = prepare(DataFolder.default(), refresh=True)
    first_run.first_figures(folder, local_workers(), note)


@app.command(hidden=True)
def first_fill() -> None:
    from pipelines.service import first_run

    first_run.fill(ready_folder(), local_workers())


@app.command(hidden=True)
def warm_up() -> None:
    from pipelines.service import first_run

    first_run.warm_up(DataFolder.default())
