"""The ledger is the truth: each change happens once, whole or not at all, and what is derived from it is made again."""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from decimal import Decimal
from random import Random

import duckdb
import pytest

from pipelines.club import corrections, scores
from pipelines.club.pad_score import PadAction
from pipelines.club.questions import open_questions
from pipelines.club.runs import Resolution
from pipelines.imports import answers
from pipelines.imports.forget import forget
from pipelines.imports.ingest import ingest
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import take_inventory
from pipelines.ledger.opening import open_ledger
from pipelines.ledger.repair import require_sound
from pipelines.practice.shelf import Shelf
from pipelines.statistics.files import published
from pipelines.statistics.people import refresh_records
from pipelines.statistics.queries import asker
from tests.helpers import beaten_seven, dated, sweep, write_records
from tests.pipelines import formats
from tests.pipelines.kills import images_of
from tests.pipelines.sheets import DAY, NAMES, payments, sheet, totals, written
from ulti_core.errors import UltiError
from ulti_core.records.sheets import Cells, TypedEvening, TypedRow
from ulti_core.records.verify import Verifier
from ulti_core.rules import load_rules

VERIFIER = Verifier(cells=Cells.CHANGES, stake=Decimal(1))


def reopened(root):
    """As the next command finds it, but for the views of ulti.duckdb."""
    open_ledger(folder := DataFolder(root))
    refresh_records(folder, checks_files=True)
    require_sound(folder.ledger)
    return folder


def contents(folder):
    """The deals that count, the rows that are held, and the deals of each score in progress."""
    with asker(published(folder)) as ask:
        deals = Counter(ask("SELECT day::VARCHAR, score_0, score_1, score_2 FROM {shown_logs}"))
    kept = {name: len(each.deals) for name, each in scores.scores(folder).items()}
    return deals, sum(each.rows for each in open_questions(folder)), kept


class Books:
    """What the ledger should hold, kept in plain lists. Each operation gives the work that does the same to it."""

    def __init__(self, home, seed):
        self.home, self.random = home, Random(seed)
        self.imports, self.held, self.tables, self.last = {}, None, {}, 0  # an import is a date and its rows

    def expected(self):
        evenings = dict(self.imports.values())
        deals = Counter((day, *row) for day, rows in evenings.items() for row in rows)
        return deals, len(self.held[1][1]) if self.held else 0, {name: len(rows) for name, rows in self.tables.items()}

    def take_number(self):
        self.last += 1
        return self.last, f"{2000 + self.last}-01-01"

    def new_sheet(self):
        number, day = self.take_number()
        self.imports[number] = day, payments(14, self.random.random(), range(1, 40))
        path = written(self.home / f"{day}.csv", sheet(self.imports[number]))
        return lambda folder: ingest(folder, [path], VERIFIER)

    def new_log(self):
        number, day = self.take_number()
        self.imports[number] = day, [(8, -4, -4), (-6, 3, 3)]
        table = {"played_at": day, "players": [f"{name} {number}" for name in NAMES]}
        path = write_records(self.home / f"{day}.jsonl", dated(sweep(), **table), dated(beaten_seven(), id=2, **table))
        return lambda folder: ingest(folder, [path], VERIFIER)

    def mended_copy(self):
        """It is held. While it is, its answer comes next."""
        if not (sheets := [each for each in dict(self.imports.values()).items() if len(each[1]) > 8]):
            return None
        (day, rows), (number, _) = self.random.choice(sheets), self.take_number()
        self.held = number, (day, [*rows[:3], (2 * number + 80, -number - 40, -number - 40), *rows[4:]])
        path = written(self.home / f"copy {number}.csv", sheet(self.held[1]))
        return lambda folder: ingest(folder, [path], VERIFIER)

    def answer(self):
        (number, evening), self.held = self.held, None
        self.imports[number] = evening
        return lambda folder: answers.answer(folder, f"{number}.1", Resolution.REPLACE)

    def take_back(self):
        if not self.imports:
            return None
        del self.imports[number := self.random.choice(list(self.imports))]
        return lambda folder: forget(folder, [f"import-{number}"])

    def keep_score(self):
        if not self.tables:
            self.tables[name := f"table {self.random.random()}"] = []
            return lambda folder: scores.begin(folder, name, load_rules(), TypedEvening(list(NAMES), None))
        ((name, rows),) = self.tables.items()
        action = PadAction(f"tap {len(rows)}", name, len(rows))
        if len(rows) == 2:
            self.imports[self.take_number()[0]] = None, [*dict(self.imports.values()).get(None, ()), *rows]
            del self.tables[name]
            return lambda folder: scores.finish(folder, action)
        rows += (row := payments(1, self.random.random(), range(1, 40)))
        return lambda folder: scores.add_deal(folder, action, TypedRow({}, list(map(str, row[0]))))


