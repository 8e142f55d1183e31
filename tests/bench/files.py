"""The doors that files take: JSON Lines out and in, and score sheets in.

A rate is records a second of CPU time, for the whole command on one core, less what it takes for a single record.
"""

import os
import resource
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from tests.bench.stock import sheet_of, write_csv
from tests.bench.tools import cost_of, scratch_folder
from ulti_core.game.cores import all_cores

RECORDS, SHEET_ROWS = 100_000, 50_000


class Use(NamedTuple):
    cpu: float
    seconds: float
    megabytes: int  # of the largest process


def use_of(*command):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, cost = spent(), cost_of(*command)
    return Use(spent() - before, cost.seconds, cost.megabytes)


def import_of(path):
    with scratch_folder():
        return use_of("ingest", path)


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def rate_of(records, whole, start_up, times=3):
    """Each is the least of some timings, as the yardstick takes its own."""
    with one_core():
        most, least = (min(run().cpu for _ in range(times)) for run in (whole, start_up))
    return records / (most - least)


def import_rate(path, records, header=0):
    with path.open("rb") as lines:
        (single := path.with_stem("single")).write_bytes(b"".join(islice(lines, header + 1)))
    return rate_of(records, lambda: import_of(path), lambda: import_of(single))


@contextmanager
def club_log(records):
    """Records that the club bot played. ULTI_DATA names the folder that holds their deals."""
    with scratch_folder() as folder:
        # In processes of their own: a child's peak memory starts from its parent's.
        cost_of("simulate", "--deals", records, "--seed", 1)
        cost_of("export", log := folder.root / "log.jsonl")
        yield log


def export_rate(log, records=RECORDS):
    """Inside `club_log`, and before any import."""
    command = "export", log.with_stem("again"), "--overwrite"
    return rate_of(records, lambda: use_of(*command), lambda: use_of(*command, "--limit", 1))


def sheet_rate(rows=SHEET_ROWS):
    with scratch_folder() as folder:
        return import_rate(write_csv(folder.root / "sheet.csv", sheet_of(rows, 3)), rows, header=1)


def tenfold(log):
    """The same cards at ten tables, which makes them other deals."""
    with (large := log.with_stem("tenfold")).open("wb") as file:
        for table in range(10):
            with log.open("rb") as lines:
                file.writelines(line.replace(b'"club 1"', b'"club 1%d"' % table) for line in lines)
    return large


def files(records: int = 2 * RECORDS):
    """An import, and one of ten times the records, on one core and on all."""

    def report_import(what, path):
        use = import_of(path)
        print(f"{what}: {use.cpu:.1f} s of CPU, {use.seconds:.1f} s in all, {use.megabytes} MB", flush=True)
        return use

    with club_log(records) as log:
        large = tenfold(log)
        with one_core():
            small = report_import(f"{records:,} records on one core", log)
            alone = report_import(f"{10 * records:,} records on one core", large)
        both = report_import(f"{records:,} records on {all_cores()} cores", log)
        together = report_import(f"{10 * records:,} records on {all_cores()} cores", large)
    print(f"ten times the records take {alone.cpu / small.cpu:.1f} times as long")
    ratios = small.seconds / both.seconds, alone.seconds / together.seconds
    print(f"{all_cores()} cores are {ratios[0]:.2f} and {ratios[1]:.2f} times as fast as one")
