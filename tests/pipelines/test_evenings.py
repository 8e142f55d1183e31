"""An evening counts once, in its latest version. What may be a correction or other deals waits for an answer."""

import json
from decimal import Decimal
from itertools import accumulate

import pyarrow.parquet as pq
import pytest

from dashboards.pad.state import state_of
from pipelines.club import scores
from pipelines.club.pad_score import PadAction
from tests.helpers import beaten_seven, dated, sweep, write_records
from tests.pipelines import formats
from tests.pipelines.sheets import DAY, NAMES, payments, sheet, totals, written
from tests.sample_files import SHEET
from ulti_core.records.sheets import TypedEvening, TypedRow
from ulti_core.rules import load_rules

ROWS = payments(8)
FIXED = [*ROWS[:2], (14, -7, -7), *ROWS[3:]]


@pytest.fixture
def ingest(ulti, tmp_path):
    def run(text, *options, name="friday.csv"):
        done = ulti("ingest", written(tmp_path / name, text), "--json", "--cells", "changes", *options)
        counts = done.json
        assert counts["read"] == sum(counts[each] for each in ("accepted", "duplicate", "rejected", "held"))
        assert done.status == bool(counts["held"] or counts["rejected"] or counts["mismatched"])
        run.said = done.err
        return {key: counts[key] for key in ("accepted", "duplicate", "rejected", "held") if counts[key]}

    return run


@pytest.fixture
def stored(sql):
    """Anna's running totals in each match, which show its deals and their order."""

    def matches():
        rows = sql("SELECT list(total ORDER BY deal) FROM running_totals WHERE player = 'Anna' GROUP BY match_id")
        return sorted(each for (each,) in rows)

    return matches


def as_stored(*evenings):
    return sorted(list(accumulate(row[0] for row in rows)) for rows in evenings)


def test_new_undated_deals_are_not_found_among_a_seasons(ingest, stored):
    season, night = payments(300, 2, (1, 2, 5)), payments(12, 3, (1, 2, 5))
    ingest(sheet((None, season)), name="season.csv")
    assert ingest(sheet((None, night))) == {"accepted": 12}
    assert stored() == as_stored(season, night)


VERSIONS = {
    "a row fixed": FIXED,
    "a row deleted": ROWS[:3] + ROWS[4:],
    "the last row deleted": ROWS[:-1],
    "a row deleted and the next fixed": [*ROWS[:3], (14, -7, -7), *ROWS[5:]],
    "rows inserted": [(14, -7, -7), *ROWS[:4], (-9, 18, -9), *ROWS[4:]],
    "a row fixed and many added": FIXED + payments(20, 4),
}


@pytest.mark.parametrize("rows", VERSIONS.values(), ids=VERSIONS)
def test_a_new_version_replaces_its_evening_whole_until_it_is_forgotten(ingest, stored, ulti, rows):
    ingest(sheet((DAY, ROWS)))
    assert "held" not in ingest(sheet((DAY, rows)))
    assert stored() == as_stored(rows)
    ulti("forget", "import-2")
    assert stored() == as_stored(ROWS)


@pytest.mark.parametrize("rows", VERSIONS.values(), ids=VERSIONS)
@pytest.mark.parametrize("stale", [[*ROWS, (2, -1, -1)], [ROWS[0], (-3, 6, -3), *ROWS[2:]]], ids=["longer", "mended"])
def test_an_edited_copy_from_before_a_correction_does_not_undo_it_unasked(ingest, stored, rows, stale):
    for version in ROWS, rows:
        ingest(sheet((DAY, version)))
    assert (ingest(sheet((DAY, stale))), stored()) == ({"held": len(stale)}, as_stored(rows))
    ingest(sheet((DAY, stale)), "--replace")
    assert ingest(sheet((DAY, [*stale, (4, -2, -2)]))) == {"accepted": 1, "duplicate": len(stale)}


def test_one_correction_after_another_raises_no_question(ingest, stored):
    again = [*ROWS[:2], (18, -9, -9), *ROWS[3:]]
    for rows in ROWS[:5], ROWS, FIXED, again, [*again[1:], (2, -1, -1)], [*again[1:], (4, -2, -2)]:
        assert "held" not in ingest(sheet((DAY, rows)))
        assert stored() == as_stored(rows)


DOUBTS = {
    "rewrite": (DAY, payments(3, 5), NAMES, "friday.csv"),
    "date": ("2026-03-14", ROWS, NAMES, "friday.csv"),
    "names": (DAY, ROWS, ("Anna", "Bela", "Cili"), "friday.csv"),
    "order": (DAY, sorted(ROWS), NAMES, "friday.csv"),
    "file": (DAY, FIXED, NAMES, "friday (1).csv"),
    "overlap": (DAY, ROWS[-3:] + payments(6, 6), NAMES, "page 2.csv"),
}


