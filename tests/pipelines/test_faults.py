"""Real processes, killed, starved and run at once."""

import json
import shutil
import subprocess
import time

import duckdb
import pytest
from msgspec.structs import replace

from pipelines.club.scores import scores
from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.manifests import FORMAT, MANIFEST, StoredFile, write_manifest
from pipelines.practice.shelf import Shelf
from pipelines.simulation import self_play
from pipelines.simulation.workers import Workers
from pipelines.statistics.snapshot import Snapshot
from tests.helpers import RANDOM, ULTI, dated, sweep, wait_until, write_records
from tests.pipelines import formats
from tests.pipelines.faults import spoil_a_score, started
from ulti_core.analysis.selfplay import Lineup
from ulti_core.errors import UltiError
from ulti_core.rules import load_rules

SIMULATE = ["simulate", "--bots", "random", "--seed", "1", "--deals"]
WHOLE = "SELECT count(*), count(DISTINCT deal_id), (SELECT coalesce(sum(deals), 0) FROM contract_stats) FROM deals"
DIGEST = "SELECT sum(hash(deal_id, hand_0, hand_1, contract, score_0))::VARCHAR AS digest FROM deals"


def shards(folder):
    return {path: path.stat().st_mtime_ns for path in folder.staging.glob("*/simulated-*.parquet")}


def test_a_killed_simulation_is_finished_without_redoing_shards_beside_an_open_client(folder, ulti):
    with duckdb.connect(folder.database) as client:  # read-write, throughout
        client.execute("CREATE TABLE mine AS SELECT 42 AS answer")
        finished = {}
        for is_time in (lambda: len(shards(folder)) >= 2, lambda: any(folder.staging.glob("*/*_counts.parquet"))):
            with started(*ULTI, *SIMULATE, 500_000, "--workers", 1):
                wait_until(is_time)
            assert client.execute(WHOLE).fetchall() == [(0, 0, 0)]
            assert finished.items() <= shards(folder).items()
            finished = shards(folder)
        with started(*ULTI, *SIMULATE, 500_000) as run:
            while run.poll() is None:
                assert client.execute("SELECT count(*) FROM deals").fetchone()[0] in (0, 500_000)
        assert run.returncode == 0
        assert sorted(path.stat().st_mtime_ns for path in folder.batches.glob("simulation-*/simulated-*")) == sorted(
            finished.values()
        )
        assert client.execute(WHOLE).fetchall() == [(500_000,) * 3]
        for command in ["sql", "FROM runs"], ["doctor", "--quick"], ["prune", "--older-than", "0"]:
            assert subprocess.run([*ULTI, *command], capture_output=True).returncode == 0
    assert ulti("sql", "FROM mine", "--format", "json").json == [{"answer": 42}]


def test_a_killed_import_stores_nothing_and_blocks_nothing(folder, ulti, sql, tmp_path):
    log = write_records(tmp_path / "log.jsonl", *(dated(sweep(), id=number) for number in range(30_000)))
    for moment in ("chunks/*.parquet", "import/logged.parquet"):
        with started(*ULTI, "ingest", log):
            wait_until(lambda pattern=moment: any(folder.staging.glob(pattern)))
        assert sql(WHOLE)[0] in ((0, 0, 0), (30_000,) * 3)
    ulti("ingest", log)
    assert sql(WHOLE) == [(30_000,) * 3]


def test_runs_at_once_count_no_deal_twice(folder, sql, tmp_path):
    log = write_records(tmp_path / "log.jsonl", dated(sweep()))
    commands = [[*SIMULATE, "60000"], [*SIMULATE, "90000"], ["ingest", log], ["ingest", log]]
    runs = [
        subprocess.Popen([*ULTI, *command], stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        for command in commands
    ]
    assert [run.wait() for run in runs] == [0] * 4
    assert sql(WHOLE) == [(90_001,) * 3]


def test_a_disk_that_fills_publishes_nothing_and_the_next_run_finishes(folder, ulti, sql):
    resource = pytest.importorskip("resource")
    ulti(*SIMULATE, 10)
    done = subprocess.run(
        [*ULTI, *SIMULATE, "60000"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20)),  # writes fail midway
    )
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert sql(WHOLE) == [(10,) * 3]
    assert ulti(*SIMULATE, 60_000, "--json").json["deals"] == 59_990


def test_a_run_checks_for_space_first(ulti, folder, monkeypatch):
    usage = shutil.disk_usage(folder.root)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=30 << 20))
    done = ulti(*SIMULATE, 1_000_000)
    assert (done.status, "MB free" in done.err, shards(folder)) == (2, True, {})


def test_one_deal_that_does_not_replay_stops_the_batch(folder, ulti, sql):
    plan = self_play.make_plan(folder, [self_play.Order(load_rules(), Lineup.of("random"), 100, 1)])
    self_play.play(plan, Workers())
    spoil_a_score(plan.shards[0].path)
    done = ulti(*SIMULATE, 100)
    assert (done.status, "fail to replay" in done.err, sql(WHOLE)) == (2, True, [(0, 0, 0)])
    assert ulti(*SIMULATE, 100).status == 0


def test_work_that_is_lost_with_the_scheduler_is_an_error_and_never_a_result(cluster):
    address, scheduler, worker = cluster
    with started(*scheduler) as doomed, started(*worker):
        results = Workers(scheduler=address).run(time.sleep, [0.3] * 100)
        assert next(results) == (0.3, None)
        doomed.terminate()
        with pytest.raises(UltiError, match="lost the work"):
            assert {result for _, result in results} == {None}


