"""Whatever lies in the folder, a reader gives the right number or says what is wrong."""

import json
import shutil
import subprocess
import sys

import duckdb
import pytest

from pipelines.lake import manifests
from pipelines.lake.folder import DataFolder
from pipelines.statistics import database
from pipelines.statistics.console import run_confined
from pipelines.statistics.database import prepare
from pipelines.statistics.snapshot import Snapshot
from tests.helpers import CLUB, ULTI, beaten_seven, dated, sweep, write_records
from tests.pipelines.formats import unpack
from ulti_core.errors import UltiError

SIMULATE = ["simulate", "--bots", "random", "--seed", 1, "--deals"]
WHOLE = "SELECT count(*) AS rows, (SELECT sum(deals) FROM contract_stats)::BIGINT AS counted FROM deals"


@pytest.fixture
def log(ulti, tmp_path, monkeypatch):
    """A warehouse of 100 simulated deals, and the one deal of this log in a batch of its own."""
    monkeypatch.setattr("pipelines.imports.staging.SMALL", 0)
    ulti(*SIMULATE, 100)
    path = write_records(tmp_path / "log.jsonl", dated(sweep()))
    ulti("ingest", path)
    return path


def by_client(folder, query=WHOLE):
    with duckdb.connect(folder.database, read_only=True) as client:
        return client.execute(query).fetchall()


def by_everyone(ulti, folder):
    """The plain client comes first and last, since the command brings the catalog up to date."""
    before, (command,) = by_client(folder), ulti("sql", WHOLE, "--json").json
    page = run_confined(Snapshot(folder), WHOLE).frame.row(0)
    return {*before, tuple(command.values()), page, *by_client(folder)}


@pytest.mark.parametrize("lost", ["import-000001/logged.parquet", "import-000001/manifest.json", "import-000001"])
def test_what_is_moved_away_is_missed_and_counts_once_when_it_is_back(lost, ulti, folder, log, tmp_path):
    (folder.batches / lost).rename(tmp_path / "away")
    for command in ["sql", WHOLE], ["ingest", log], ["forget", log], ["export", tmp_path / "out.jsonl"]:
        done = ulti(*command)
        assert (done.status, done.out, "import-000001 is damaged" in done.err) == (2, "", True), command
    for query in WHOLE, "FROM deals WHERE deal_id = 1", "FROM contract_stats WHERE population = 'logs'":
        with pytest.raises(duckdb.Error, match="import-000001 is damaged"):
            by_client(folder, query)
    assert list(Snapshot(folder).damaged) == ["import-000001"]
    (tmp_path / "away").rename(folder.batches / lost)
    assert ulti("ingest", log, "--json").json["accepted"] == 0
    assert by_client(folder) == [(101, 101)]


def test_an_open_client_misses_a_shard_or_a_count_and_refuses_a_foreign_shard(folder, log, tmp_path):
    batch = folder.batches / "simulation-000001"
    (shard,) = batch.glob("simulated-*")
    with duckdb.connect(folder.database) as client:
        for path in shard, batch / "contract_counts.parquet", folder.catalog:
            path.rename(tmp_path / "away")
            with pytest.raises(duckdb.Error, match=r"(simulation-000001|catalog.tsv)"):
                client.execute(WHOLE).fetchall()
            (tmp_path / "away").rename(path)
        assert client.execute(WHOLE).fetchall() == [(101, 101)]
        shutil.copy(shard, shard.with_stem(f"{shard.stem} copy"))
        with pytest.raises(duckdb.Error, match="simulation-000001"):
            client.execute(WHOLE).fetchall()
    done = subprocess.run([*ULTI, "sql", WHOLE, "--json"], capture_output=True)
    assert json.loads(done.stdout) == [{"rows": 101, "counted": 101}]


