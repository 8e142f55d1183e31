import os
import shutil
import time
from datetime import date, timedelta
from statistics import mean

import duckdb
from msgspec.structs import replace

from pipelines.imports.ingest import ingest
from pipelines.lake import store
from pipelines.lake.manifests import MANIFEST, write_manifest
from pipelines.lake.settings import Nightly, Settings
from pipelines.simulation.night import run_night
from pipelines.statistics.database import prepare
from tests.bench.tools import best_seconds, cost_of, scratch_folder
from tests.pipelines.sheets import payments, sheet, written
from ulti_core.records.verify import Verifier


def statistics_seconds(folder):
    with duckdb.connect(folder.database, read_only=True) as client:
        return best_seconds(lambda: client.execute("SELECT * FROM contract_stats").fetchall())


def size_of(folder):
    return sum(path.stat().st_size for path in folder.batches.rglob("*") if path.is_file())


def scale(largest: int = 100_000_000):
    """Time, memory and disk for ever more deals of random bots, on every core."""
    for deals in (largest // 100, largest // 10, largest):
        with scratch_folder() as folder:
            cost_of("simulate", "--bots", "random", "--deals", 1)
            cost = cost_of("simulate", "--bots", "random", "--deals", deals)
            print(
                f"{deals:,} deals: {cost.seconds:.1f} s, {cost.megabytes} MB, {size_of(folder) / deals:.1f} bytes a deal, "
                f"contract_stats in {statistics_seconds(folder):.2f} s"
            )


def imports(count: int = 3000):
    """CPU time of a small import, a sheet of 30 deals, after 10 of them and after many. The two take turns."""

    def timed_import(folder, number):
        text = sheet((date(2010, 1, 1) + timedelta(number), payments(30, number)))
        started = time.process_time()
        ingest(folder, [written(folder.root / f"{number}.csv", text)], Verifier())
        return time.process_time() - started

    with scratch_folder() as young, scratch_folder() as old:
        for folder, earlier in (young, 10), (old, count):
            for number in range(earlier):
                timed_import(folder, number)
        pairs = [
            [timed_import(each, count + more) for each in (young, old)] for more in range(67)
        ]  # a page of the ledger
    for earlier, timings in zip((10, count), zip(*pairs, strict=True), strict=True):
        print(f"after {earlier:,} imports: {mean(timings):.3f} s each")


def years(nights: int = 1096, slow_deals: int = 0):
    """One real default night; then its two batches linked once for each night of three years."""
    simulations = [
        replace(each, deals=slow_deals) if slow_deals and each.bots != "club" else each
        for each in Nightly().simulations
    ]
    settings = Settings(nightly=Nightly(simulations=simulations))
    with scratch_folder() as folder:
        seconds = best_seconds(lambda: run_night(folder, settings, date(2026, 1, 1), lambda _: None), times=1)
        print(f"a default night: {seconds:.0f} s, {size_of(folder) / 1e6:.0f} MB")
        for path in folder.batches.glob("simulation-*/*_counts*"):
            path.unlink()
        print(f"counting it again: {best_seconds(lambda: prepare(folder), times=1):.1f} s")
        before = min(cost_of("simulate", "--deals", 1000) for _ in range(2))
        for batch in [store.batches(folder, kind)[0] for kind in ("simulation", "study")]:
            for night in range(1, nights):
                copy = folder.batches / f"{batch.name[:-6]}{night + 10:06}"
                shutil.copytree(batch.path, copy, copy_function=os.link, ignore=shutil.ignore_patterns(MANIFEST))
                streams = [replace(each, night=each.night + timedelta(night)) for each in batch.manifest.streams]
                created = batch.manifest.created + timedelta(night)
                streams = [replace(each, series=each.series + 100 * night) for each in streams]
                write_manifest(copy, replace(batch.manifest, name=copy.name, created=created, streams=streams))
        after = min(cost_of("simulate", "--deals", 1000) for _ in range(2))
        print(f"{nights} nights: contract_stats in {statistics_seconds(folder):.2f} s")
        print(f"the same by `ulti sql`: {min(cost_of('sql', 'FROM contract_stats') for _ in range(2)).seconds:.1f} s")
        print(f"making the views: {best_seconds(lambda: (folder.database.unlink(), prepare(folder)), times=1):.0f} s")
        print(f"adding a batch: {before.seconds:.1f} s beside one night, {after.seconds:.1f} s beside {nights}")
