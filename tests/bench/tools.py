import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pipelines.lake.folder import DataFolder
from pipelines.statistics.database import prepare
from tests.helpers import CASES, ULTI

YARDSTICK = CASES.parent / "bench" / "yardstick.py"


def yardstick():
    """This machine's speed, if the yardstick is beside the checkout."""
    if not YARDSTICK.exists():
        return None
    reading = json.loads(subprocess.run([sys.executable, YARDSTICK], capture_output=True, check=True).stdout)
    print(f"yardstick: {reading}")
    return reading


def share(rate, reading):
    return f", 1/{reading['playouts_per_s'] / rate:.1f} of the yardstick" if reading else ""


@contextmanager
def scratch_folder():
    with tempfile.TemporaryDirectory() as root:
        os.environ["ULTI_DATA"] = root
        yield prepare(DataFolder(Path(root)))


class Cost(NamedTuple):
    seconds: float
    megabytes: int


def cost_of(*arguments, **environment):
    """One command, from start to exit, with its peak memory."""
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([*ULTI, *map(str, arguments)], env=os.environ | environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) < 2, arguments
    return Cost(time.perf_counter() - started, usage.ru_maxrss >> 10)


def best_seconds(work, times=3):
    """The least of some timings, as the yardstick takes its own."""
    timings = []
    for _ in range(times):
        started = time.perf_counter()
        work()
        timings.append(time.perf_counter() - started)
    return min(timings)


def mean_and_interval(values):
    margin = 1.96 * values.std(ddof=1) / len(values) ** 0.5
    return f"{values.mean():+.2f} ({values.mean() - margin:+.2f} to {values.mean() + margin:+.2f})"
