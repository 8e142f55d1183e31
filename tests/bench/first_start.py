"""The first minutes of `ulti up`, with nothing compiled, as a visitor's browser sees them."""

import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from pipelines.lake.folder import DataFolder
from pipelines.lake.preparing import pending
from tests.bench.tools import cost_of
from tests.browser import browser_page
from tests.helpers import SWEEP_HANDS, ULTI, free_port, wait_until


def first_start(command: str = ""):
    """`command` is the `ulti` of another installation."""
    with tempfile.TemporaryDirectory() as root, browser_page() as page:
        folder = DataFolder(Path(root, "data"))
        folder.root.mkdir()
        folder.settings.write_text("[nightly]\nenabled = false\n[reviews]\ndeals_a_day = 0\n")
        places = {"ULTI_DATA": str(folder.root), "XDG_CACHE_HOME": str(Path(root, "cache"))}
        ports = ["--dashboard-port", str(free_port()), "--dagster-port", str(free_port())]
        started = time.monotonic()

        def report(what):
            print(f"{what}: {time.monotonic() - started:.0f} s", flush=True)

        up = [*([command] if command else ULTI), "up", *ports]
        with subprocess.Popen(up, env=os.environ | places, cwd=root, stdout=subprocess.PIPE, text=True) as process:
            try:
                page.goto(process.stdout.readline().split()[-1])
                page.wait_for_selector("h1")
                report("the dashboard answers")
                page.wait_for_selector(".js-plotly-plot")
                report("it has figures")
                wait_until(lambda: not pending(folder), 600)
                report("everything is prepared")
                for name in (
                    ["advise", f"{SWEEP_HANDS[2]} H7 B8"],
                    ["review", 1],
                    ["simulate", "--bots", "search", "--deals", 1],
                ):
                    first, second = (cost_of(*name, **places).seconds for _ in range(2))
                    print(f"ulti {name[0]}: first {first:.1f} s, then {second:.1f} s")
            finally:
                process.send_signal(signal.SIGINT)
