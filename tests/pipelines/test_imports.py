"""Each deal is stored once, corrections replace, and nothing else is ever removed."""

import gzip
import json
import shutil
from random import Random

import pyarrow.parquet as pq
import pytest

from pipelines.lake import store
from tests.helpers import NASTY_NAME, beaten_seven, dated, sweep, write_records
from tests.pipelines.sheets import written
from tests.sample_files import ARENA, SHEET, TYPED, as_totals, damaged, database, samples

FIRST, SECOND = dated(sweep(scores=[8, -4, -4])), dated(beaten_seven(), id=2)


def counts(done):
    return tuple(done.json[key] for key in ("accepted", "duplicate", "rejected"))


def test_verify_prints_a_line_a_record_and_exits_by_them(ulti, tmp_path, sql):
    assert ulti("verify", write_records(tmp_path / "good.jsonl", FIRST)).status == 0
    log = write_records(tmp_path / "log.jsonl", FIRST | {"scores": [2, -1, -1]}, "{oops", sweep(play="LA H9"))
    done = ulti("verify", log, "--json")
    assert done.status == 1
    assert [(each["status"], each["reason"], each["at"]) for each in done.lines] == [
        ("score_mismatch", None, None),
        ("unreadable", None, None),
        ("illegal", "must_follow", 2),
    ]
    assert (
        done.lines[2]["message"]
        == "log.jsonl, line 3: trick 1: seat 1 plays H9, but must follow suit. Legal: LT LK L9 L8."
    )
    assert ulti("verify", tmp_path / "absent").status == ulti("verify", log, "--rules", "nope").status == 2
    assert sql("SELECT count(*) FROM runs") == [(0,)]


def test_rules_are_forced_either_way_of_writing_it(ulti, tmp_path):
    log = write_records(tmp_path / "log.jsonl", sweep(rules="rablo", scores=[2, -1, -1]))
    assert ulti("verify", log, "--rules", "basic").status == 1
    for arguments in (
        (log, "--force-rules", "basic"),
        (log, "--rules", "basic", "--force-rules"),
        ("--rules", "basic", "--force-rules", log),
    ):
        assert ulti("verify", *arguments).status == 0


def test_a_file_twice_renamed_longer_or_in_another_format_counts_once(ulti, tmp_path, sql):
    log = write_records(tmp_path / "a.jsonl", FIRST, "{oops")
    assert counts(ulti("ingest", log, "--json")) == (1, 0, 1)
    assert counts(ulti("ingest", log, "--json")) == (0, 1, 1)
    (tmp_path / "b.gz").write_bytes(
        gzip.compress(json.dumps([SECOND, FIRST | {"id": "x", "played_at": "2026-03-13T19:15:00Z"}]).encode())
    )
    assert counts(ulti("ingest", tmp_path / "b.gz", "--json")) == (1, 1, 0)
    assert sql("SELECT (SELECT count(*) FROM deals), (SELECT count(*) FROM rejects)") == [(2, 1)]


def test_one_id_in_two_files_and_one_deal_at_two_tables_are_different_deals(ulti, tmp_path, sql):
    other_table = FIRST | {"players": ["Dénes", "Emese", "Feri"]}
    paths = [
        write_records(tmp_path / str(n) / "log.jsonl", each)
        for n, each in enumerate([FIRST, SECOND | {"id": 1}, other_table])
    ]
    assert counts(ulti("ingest", *paths, "--json")) == (3, 0, 0)
    assert sql("SELECT count(DISTINCT deal_id) FROM deals") == [(3,)]


def test_a_correction_replaces_its_deal_and_clears_its_reject_and_forget_undoes_it(ulti, tmp_path, sql):
    state = "SELECT (SELECT list(status ORDER BY deal_id) FROM deals), (SELECT count(*) FROM rejects)"
    broken = json.dumps(dated(sweep("ulti"), id=3))
    ulti(
        "ingest",
        write_records(
            tmp_path / "log.jsonl", FIRST | {"scores": [2, -1, -1]}, SECOND | {"play": "LA H9"}, broken[:-40]
        ),
    )
    assert sql(state) == [(["score_mismatch"], 2)]
    assert ulti("ingest", write_records(tmp_path / "log.jsonl", FIRST, SECOND, broken), "--json").json["replaced"] == 1
    assert sql(state) == [(["ok"] * 3, 0)]
    assert ulti("forget", "import-2", "--json").json == {"runs": ["import-2"], "removed": 2, "kept": 1}
    assert sql(state) == [(["score_mismatch"], 2)]
    ulti("forget", "log.jsonl")
    assert sql(state) == [(None, 0)]
    assert counts(ulti("ingest", tmp_path / "log.jsonl", "--json")) == (3, 0, 0)