@pytest.mark.parametrize("doubt", DOUBTS)
def test_what_is_in_doubt_counts_nowhere_until_it_is_answered(ingest, stored, ulti, doubt):
    day, rows, names, name = DOUBTS[doubt]
    second = sheet((day, rows), names=names)
    ingest(sheet((DAY, ROWS)))
    assert ingest(second, name=name) == ingest(second, name=name) == {"held": len(rows)}
    assert [each["doubt"] for each in ulti("held", "--json").json] == [doubt]
    assert stored() == as_stored(ROWS)
    ingest(second, "--keep-both", name=name)
    assert (stored(), ulti("held", "--json").json) == (as_stored(ROWS, rows), [])
    assert ingest(second, name=name) == {"duplicate": len(rows)}
    assert ulti("forget", "import-2", "--json").json == {"runs": ["import-2"], "removed": len(rows), "kept": 0}
    ingest(second, name=name)
    assert [ulti("held", "3.1", "--replace").status for _ in range(2)] == [0, 2]
    assert stored() == as_stored(rows)
    ulti("forget", "import-3")
    assert (stored(), ulti("held", "--json").json) == (as_stored(ROWS), [])


def test_a_question_shows_the_rows_that_differ_in_either_language_and_can_be_dropped(ingest, stored, ulti):
    ingest(sheet((DAY, [(2, -1, -1), (-4, 8, -4), (-5, -5, 10)])))
    ingest(sheet((DAY, [(2, -1, -1), (-3, 6, -3), (-5, -5, 10)])), name="pasted.txt")
    assert [line.strip() for line in ingest.said.splitlines() if "line 3" in line] == [
        "stored, line 3: Anna -4, Béla +8, Cili -4",
        "held, line 3: Anna -3, Béla +6, Cili -3",
    ]
    assert "line 2" not in ingest.said
    assert "Javítás, vagy más leosztások?" in ulti("held", "--lang", "hu").out
    assert ulti("held", "9.9", "--drop").status == 2
    ulti("held", "2.1", "--drop")
    assert (ulti("held", "--json").json, stored()) == ([], [[2, -2, -7]])


def test_a_version_that_was_replaced_does_not_come_back_unasked(ingest, stored):
    twice = [*ROWS, ROWS[-1]]
    ingest(sheet((DAY, twice)))
    ingest(sheet((DAY, ROWS)))
    assert ingest(sheet((DAY, twice))) == {"held": 9}
    assert stored() == as_stored(ROWS)
    ingest(sheet((DAY, twice)), "--replace")
    assert stored() == as_stored(twice)


def test_an_evening_goes_on_in_any_file_and_its_start_stays_a_duplicate(ingest, stored, ulti):
    ingest(sheet((DAY, ROWS[:5])), name="early.csv")
    assert ingest(sheet((DAY, ROWS))) == {"accepted": 3, "duplicate": 5}
    assert ingest(sheet((DAY, ROWS[:5])), name="early.csv") == {"duplicate": 5}
    assert ingest(sheet((DAY, FIXED[:5])), name="early.csv") == {"held": 5}  # or the last three would be lost
    assert stored() == as_stored(ROWS)
    ulti("forget", "friday.csv")
    assert stored() == as_stored(ROWS[:5])


@pytest.mark.parametrize("mended", [ROWS, ROWS[:2] + ROWS[3:]], ids=["rewritten", "deleted"])
def test_a_reject_goes_with_its_version(ingest, stored, sql, ulti, mended):
    assert ingest(sheet((DAY, [*ROWS[:2], "lots,-1,-1", *ROWS[3:]]))) == {"accepted": 7, "rejected": 1}
    ingest(sheet((DAY, mended)))
    assert (stored(), sql("FROM rejects")) == (as_stored(mended), [])
    ulti("forget", "import-2")
    assert sql("SELECT line FROM rejects") == [(4,)]


def test_an_evening_that_a_file_has_lost_stays_and_is_named(ingest, stored):
    later = payments(6, 7)
    ingest(sheet((DAY, ROWS), ("2026-03-20", later)))
    assert ingest(sheet(("2026-03-20", later))) == {"duplicate": 6}
    assert (DAY in ingest.said, stored()) == (True, as_stored(ROWS, later))


def test_rows_that_had_a_wrong_date_do_not_count_twice(ingest, stored):
    ingest(sheet((DAY, ROWS[:7]), ("2026-03-31", ROWS[7:])))
    assert ingest(sheet((DAY, ROWS))) == {"held": 8}
    ingest(sheet((DAY, ROWS)), "--replace")
    assert stored() == as_stored(ROWS)