def test_stray_folders_are_not_counted_and_not_touched(ulti, folder, empty_folder, log, tmp_path, monkeypatch):
    other = shutil.copytree(empty_folder.root, tmp_path / "other")
    monkeypatch.setenv("ULTI_DATA", str(other))
    for number in 2, 3, 4:
        ulti("ingest", write_records(tmp_path / "theirs.jsonl", dated(beaten_seven(), id=number, match=str(number))))
    monkeypatch.setenv("ULTI_DATA", str(folder.root))
    strays = {
        "simulation-000001 copy": folder.batches / "simulation-000001",
        "Copy of import-000001": folder.batches / "import-000001",
        "simulation-000002": folder.batches / "simulation-000001",
        "import-000003": DataFolder(other).batches / "import-000003",
    }
    for name, original in strays.items():
        shutil.copytree(original, folder.batches / name)
    assert by_everyone(ulti, folder) == {(101, 101)}
    assert ulti(*SIMULATE, 150, "--json").json["deals"] == 50
    done = ulti("doctor", "--set-aside", "--json")
    assert (done.status, done.json["strays"].keys()) == (0, strays.keys())
    assert by_client(folder) == [(151, 151)]
    assert all((folder.batches / name / "manifest.json").exists() for name in strays)


def test_a_copy_in_a_warehouse_of_the_first_format_is_not_counted(ulti, tmp_path, monkeypatch):
    old = DataFolder(tmp_path / "old")
    unpack(1, old.root)
    for name in "simulation-000002 copy", "simulation-000009":
        shutil.copytree(old.batches / "simulation-000002", old.batches / name)
    monkeypatch.setenv("ULTI_DATA", str(old.root))
    assert ulti("sql", "SELECT count(*) AS n FROM deals WHERE source = 'simulation'", "--json").json == [{"n": 42}]


def test_a_batch_that_comes_back_after_its_work_was_done_again_is_not_counted(ulti, folder, log, tmp_path):
    for name in "import-000001", "simulation-000001":
        (folder.batches / name).rename(tmp_path / name)
    assert list(ulti("doctor", "--set-aside", "--json").json["damaged"]) == ["import-000001", "simulation-000001"]
    ulti("ingest", log)
    ulti(*SIMULATE, 100)
    for name in "import-000001", "simulation-000001":
        (tmp_path / name).rename(folder.batches / name)
    assert by_everyone(ulti, folder) == {(101, 101)}


def test_a_batch_whose_run_died_before_the_catalog_was_written_is_taken_in(ulti, folder, log):
    before = folder.catalog.read_bytes()
    ulti(*SIMULATE, 150)
    folder.catalog.write_bytes(before)
    assert by_client(folder) == [(101, 101)]
    assert ulti(*SIMULATE, 150, "--json").json["deals"] == 0
    assert by_client(folder) == [(151, 151)]


def test_a_question_mark_in_the_path_does_no_harm(ulti, folder, log, tmp_path, monkeypatch):
    with duckdb.connect(folder.database) as client:
        client.execute("CREATE TABLE mine AS SELECT 42 AS answer")
    for name in "what?", "whats":  # the second is what the first would match as a pattern
        shutil.copytree(folder.root, tmp_path / name)
    monkeypatch.setenv("ULTI_DATA", str(tmp_path / "what?"))
    moved = DataFolder.default()
    assert "later" not in ulti(*SIMULATE, 150).err
    assert by_everyone(ulti, moved) == {(151, 151)}
    assert ulti("sql", "FROM mine", "--json").json == [{"answer": 42}]


def test_a_mistake_in_a_query_makes_the_dashboard_read_no_file(folder, log, monkeypatch):
    snapshot, read = Snapshot(folder), []
    monkeypatch.setattr(manifests, "checksum", read.append)
    with pytest.raises(duckdb.Error):
        snapshot.frame("SELECT contract::INTEGER FROM {deals}")
    assert (read, snapshot.damaged) == ([], {})


def test_the_dashboard_carries_on_when_its_deals_are_pruned(ulti, folder, log):
    snapshot = Snapshot(folder)
    ulti("prune", "--older-than", 0)
    assert (snapshot.frame("SELECT count(*) FROM {deals}").item(), snapshot.damaged) == (1, {})


def test_sql_writes_nothing_however_it_is_asked(ulti, tmp_path):
    copy = f"COPY (SELECT 1) TO '{tmp_path / 'written'}'"
    for query in (
        f"{copy}; SELECT 2",
        f"EXPLAIN ANALYZE {copy}",
        f"EXPLAIN (ANALYZE) {copy}",
        f"WITH x AS ({copy}) SELECT 1",
        f"WITH x AS MATERIALIZED /* ő */ ({copy}) PIVOT deals ON contract",
        f"EXPLAIN ANALYZE WITH x AS ({copy}) SELECT 1",
        f"COPY (PIVOT deals ON contract) TO '{tmp_path / 'written'}'",
        f"FROM enable_logging(storage = 'file', storage_path = '{tmp_path / 'written'}')",
        f"ATTACH '{tmp_path / 'written'}'; SELECT 1",
        "CREATE TABLE lost AS PIVOT deals ON contract",
    ):
        done = ulti("sql", query)
        assert (done.status, done.out, (tmp_path / "written").exists()) == (2, "", False), query


