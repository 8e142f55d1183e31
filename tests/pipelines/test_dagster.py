"""The real jobs, schedule and sensors."""

import gzip
import subprocess
import sys
import time
from datetime import UTC, date, datetime, timedelta

import dagster as dg
import pytest
import yaml

from pipelines.definitions import definitions_for, defs
from pipelines.defs import dead_runs, schedules, studies
from pipelines.defs.resources import WarehouseResource
from pipelines.imports.inbox import Watch
from pipelines.lake import failures, store
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import folder_names
from pipelines.lake.settings import Nightly, load_settings
from pipelines.service.dagster_server import instance_of
from pipelines.simulation import calendar, samples, self_play
from pipelines.simulation.studies import files
from tests.docs import blocks
from tests.helpers import CLUB, ROOT, SEARCH, dated, sweep, write_records
from tests.pipelines.faults import spoil_a_score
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
ONE_STUDY = {"ulti": files.shipped_studies()["ulti"]}
STUDY = """
situations = 50
decision = "lead"
[choices]
trump = "play trump"
side = "play side"
"""


@pytest.fixture
def instance(folder, monkeypatch):
    monkeypatch.setattr(files, "shipped_studies", lambda: ONE_STUDY)  # the night of `make up` has them all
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
    given = {"definitions": defs, "resources": defs.resources, "instance_ref": instance.get_ref()}
    with dg.build_sensor_context(instance, cursor, **given) as context:
        return sensor.evaluate_tick(context)


def test_a_night_runs_checks_and_publishes_and_running_it_again_is_harmless(instance, sql, ulti):
    result = run("nightly", instance, partition_key="2026-03-13")
    assert result.success
    assert [check.passed for check in result.get_asset_check_evaluations()] == [True] * 3
    assert result.asset_materializations_for_node("simulated_deals")[0].metadata["new deals"].value == 86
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
    assert sql("SELECT DISTINCT day FROM forced_bids") == [(date(2026, 3, 13),)]  # the override reached the studies


def test_a_failed_check_blocks_publishing_and_shows_until_the_night_succeeds(instance, sql, folder, monkeypatch):
    def play_badly(plan, workers, _, play=self_play.play):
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
    assert (sql("FROM deals"), result.asset_materializations_for_node("simulated_deals")) == ([], [])
    assert [each.work for each in failures.open_failures(folder)] == ["night 2026-03-13, simulated_deals"]
    assert run("nightly", instance, partition_key="2026-03-13").success
    assert failures.open_failures(folder) == []


STORED_BY = {
    "simulated_deals": "SELECT count(*) FROM deals",
    "nightly_studies": "SELECT count(*) FROM forced_bids",
    "study_trials": "SELECT count(*) FROM study_trials WHERE study = 'ulti'",
    "study_stats": "SELECT sum(situations) FROM study_stats WHERE study = 'ours'",
    "ingested_logs": "SELECT count(*) FROM deals JOIN rejects USING (file)",
    "reviewed_deals": "SELECT count(*) FROM reviewed_deals",
    "contract_stats": "SELECT count(*) = 0 FROM contract_stats",
}


ASSETS = {key.path[0] for key in defs.resolve_asset_graph().materializable_asset_keys}


def materialise(name, instance, definitions=defs, **options):
    job = definitions.resolve_implicit_global_asset_job_def()
    if name == "study_stats":
        instance.add_dynamic_partitions("studies", ["ours"])
        options["partition_key"] = "ours"
    elif definitions.resolve_asset_graph().get(dg.AssetKey(name)).is_partitioned:
        options["partition_key"] = "2026-03-13"
    return job.execute_in_process(instance=instance, asset_selection=[dg.AssetKey(name)], **options)