@pytest.mark.parametrize("seed", [1, 2])
def test_each_operation_happens_once_however_it_is_killed_and_repeated(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("pipelines.imports.staging.SMALL", seed - 1 or 2000)  # so that logs are batches too
    books, folder = Books(tmp_path, seed), reopened(tmp_path / "data")
    kinds = [books.new_sheet, books.new_log, books.mended_copy, books.take_back, books.keep_score, books.keep_score]
    for step in range(22):
        before = books.expected()
        if None in dict(books.imports.values()):  # two scores would share their date, which is none
            kinds = [each for each in kinds if each != books.keep_score]
        if not (work := (books.answer if books.held else books.random.choice(kinds))()):
            continue
        with images_of(folder, tmp_path / str(step), lambda _: books.random.random() < 0.3) as images:
            work(folder)
        assert contents(folder) == books.expected()
        for folder in map(reopened, images):  # the last of them is the one that goes on
            assert contents(folder) in (before, books.expected())
        for _ in range(2):
            with suppress(UltiError):  # which says that it has been done
                work(folder)
            assert contents(folder) == books.expected()
    assert take_inventory(folder).strays == {}


@pytest.mark.parametrize("version", [1, 2])
def test_a_migration_that_is_killed_begins_again(version, tmp_path, monkeypatch):
    monkeypatch.setattr("pipelines.ledger.migration.imports.PAGE_ROWS", 2)  # so that a log becomes a batch
    formats.unpack(version, old := tmp_path / "old")
    with images_of(DataFolder(old), tmp_path, lambda moment: moment < 6 or moment % 4 == 0) as images:
        whole = contents(reopened(old))
    (rows,) = (each for query, each in json.loads((old / "contents.json").read_text()).items() if "hand_0" in query)
    assert whole[0].total() == sum(row[2] == "logs" for row in rows)
    assert len(images) > 5
    for folder in map(reopened, images):
        assert (contents(folder), take_inventory(folder).strays) == (whole, {})
        assert len(list(Shelf(folder).latest())) == len(whole[2]) == version - 1


def test_what_was_held_and_kept_in_format_2_goes_on(tmp_path):
    formats.unpack(2, tmp_path)
    folder = reopened(tmp_path)
    (question,), (table,) = open_questions(folder), scores.scores(folder)
    answers.answer(folder, question.id, Resolution.REPLACE)
    scores.add_deal(folder, PadAction("a", table, 0), TypedRow({"declarer": "Anna", "contract": "betli"}))
    scores.finish(folder, PadAction("b", table, 1))
    april = {row[1:]: times for row, times in contents(folder)[0].items() if row[0] >= "2026-04"}
    assert Counter(april) + Counter() == Counter(payments(6)) | Counter([(10, -5, -5)])
    assert not any((tmp_path / name).exists() for name in ("tonight", "practice", "lake/batches/import-000001"))


def test_actions_on_a_score_name_their_table_and_version_and_can_be_undone(folder, sql):
    for table in "one", "two", "one":
        scores.begin(folder, table, load_rules(), TypedEvening(["A", "B", "C", "D"], DAY, stake=Decimal("0.5")))
    betli = TypedRow({"declarer": "B", "contract": "betli", "sitter": "A"})
    for table, tap in ("one", "a"), ("one", "a"), ("two", "b"):
        scores.add_deal(folder, PadAction(tap, table, 0), betli)
    for stale in scores.finish, scores.discard:
        with pytest.raises(UltiError, match="has changed the score"):
            stale(folder, PadAction("late", "one", 0))
    scores.remove_deal(folder, PadAction("c", "one", 1), 0)
    scores.discard(folder, PadAction("d", "one", 2))
    with pytest.raises(UltiError, match="thrown away"):
        scores.add_deal(folder, PadAction("e", "one", 3), betli)
    scores.bring_back(folder, PadAction("f", "one", 3))
    scores.bring_back_deal(folder, PadAction("g", "one", 4), 0)
    for action in PadAction("h", "one", 5), PadAction("h", "one", 5), PadAction("i", "two", 1):
        scores.finish(folder, action)
    (question,) = open_questions(folder)  # the two pads may have kept one table
    answers.answer(folder, question.id, Resolution.KEEP_BOTH)
    assert sql("SELECT player, evenings, days, deals, money FROM league ORDER BY 1") == [
        ("A", 2, 1, 0, 0), ("B", 2, 1, 2, 10), ("C", 2, 1, 2, -5), ("D", 2, 1, 2, -5),
    ]  # fmt: skip


def test_a_mend_is_refused_only_if_another_phone_has_changed_that_very_deal(folder):
    scores.begin(folder, "one", load_rules(), TypedEvening(["A", "B", "C"], DAY))
    betli, ulti = (TypedRow({"declarer": "B", "contract": each}) for each in ("betli", "ulti"))
    for version in range(2):
        scores.add_deal(folder, PadAction(f"add {version}", "one", version, "hers"), betli)
    scores.mend_deal(folder, PadAction("a", "one", 1, "his"), 0, ulti)
    with pytest.raises(UltiError, match="has changed this deal"):
        scores.mend_deal(folder, PadAction("b", "one", 2, "hers"), 0, betli)
    scores.remove_deal(folder, PadAction("c", "one", 2, "hers"), 1)
    scores.mend_deal(folder, PadAction("d", "one", 4, "his"), 1, ulti)
    assert list(scores.find(folder, "one").deals.values()) == [ulti, ulti]


def test_an_answer_from_a_stale_screen_changes_nothing(folder, tmp_path):
    rows = payments(8)
    ingest(folder, [written(tmp_path / "a.csv", sheet((DAY, rows))), written(tmp_path / "b.csv", sheet((DAY, rows[1:])))], VERIFIER)  # fmt: skip
    (seen,), opened = open_questions(folder), corrections.open_evening(folder, *corrections.stored_evenings(folder))
    edited = TypedEvening(opened.typed.players, DAY, opened.typed.rows[:-1])
    assert [len(corrections.save_evening(folder, opened, edited).runs) for _ in range(2)] == [1, 0]
    with pytest.raises(UltiError, match="has changed since"):
        answers.answer(folder, seen.id, Resolution.REPLACE, seen.state)
    assert contents(folder)[:2] == (Counter((DAY, *row) for row in rows[:-1]), 7)


@pytest.fixture
def season(ulti, tmp_path, monkeypatch):
    """Three evenings in a file each, and a log that is a batch of its own. Gives the totals."""
    monkeypatch.setattr("pipelines.imports.staging.SMALL", 0)
    evenings = [payments(9, seed) for seed in range(3)]
    for day, rows in enumerate(evenings, 1):
        ulti("ingest", written(tmp_path / f"{day}.csv", sheet((f"2026-04-0{day}", rows))), "--cells", "changes")
    ulti("ingest", write_records(tmp_path / "log.jsonl", dated(sweep(), players=NAMES)))
    return totals(*evenings, [(8, -4, -4)])


def league(ulti):
    return {row["player"]: row["total"] for row in ulti("league", "--json").json}


def test_an_open_client_sees_each_change_at_once(ulti, folder, season, tmp_path):
    with duckdb.connect(folder.database) as client:
        for command, deals in (
            (["forget", "2.csv"], 19),
            (["ingest", tmp_path / "2.csv"], 28),
            (["forget", "log.jsonl"], 27),
        ):
            ulti(*command)
            assert client.execute("SELECT count(*) FROM deals").fetchall() == [(deals,)]


def test_damage_to_what_is_derived_costs_nothing(ulti, folder, season):
    def page():
        return next(each.path for each in take_inventory(folder).batches if each.kind == "ledger")

    for damage in (
        lambda: (page() / "logged.parquet").write_bytes(b"x" * (page() / "logged.parquet").stat().st_size),
        lambda: (page() / "manifest.json").write_text("{}"),
        lambda: shutil.rmtree(page()),
        lambda: (folder.listed.unlink(), folder.catalog.unlink()),
    ):
        damage()
        assert league(ulti) == season
    assert ulti("doctor").status == 0


def test_a_copy_laid_over_the_folder_gives_the_old_state_and_no_mixture(ulti, folder, season, tmp_path):
    shutil.copytree(folder.root, tmp_path / "copy")
    ulti("forget", "1.csv", "log.jsonl")
    ulti(
        "ingest", tmp_path / "log.jsonl", tmp_path / "1.csv", written(tmp_path / "4.csv", sheet((DAY, payments(9, 7))))
    )
    shutil.copytree(tmp_path / "copy", folder.root, dirs_exist_ok=True)
    assert league(ulti) == season
    assert list(ulti("doctor", "--json").json["strays"].values()) == ["the ledger does not name it"]


def test_a_flipped_bit_in_the_ledger_costs_one_file_which_is_named(ulti, folder, season, tmp_path):
    data = folder.ledger.read_bytes()
    place = data.index(b'"day":"2026-04-02"') + 16
    folder.ledger.write_bytes(data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :])
    assert ulti("backup", tmp_path / "spoilt.zip").status == 2
    for options in [], ["--set-aside"]:
        done = ulti("doctor", "--json", *options)
        assert (done.status, list(done.json["damaged"]), done.json["files"]) == (1, ["ledger.sqlite"], ["2.csv"])
    assert ulti("sql", "SELECT count(*) AS deals FROM deals", "--json").json == [{"deals": 19}]
    ulti("ingest", tmp_path / "2.csv")
    assert (league(ulti), ulti("doctor").status) == (season, 0)


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"no database" * 999), lambda path: path.unlink()])
def test_a_ledger_that_is_lost_is_not_taken_for_an_empty_one(ulti, folder, season, tmp_path, damage):
    ulti("backup", tmp_path / "club.zip")
    damage(folder.ledger)
    done = ulti("league")
    assert (done.status, "ulti doctor" in done.err) == (2, True)
    assert ulti("doctor", "--json").json["files"] == ["1.csv", "2.csv", "3.csv", "log.jsonl"]
    ulti("restore", tmp_path / "club.zip", "--replace")
    assert league(ulti) == season