def test_a_correction_within_one_command_shows_only_the_later_version(ulti, tmp_path, sql):
    ulti(
        "ingest",
        write_records(tmp_path / "old" / "log.jsonl", FIRST | {"scores": [0, 0, 0]}),
        write_records(tmp_path / "new" / "log.jsonl", FIRST),
    )
    assert sql("SELECT deal_id, status FROM deals") == [(1, "ok")]


def test_a_new_file_with_an_old_name_removes_nothing(ulti, tmp_path, sql):
    ulti("ingest", write_records(tmp_path / "log.jsonl", FIRST, SECOND | {"play": "LA H9"}, sweep(id=3)))
    next_week = [each | {"played_at": "2026-03-20"} for each in (SECOND | {"id": 1}, FIRST | {"id": 2})]
    done = ulti("ingest", write_records(tmp_path / "log.jsonl", *next_week, sweep("ulti", id=3)), "--json")
    assert sql("SELECT (SELECT count(*) FROM deals), (SELECT count(*) FROM rejects)") == [(3, 1)]
    # The second is a stored deal, card for card, with another date and id. The third has no players or date to tell by.
    assert (done.json["accepted"], done.json["held"], done.json["replaced"]) == (1, 2, 0)


def test_forgetting_one_of_two_imports_keeps_what_the_other_holds(ulti, tmp_path, sql):
    ulti("ingest", write_records(tmp_path / "a.jsonl", FIRST, SECOND), write_records(tmp_path / "b.jsonl", SECOND))
    ulti("forget", "a.jsonl")
    assert sql("SELECT file, record_id FROM deals") == [("b.jsonl", "2")]
    assert sql("SELECT deals FROM contract_stats") == [(1,)]


def test_sheets_are_matched_as_whole_evenings(ulti, tmp_path, sql):
    def ingest(name, text, *options):
        return counts(ulti("ingest", written(tmp_path / name, text), "--json", *options))

    header, *rows = SHEET.splitlines(keepends=True)
    assert ingest("friday.csv", header + "".join(rows[:3])) == (3, 0, 0)
    assert ingest("totals.csv", as_totals(SHEET)) == (2, 3, 0)
    assert ingest("late.csv", header + rows[4] * 2) == (2, 0, 0)  # equal rows, and not the same evening's start
    assert ingest("totals.csv", SHEET.replace("piros ulti,,,,,20,-10,-10", "ulti,,,,,10,-5,-5")) == (1, 4, 0)
    assert ingest("totals.csv", SHEET.replace("03-13", "03-20"), "--keep-both") == (5, 0, 0)
    assert sql("SELECT count(*), count(*) FILTER (contract = 'piros ulti') FROM deals") == [(12, 1)]


def test_undated_sheets_are_matches_of_their_own_and_points_enter_no_rate(ulti, tmp_path, sql):
    ulti("ingest", written(tmp_path / "s.csv", "A,B,C\n2,-1,-1\n-5,10,-5\n-2,-2,4\n"))
    ulti("ingest", written(tmp_path / "s.csv", "A,B,C\n2,-1,-1\n4,4,-8\n-1,2,-1\n"), "--keep-both")
    assert sql("SELECT evidence, count(*), count(made), count(DISTINCT match_id) FROM deals GROUP BY ALL") == [
        ("points", 6, 0, 2)
    ]
    assert sql("FROM contract_stats") == []