@pytest.mark.parametrize("name", sorted(ASSETS - {"drills"}))  # which are in the ledger, and have their own test
def test_every_asset_materialises_alone_stores_what_it_says_and_adds_nothing_twice(name, instance, folder, sql, ulti):
    write_records(folder.inbox / "log.jsonl", dated(sweep()), "{oops}")
    (folder.studies / "ours.toml").write_text(STUDY)
    if name == "reviewed_deals":
        ulti("ingest", folder.inbox)
    assert [event.asset_key.path for event in materialise(name, instance).get_asset_materialization_events()] == [
        [name]
    ]
    stored, batches = sql(STORED_BY[name]), folder_names(folder)
    assert stored[0][0] > 0
    assert materialise(name, instance).success
    assert (sql(STORED_BY[name]), folder_names(folder)) == (stored, batches)


def test_a_night_is_finished_only_when_its_deals_have_been_studied(instance, folder, sql):
    finished = []
    for name in ("nightly_studies", "study_trials", "simulated_deals", "nightly_studies"):
        materialise(name, instance)
        finished.append((len(calendar.finished_nights(folder)), bool(sql("FROM solved_deals"))))
    assert finished == [(0, False), (0, False), (0, False), (1, True)]


def test_each_study_file_is_a_partition_that_runs_when_it_is_new_or_edited(instance, folder, sql):
    def run_what_is_asked(cursor):
        result = tick(studies.studies_sensor, instance, cursor)
        for request in result.dynamic_partitions_requests:
            for name in request.partition_keys:
                if isinstance(request, dg.AddDynamicPartitionsRequest):
                    instance.add_dynamic_partitions("studies", [name])
                else:
                    instance.delete_dynamic_partition("studies", name)
        runs = {
            each.partition_key: run("studies", instance, partition_key=each.partition_key)
            for each in result.run_requests
        }
        return result.cursor, {name: each.success for name, each in runs.items()}

    (folder.studies / "Örs's lead.toml").write_text(STUDY)
    (folder.studies / "wrong.toml").write_text(STUDY.replace("lead", "led"))
    cursor, outcomes = run_what_is_asked(None)
    assert outcomes == {"Örs's lead": True, "wrong": False}
    assert "Did you mean lead?" in failures.open_failures(folder)[0].message
    assert run_what_is_asked(cursor)[1] == {}
    (folder.studies / "Örs's lead.toml").write_text(STUDY.replace("play side", "play side ace"))
    (folder.studies / "wrong.toml").unlink()
    assert run_what_is_asked(cursor)[1] == {"Örs's lead": True}
    assert (instance.get_dynamic_partitions("studies"), failures.open_failures(folder)) == (["Örs's lead"], [])
    assert sql("SELECT situations, is_newest FROM studies ORDER BY ALL") == [(50, False), (50, True)]


