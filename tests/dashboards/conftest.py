"""One `make up` in a fresh clone, with no deals yet and a night to catch up, for all the tests that need the servers."""

import os
import re
import shutil
import signal
import subprocess
from contextlib import ExitStack
from datetime import UTC, date, datetime
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest
import streamlit as st
from playwright.sync_api import expect

from pipelines.lake.folder import DataFolder
from pipelines.lake.preparing import pending
from pipelines.lake.settings import load_settings
from pipelines.service import servers
from pipelines.simulation.calendar import finished_nights, latest_night
from tests.browser import CHROMIUM, browser
from tests.helpers import ROOT, free_port, wait_until

UV = os.environ.get("UV") or shutil.which("uv") or ROOT / ".tools" / "bin" / "uv"
CLONED = ("Makefile", "README.md", "pyproject.toml", "uv.lock", "ulti_core", "pipelines", "dashboards", "data/samples")
_OURS = re.compile("ULTI_DATA|VIRTUAL_ENV|UV_PROJECT_ENVIRONMENT|MAKE.*|.*_proxy", re.IGNORECASE)
expect.set_options(timeout=90_000)
SETTINGS = """
[ports]
dashboard = {dashboard}
dagster = {dagster}
[nightly]
hour = {hour}
forced_hands = 20
solved_per_contract = 1
simulations = [{{deals = 60}}]
[reviews]
deals_a_day = 2
[proxy]
dashboard = ["https://Ulti.Club.test:443/"]
dagster = ["https://runs.club.test:8443"]
"""
OWN_DAGSTER_YAML = (
    "# mine\ntelemetry: {enabled: false}\nrun_queue: {max_concurrent_runs: 2, dequeue_interval_seconds: 1}\n"
)


@pytest.fixture(autouse=True)
def new_server():
    """For the pages that run in this process."""
    st.cache_resource.clear()


class Up(NamedTuple):
    dashboard: str
    dagster: str
    process: psutil.Process
    folder: DataFolder
    calls_out: Path
    missed_night: date


def clone_into(clone):
    """With the edits that are not committed yet."""
    for name in CLONED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, clone / name)
    return clone


@pytest.fixture(scope="package")
def up(tmp_path_factory):
    clone, calls_out = clone_into(tmp_path_factory.mktemp("clone")), tmp_path_factory.mktemp("calls") / "out"
    folder, far_from_now = DataFolder(clone / "data"), (datetime.now().hour + 12) % 24
    folder.settings.write_text(SETTINGS.format(dashboard=free_port(), dagster=free_port(), hour=far_from_now))
    folder.lake.mkdir()
    folder.first_night.write_text(str(missed := latest_night(load_settings(folder).nightly, datetime.now(UTC))))
    folder.dagster_home.mkdir()
    (folder.dagster_home / "dagster.yaml").write_text(OWN_DAGSTER_YAML)
    for log in ("dashboard.log", "dagster.log"):
        (folder.root / log).write_text("Why it crashed\n")
    calls_out.touch()
    environment = {name: value for name, value in os.environ.items() if not _OURS.fullmatch(name)} | {
        "PYTHONPATH": str(Path(__file__).with_name("watched")),
        "CALLS_OUT": str(calls_out),
        "UV_COMPILE_BYTECODE": "0",  # most of it would never be used
    }
    make = ["make", "--silent", "up", f"UV={UV}"]
    with psutil.Popen(make, cwd=clone, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            addresses = [process.stdout.readline().split()[-1] for _ in range(2)]
            (ulti,) = process.children()[0].children()
            wait_until(lambda: not pending(folder) and finished_nights(folder), 600)
            yield Up(*addresses, ulti, folder, calls_out, missed)
            children = ulti.children(recursive=True)
        finally:
            for uv in process.children():
                for each in uv.children() or [uv]:
                    each.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert [each for each in psutil.wait_procs(children, 10)[1] if each.status() != psutil.STATUS_ZOMBIE] == []
    assert calls_out.read_text() == ""


class Dashboard:
    """The dashboard alone, on an empty folder."""

    def __init__(self, folder):
        self.folder, self._service, self.running = folder, servers.dashboard(free_port()), ExitStack()
        self.address = self._service.address

    def restart(self):
        self.running.close()
        self.running.enter_context(servers.running(self.folder, [self._service]))


@pytest.fixture(scope="module")
def dashboard(tmp_path_factory, empty_folder):
    root = tmp_path_factory.mktemp("dashboard") / "data"
    shutil.copytree(empty_folder.root, root)
    dashboard = Dashboard(DataFolder(root))
    with dashboard.running:
        dashboard.restart()
        yield dashboard


@pytest.fixture(scope="module")
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    with browser() as context:
        yield context


@pytest.fixture
def page(chromium):
    """A request to any other machine, which this browser cannot reach, fails the test."""
    asked = []
    with chromium.new_page() as page:
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert [url for url in asked if re.match(r"https?://(?!(127\.0\.0\.1|localhost):)", url)] == []
