"""House rules that would put wrong records right."""

import json

from tests.helpers import sweep
from tests.ulti_core.sheets import read
from ulti_core.records.verify import CHUNK_RECORDS


def test_a_mismatch_and_an_illegal_record_name_the_house_rule_that_explains_them(tmp_path):
    cheap = [sweep("40-100", scores=[2 * (3 + 2), -5, -5])] * 3
    verdicts, notes, _ = read(tmp_path / "a.jsonl", "\n".join(map(json.dumps, cheap)))
    assert "3 of 3 mismatches vanish if 40-100 is worth 3" in notes[0]
    assert "40-100 made +8; silent ulti made +4" in verdicts[0].message
    _, notes, _ = read(tmp_path / "b.jsonl", json.dumps(sweep("negytizes")))
    assert "1 of 1 illegal records vanish with contracts.four_tens = true" in notes[0]


def hints(tmp_path, rows, header="declarer,contract,failed,silent"):
    return read(tmp_path / "s.csv", f"{header},A,B,C\n" + "".join(f"{row}\n" for row in rows)).notes


DEAR_BETLI, CHEAP_HUNDRED, RIGHT = "A,betli,,,12,-6,-6", "B,20-100,,,-6,12,-6", "C,ulti,,,-5,-5,10"


def test_the_first_hint_explains_the_most_rows_of_the_whole_file(tmp_path):
    first, second = hints(tmp_path, [DEAR_BETLI] * 150 + [RIGHT] * CHUNK_RECORDS + [CHEAP_HUNDRED] * 200)
    assert "200 of 350 mismatches vanish if 20-100 is worth 6" in first
    assert "150 of 350 mismatches vanish if betli is worth 6" in second


def test_among_very_many_wrong_rows_the_hint_says_how_many_it_looked_at(tmp_path):
    first, *_ = hints(tmp_path, [DEAR_BETLI] * 2000 + [CHEAP_HUNDRED] * 4000)
    assert "1000 of 1500 mismatches vanish if 20-100 is worth 6" in first
    assert "one in 4 of the 6000" in first


def test_a_hint_that_spoils_no_right_row_comes_before_one_that_does(tmp_path):
    (note,) = hints(tmp_path, ["A,piros teritett durchmars,,,60,-30,-30"] * 2 + ["B,durchmars,,,-6,12,-6"])
    assert "if teritett_durchmars is worth 15" in note


def test_a_sheet_without_a_column_of_failures_gets_hints_too(tmp_path):
    (note,) = hints(tmp_path, ["A,20-100,14,-7,-7", "B,20-100,7,-14,7", "C,parti,-1,-1,2"], "declarer,contract")
    assert "2 of 2 mismatches vanish if 20-100 is worth 7" in note


def test_a_hint_counts_every_record_of_a_long_toml_file_in_a_clubs_own_words(tmp_path, monkeypatch):
    monkeypatch.setattr("ulti_core.records.verify.CHUNK_RECORDS", 2)
    words = tmp_path / "words.toml"
    words.write_text('[contracts]\n"40-100" = ["nagy"]')
    deal = f"""[[deal]]
        hands = {json.dumps(sweep()["hands"])}
        auction = [{{ seat = 0, bid = "nagy" }}]
        trump = "B"
        play = "{sweep()["play"]}"
        scores = [10, -5, -5]
    """
    (note,) = read(tmp_path / "log.toml", deal * 5, vocabulary=words).notes
    assert "5 of 5 mismatches vanish if 40-100 is worth 3" in note
