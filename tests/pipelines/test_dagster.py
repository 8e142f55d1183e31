"""The real jobs, schedule and sensors."""

import gzip
import subprocess
import sys
import time
from datetime import UTC, date, datetime, timedelta

import dagster as dg
import pytest

from pipelines.definitions import defs
from pipelines.defs import schedules
from pipelines.imports.inbox import Watch
from pipelines.lake import failures
from pipelines.lake.settings import Nightly, load_settings
from pipelines.simulation import calendar, self_play
from tests.helpers import CLUB, ROOT, SEARCH, dated, sweep, write_records
from tests.pipelines.test_faults import spoil_a_score
from ulti_core.errors import UltiError

SMALL = """
[nightly]
forced_hands = 20
solved_per_contract = 1
catch_up = 2
simulations = [{deals = 60}, {deals = 24, rules = "ulti120", players = 4}, {deals = 2, bots = "search"}]
[inbox]
quiet_seconds = 0
"""


@pytest.fixture
def instance(folder):
    folder.settings.write_text(SMALL)
    with dg.instance_for_test({"telemetry": {"enabled": False}}) as instance:
        yield instance


def run(job, instance, request=None, **options):
    if request:
        options = {
            "partition_key": request.partition_key,
            "run_config": request.run_config,
            "tags": {"dagster/run_key": request.run_key},
        }
    return defs.resolve_job_def(job).execute_in_process(instance=instance, raise_on_error=False, **options)


def tick(sensor, instance, cursor=None):
    return sensor.evaluate_tick(dg.build_sensor_context(instance=instance, cursor=cursor, definitions=defs))


def test_a_night_runs_checks_and_publishes_and_running_it_again_is_harmless(instance, sql, ulti):
    result = run("nightly", instance, partition_key="2026-03-13")
    assert result.success
    assert [check.passed for check in result.get_asset_check_evaluations()] == [True] * 3
    assert result.asset_materializations_for_node("simulated_deals")[0].metadata["deals"].value == 86
    assert run("nightly", instance, partition_key="2026-03-13").success
    assert ulti("night", "2026-03-13").out.startswith("Night 2026-03-13: 0 new deals, 0 forced")
    override = {"ops": {"simulated_deals": {"config": {"simulations": [{"deals": 60}], "forced_hands": 0}}}}
    assert run("nightly", instance, partition_key="2026-03-14", run_config=override).success
    assert sql("SELECT night, count(*) FROM deals GROUP BY ALL ORDER BY ALL") == [
        (date(2026, 3, 13), 86),
        (date(2026, 3, 14), 60),
    ]
    assert sql(
        "SELECT count(DISTINCT hand_1) FROM deals WHERE rules = 'rablo' AND population = current_bot('club')"
    ) == [(120,)]
    assert sql("SELECT DISTINCT population FROM open_card_stats ORDER BY ALL") == [(CLUB,), (SEARCH,)]


def test_a_failed_check_blocks_publishing_and_shows_until_the_night_succeeds(instance, sql, folder, monkeypatch):
    def play_badly(plan, workers, play=self_play.play):
        play(plan, workers)
        spoil_a_score(plan.shards[0].path)

    with monkeypatch.context() as patch:
        patch.setattr(self_play, "play", play_badly)
        result = run("nightly", instance, partition_key="2026-03-13")
    assert not result.success
    assert {check.check_name for check in result.get_asset_check_evaluations() if not check.passed} == {
        "all_deals_replay",
        "scores_balance",
    }
    assert (sql("FROM deals"), [each.work for each in failures.open_failures(folder)]) == ([], ["night 2026-03-13"])
    assert run("nightly", instance, partition_key="2026-03-13").success
    assert failures.open_failures(folder) == []


def test_the_schedule_is_on_and_asks_for_that_days_partition(instance):
    assert schedules.nightly_schedule.default_status == dg.DefaultScheduleStatus.RUNNING
    assert schedules.nightly_schedule.cron_schedule == "0 2 * * *"
    today = datetime.now(Nightly().zone).replace(hour=2)
    context = dg.build_schedule_context(instance, today, repository_def=defs.get_repository_def())
    assert [each.partition_key for each in schedules.nightly_schedule.evaluate_tick(context).run_requests] == [
        str(today.date())
    ]


def test_missed_nights_are_caught_up_but_none_from_before_the_first_start(instance, folder, sql):
    assert tick(schedules.catch_up_sensor, instance).run_requests == []
    folder.first_night.write_text(str(date.today() - timedelta(30)))
    for _ in range(3):
        (request,) = tick(schedules.catch_up_sensor, instance).run_requests
        assert run("nightly", instance, request).success
    assert tick(schedules.catch_up_sensor, instance).run_requests == []
    ((count, span),) = sql("SELECT count(DISTINCT night), max(night) - min(night) FROM deals")
    assert (count, span) == (3, 2)