def test_cards_replace_the_same_evenings_sheet_in_either_order(ulti, tmp_path, sql):
    sheet = written(tmp_path / "s.csv", "date,Csenge,Anna,Bálint\n2026-03-13,-4,8,-4\n2026-03-13,3,-6,3\n")
    log = write_records(tmp_path / "log.jsonl", FIRST, SECOND)
    ulti("ingest", sheet, log, written(tmp_path / "copy.csv", sheet.read_text()))
    assert sql("SELECT evidence, count(*) FROM deals GROUP BY ALL") == [("play", 2)]


def test_the_outside_cases_count_once(ulti, cases, sql):
    done = ulti("ingest", *sorted((cases / "sheets").glob("*.csv")), "--json")
    assert (counts(done), done.json["held"]) == ((12, 12, 0), 12)  # one of the three has no date
    assert counts(ulti("ingest", cases / "ultiarena" / "games.jsonl.gz", "--json")) == (2000, 0, 0)
    assert counts(ulti("ingest", cases / "ultiarena" / "games.db", "--json")) == (0, 250, 0)
    assert counts(ulti("ingest", cases / "published.jsonl", "--json")) == (11, 0, 0)


def test_a_name_in_two_forms_is_one_player(ulti, tmp_path, sql):
    ulti(
        "ingest",
        write_records(tmp_path / "log.jsonl", FIRST, SECOND | {"players": [" Anna", "Ba\u0301lint ", "Csenge"]}),
    )
    assert sql("SELECT count(DISTINCT player) FROM player_stats") == [(3,)]


def test_matches_have_running_totals_places_and_ties(ulti, tmp_path, sql):
    names = ["Anna", "Bálint", "Csenge", "Dénes"]
    deals = [dated(sweep(), id=n, match="friday", players=names[n:] + names[:n]) for n in range(4)]
    for n, deal in enumerate(deals[:2]):  # a match may go on in another file
        ulti("ingest", write_records(tmp_path / f"{n}.jsonl", deal))
    assert sql("SELECT player, deals, total, place FROM standings ORDER BY place, player") == [
        ("Anna", 1, 8, 1), ("Bálint", 2, 4, 2), ("Dénes", 1, -4, 3), ("Csenge", 2, -8, 4),
    ]  # fmt: skip
    assert sql("SELECT deals, winner, tie FROM matches") == [(2, "Anna", False)]
    ulti("ingest", write_records(tmp_path / "all.jsonl", *deals))
    assert sql("SELECT deals, winner, tie, len(leaders) FROM matches") == [(4, None, True, 4)]
    assert sql("SELECT list(total ORDER BY deal) FROM running_totals WHERE player = 'Anna'") == [([8, 8, 4, 0],)]


def test_personal_data_is_stored_nowhere(ulti, tmp_path, folder):
    illegal = ARENA | {"id": "b", "contract": "ulti"}
    write_records(tmp_path / "in" / "games.jsonl", ARENA, illegal, json.dumps(ARENA)[:260], ARENA | {"trump": 5})
    database(tmp_path / "in" / "games.db", illegal)
    assert counts(ulti("ingest", tmp_path / "in", "--json")) == (1, 0, 4)
    assert not any(secret in folder.ledger.read_bytes() for secret in (b"203.0", b"Secret"))
    for path in folder.batches.glob("*/*.parquet"):
        stored = str(pq.ParquetFile(path).read().to_pylist())
        assert "203.0" not in stored
        assert "Secret" not in stored


def test_users_text_stays_text(ulti, tmp_path):
    names = [NASTY_NAME, "=cmd|'; DROP VIEW deals; --", "\x1b[31m[red]{stored}"]
    log = write_records(tmp_path / "it's {deals}.jsonl", FIRST | {"players": names, "scores": [0, 0, 0]})
    assert "\x1b[31m" not in "".join(ulti("ingest", log)[1:])
    query = "SELECT player_0, player_1, player_2, score_1 FROM deals"
    assert list(ulti("sql", query, "--format", "json").json[0].values()) == [*names, -4]
    assert ulti("sql", query, "--format", "csv").out.splitlines()[1].startswith(f"{NASTY_NAME},'=cmd|")
    assert ulti("sql", query, "--format", "csv").out.endswith(",-4\n")
    assert "\\x1b[31m[red]{stored}" in ulti("sql", query).out


