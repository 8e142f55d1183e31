"""Start Dagster and the dashboard and stop them together. Only the dashboard can ever listen beyond loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import Ports
from pipelines.service.gate import LOOPBACK
from ulti_core.errors import UltiError

EVERY_NETWORK = "0.0.0.0"
_START_SECONDS, _STOP_SECONDS = 180, 20
_LOG_BYTES = 10 << 20  # a longer log is set aside at the next start
_DEFINITIONS = "pipelines.definitions"  # also the location's name, by which Dagster remembers a stopped schedule
_DAGSTER_YAML = "# Yours to edit. `ulti up` adds its defaults for what is left out.\ntelemetry:\n  enabled: false\n"


@dataclass(frozen=True)
class Service:
    name: str
    log: str
    command: list[str]  # after `python -m`
    address: str = ""
    is_ready: Callable[[], bool] = lambda: True


class Dagster(NamedTuple):
    """Dagster's services, in starting order: the webserver sets up the storage that the daemon then shares."""

    code_server: Service
    webserver: Service
    daemon: Service


def dashboard(port: int, is_shared: bool = False, host: str = EVERY_NETWORK) -> Service:
    """Describe the dashboard's service. `host` is the address that it listens on if it is shared."""
    command = ["dashboards.server", "--share", host] if is_shared else ["dashboards.server"]
    return _on_port("dashboard", "dashboard.log", command, port, "/_stcore/health")


@contextmanager
def dagster(port: int) -> Iterator[Dagster]:
    with tempfile.TemporaryDirectory() as private:
        code, workspace = Path(private, "code"), Path(private, "workspace.yaml")
        location = {"grpc_server": {"socket": str(code), "location_name": _DEFINITIONS}}
        workspace.write_text(json.dumps({"load_from": [location]}))
        options = ["--socket", str(code), "--module-name", _DEFINITIONS, "--log-level", "warning"]
        ours, log = "pipelines.service.dagster_server", "dagster.log"
        yield Dagster(
            Service("Dagster code server", log, ["dagster", "code-server", "start", *options], is_ready=code.exists),
            _on_port("Dagster webserver", log, [ours, "webserver", str(workspace)], port, "/server_info"),
            Service("Dagster daemon", log, [ours, "daemon", str(workspace)]),
        )


def _on_port(name: str, log: str, command: list[str], port: int, health: str) -> Service:
    address = f"http://{LOOPBACK}:{port}"

    def answers() -> bool:
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with suppress(OSError), without_proxy.open(address + health, timeout=2):
            return True
        return False

    return Service(name, log, [*command, str(port)], address, answers)


def require_free(ports: Ports) -> None:
    if ports.dashboard == ports.dagster:
        raise UltiError("The dashboard and Dagster need different ports.")
    for name in ("dashboard", "dagster"):
        try:
            socket.create_server((LOOPBACK, getattr(ports, name))).close()
        except OSError:
            raise UltiError(
                f"Port {getattr(ports, name)} is busy: is Ulti Analytics running already? "
                f"Stop what holds it, or choose another with --{name}-port."
            ) from None


@contextmanager
def running(folder: DataFolder, services: Sequence[Service]) -> Iterator[Callable[[], None]]:
    """Start each service once the last is ready; stop all on exit. Yields a short sleep that raises if one died."""
    folder.dagster_home.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), (folder.dagster_home / "dagster.yaml").open("x") as file:
        file.write(_DAGSTER_YAML)
    for log in {folder.root / service.log for service in services}:
        if log.exists() and log.stat().st_size > _LOG_BYTES:
            log.replace(log.with_suffix(".log.1"))
    processes: list[subprocess.Popen[bytes]] = []

    def pause() -> None:
        for service, process in zip(services, processes, strict=False):
            if process.poll() is not None:
                raise UltiError(f"The {service.name} stopped. See {folder.root / service.log}.")
        time.sleep(0.2)

    try:
        for service in services:
            processes.append(_start(folder, service))
            deadline = time.monotonic() + _START_SECONDS
            while not service.is_ready():
                if time.monotonic() > deadline:
                    raise UltiError(f"The {service.name} did not start. See {folder.root / service.log}.")
                pause()
        yield pause
    finally:
        _stop(processes[::-1])


def _start(folder: DataFolder, service: Service) -> subprocess.Popen[bytes]:
    environment = os.environ | {
        "ULTI_DATA": str(folder.root),
        "DAGSTER_HOME": str(folder.dagster_home),
        "DAGSTER_DISABLE_TELEMETRY": "1",
    }
    with (folder.root / service.log).open("a") as log:
        print(f"--- {datetime.now():%Y-%m-%d %H:%M:%S} Starting the {service.name}", file=log, flush=True)
        # Use a new session, so that Ctrl-C reaches it only through us, and its whole process group can be signalled.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", *service.command],
            cwd=folder.dagster_home,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    deadline = time.monotonic() + _STOP_SECONDS
    try:
        for process in processes:
            _signal_all(process, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(deadline - time.monotonic())
    finally:  # also after a second Ctrl-C
        for process in processes:
            _signal_all(process, signal.SIGKILL)
            process.wait()


def _signal_all(process: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, number)
