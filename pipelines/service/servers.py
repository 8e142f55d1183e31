"""Start Dagster and the dashboard on loopback, and stop both together."""

import importlib.util
import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import Ports
from ulti_core.errors import UltiError

LOOPBACK = "127.0.0.1"
_START_SECONDS, _STOP_SECONDS = 180, 20
_DAGSTER_YAML = "telemetry:\n  enabled: false\nnux:\n  enabled: false\nretention:\n  sensor:\n    purge_after_days: 7\n"


@dataclass(frozen=True)
class Service:
    name: str
    port: int
    health: str
    command: list[str]

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"


def dashboard(port: int) -> Service:
    package = Path(importlib.util.find_spec("dashboards").origin or "").parent  # type: ignore[union-attr]
    # Streamlit finds its other settings, the theme among them, in .streamlit/ beside the script.
    options = [f"--server.address={LOOPBACK}", f"--server.port={port}", "--browser.gatherUsageStats=false"]
    return Service("dashboard", port, "/_stcore/health", ["streamlit", "run", str(package / "app.py"), *options])


def dagster(port: int) -> Service:
    options = ["--host", LOOPBACK, "--port", str(port), "--module-name", "pipelines.definitions"]
    return Service("dagster", port, "/server_info", ["dagster", "dev", *options])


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
def running(folder: DataFolder, services: list[Service]) -> Iterator[dict[str, subprocess.Popen[bytes]]]:
    """The services' processes, once all of them answer."""
    folder.dagster_home.mkdir(exist_ok=True)
    if not (folder.dagster_home / "dagster.yaml").exists():
        (folder.dagster_home / "dagster.yaml").write_text(_DAGSTER_YAML)
    with ExitStack() as stack:
        processes = {service.name: stack.enter_context(_started(folder, service)) for service in services}
        deadline = time.monotonic() + _START_SECONDS
        for service in services:
            while not _answers(service):
                if processes[service.name].poll() is not None or time.monotonic() > deadline:
                    raise UltiError(f"The {service.name} did not start. See {log_path(folder, service.name)}.")
                time.sleep(0.2)
        yield processes


def log_path(folder: DataFolder, name: str) -> Path:
    return folder.root / f"{name}.log"


def _answers(service: Service) -> bool:
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with suppress(OSError), without_proxy.open(service.address + service.health, timeout=2):
        return True
    return False


@contextmanager
def _started(folder: DataFolder, service: Service) -> Iterator[subprocess.Popen[bytes]]:
    environment = os.environ | {
        "ULTI_DATA": str(folder.root),
        "DAGSTER_HOME": str(folder.dagster_home),
        "DAGSTER_DISABLE_TELEMETRY": "1",
    }
    with log_path(folder, service.name).open("wb") as log:
        # In a session of its own, so that Ctrl-C reaches it once, through us, and all its children can be found.
        process = subprocess.Popen(
            [sys.executable, "-m", *service.command],
            cwd=folder.dagster_home,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(_STOP_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
        process.wait()