def test_damaged_files_are_counted_in_full(ulti, tmp_path, folder, sql):
    random, originals = Random(2), samples(tmp_path)
    (tmp_path / "in").mkdir()
    for number in range(90):
        (tmp_path / "in" / f"{number:02}").write_bytes(damaged(originals[number % len(originals)], random))
    done = ulti("ingest", tmp_path / "in", "--json").json
    assert (
        done["read"]
        == done["accepted"] + done["duplicate"] + done["rejected"] + done["held"]
        == len(ulti("verify", tmp_path / "in", "--json").lines)
    )
    assert sql("SELECT count(*) FROM deals") == [(done["accepted"] - done["replaced"],)]
    assert sql("SELECT sum(rejected) FROM runs") == [(done["rejected"],)]


def test_a_typed_deal_exports_as_a_record_that_is_the_same_deal(ulti, tmp_path):
    ulti("ingest", written(tmp_path / "typed.toml", TYPED))
    ulti("export", tmp_path / "out.jsonl")
    assert counts(ulti("ingest", tmp_path / "out.jsonl", "--json")) == (0, 1, 0)


ROWS = ["20,-10,-10", "-5,-5,10", "11,-22,11", "32,-16,-16", "2,-4,2", "-3,-3,6", "6,-12,6", "-34,-34,68"]


def evening(path, numbers, header="date,deal,A,B,C", row="2026-03-13,{number},{points}"):
    return written(path, "\n".join([header, *(row.format(number=n, points=ROWS[n - 1]) for n in numbers)]))


def test_matches_with_different_names_share_no_rows(ulti, tmp_path, sql):
    for match, numbers in ("noon", [1]), ("night", [1, 2, 3]):
        ulti(
            "ingest",
            evening(tmp_path / "s.csv", numbers, "date,match,A,B,C", f"2026-03-13,{match},{{points}}"),
            "--cells",
            "changes",
        )
    assert sql("SELECT match, deals FROM matches ORDER BY deals") == [("noon", 1), ("night", 3)]


def test_a_fourth_player_joining_doubles_nothing(ulti, tmp_path, sql):
    ulti("ingest", evening(tmp_path / "s.csv", [1, 2, 3]))
    longer = evening(tmp_path / "s.csv", [1, 2, 3], "date,deal,A,B,C,D")
    ulti("ingest", written(longer, longer.read_text() + "\n2026-03-13,4,,2,-1,-1"))
    assert sql("SELECT count(*) FROM deals") == [(4,)]


def test_one_deals_cards_keep_it_in_its_evenings_match(ulti, tmp_path, sql):
    ulti(
        "ingest",
        written(
            tmp_path / "s.csv", "date,Anna,Bálint,Csenge\n2026-03-13,-5,-5,10\n2026-03-13,8,-4,-4\n2026-03-13,2,-4,2\n"
        ),
    )
    for _ in range(2):
        ulti("ingest", write_records(tmp_path / "log.jsonl", FIRST))
    assert sql(
        "SELECT deals, total, (SELECT countif(evidence = 'play') FROM deals) FROM standings WHERE player = 'Anna'"
    ) == [(3, 5, 1)]


def test_a_renamed_file_can_be_corrected_and_a_repeat_is_forgotten_with_its_original(ulti, tmp_path, sql):
    wrong = FIRST | {"scores": [0, 0, 0]}
    for name, record in ("a", wrong), ("b", wrong), ("b", FIRST), ("b", FIRST), ("a", wrong):
        ulti("ingest", write_records(tmp_path / name, record))
    assert sql("SELECT status FROM deals") == [("ok",)]
    assert ulti("forget", "import-3", "--json").json["runs"] == ["import-3"]
    assert sql("SELECT status FROM deals") == [("score_mismatch",)]


def test_setting_an_import_aside_leaves_one_version_of_each_deal(ulti, tmp_path, folder, sql, monkeypatch):
    monkeypatch.setattr("pipelines.imports.staging.SMALL", 0)
    for scores in [0, 0, 0], [2, -1, -1], [8, -4, -4]:
        ulti("ingest", write_records(tmp_path / "a", FIRST | {"scores": scores}, SECOND))
    for batch in ("import-000002", "import-000001"):
        (folder.batches / batch / "logged.parquet").unlink()
        ulti("doctor", "--set-aside")
        assert sql("SELECT deal_id, status FROM deals ORDER BY ALL") == [(1, "ok"), (2, "ok")]