def test_an_evening_split_in_two_does_not_count_twice(ingest, stored):
    ingest(sheet((DAY, ROWS)))
    split = sheet((DAY, ROWS[:4]), ("2026-03-20", ROWS[4:]))
    assert ingest(split) == {"held": 8}
    ingest(split, "--replace")
    assert stored() == as_stored(ROWS[:4], ROWS[4:])


def test_the_pages_of_an_evening_are_one_match_and_the_whole_takes_their_place(ingest, stored):
    ingest(numbered(1, 5, ROWS), name="1.csv")
    assert ingest(numbered(6, 8, ROWS), name="2.csv") == {"accepted": 3}
    assert stored() == as_stored(ROWS)
    assert ingest(numbered(1, 8, ROWS)) == {"held": 8}
    ingest(numbered(1, 8, ROWS), "--replace")
    assert stored() == as_stored(ROWS)


def test_the_richer_evidence_stays_while_the_poorer_sheet_is_corrected(ingest, sql):
    rows = [tuple(map(int, line.split(",")[-3:])) for line in SHEET.splitlines()[1:6]]
    names = SHEET.splitlines()[0].split(",")[-3:]
    ingest(sheet((DAY, rows), names=names))
    assert ingest(SHEET, name="full.csv") == {"accepted": 5}
    assert ingest(sheet((DAY, [(2, -1, -1), *rows]), names=names)) == {"accepted": 1, "duplicate": 5}
    in_order = (
        "SELECT list(evidence ORDER BY deal) FROM running_totals JOIN deals USING (deal_id) WHERE player = 'Anna'"
    )
    assert sql(in_order) == [(["points", *["outcome"] * 5],)]


def test_a_deals_cards_keep_its_place_in_the_evening_and_outlive_its_row(ingest, ulti, sql, tmp_path, stored):
    names, rows = ("Anna", "Bálint", "Csenge"), [(-5, -5, 10), (8, -4, -4), (2, -4, 2), (4, -2, -2)]
    assert ulti("ingest", write_records(tmp_path / "log.jsonl", dated(sweep()))).status == 0
    assert ingest(sheet((DAY, rows), names=names)) == {"accepted": 3, "duplicate": 1}
    assert (stored(), sql("SELECT countif(evidence = 'play') FROM deals")) == (as_stored(rows), [(1,)])
    ulti("forget", "friday.csv")
    assert sql("SELECT evidence, match_id FROM deals") == [("play", None)]


def test_points_that_may_be_money_are_asked_about_once(ingest, ulti, sql):
    money = [tuple(50 * each for each in row) for row in ROWS]
    assert ingest(sheet((DAY, money))) == {"held": 8}
    assert ulti("held", "1.1", "--replace").status == ulti("held", "1.1", "--stake", 7).status == 2
    assert "pays" in ulti("held", "1.1", "--stake", 50).err
    assert ingest(sheet((DAY, [*money, (100, -50, -50)]))) == {"accepted": 1, "duplicate": 8}
    expected = totals(ROWS, [(2, -1, -1)])
    assert sql("SELECT player, total, money FROM league ORDER BY 1") == [(name, expected[name], 50 * expected[name]) for name in NAMES]  # fmt: skip


@pytest.mark.parametrize("change", [{"played_at": "2026-03-14"}, {"players": ["Anna", "Balint", "Csenge"]}])
def test_a_deal_with_cards_whose_date_or_name_is_fixed_is_held(ulti, sql, tmp_path, change):
    ulti("ingest", write_records(tmp_path / "log.jsonl", dated(sweep())))
    log = write_records(tmp_path / "log.jsonl", dated(sweep(), **change), dated(beaten_seven(), id=2))
    assert [(done["accepted"], done["held"]) for done in (ulti("ingest", log, "--json").json for _ in range(2))] == [(1, 1), (0, 1)]  # fmt: skip
    (question,) = ulti("held", "--json").json
    ulti("held", question["id"], "--replace")
    assert (sql("SELECT list(run_id ORDER BY deal_id) FROM deals"), ulti("held", "--json").json) == ([(["import-2", "import-2"],)], [])  # fmt: skip


def test_a_reject_deleted_from_a_log_is_cleared(ulti, sql, tmp_path):
    ulti("ingest", write_records(tmp_path / "log.jsonl", dated(sweep()), "{oops"))
    ulti("ingest", write_records(tmp_path / "log.jsonl", dated(sweep())))
    assert sql("FROM rejects") == []


def test_a_name_that_covers_different_weeks_is_forgotten_only_with_all(ingest, ulti, stored):
    later = payments(6, 7)
    for text in sheet((DAY, ROWS)), sheet(("2026-03-20", later)):
        ingest(text)
    done = ulti("forget", "friday.csv")
    assert (done.status, "import-1" in done.out, "2026-03-20" in done.out, stored()) == (1, True, True, as_stored(ROWS, later))  # fmt: skip
    assert (ulti("forget", "friday.csv", "--all").status, stored()) == (0, [])