def test_a_damaged_log_is_named_and_can_be_brought_in_again(ulti, folder, season, tmp_path):
    (folder.batches / "import-000001" / "logged.parquet").write_bytes(b"")
    assert ulti("doctor", "--set-aside", "--json").json["files"] == ["log.jsonl"]
    ulti("ingest", tmp_path / "log.jsonl")
    assert (league(ulti), ulti("doctor").status) == (season, 0)


def test_doctor_checks_manifests_and_misses_a_batch_that_went_with_the_catalog(ulti, folder):
    for seed in 1, 2:
        ulti("simulate", "--bots", "random", "--deals", 10, "--seed", seed)
    manifest = folder.batches / "simulation-000001" / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"seed":1', '"seed":3'))
    shutil.rmtree(folder.batches / "simulation-000002")
    folder.catalog.unlink()
    assert ulti("doctor", "--json").json["damaged"] == {
        "simulation-000001": "its manifest has changed since it was stored",
        "simulation-000002": "its folder is missing",
    }


def test_a_backup_brings_a_whole_club_back(ulti, folder, season, tmp_path, monkeypatch):
    written(folder.rules / "ours.toml", 'extends = "rablo"\n[values]\nulti = 5\n')
    written(folder.settings, 'timezone = "Europe/Budapest"\n')
    ulti("ingest", written(tmp_path / "ours.csv", "date,stake,A,B,C\n2026-05-01,0.05,2,-1,-1\n"), "--rules", "ours")
    ulti("ingest", written(tmp_path / "copy.csv", sheet(("2026-04-01", payments(9, 0)[1:]))), "--cells", "changes")
    ulti("players", "--join", "Kiss Anna", "Anna")
    scores.begin(folder, "one", load_rules(), TypedEvening(list(NAMES), DAY))

    def everything():
        home = DataFolder.default()
        files = [path.read_text() for path in (home.settings, home.players, home.rules / "ours.toml")]
        return ulti("league", "--json").json, ulti("held", "--json").json, list(scores.scores(home)), files

    before, backup = everything(), tmp_path / "club.zip"
    assert [ulti("backup", backup).status for _ in range(2)] == [0, 2]
    ulti("forget", "1.csv", "log.jsonl")
    written(folder.rules / "later.toml", 'extends = "basic"\n')
    assert (ulti("restore", backup).status, everything() == before) == (2, False)
    assert ulti("restore", tmp_path / "1.csv", "--replace").status == 2
    ulti("restore", backup, "--replace")
    assert (everything(), (folder.rules / "later.toml").exists()) == (before, False)
    assert ulti("doctor", "--json").json["strays"] == {}
    monkeypatch.setenv("ULTI_DATA", str(tmp_path / "elsewhere"))
    assert ulti("restore", backup).status == 0
    assert (everything(), ulti("doctor").status) == (before, 0)