def test_small_imports_share_the_ledgers_pages(ulti, tmp_path, folder, sql, monkeypatch):
    monkeypatch.setattr("pipelines.ledger.file.PAGE_ROWS", 3)
    for day in range(1, 6):
        ulti(
            "ingest",
            write_records(tmp_path / f"{day}.jsonl", FIRST | {"players": [f"{name}{day}" for name in "ABC"]}, "{oops"),
        )
    assert (ulti("doctor").status, list(folder.batches.glob("import-*"))) == (0, [])
    assert len(store.batches(folder, "ledger")) == 2
    ulti("forget", "2.jsonl")
    assert sql("SELECT list(file ORDER BY deal_id), (SELECT count(*) FROM rejects) FROM deals") == [
        (["1.jsonl", "3.jsonl", "4.jsonl", "5.jsonl"], 4)
    ]


def test_a_guest_is_the_player_whom_format_1_left_without_a_name(ulti, tmp_path):
    for names, accepted in ([None, "Bálint", None], 1), (["(guest)", "Bálint", "(program)"], 0):
        done = ulti("ingest", write_records(tmp_path / f"{accepted}.jsonl", FIRST | {"players": names}), "--json")
        assert counts(done) == (accepted, 1 - accepted, 0)


def test_the_clubs_outside_cases_are_stored_as_expected(ulti, cases, tmp_path, empty_folder, monkeypatch):
    monkeypatch.chdir(cases / "club")
    stored = """
        SELECT count(*) AS deals, count(*) FILTER (status <> 'ok') AS mismatches, (SELECT count(*) FROM rejects) AS rejects,
            count(DISTINCT match_id) AS matches, count(*) FILTER (evidence = 'outcome') AS with_outcome,
            (SELECT map(list(player), list(total)) FROM league) AS totals
        FROM deals
    """
    for case in json.loads((cases / "club" / "expected.json").read_text(encoding="utf-8")):
        monkeypatch.setenv("ULTI_DATA", str(shutil.copytree(empty_folder.root, tmp_path / case["file"])))
        said = ulti("ingest", case["file"], "--rules", case.get("rules", "rablo")).err
        (found,) = ulti("sql", stored, "--format", "json").json
        assert {key: found[key] for key in found.keys() & case} == {key: case[key] for key in found.keys() & case}, case
        assert case.get("says", "") in said


def test_the_outside_season_gives_the_expected_league(ulti, cases, tmp_path, empty_folder, monkeypatch, subtests):
    monkeypatch.chdir(cases / "season")
    for case in json.loads((cases / "season" / "expected.json").read_text(encoding="utf-8")):
        if case["file"].endswith(".json"):
            continue  # a position
        root = shutil.copytree(empty_folder.root, tmp_path / case["file"])
        (root / "ulti.toml").write_text('timezone = "Europe/Budapest"')
        monkeypatch.setenv("ULTI_DATA", str(root))
        with subtests.test(case["file"]):
            done, league = (
                ulti("ingest", case["file"], "--json", *case.get("flags", [])),
                ulti("league", "--json", *case.get("league", [])).json,
            )
            assert case.get("says", "") in done.err
            for key, column in {"totals": "total", "money": "money", "firsts": "firsts", "places": "place"}.items():
                assert case.get(key, {}).items() <= {row["player"]: row.get(column) for row in league}.items()
            checks = {
                "mismatches": lambda wanted: done.json["mismatched"] == wanted,  # noqa: B023
                "evenings_each": lambda wanted: {row["evenings"] for row in league} == {wanted},  # noqa: B023
                "money_adds_up": lambda _: len(league) == 3 and sum(row["money"] for row in league) == 0,  # noqa: B023
                "matches": lambda wanted: len(ulti("sql", "FROM matches", "--json").json) == wanted,
                "day": lambda wanted: ulti("sql", "SELECT DISTINCT day FROM deals", "--json").json == [{"day": wanted}],
                "payments_at_most": lambda most: 0 < len(ulti("league", "--payments", "--json").json) <= most,
                "players": lambda wanted: [row["player"] for row in ulti("players", "--json").json] == wanted,
            }
            assert [key for key in checks.keys() & case if not checks[key](case[key])] == []


