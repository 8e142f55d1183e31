"""`ulti up`."""

import signal
import subprocess
import sys
from contextlib import suppress
from typing import Annotated

import typer

from pipelines.cli.output import COULD_NOT_RUN, note, say
from pipelines.lake.folder import DataFolder

app = typer.Typer()
Port = Annotated[int | None, typer.Option(min=1, max=65535)]


@app.command()
def up(dashboard_port: Port = None, dagster_port: Port = None) -> None:
    """Start the dashboard and Dagster, with the nightly schedule on. Ctrl-C stops both."""
    from pipelines.lake.settings import Ports, load_settings
    from pipelines.service import servers

    folder = DataFolder.default()
    settings = load_settings(folder)
    ports = Ports(dashboard_port or settings.ports.dashboard, dagster_port or settings.ports.dagster)
    servers.require_free(ports)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if _in_child("first-fill"):
            raise typer.Exit(COULD_NOT_RUN)
        dashboard = servers.dashboard(ports.dashboard)
        with servers.dagster(ports.dagster) as dagster, servers.running(folder, [dashboard, *dagster]) as watch:
            say(f"Dashboard: {dashboard.address}")
            say(f"Dagster:   {dagster.webserver.address}")
            note(f"Drop logs and score sheets into {folder.inbox}. Ctrl-C stops everything.")
            sys.stdout.flush()
            _in_child("warm-up")
            watch()


def _in_child(command: str) -> int:
    """The engine's memory is given back only when its process ends, and this one runs for months."""
    status = subprocess.call([sys.executable, "-m", "pipelines.cli", command])
    if status < 0:
        note(f"The {command} was ended by signal {-status}.")
    return status


@app.command(hidden=True)
def first_fill() -> None:
    from pipelines.lake.settings import load_settings
    from pipelines.service.first_run import fill_if_empty
    from pipelines.simulation.workers import Workers
    from pipelines.statistics.database import prepare

    folder = prepare(DataFolder.default(), refresh=True)
    fill_if_empty(folder, Workers(load_settings(folder).workers), note)


@app.command(hidden=True)
def warm_up() -> None:
    from pipelines.service import first_run

    first_run.warm_up()