def test_reading_a_stored_file_again_keeps_its_rules_and_its_stake_unless_asked(ulti, sql, tmp_path):
    text = f"date,declarer,contract,failed,kontra,silent,Anna,Béla,Cili\n{DAY},Anna,20-100,,,,120,-60,-60\n"
    path, state = written(tmp_path / "s.csv", text), "SELECT rules, total, money FROM league WHERE player = 'Anna'"
    log = write_records(tmp_path / "log.jsonl", dated(sweep(), players=["X", "Y", "Z"]))
    ulti("ingest", path, log, "--rules", "kovacs", "--stake", 10)
    assert ulti("ingest", path, log, "--json").json["duplicate"] == 2
    assert (sql(state), sql("SELECT count(*) FROM runs")) == ([("kovacs", 12, 120)], [(2,)])
    write_records(log, dated(sweep(), players=["X", "Y", "Z"]), "")
    ulti("ingest", written(path, f"{text}{DAY},Béla,betli,,,,-50,100,-50\n"), log, "--stake", 10)
    assert (sql(state), sql("SELECT DISTINCT rules FROM deals")) == ([("kovacs", 7, 70)], [("kovacs",)])
    ulti("ingest", path, "--rules", "rablo")
    assert sql(state) == [("rablo", 11, 110)]


def test_a_question_about_how_to_read_is_asked_once_for_a_layout_and_goes_with_its_import(ulti, sql, tmp_path):
    def bring(day, names):
        rows = [(2, -1, -1), (4, -2, -2)]  # changes, or running totals
        return ulti("ingest", written(tmp_path / f"{day}.csv", sheet((day, rows), names=names)), "--json").json["held"]

    assert bring(DAY, NAMES) == 2
    (question,) = ulti("held", "--json").json
    assert sorted(each["standings"]["Anna"] for each in question["options"]) == [4, 6]
    assert ulti("held", "1.1", "--cells", "totals").status == 0
    assert bring("2026-03-20", ("D", "E", "F")) == 0
    assert sql("SELECT total FROM league WHERE place = 1") == [(4,), (4,)]
    ulti("forget", "import-1")
    assert bring("2026-03-27", ("G", "H", "I")) == 2


@pytest.mark.parametrize("answered", ["1.1", "2.1"])
def test_one_answer_settles_every_waiting_version_and_the_latest_counts(ingest, ulti, stored, answered):
    money = [tuple(50 * each for each in row) for row in ROWS]
    assert [ingest(sheet((DAY, money[:rows]))) for rows in (6, 8)] == [{"held": 6}, {"held": 8}]
    assert ulti("held", answered, "--stake", 50).status == 0
    assert (stored(), ulti("held", "--json").json) == (as_stored(ROWS), [])
    ulti("forget", "import-2")
    assert stored() == as_stored(ROWS[:6])


def on_disk(folder):
    tables = (pq.ParquetFile(path).read().to_pylist() for path in folder.root.rglob("*.parquet"))
    others = (path.read_bytes() for path in folder.root.rglob("*") if path.is_file() and path.suffix != ".parquet")
    return json.dumps(list(tables), default=str).lower().encode() + b"".join(others).lower()


def test_forget_erases_every_version_and_leaves_the_rest_of_their_batches(ulti, sql, tmp_path, folder, stored):
    names = ("Secret", "Béla", "Cili")
    public = written(tmp_path / "public.csv", sheet(("2026-03-20", payments(6, 9))))
    ulti("ingest", written(tmp_path / "private.csv", sheet((DAY, [*ROWS, "Secret,1,1"]), names=names)), public)
    for rows in FIXED, payments(3, 5):
        ulti("ingest", written(tmp_path / "private.csv", sheet((DAY, rows), names=("secret", *names[1:]))))
    assert b"secret" in on_disk(folder)
    assert ulti("forget", "private.csv", "--json").json["runs"] == ["import-1", "import-3", "import-4"]
    assert b"secret" not in on_disk(folder)
    assert (stored(), ulti("doctor").status, ulti("held", "--json").json) == (as_stored(payments(6, 9)), 0, [])


def test_an_erasure_that_was_cut_short_is_finished_by_the_next_command(ulti, sql, tmp_path, folder, monkeypatch):
    ulti("ingest", written(tmp_path / "a.csv", sheet((DAY, ROWS), names=("Secret", "Béla", "Cili"))))
    with monkeypatch.context() as cut:
        cut.setattr("pipelines.ledger.snapshot.write_catalog", lambda _: (_ for _ in ()).throw(OSError("power cut")))
        assert ulti("forget", "a.csv").status == 2
    assert (sql("FROM deals"), b"secret" in on_disk(folder)) == ([], True)
    assert (ulti("league").status, b"secret" in on_disk(folder)) == (0, False)