def test_a_cluster_gives_the_same_deals_though_a_worker_is_killed(cluster, folder, ulti, tmp_path, monkeypatch):
    (address, scheduler, worker), slow_deals = cluster, ("simulate", "--bots", "expert", "--deals", 20, "--seed", 1)
    with (
        started(*scheduler),
        started(*worker) as doomed,
        started(*ULTI, *SIMULATE, 600_000, "--scheduler", address) as run,
    ):
        wait_until(lambda: shards(folder))
        doomed.kill()
        assert len(shards(folder)) < 12
        with started(*worker):
            assert run.wait(120) == 0
            assert ulti(*slow_deals, "--scheduler", address).status == 0
    on_cluster = ulti("sql", DIGEST).out
    monkeypatch.setenv("ULTI_DATA", str(tmp_path / "local"))
    ulti(*SIMULATE, 600_000)
    ulti(*slow_deals)
    assert ulti("sql", DIGEST).out == on_cluster


def test_doctor_names_damage_and_the_rest_still_shows(folder, ulti, sql):
    for deals in (100, 200, 300, 400):
        ulti(*SIMULATE, deals)
    first, second, third, _ = (batch.path for batch in store.batches(folder, "simulation"))
    (shard,) = first.glob("simulated-*")
    shard.write_bytes(shard.read_bytes()[:-8] + bytes(8))  # the same size
    (second / "runs.parquet").unlink()
    (third / "manifest.json").write_text("{")
    snapshot = Snapshot(folder)
    assert snapshot.frame("SELECT count(*) FROM {deals}").item() == 100
    done = ulti("doctor", "--json")
    assert (done.status, list(done.json["damaged"])) == (1, [first.name, second.name, third.name])
    assert sorted(snapshot.damaged) == list(done.json["damaged"])
    ulti("doctor", "--set-aside")
    assert ulti(*SIMULATE, 400, "--json").json["deals"] == 300
    assert (sql(WHOLE), ulti("doctor").status) == ([(400,) * 3], 0)


def test_doctor_replays_deals_that_their_checksum_cannot_fault(folder, ulti):
    ulti(*SIMULATE, 100)
    (batch,) = store.batches(folder, "simulation")
    (shard,) = batch.path.glob("simulated-*")
    spoil_a_score(shard)
    write_manifest(batch.path, replace(batch.manifest, files=batch.manifest.files | {shard.name: StoredFile.of(shard)}))
    assert ulti("doctor", "--quick").status == 0
    assert "does not replay" in ulti("doctor").out


def test_a_lost_rule_set_is_restored_from_the_deals_played_under_it(folder, ulti, sql):
    ulti(*SIMULATE, 100)
    (folder.batches / "rules-000001" / "ladders.parquet").unlink()
    ulti("doctor", "--set-aside")
    assert sql("SELECT count(*) FROM contracts") == [(54,)]


def test_pruning_keeps_statistics_seeds_and_logs(folder, ulti, sql, tmp_path):
    ulti(*SIMULATE, 1000)
    ulti("ingest", write_records(tmp_path / "log.jsonl", dated(sweep(), played_at="2001-01-01")))
    before = sql("FROM contract_stats ORDER BY ALL")
    assert ulti("prune").status == 2
    assert ulti("prune", "--older-than", 1, "--json").json["deals"] == 0
    assert ulti("prune", "--older-than", 0, "--json").json["deals"] == 1000
    assert ulti(*SIMULATE, 1000, "--json").json["deals"] == 0
    assert (sql("FROM contract_stats ORDER BY ALL"), sql("SELECT source FROM deals"), ulti("doctor").status) == (
        before,
        [("log",)],
        0,
    )


def test_a_newer_format_is_refused_by_name(folder, ulti):
    ulti(*SIMULATE, 10)
    (folder.batches / "simulation-000001" / MANIFEST).write_text('{"format": 99, "streams": "of a new shape"}')
    for command in ["sql", "FROM deals"], [*SIMULATE, 20], ["doctor", "--set-aside"]:
        done = ulti(*command)
        assert (done.status, "simulation-000001 has format 99" in done.err) == (2, True)


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_warehouse_of_every_format_opens_whole_where_it_is_moved_to(version, tmp_path, ulti, monkeypatch):
    moved = DataFolder(tmp_path / "moved")
    formats.unpack(version, moved.root)
    monkeypatch.setenv("ULTI_DATA", str(moved.root))
    assert ulti("doctor").status == 0
    with duckdb.connect(moved.database) as client:
        for query, rows in json.loads((moved.root / "contents.json").read_text()).items():
            assert json.loads(json.dumps(client.execute(query).fetchall(), default=formats.plain)) == rows, query
    waiting = [ulti("held", "--json").json, list(Shelf(moved).latest()), scores(moved)]
    assert [len(each) for each in waiting] == [version > 1] * 3
    # If this fails, a statistic's identity has changed. If its meaning has not, say so in its `same_as`.
    counted = {
        kind.partition("_counts")[0] for batch in store.batches(moved) if batch.is_pruned for kind in batch.contents
    }
    lacking = ulti("sql", "SELECT DISTINCT statistic FROM coverage WHERE covered < deals", "--json").json
    assert not {each["statistic"].removesuffix("_stats") for each in lacking} & counted, ulti("doctor", "--quick").out
    assert ulti("ingest", moved.inbox / "log.jsonl", "--json").json["accepted"] == 0
    is_same_bot = RANDOM in {each.population for batch in store.batches(moved) for each in batch.manifest.streams}
    assert ulti(*SIMULATE, 60, "--json").json["deals"] == (10 if is_same_bot else 60)