def test_a_dead_run_does_not_block_the_next(instance, folder, monkeypatch):
    folder.first_night.write_text(str(date.today() - timedelta(30)))
    dead = instance.add_run(dg.DagsterRun("nightly", status=dg.DagsterRunStatus.STARTED))
    assert tick(schedules.catch_up_sensor, instance).run_requests == []
    monkeypatch.setattr(schedules, "_GRACE_SECONDS", -1)
    assert len(tick(schedules.catch_up_sensor, instance).run_requests) == 1
    assert instance.get_run_by_id(dead.run_id).is_failure


@pytest.mark.parametrize("start", [datetime(2026, 3, 26, 12, tzinfo=UTC), datetime(2026, 10, 22, 12, tzinfo=UTC)])
def test_a_change_of_the_clocks_neither_skips_nor_doubles_a_night(start):
    nightly = Nightly(timezone="Europe/Budapest")
    seen = [calendar.latest_night(nightly, start + timedelta(minutes=10 * step)) for step in range(6 * 24 * 6)]
    assert seen == sorted(seen)
    assert sorted(set(seen)) == [start.date() + timedelta(days) for days in range(7)]


def test_the_sensor_imports_what_arrives_once_and_changes_nothing_in_the_inbox(instance, folder, sql):
    log = write_records(folder.inbox / "club" / "log.jsonl", dated(sweep()), "{oops}")
    for name in ("~$sheet.xlsx", ".~lock.sheet.csv#", "log.jsonl.part"):
        (folder.inbox / name).write_text("junk\n")
    before, cursor, requests = log.read_bytes(), None, []
    for _ in range(4):
        result = tick(schedules.inbox_sensor, instance, cursor)
        cursor = result.cursor
        requests.append([run("ingest", instance, request).success for request in result.run_requests])
    assert requests == [[], [True], [], []]
    assert sql("SELECT what, accepted, rejected FROM runs") == [("log.jsonl", 1, 1)]
    assert (log.read_bytes(), len(list(folder.inbox.iterdir()))) == (before, 4)


@pytest.mark.parametrize(
    "whole", [b'{"a": 1}\n{"b": 2}\n', b"A,B,C\n2,-1,-1\n", gzip.compress(b"x" * 99), b'[{"a": 1}, {"b": 2}]']
)
def test_a_half_copied_file_waits(tmp_path, whole):
    watch, start = Watch({}), time.time()
    (tmp_path / "log").write_bytes(whole[:-3])
    assert [watch.ready_files(tmp_path, 30, start + seconds) for seconds in (0, 15, 45, 120)] == [[]] * 4
    (tmp_path / "log").write_bytes(whole)
    assert [watch.ready_files(tmp_path, 30, start + seconds) for seconds in (135, 150, 165, 180)] == [
        [],
        [],
        ["log"],
        [],
    ]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("[nightly]\nhuor = 3", "nightly.hour"),
        ("[nightly]\nhour = 25", "<= 23"),
        ('[nightly]\ntimezone = "Pest"', "Europe/Budapest"),
        ("[[nightly.simulations]]\ndeal = 5", "deals"),
    ],
)
def test_wrong_settings_are_named(folder, text, advice):
    folder.settings.write_text(text)
    with pytest.raises(UltiError, match=advice):
        load_settings(folder)


def test_the_workspace_file_loads(folder, tmp_path, monkeypatch):
    (tmp_path / "dagster.yaml").write_text("telemetry:\n  enabled: false\n")
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-m", "dagster", "definitions", "validate", "-w", "workspace.yaml"],
        cwd=ROOT,
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr


def test_a_failed_import_shows_until_that_file_is_in_and_a_forgotten_one_stays_out(instance, folder, ulti, sql):
    def ingest(name, **config):
        return run(
            "ingest", instance, run_config={"ops": {"ingested_logs": {"config": {"files": [name], **config}}}}
        ).success

    write_records(folder.inbox / "a.jsonl", dated(sweep()))
    write_records(folder.inbox / "b.jsonl", dated(sweep("ulti")))
    assert (ingest("a.jsonl", rules="nope"), ingest("b.jsonl")) == (False, True)
    assert [each.work for each in failures.open_failures(folder)] == ["import of a.jsonl"]
    ulti("ingest", folder.inbox / "a.jsonl")
    ulti("forget", "b.jsonl")
    assert ingest("b.jsonl")
    assert (failures.open_failures(folder), sql("SELECT file FROM deals")) == ([], [("a.jsonl",)])