def test_an_evening_of_format_1_is_known_again_and_replaced_whole(ingest, ulti, tmp_path, monkeypatch):
    formats.unpack(1, tmp_path / "old")
    monkeypatch.setenv("ULTI_DATA", str(tmp_path / "old"))
    header, *rows = (tmp_path / "old" / "inbox" / "sheet.csv").read_text().splitlines(keepends=True)
    state = "SELECT count(*) AS deals, count(DISTINCT match_id) AS matches FROM deals WHERE file = 'sheet.csv'"
    assert ingest("".join([header, *rows]), name="sheet.csv") == {"duplicate": 5}
    assert ingest("".join([header, *rows[1:5]]), name="sheet.csv") == {"duplicate": 4}
    assert ulti("sql", state, "--format", "json").json == [{"deals": 4, "matches": 1}]
    ulti("forget", "import-5")
    assert ulti("sql", state, "--format", "json").json == [{"deals": 5, "matches": 1}]
    assert b"mistake.jsonl" in on_disk_of_logs(tmp_path / "old", "runs") and b"mistake.jsonl" not in on_disk_of_logs(tmp_path / "old", "logged")  # fmt: skip


def on_disk_of_logs(root, kind):
    return str([pq.ParquetFile(path).read().to_pylist() for path in root.rglob(f"{kind}.parquet")]).encode()


def test_a_stored_file_does_not_bring_its_old_stake_back_unasked(ingest, sql):
    at_20, at_50 = (f"Tét: {stake} Ft\n" + sheet((DAY, ROWS)) for stake in (20, 50))
    assert [ingest(each) for each in (at_20, at_50, at_20)] == [{"accepted": 8}, {"duplicate": 8}, {"held": 8}]
    assert sql("SELECT DISTINCT stake FROM deals") == [(50,)]


def test_the_first_two_deals_are_known_again_after_one_is_mended(ingest):
    ingest(sheet((DAY, [(14, -7, -7), ROWS[1]])))
    assert ingest(sheet((DAY, ROWS)), name="finished.csv") == {"held": 8}


def test_an_old_version_does_not_close_the_question_about_a_newer_one(ingest, ulti, sql):
    ingest(sheet((DAY, ROWS)))
    ingest(sheet((DAY, FIXED)), "--replace", name="mended.csv")
    assert ingest(sheet((DAY, [*ROWS, (2, -1, -1)]))) == {"held": 9}
    assert ingest(sheet((DAY, ROWS))) == {"held": 8}
    assert sql("SELECT accepted, duplicate, held FROM runs ORDER BY run_id") == [(0, 0, 8), (1, 7, 0), (0, 0, 9)]


LONG = payments(20, 5)
MENDED = [*LONG[:8], (14, -7, -7), *LONG[9:]]  # the ninth deal


def numbered(first, last, rows=LONG):
    lines = (f"{DAY},{number},{','.join(map(str, rows[number - 1]))}\n" for number in range(first, last + 1))
    return f"date,deal,{','.join(NAMES)}\n{''.join(lines)}"


@pytest.mark.parametrize("order", [1, -1])
def test_pages_that_overlap_are_one_evening_and_each_outlives_the_other(ingest, stored, ulti, sql, order):
    pages = [(1, 10), (8, 18)][::order]
    for _ in range(2):
        assert not any("held" in ingest(numbered(*page), name=f"{page[0]}.csv") for page in pages)
        assert (stored(), sql("SELECT DISTINCT evenings FROM league")) == (as_stored(LONG[:18]), [(1,)])
    ulti("forget", "import-1")
    assert stored() == as_stored(LONG[pages[1][0] - 1 : pages[1][1]])


@pytest.mark.parametrize(("mended", "grown"), [((1, 10), (8, 19)), ((8, 19), (1, 10))])
def test_a_deal_on_two_pages_is_corrected_on_either(ingest, ulti, sql, mended, grown):
    def league():
        return dict(sql("SELECT player, total FROM league WHERE evenings = 1 AND deals = 19"))

    for page, rows in ((1, 10), LONG), ((8, 18), LONG), (mended, MENDED), (grown, LONG):
        assert "held" not in ingest(numbered(*page, rows), name=f"{page[0]}.csv")
    assert league() == totals(MENDED[:19])


@pytest.mark.parametrize("answer", ["--replace", "--keep-both", "--drop"])
def test_pages_that_differ_in_a_shared_deal_are_asked_about(ingest, ulti, sql, answer):
    ingest(numbered(1, 10), name="1.csv")
    assert ingest(numbered(8, 18, MENDED), name="2.csv") == {"held": 11}
    assert len(ulti("held", "--json").json[0]["differences"]) == 2
    ulti("held", "2.1", answer)
    rows = {"--replace": MENDED[:18], "--keep-both": LONG[:10] + MENDED[7:18], "--drop": LONG[:10]}[answer]
    assert dict(sql(f"SELECT player, total FROM league WHERE deals = {len(rows)}")) == totals(rows)