def test_nightly_backups_rotate_and_lose_what_is_forgotten(ulti, folder, season, tmp_path):
    ulti("ingest", written(tmp_path / "x.csv", sheet((DAY, payments(9, 8)), names=("Secret", "B", "C"))))
    for day in range(1, 20):
        written(folder.backups / f"nightly-2020-01-{day:02}.zip", "")
    folder.settings.write_text("[nightly]\nforced_hands = 0\nsolved_per_contract = 0\nsimulations = []")
    assert ulti("night").status == 0
    assert len(list(folder.backups.iterdir())) == 14
    ulti("forget", "2.csv", "x.csv")
    (backup,) = folder.backups.iterdir()
    shutil.unpack_archive(backup, tmp_path / "unpacked")
    assert [day in (tmp_path / "unpacked" / "ledger.sqlite").read_bytes() for day in (b"2026-04-01", b"2026-04-02", b"Secret")] == [True, False, False]  # fmt: skip
    after = league(ulti)
    ulti("ingest", tmp_path / "2.csv")
    ulti("restore", backup, "--replace")
    assert (league(ulti), ulti("doctor").status) == (after, 0)


def test_forgetting_spares_what_was_saved_before_a_restore(ulti, folder, season, tmp_path):
    ulti("backup", tmp_path / "club.zip")
    ulti("restore", tmp_path / "club.zip", "--replace")
    (saved,) = folder.backups.glob("before-restore-*")
    assert saved.name in ulti("forget", "import-1").err
    assert saved.exists()


def test_doctor_finds_and_replaces_a_damaged_database(ulti, folder, season, sql):
    before = sql("FROM league ORDER BY ALL")
    folder.database.write_bytes(b"rubbish" * 1000)
    assert list(ulti("doctor", "--json").json["damaged"]) == ["ulti.duckdb"]
    ulti("doctor", "--set-aside")
    assert (ulti("doctor").status, sql("FROM league ORDER BY ALL")) == (0, before)


def test_a_ledger_of_a_newer_format_is_refused_by_name(ulti, folder):
    with closing(sqlite3.connect(folder.ledger)) as ledger:
        ledger.execute("PRAGMA user_version = 99")
    assert "format 99" in ulti("league").err
