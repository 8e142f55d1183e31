"""`ulti up`."""

import signal
import sys
import time
from contextlib import suppress
from typing import Annotated

import typer

from pipelines.cli.output import note, say
from pipelines.lake.folder import DataFolder
from ulti_core.errors import UltiError

app = typer.Typer()
Port = Annotated[int | None, typer.Option(min=1, max=65535)]


@app.command()
def up(dashboard_port: Port = None, dagster_port: Port = None) -> None:
    """Start the dashboard and Dagster, with the nightly schedule on. Ctrl-C stops both."""
    from pipelines.lake.settings import Ports, load_settings
    from pipelines.service import servers
    from pipelines.statistics.database import prepare

    folder = DataFolder.default()
    settings = load_settings(folder)
    ports = Ports(dashboard_port or settings.ports.dashboard, dagster_port or settings.ports.dagster)
    servers.require_free(ports)
    prepare(folder, refresh=True)

    from pipelines.service.first_run import fill_if_empty, warm_up
    from pipelines.simulation.workers import Workers

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    dashboard, dagster = servers.dashboard(ports.dashboard), servers.dagster(ports.dagster)
    with suppress(KeyboardInterrupt):
        fill_if_empty(folder, Workers(settings.workers), note)
        with servers.running(folder, [dashboard, dagster]) as processes:
            say(f"Dashboard: {dashboard.address}")
            say(f"Dagster:   {dagster.address}")
            note(f"Drop logs and score sheets into {folder.inbox}. Ctrl-C stops everything.")
            sys.stdout.flush()
            warm_up()
            while not (ended := [name for name, process in processes.items() if process.poll() is not None]):
                time.sleep(0.5)
            raise UltiError(f"The {ended[0]} stopped. See {servers.log_path(folder, ended[0])}.")