def test_a_mended_score_replaces_its_deal_though_that_has_moved_in_its_file(ulti, sql, tmp_path):
    wrong, right, earlier = (
        dated(sweep(scores=[2, -1, -1])),
        dated(sweep()),
        dated(sweep()) | {"played_at": "2020-01-01"},
    )
    for each in wrong, right, earlier:
        each.pop("id", None)

    def replaced(name, *records):
        return ulti("ingest", write_records(tmp_path / name, *records), "--json").json["replaced"]

    assert [replaced("a.jsonl", wrong), replaced("b.jsonl", earlier, right)] == [0, 0]
    assert [replaced("a.jsonl", earlier, right), replaced("a.jsonl", right, earlier)] == [1, 0]
    assert sql("SELECT status, count(*) FROM deals GROUP BY ALL") == [("ok", 2)]


def test_a_moved_deal_with_a_mended_name_and_a_stale_copy_are_asked_about(ulti, sql, tmp_path):
    def ingested(*records, flags=()):
        plain = [{key: value for key, value in each.items() if key != "id"} for each in records]
        done = ulti("ingest", write_records(tmp_path / "a.jsonl", *plain), "--json", *flags).json
        return done["replaced"], done["held"]

    right = dated(sweep())
    wrong = right | {"scores": [2, -1, -1]}
    assert [ingested(wrong), ingested(right), ingested(wrong)] == [(0, 0), (1, 0), (0, 1)]
    assert sql("SELECT status FROM deals") == [("ok",)]
    assert ingested(wrong, flags=["--replace"]) == (1, 0)
    renamed = wrong | {"players": [*right["players"][:2], "Zita"]}
    assert ingested({"auction": 7}, renamed) == (0, 1)
    assert sql("SELECT count(*) FROM deals") == [(1,)]


def test_a_log_that_goes_on_past_midnight_is_one_evening(ulti, sql, tmp_path):
    times = ["2026-05-01T23:10", "2026-05-02T00:40", "2026-05-02T20:00", "2026-05-09T01:00"]
    ulti("ingest", write_records(tmp_path / "a.jsonl", *(dated(sweep(), id=each, played_at=each) for each in times)))
    evenings = sql("SELECT day::VARCHAR, deals FROM evening_results WHERE player = 'Anna' ORDER BY day")
    assert evenings == [("2026-05-01", 2), ("2026-05-02", 1), ("2026-05-09", 1)]


COPIES = {
    "after midnight": {"played_at": "2026-03-14T00:20"},
    "another date": {"played_at": "2026-04-13"},
    "no date": {"played_at": None},
    "another date and name": {"played_at": "2026-03-14", "players": ["Anna", "Bálint", "Zita"]},
    "two other names, and no accent": {"players": ["Kiss Anna", "Balint", "Csengi"]},
    "two names swapped": {"players": ["Anna", "Csenge", "Bálint"]},
    "no names": {"players": None},
    "a kontra": {"played_at": "2026-03-12", "kontras": [{"seat": 1, "part": "parti"}]},
}


@pytest.mark.parametrize("change", COPIES.values(), ids=COPIES)
def test_a_changed_copy_of_a_deal_in_another_file_does_not_count_twice(ulti, sql, tmp_path, change):
    deal = dated(sweep(), played_at="2026-03-13")
    ulti("ingest", write_records(tmp_path / "a.jsonl", deal))
    copy = {key: value for key, value in (deal | change | {"id": 9}).items() if value}
    done = ulti("ingest", write_records(tmp_path / "b.jsonl", copy), "--json")
    assert (done.json["accepted"], done.json["held"]) == (0, 1)
    ulti("held", "2.1", "--replace")
    assert sql("SELECT file FROM deals") == [("b.jsonl",)]