EXTRA = (-30, 60, -30)
LONGER, SHORTER = [*LONG[:2], EXTRA, *LONG[2:]], [LONG[0], *LONG[2:]]
EDITS_OF_PAGES = {
    "a deal inserted": (
        [("a", 1, 6, LONG), ("b", 5, 10, LONG), ("a", 1, 7, LONGER), ("b", 6, 11, LONGER)],
        LONGER[:11],
    ),
    "one page renumbered": ([("a", 1, 6, LONG), ("b", 7, 10, LONG), ("a", 1, 7, LONGER)], LONGER[:11]),
    "a deal deleted": (
        [("a", 1, 6, LONG), ("b", 6, 10, LONG), ("a", 1, 5, SHORTER), ("b", 5, 9, SHORTER)],
        SHORTER[:9],
    ),
    "the middle missing": ([("a", 1, 6, LONG), ("c", 13, 18, LONG)], LONG[:6] + LONG[12:18]),
    "the middle last": ([("a", 1, 6, LONG), ("c", 13, 18, LONG), ("b", 7, 12, LONG)], LONG[:18]),
    "the first last": ([("c", 11, 18, LONG), ("b", 5, 12, LONG), ("a", 1, 6, LONG)], LONG[:18]),
    "grown into the next": ([("a", 1, 8, LONG), ("b", 9, 18, LONG), ("a", 1, 13, LONG)], LONG[:18]),
    "a deal on three": ([("a", 1, 9, LONG), ("b", 7, 12, LONG), ("c", 9, 18, LONG), ("b", 7, 12, MENDED)], MENDED[:18]),
}


@pytest.mark.parametrize(("steps", "rows"), EDITS_OF_PAGES.values(), ids=EDITS_OF_PAGES)
def test_pages_stay_one_evening_at_the_stake_of_the_first(ingest, sql, steps, rows):
    for name, *page in steps:
        title = "Stake: 20\n" if name == "a" else ""
        assert "held" not in ingest(title + numbered(*page), name=f"{name}.csv")
    league = f"SELECT player, money / {{}} FROM league WHERE evenings = 1 AND deals = {len(rows)}"
    assert dict(sql(league.format(20))) == totals(rows)
    ingest("Stake: 50\n" + numbered(*[page for name, *page in steps if name == "a"][-1]), name="a.csv")
    assert dict(sql(league.format(50))) == totals(rows)


def test_a_page_with_a_misspelt_name_or_one_that_grows_over_other_deals_is_asked_about(ingest, stored):
    ingest(numbered(1, 8), name="a.csv")
    misspelt = numbered(7, 18).replace("Béla", "Bela")
    assert ingest(misspelt, name="b.csv") == {"held": 12}
    for text in misspelt, numbered(7, 18):
        ingest(text, "--replace", name="b.csv")
    assert (ingest(numbered(1, 9, MENDED), name="a.csv"), stored()) == ({"held": 9}, as_stored(LONG[:18]))
    ingest(numbered(1, 9, MENDED), "--replace", name="a.csv")
    assert stored() == as_stored(MENDED[:18])


def test_a_page_that_fits_two_sittings_joins_neither_until_its_match_is_named(ingest, stored):
    late = payments(16, 11, range(11, 30))
    for name, page in ("early", (1, 8)), ("late", (1, 8, late)), ("late 2", (9, 16, late)):
        ingest(numbered(*page), name=f"{name}.csv")
    assert ("more than one sitting" in ingest.said, stored()) == (True, as_stored(LONG[:8], late[:8], late[8:]))
    for name, page in ("early", (1, 8)), ("late", (1, 8, late)), ("late 2", (9, 16, late)):
        named = numbered(*page).replace("date,", "match,date,").replace(DAY, f"{name.split()[0]},{DAY}")
        ingest(named, name=f"{name}.csv")
    assert stored() == as_stored(LONG[:8], late)


def test_a_next_page_with_a_misspelt_name_keeps_the_stake_and_one_with_another_date_is_named(ingest, ulti, sql):
    ingest(f"Stake: 20\n{numbered(1, 10)}", name="a.csv")
    ingest(numbered(11, 20).replace("Béla", "Bela"), name="b.csv")
    ulti("players", "--join", "Béla", "Bela")
    assert dict(sql("SELECT player, money / 20 FROM league WHERE evenings = 1")) == totals(LONG)
    ingest(f"Stake: 20\n{numbered(1, 10)}".replace(DAY, "2026-03-14"), "--replace", name="a.csv")
    assert f"in b.csv, that is dated {DAY}" in ingest.said


