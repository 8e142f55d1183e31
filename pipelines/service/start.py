"""`ulti up`: the dashboard first, then its first figures, and then everything else side by side."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NoReturn

from pipelines.lake import preparing
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import IMPORT, PAGE, folder_names, take_inventory
from pipelines.lake.settings import Ports
from pipelines.ledger.backup import back_up_nightly
from pipelines.service import servers

Say = Callable[[str], None]
_LOOK_SECONDS = 3600  # how often to check that today's backup has been made


def serve(folder: DataFolder, ports: Ports, say: Say, note: Say, welcome: Callable[[], None] | None = None) -> NoReturn:
    """Run the servers and the first fill until interrupted. A `welcome` shares the dashboard, and is called once up."""
    inventory = take_inventory(folder)  # this also refuses data of a newer format
    kinds = {name.partition("-")[0] for name in (*(batch.name for batch in inventory.batches), *inventory.damaged)}
    folder.lake.mkdir(parents=True, exist_ok=True)
    kinds.update(name.partition("-")[0] for name in folder_names(folder))  # including those not yet migrated
    if not kinds & {"simulation", IMPORT, PAGE}:
        folder.first_run.touch()
    steps = preparing.STEPS if folder.first_run.exists() else ("coach",)
    with ExitStack() as stack:
        with preparing.planned(folder, steps):
            dashboard = servers.dashboard(ports.dashboard, is_shared=welcome is not None)
            watches = [stack.enter_context(servers.running(folder, [dashboard]))]
            say(f"Dashboard: {dashboard.address}")
            if welcome:
                welcome()
            _wait([stack.enter_context(_child("first-figures"))], watches, note)
            children = [stack.enter_context(_child(command)) for command in ("first-fill", "warm-up")]
            dagster = stack.enter_context(servers.dagster(ports.dagster))
            watches.append(stack.enter_context(servers.running(folder, dagster)))
            say(f"Dagster:   {dagster.webserver.address}")
            note(f"Drop logs and score sheets into {folder.inbox}. Ctrl-C stops everything.")
            _wait(children, watches, note)
        while True:
            back_up_nightly(folder)  # so that backups are made even if the nights are switched off
            next_look = time.monotonic() + _LOOK_SECONDS
            while time.monotonic() < next_look:
                for watch in watches:
                    watch()


@contextmanager
def _child(command: str) -> Iterator[subprocess.Popen[bytes]]:
    """Run a `ulti` command in a child process. The engine frees its memory only on exit, and we run for months."""
    with subprocess.Popen([sys.executable, "-P", "-m", "pipelines.cli", command], start_new_session=True) as child:
        try:
            yield child
        finally:
            child.kill()


def _wait(children: Sequence[subprocess.Popen[bytes]], watches: Sequence[Callable[[], None]], note: Say) -> None:
    while None in [child.poll() for child in children]:
        for watch in watches:
            watch()
    for child in (child for child in children if child.returncode < 0):
        note(f"The preparations were ended by signal {-child.returncode}. The next start goes on with them.")
