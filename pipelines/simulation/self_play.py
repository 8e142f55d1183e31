"""Simulate deals and store them, in four steps: plan, play, verify, publish. Each can be run again after a crash."""

import hashlib
import shutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

from pipelines.lake import checks, store
from pipelines.lake.disk import require_space, write_whole
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import SERIES_SIZE, Manifest, Stream
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.lake.runs import run_row
from pipelines.lake.schemas import write_rows
from pipelines.lake.settings import Nightly
from pipelines.lake.words import tell
from pipelines.simulation.pairs import pair_sums
from pipelines.simulation.shards import Shard, play_shard, replay_shard
from pipelines.simulation.workers import Progress, Workers
from pipelines.statistics.counting import count_stage
from pipelines.statistics.definitions import statistics
from pipelines.statistics.queries import connect
from pipelines.statistics.text import exact_path, read_parquet
from ulti_core.analysis.selfplay import Lineup
from ulti_core.errors import UltiError
from ulti_core.rules import RuleLibrary, RuleSet

KIND = "simulation"
BYTES_A_DEAL = 80
FIRST_FREE_SEED = 1_000_001  # automatic seeds start here, above those that people are likely to type
ABANDONED_AFTER_DAYS = 14
_PLAN = "plan.json"


@dataclass(frozen=True)
class Order:
    """A request for the warehouse to hold these deals. With no seed, an unused one is picked, so all are new."""

    rules: RuleSet
    lineup: Lineup
    deals: int
    seed: int | None = None

    def __post_init__(self) -> None:
        if not 0 < self.deals <= SERIES_SIZE:
            raise UltiError(tell("upkeep.deals_range", most=SERIES_SIZE))
        if self.lineup.match_length and self.deals % self.lineup.match_length:
            raise UltiError(tell("upkeep.whole_matches", deals=self.deals, length=self.lineup.match_length))


class _Outline(msgspec.Struct):
    """The part of a plan that is saved in its staging folder, so that an interrupted run can be resumed."""

    day: date
    streams: list[Stream]
    run_id: str


@dataclass(frozen=True)
class Plan:
    """The deals that some orders ask for and the warehouse lacks, split into shards."""

    folder: DataFolder
    stage: Path
    run_id: str
    night: date | None
    streams: list[Stream]
    shards: list[Shard]
    already_stored: int
    started: float

    @property
    def deals(self) -> int:
        return sum(shard.deals for shard in self.shards)


def simulate(
    folder: DataFolder,
    orders: Sequence[Order],
    workers: Workers,
    progress: Progress = lambda _: None,
    night: date | None = None,
    on_checks: checks.Listener = lambda _: None,
) -> Plan:
    """Plan, play, verify and publish the orders' deals, under the simulation lock."""
    with exclusive(folder, KIND):
        plan = make_plan(folder, orders, night)
        progress(plan.already_stored)
        play(plan, workers, progress)
        found = verify(plan, workers)
        on_checks(found)
        checks.require(found)
        publish(plan, workers)
    return plan


def make_plan(folder: DataFolder, orders: Sequence[Order], night: date | None = None) -> Plan:
    """Find the deals that are not stored yet, and stage them. Hold the simulation lock from here to `publish`."""
    started, rule_sets = time.time(), StoredRuleSets(folder)
    stored = [stream for batch in store.batches(folder, KIND) for stream in batch.manifest.streams]
    set_aside = [stream for manifest in store.manifests_set_aside(folder, KIND) for stream in manifest.streams]
    staged = _staged_outlines(folder, stored)
    series = {stream.key: stream.series for outline in staged.values() for stream in outline.streams}
    series |= {stream.key: stream.series for stream in stored + set_aside}
    work: list[tuple[Stream, Order]] = []
    for order in orders:
        taken = stored + [stream for stream, _ in work]
        whole = _stream_for(order, rule_sets.label(order.rules), night, taken)
        number = series.setdefault(whole.key, max(series.values(), default=0) + 1)
        for start, stop in _gaps(whole, taken):
            work.append((msgspec.structs.replace(whole, series=number, start=start, stop=stop), order))
    streams = [stream for stream, _ in work]
    run_id = f"{KIND}-{hashlib.sha256(msgspec.json.encode(streams)).hexdigest()[:10]}"
    stage = folder.staging / run_id
    outline = staged.get(stage) or _Outline(night or date.today(), streams, run_id)
    shards = [
        Shard(stage, run_id, outline.day, stream, order.rules, order.lineup, start, min(start + size, stream.stop))
        for stream, order in work
        for size in [_shard_size(order.lineup, stream.stop - stream.start)]
        for start in range(stream.start, stream.stop, size)
    ]
    if shards:
        require_space(folder, BYTES_A_DEAL * sum(shard.deals for shard in shards if not shard.path.exists()))
        stage.mkdir(parents=True, exist_ok=True)
        write_whole(stage / _PLAN, msgspec.json.encode(outline))
    already_stored = sum(order.deals for order in orders) - sum(shard.deals for shard in shards)
    return Plan(folder, stage, run_id, night, streams, shards, already_stored, started)