def test_a_failure_stays_until_its_own_step_succeeds(instance, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(samples, "take_samples", lambda *_: 1 / 0)
        assert not run("nightly", instance, partition_key="2026-03-13").success
    materialise("simulated_deals", instance)
    assert [each.work for each in failures.open_failures(folder)] == ["night 2026-03-13, nightly_studies"]
    materialise("nightly_studies", instance)
    assert failures.open_failures(folder) == []


def test_the_data_folder_is_a_resource(instance, folder, tmp_path):
    other = DataFolder(tmp_path / "other")
    other.root.mkdir()
    write_records(other.inbox / "log.jsonl", dated(sweep()))
    materialise("ingested_logs", instance, definitions_for(WarehouseResource(path=str(other.root))))
    assert [len(store.batches(each, "ledger")) for each in (other, folder)] == [1, 0]


@pytest.mark.parametrize("job", ["nightly", "ingest"])
def test_no_job_waits_on_an_asset_that_only_the_other_makes(job):
    """Dagster would ask "Are you sure?", in red."""
    graph, own = defs.resolve_asset_graph(), defs.resolve_job_def(job).asset_layer.executable_asset_keys
    assert {parent for key in own for parent in graph.get(key).parent_keys} & graph.materializable_asset_keys <= own


def test_a_night_launched_with_no_partition_is_the_latest_and_its_statistics_come_after_it(instance, sql):
    result, latest = run("nightly", instance), calendar.latest_night(Nightly(), datetime.now(UTC))
    assert result.success
    assert sql("SELECT DISTINCT night FROM deals") == sql("SELECT DISTINCT day FROM forced_bids") == [(latest,)]
    assert instance.get_materialized_partitions(dg.AssetKey("nightly_studies")) == {str(latest)}
    assert result.asset_materializations_for_node("contract_stats")[0].metadata["deals"].value == 86


def test_the_docs_launchpad_config_is_accepted():
    (example,) = blocks("yaml")
    assert dg.validate_run_config(defs.resolve_job_def("nightly"), yaml.safe_load(example))


def test_an_override_holds_when_only_the_failed_asset_is_re_executed(instance, sql):
    materialise("nightly_studies", instance, run_config={"ops": {"simulated_deals": {"config": {"forced_hands": 7}}}})
    assert sql("SELECT count(DISTINCT hand_id) FROM forced_bids") == [(7,)]


def test_a_wrong_override_is_named(instance):
    config = {"ops": {"simulated_deals": {"config": {"workers": -1}}}}
    event, *_ = run("nightly", instance, partition_key="2026-03-13", run_config=config).get_step_failure_events()
    assert "workers: Expected int >= 1" in event.step_failure_data.error.message


def scheduled_nights(instance, now):
    with dg.build_schedule_context(instance, now, defs.resources, repository_def=defs.get_repository_def()) as context:
        requests = defs.resolve_schedule_def("nightly_schedule").evaluate_tick(context).run_requests
    return [each.partition_key for each in requests]


def test_the_schedule_asks_for_that_days_partition_and_obeys_the_settings_with_no_restart(instance, folder):
    schedule, today = defs.resolve_schedule_def("nightly_schedule"), datetime.now(Nightly().zone).replace(hour=2)
    assert (schedule.default_status, schedule.cron_schedule) == (dg.DefaultScheduleStatus.RUNNING, "0 2 * * *")
    folder.first_night.write_text(str(date.today() - timedelta(30)))
    folder.settings.write_text("[nightly]\nenabled = false")
    assert (scheduled_nights(instance, today), tick(schedules.catch_up_sensor, instance).run_requests) == ([], [])
    folder.settings.write_text("[nightly]\nenabled = true")
    assert scheduled_nights(instance, today) == [str(today.date())]


def test_bad_settings_leave_dagster_loaded_and_are_an_error_at_every_tick(instance, folder):
    folder.settings.write_text("[nightly]\nenabeld = false")
    assert definitions_for(WarehouseResource()).resolve_schedule_def("nightly_schedule")
    for attempt in (
        lambda: scheduled_nights(instance, datetime.now(UTC)),
        lambda: tick(schedules.catch_up_sensor, instance),
    ):
        with pytest.raises((UltiError, dg.DagsterError)) as raised:
            attempt()
        assert "Did you mean 'nightly.enabled'" in str(raised.value.__cause__ or raised.value)


def test_a_night_whose_config_is_refused_leaves_a_banner(instance, folder):
    refused = {"ops": {"simulated_deals": {"config": {"forced_hands": -1}}}}
    assert not run("nightly", instance, partition_key="2026-03-13", run_config=refused).success
    assert ["forced_hands" in each.message for each in failures.open_failures(folder)] == [True]


def test_missed_nights_are_caught_up_but_none_from_before_the_first_start(instance, folder, sql):
    assert tick(schedules.catch_up_sensor, instance).run_requests == []
    folder.first_night.write_text(str(date.today() - timedelta(30)))
    for _ in range(3):
        (request,) = tick(schedules.catch_up_sensor, instance).run_requests
        assert run("nightly", instance, request).success
    assert tick(schedules.catch_up_sensor, instance).run_requests == []
    ((count, span),) = sql("SELECT count(DISTINCT night), max(night) - min(night) FROM deals")
    assert (count, span) == (3, 2)


def test_a_dead_run_of_any_job_gives_up_its_slot_and_a_live_one_does_not(instance, folder, monkeypatch):
    def fails_after_a_tick(*some):
        tick(dead_runs.dead_run_sensor, instance)
        return [instance.get_run_by_id(each.run_id).is_failure for each in some]

    folder.first_night.write_text(str(date.today() - timedelta(30)))
    started = {"status": dg.DagsterRunStatus.STARTED, "tags": {"dagster/partition": "2026-03-13"}}
    dead = [instance.add_run(dg.DagsterRun(job, **started)) for job in ("nightly", "__ASSET_JOB")]
    assert (fails_after_a_tick(*dead), tick(schedules.catch_up_sensor, instance).run_requests) == ([False, False], [])
    monkeypatch.setattr(dead_runs, "_STARTING_SECONDS", -1)
    assert fails_after_a_tick(*dead) == [True, True]
    assert [each.work for each in failures.open_failures(folder)] == ["night 2026-03-13"]
    assert len(tick(schedules.catch_up_sensor, instance).run_requests) == 1
    seen = []
    monkeypatch.setattr(
        samples, "take_samples", lambda *_: seen.extend(fails_after_a_tick(*instance.get_runs(limit=1)))
    )
    materialise("nightly_studies", instance, raise_on_error=False)
    assert seen == [False]


@pytest.mark.parametrize(
    ("theirs", "slots", "backfills"),
    [
        ("", 10, 1),
        ("telemetry:\n  enabled: false\nnux:\n  enabled: false\nretention:\n  sensor:\n    purge_after_days: 7\n", 10, 1),
        ("concurrency: {runs: {max_concurrent_runs: 3}}", 3, 1),
        ("concurrency: {runs: {tag_concurrency_limits: [{key: dagster/backfill, limit: 2}]}}", 10, 2),
        ("run_queue: {max_concurrent_runs: 4}", 4, 1),
        ("run_coordinator: {module: dagster, class: QueuedRunCoordinator, config: {max_concurrent_runs: 5}}", 5, 1),
        ("concurrency: {pools: {default_limit: 1}}\nrun_queue: {dequeue_interval_seconds: 1}", 10, 1),
    ],
)  # fmt: skip
def test_backfills_are_limited_and_telemetry_is_off_whatever_else_dagster_yaml_says(folder, theirs, slots, backfills):
    folder.dagster_home.mkdir()
    (folder.dagster_home / "dagster.yaml").write_text(theirs)
    with dg.DagsterInstance.from_ref(instance_of(folder)) as instance:
        queue = instance.get_concurrency_config().run_queue_config
        assert (instance.telemetry_enabled, instance.nux_enabled, queue.max_concurrent_runs) == (False, False, slots)
        assert queue.tag_concurrency_limits == [{"key": "dagster/backfill", "limit": backfills}]
        assert instance.run_coordinator.dequeue_interval_seconds == (5 if "run_coordinator" in theirs else 1)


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
    "whole",
    [
        b'{"a": 1}\n{"b": 2}\n',
        b"A,B,C\n2,-1,-1\n",
        b"A;B;C\r\n2;-1;-1",
        gzip.compress(b"x" * 99, mtime=0),
        b'[{"a": 1}, {"b": 2}]',
    ],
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
        ('[proxy]\ndashboard = ["ulti.example.org"]', "proxy: 'ulti.example.org' is no address like 'https://"),
        ('[proxy]\ndagster = ["https://*.example.org"]', "is no address"),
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
    write_records(folder.inbox / "b.jsonl", dated(sweep("ulti"), played_at="2026-03-20"))
    assert (ingest("a.jsonl", rules="nope"), ingest("b.jsonl")) == (False, True)
    assert [each.work for each in failures.open_failures(folder)] == ["import of a.jsonl"]
    ulti("ingest", folder.inbox / "a.jsonl")
    ulti("forget", "b.jsonl")
    assert ingest("b.jsonl")
    assert (failures.open_failures(folder), sql("SELECT file FROM deals")) == ([], [("a.jsonl",)])