def test_a_shared_deal_that_leaves_one_page_is_named_and_its_correction_is_not_lost(ingest, stored):
    for name, page in ("a", (1, 9)), ("b", (8, 18)), ("b", (9, 18)):
        ingest(numbered(*page), name=f"{name}.csv")
    assert "deal 8 still counts, since it is also in a.csv" in ingest.said
    ingest(numbered(9, 18, MENDED), name="b.csv")
    assert (ingest(numbered(10, 18), name="b.csv"), stored()) == ({"held": 9}, as_stored(MENDED[:18]))


def test_a_deal_deleted_from_one_page_does_not_come_back_unasked_on_another(ingest, stored):
    without_ten = "".join(line for line in numbered(9, 18).splitlines(True) if f"{DAY},10," not in line)
    for name, text in ("a", numbered(1, 8)), ("b", numbered(9, 18)), ("b", without_ten):
        ingest(text, name=f"{name}.csv")
    assert (ingest(numbered(1, 11), name="a.csv"), stored()) == ({"held": 11}, as_stored(LONG[:9] + LONG[10:18]))


def test_a_second_sitting_is_no_page_of_the_first(ingest, stored):
    late = payments(8, 11)
    for name, page in ("a", (1, 6)), ("b", (7, 12)), ("late", (1, 6, late)), ("late", (1, 8, late)):
        assert "held" not in ingest(numbered(*page), name=f"{name}.csv")
    assert stored() == as_stored(LONG[:12], late)


@pytest.mark.parametrize("versions", [(LONG[:10], LONG[:11], MENDED[:10]), (LONG[:14], MENDED[:10])])
def test_an_older_and_shorter_copy_drops_no_deal_unasked(ingest, stored, versions):
    assert [ingest(sheet((DAY, rows))) for rows in versions][-1] == {"held": 10}
    assert stored() == as_stored(versions[-2])


def test_an_older_copy_that_has_grown_does_not_undo_a_stake(ingest, sql):
    for stake, count in (20, 10), (50, 10), (20, 14):
        counts = ingest(f"Stake: {stake}\n{sheet((DAY, LONG[:count]))}")
    assert (counts, sql("SELECT DISTINCT stake FROM deals")) == ({"held": 14}, [(50,)])


def test_a_next_page_keeps_the_stake_and_is_no_twin_however_alike(ulti, sql, tmp_path):
    rows = payments(6, 5)
    rows += [*rows[:5], (2, -1, -1), (-4, 8, -4)]
    lines = [f"{DAY};{number};{';'.join(map(str, row))}\n" for number, row in enumerate(rows, 1)]
    for name, title, own in ("first.csv", "Tét: 20 Ft\n", lines[:6]), ("second.csv", "", lines[6:]):
        page = written(tmp_path / name, f"{title}date;#;{';'.join(NAMES)}\n{''.join(own)}")
        assert ulti("ingest", page).status == 0
    assert dict(sql("SELECT player, money / 20 FROM league WHERE evenings = 1")) == totals(rows)


@pytest.mark.parametrize("order", [1, -1])
def test_a_next_page_has_the_stake_of_the_first_until_it_names_its_own(ingest, sql, order):
    later = numbered(11, 14) + "Stake: 50\n" + numbered(15, 20).partition("\n")[2]
    for name, text in [("a.csv", f"Stake: 20\n{numbered(1, 10)}"), ("b.csv", later)][::order]:
        ingest(text, name=name)
    for stake in 20, 30:
        ingest(f"Stake: {stake}\n{numbered(1, 10)}", name="a.csv")
        expected = {name: stake * points + 50 * totals(LONG[14:20])[name] for name, points in totals(LONG[:14]).items()}
        assert dict(sql("SELECT player, money FROM league")) == expected


def on_the_pad(folder, rows, removed=(), table="t"):
    """Begin or reopen a score, add these deals, remove those, and end it."""

    def action():
        version = scores.find(folder, table).version
        return PadAction(str(version), table, version)

    scores.begin(folder, table, load_rules(), TypedEvening(list(NAMES), DAY, stake=Decimal(20)))
    if scores.find(folder, table).status == "stored":
        scores.reopen(folder, action())
    for points in rows:
        scores.add_deal(folder, action(), TypedRow({}, list(map(str, points))))
    for number in removed:
        scores.remove_deal(folder, action(), number)
    scores.finish(folder, action())


@pytest.mark.parametrize(("first", "added"), [(1, 1), (2, 1), (2, 2), (3, 9)])
def test_a_reopened_pad_replaces_its_evening_whichever_deal_is_removed(folder, sql, first, added):
    on_the_pad(folder, LONG[:first])
    rows = dict(enumerate(LONG[: first + added]))
    for more, gone in (LONG[first : first + added], 0), (LONG[19:], 1):
        on_the_pad(folder, more, [gone])
        rows |= dict(enumerate(more, first + added)) if gone else {}
        del rows[gone]
        assert dict(sql("SELECT player, total FROM league WHERE evenings = 1")) == totals(list(rows.values()))


