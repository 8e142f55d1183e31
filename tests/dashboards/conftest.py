"""One `ulti up`, on a folder with no deals yet, for all the tests that need the servers."""

import os
import re
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest
from playwright.sync_api import expect

from pipelines.lake.folder import DataFolder
from pipelines.lake.preparing import pending
from tests.browser import CHROMIUM, browser_page
from tests.helpers import ULTI, free_port, wait_until

expect.set_options(timeout=90_000)
SETTINGS = """
[nightly]
enabled = false
forced_hands = 20
solved_per_contract = 1
simulations = [{deals = 60}]
[reviews]
deals_a_day = 2
[proxy]
dashboard = ["https://Ulti.Club.test:443/"]
dagster = ["https://runs.club.test:8443"]
"""
OWN_DAGSTER_YAML = (
    "# mine\ntelemetry: {enabled: false}\nrun_queue: {max_concurrent_runs: 2, dequeue_interval_seconds: 1}\n"
)


class Up(NamedTuple):
    dashboard: str
    dagster: str
    process: psutil.Process
    folder: DataFolder
    calls_out: Path


@pytest.fixture(scope="package")
def up(tmp_path_factory):
    folder, calls_out = DataFolder(tmp_path_factory.mktemp("up")), tmp_path_factory.mktemp("calls") / "out"
    folder.settings.write_text(SETTINGS)
    folder.dagster_home.mkdir()
    (folder.dagster_home / "dagster.yaml").write_text(OWN_DAGSTER_YAML)
    for log in ("dashboard.log", "dagster.log"):
        (folder.root / log).write_text("Why it crashed\n")
    calls_out.touch()
    ports = ["--dashboard-port", str(free_port()), "--dagster-port", str(free_port())]
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")} | {
        "ULTI_DATA": str(folder.root),
        "PYTHONPATH": str(Path(__file__).with_name("watched")),
        "CALLS_OUT": str(calls_out),
    }
    with subprocess.Popen([*ULTI, "up", *ports], env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            addresses = [process.stdout.readline().split()[-1] for _ in range(2)]
            wait_until(lambda: not pending(folder), 600)
            yield Up(*addresses, psutil.Process(process.pid), folder, calls_out)
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert [each for each in psutil.wait_procs(children, 10)[1] if each.status() != psutil.STATUS_ZOMBIE] == []
    assert calls_out.read_text() == ""


@pytest.fixture
def page():
    """A request to any other machine, which this browser cannot reach, fails the test."""
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    asked = []
    with browser_page() as page:
        page.on("request", lambda request: asked.append(request.url))
        yield page
    assert [url for url in asked if re.match(r"https?://(?!(127\.0\.0\.1|localhost):)", url)] == []