def test_sql_runs_whatever_only_reads(ulti, log, tmp_path):
    pivot = "PIVOT (SELECT source FROM deals) ON source USING count(*)"
    assert ulti("sql", pivot, "--json").json == [{"log": 1, "simulation": 100}]
    (tmp_path / "mine.csv").write_text("copy,update\n1,2\n")
    for query in (
        f"WITH wide AS ({pivot}) SELECT log FROM wide -- COPY",
        f"SELECT (copy), max(update) copy, 'AS (COPY x TO y)' FROM '{tmp_path / 'mine.csv'}' GROUP BY 1",
        "EXPLAIN ANALYZE FROM runs",
        "(SELECT 1); DESCRIBE main.deals;",
        "SUMMARIZE runs",
    ):
        assert ulti("sql", query).status == 0, query


def test_the_sql_page_and_command_see_the_users_tables_and_help_with_a_name(ulti, folder, log):
    with duckdb.connect(folder.database) as client:
        client.execute("CREATE TABLE mine AS SELECT 1 AS deal_id; CREATE VIEW tally AS SELECT count(*) FROM deals")
    snapshot = Snapshot(folder)
    query = "SELECT contract, (FROM tally) FROM mine JOIN deals USING (deal_id)"
    assert run_confined(snapshot, query).frame.rows() == [("parti", 101)]
    tables = [each["name"] for each in ulti("sql", "SHOW TABLES", "--json").json]
    assert (tables.count("mine"), tables.count("deals")) == (1, 1)
    assert "Did you mean 'mine'?" in ulti("sql", "FROM mien").err
    with pytest.raises(UltiError, match=r"no table or view 'deal'. Did you mean 'deals'\?$"):
        run_confined(snapshot, "FROM deal")
    with duckdb.connect(folder.database), pytest.raises(UltiError, match="another program has ulti"):
        run_confined(snapshot, "FROM mine")


def test_sql_knows_the_current_bots_without_loading_the_engine(ulti, folder):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *ULTI[1:],
        "sql",
        "SELECT current_bot('club') AS bot FROM range(1) LEFT JOIN deals ON true",
        "--json",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert json.loads(done.stdout) == [{"bot": CLUB}]
    assert "numba" not in done.stderr
    assert by_client(folder, "SELECT current_bot('club')") == [(CLUB,)]
    assert "There is no bot clubs" in ulti("sql", "SELECT current_bot('clubs')").err


def test_a_new_database_is_a_copy_of_a_model_which_is_mended_when_it_is_spoilt(tmp_path, monkeypatch):
    made, create = [], database._create_views
    monkeypatch.setattr(database, "folder_for", lambda _: tmp_path / "cache")
    monkeypatch.setattr(database, "_create_views", lambda *all: made.append(all[1]) or create(*all))
    monkeypatch.setattr(database, "views", lambda: {"deals": None})
    for name in "first", "second":
        prepare(DataFolder(tmp_path / name))
    (model,) = made
    next(model.batches.glob("*/logged.parquet")).write_text("spoilt")
    third = prepare(DataFolder(tmp_path / "third"))
    assert made == [model, model]
    shutil.rmtree(tmp_path / "cache")
    with duckdb.connect(third.database) as client:
        assert client.execute("SELECT count(*) FROM deals").fetchall() == [(0,)]


def test_doctor_makes_the_views_again_only_if_the_database_was_written_to(folder, ulti, tmp_path):
    before = folder.database.stat().st_mtime_ns
    ulti("doctor")
    assert folder.database.stat().st_mtime_ns == before
    with duckdb.connect(folder.database) as client:
        client.execute("DROP VIEW bids")
    moved = prepare(DataFolder(shutil.copytree(folder.root, tmp_path / "moved")))
    with duckdb.connect(prepare(moved, refresh=True).database) as client:
        assert client.execute("FROM bids").fetchall() == []