def test_a_second_pad_without_its_first_deal_is_no_page_of_the_first(folder, sql):
    on_the_pad(folder, LONG[:2])
    on_the_pad(folder, LONG[:4], [0], table="u")
    assert sql("SELECT DISTINCT evenings, deals FROM league") == [(2, 5)]


def test_the_deals_of_a_pad_under_other_numbers_are_no_next_page(folder, ingest):
    on_the_pad(folder, LONG[10:18])
    assert ingest(numbered(11, 18), name="paper.csv") == {"held": 8}
    assert ingest(numbered(11, 18, LONG[:17] + LONG[:1]), name="other.csv") == {"held": 8}


@pytest.mark.parametrize("first", [3, 4])
def test_paper_goes_on_from_a_pad(ingest, sql, folder, first):
    on_the_pad(folder, LONG[:3])
    ingest(numbered(first, 9), name="paper.csv")
    assert dict(sql("SELECT player, money / 20 FROM league WHERE evenings = 1 AND deals = 9")) == totals(LONG[:9])
    shown = state_of(folder, scores.find(folder, "t"))["standings"]
    assert {player: total for _, player, total, _ in shown} == totals(LONG[:9])


@pytest.mark.parametrize(("time", "evenings"), [("00:05", 1), ("19:00", 2)])
def test_a_page_after_midnight_joins_its_evening_and_a_lone_page_is_named(ingest, sql, time, evenings):
    header = "date,time,deal,A,B,C\n"
    ingest(f"Stake: 50\n{header}2026-11-27,23:30,1,-12,6,6\n,23:55,2,2,2,-4\n", name="a.csv")
    ingest(f"{header}2026-11-28,{time},3,24,-12,-12\n,,4,1,1,-2\n", name="b.csv")
    assert ("no earlier page" in ingest.said) == (evenings == 2)
    assert "accepted" not in ingest(f"{header}2026-11-28,{time},3,24,-12,-12\n,,4,1,1,-2\n\n", name="b.csv")
    assert sql("SELECT evenings, money FROM league WHERE player = 'A'") == [(evenings, 750 if evenings == 1 else -500)]


@pytest.mark.parametrize(("answer", "evenings"), [("--drop", 1), ("--replace", 1), ("--keep-both", 2)])
def test_a_table_that_two_pads_kept_counts_twice_only_if_the_organiser_says_so(folder, ulti, sql, answer, evenings):
    for table in "tu":
        on_the_pad(folder, LONG[:8], table=table)
    assert sql("SELECT DISTINCT evenings, deals FROM league") == [(1, 8)]
    ulti("held", ulti("held", "--json").json[0]["id"], answer)
    assert sql("SELECT DISTINCT evenings, deals FROM league") == [(evenings, 8 * evenings)]


def test_a_reopened_pad_still_replaces_its_own_evening_when_its_new_deals_are_kept_beside_a_sheet(
    folder, ulti, sql, tmp_path
):
    on_the_pad(folder, LONG[:6])
    ulti("ingest", written(tmp_path / "s.csv", sheet((DAY, LONG[10:18]))), "--cells", "changes", "--keep-both")
    on_the_pad(folder, LONG[10:18])
    ulti("held", ulti("held", "--json").json[0]["id"], "--keep-both")
    assert sql("SELECT DISTINCT evenings, deals FROM league") == [(2, 6 + 8 + 8)]


def test_paper_goes_on_from_the_number_that_a_pad_shows(folder, ingest, sql):
    on_the_pad(folder, [LONG[19], *LONG[:3], LONG[18], *LONG[3:6]], [0, 4])
    assert ingest(numbered(7, 12), name="paper.csv") == {"accepted": 6}
    assert dict(sql("SELECT player, total FROM league WHERE evenings = 1")) == totals(LONG[:12])


@pytest.mark.parametrize(("deals", "outcome"), [(1, "accepted"), (2, "accepted"), (3, "held"), (8, "held")])
def test_a_next_page_that_repeats_the_payments_of_the_first_is_no_duplicate(folder, ingest, deals, outcome):
    on_the_pad(folder, LONG[:deals])
    assert ingest(numbered(deals + 1, 2 * deals, LONG[:deals] * 2), name="paper.csv") == {outcome: deals}


def test_a_held_evening_stays_held_under_another_file_name(folder, ingest):
    ingest(numbered(1, 6), name="a.csv")
    other = numbered(1, 6, LONG[10:])
    assert [ingest(other, name=name) for name in ("a.csv", "b.csv")] == [{"held": 6}] * 2