def _shard_size(lineup: Lineup, deals: int) -> int:
    """Deals per shard: few enough to keep all workers busy, but more in a long run of slow bots, for fewer files."""
    least = min(bot.shard for bot in lineup.bots)
    return max(least, min(deals // 64, 20 * least, 1000))


def _stream_for(order: Order, label: str, night: date | None, taken: list[Stream]) -> Stream:
    lineup = order.lineup
    seating = f"{len(lineup.bots)} players, {lineup.match_length} deals" if lineup.match_length else ""
    used = {stream.seed for stream in taken if stream.night is None}
    seed = next(seed for seed in count(FIRST_FREE_SEED) if seed not in used) if order.seed is None else order.seed
    return Stream(0, label, lineup.population, seed, night, seating, 0, order.deals)


def _gaps(wanted: Stream, taken: list[Stream]) -> Iterator[tuple[int, int]]:
    start = wanted.start
    for first, last in sorted((stream.start, stream.stop) for stream in taken if stream.key == wanted.key):
        if start < min(first, wanted.stop):
            yield start, min(first, wanted.stop)
        start = max(start, last)
    if start < wanted.stop:
        yield start, wanted.stop


def _staged_outlines(folder: DataFolder, stored: list[Stream]) -> dict[Path, _Outline]:
    """Load the plans of interrupted runs that can still be finished, and delete the other staging folders."""
    outlines = {}
    for stage in folder.staging.glob(f"{KIND}-*"):
        try:
            outline = msgspec.json.decode((stage / _PLAN).read_bytes(), type=_Outline)
        except (OSError, msgspec.DecodeError):
            shutil.rmtree(stage)
            continue
        overtaken = any(list(_gaps(each, stored)) != [(each.start, each.stop)] for each in outline.streams)
        if overtaken or time.time() - stage.stat().st_mtime > ABANDONED_AFTER_DAYS * 86400:
            shutil.rmtree(stage)
        else:
            outlines[stage] = outline
    return outlines


def play(plan: Plan, workers: Workers, progress: Progress = lambda _: None) -> None:
    unplayed = [shard for shard in plan.shards if not shard.path.exists()]
    progress(plan.deals - sum(shard.deals for shard in unplayed))
    for shard, _ in workers.run(play_shard, unplayed):
        progress(shard.deals)


def verify(plan: Plan, workers: Workers) -> list[checks.Check]:
    """Replay every shard from the disk. One that fails is dropped, so that the next run plays it again."""
    replays = []
    for shard, replayed in workers.run(replay_shard, plan.shards):
        replays.append(replayed)
        if replayed.failed or replayed.unbalanced or replayed.rows != shard.deals:
            shard.path.unlink(missing_ok=True)
    return checks.of_replays(replays, plan.deals)


def publish(plan: Plan, workers: Workers) -> None:
    """Count the batch's statistics, and make it visible."""
    if not plan.shards:
        return
    # Delete files left by an interrupted run: it may have been of another release, with other columns and statistics.
    for leftover in set(plan.stage.glob("*.parquet")) - {shard.path for shard in plan.shards}:
        leftover.unlink()
    with connect(threads=workers.threads) as connection:
        count_stage(connection, plan.stage)
        counts = read_parquet([exact_path(plan.stage / statistics()["contract"].file_name)])
        ((counted,),) = connection.execute(f"SELECT sum(deals) FROM {counts}").fetchall()
    checks.require([checks.counts_reconcile(plan.deals, counted)])
    what = "; ".join(f"{each.stop - each.start:,} × {each.population}, {each.rules}" for each in plan.streams)
    run = run_row(
        plan.run_id,
        KIND,
        plan.started,
        what,
        plan.streams,
        accepted=plan.deals,
        duplicate=plan.already_stored,
        night=plan.night,
    )
    write_rows(plan.stage, "runs", [run])
    if sums := pair_sums(plan.shards, workers):
        write_rows(plan.stage, "pair_sums", sums)
    rule_sets = {label: to_stored(rules) for label, rules in {(s.stream.rules, s.rules) for s in plan.shards}}
    manifest = Manifest(rule_sets=rule_sets, streams=plan.streams)
    store.publish(plan.folder, plan.stage, store.next_name(plan.folder, KIND), manifest)


def simulate_once(
    folder: DataFolder, order: Order, workers: Workers, progress: Progress = lambda _: None
) -> dict[str, Any]:
    """Simulate one order, and return a summary of what was stored."""
    started = time.perf_counter()
    plan = simulate(folder, [order], workers, progress)
    seconds, seed = round(time.perf_counter() - started, 3), plan.streams[0].seed if plan.streams else order.seed
    return {"deals": plan.deals, "seconds": seconds, "duplicate": plan.already_stored, "seed": seed}


def orders_of(folder: DataFolder, nightly: Nightly) -> list[Order]:
    """Turn the nightly settings into orders. Entries with the same rules and bots get different seeds, and so deals."""
    library, orders = RuleLibrary(folder.rules), list[Order]()
    for each in nightly.simulations:
        path = folder.root / each.rules
        rules = library.load(path if path.is_file() else each.rules)
        lineup = Lineup.of(each.bots, each.players, each.match_length)
        twins = sum((order.rules, order.lineup) == (rules, lineup) for order in orders)
        orders.append(Order(rules, lineup, each.deals, nightly.seed + twins))
    return orders
