"""Score sheets: what their rows tell, and how the reading is shown and put right."""

import gzip

import pytest

from tests.sample_files import CHANGES, SHEET, as_totals, workbook
from tests.sample_sheets import MIXED
from tests.ulti_core.sheets import read
from ulti_core.records.sheets import Cells
from ulti_core.records.verify import Verifier
from ulti_core.rules import load_rules
from ulti_core.rules.library import extend

HUNGARIAN = SHEET.replace("date,declarer,contract", "Dátum,Felvevő,Bemondás").replace("failed,silent", "Bukott,Csendes")


@pytest.mark.parametrize(
    "data",
    [
        SHEET,
        SHEET.encode("utf-8-sig"),
        SHEET.encode("utf-16"),
        SHEET.replace("\n", "\r\n").replace(",", "\t"),
        HUNGARIAN.replace(",", ";").replace("2026-03-13", "2026. márc. 13.").encode("cp1250"),
        "Friday, table 1\n\n" + SHEET.upper().replace(",", " , ") + "\n\n",
        SHEET.replace(",-1", ",−1").replace("2026-03-13", "13/03/2026") + "total,,,,,,,41,-33,-8",
        as_totals(SHEET),
        gzip.compress(SHEET.encode(), mtime=0),
        workbook(line.split(",") for line in SHEET.splitlines()),
    ],
    ids=range(10),
)
def test_a_sheet_reads_the_same_however_it_is_saved(tmp_path, data):
    assert read(tmp_path / "sheet", data).notes == []
    assert read(tmp_path / "sheet", data).scores == CHANGES


def test_a_sheet_that_can_be_read_either_way_is_refused_until_it_is_told(tmp_path):
    data, path = "A,B,C\n2,-1,-1\n4,-2,-2\n", tmp_path / "s.csv"
    assert "--cells" in read(path, data).scores[0]
    assert read(path, data, cells=Cells.TOTALS).scores == [[2, -1, -1]] * 2
    assert read(path, "#," + data.replace("\n", "\n1,", 2) + "total,6,-3,-3").scores == [[2, -1, -1], [4, -2, -2]]


def test_a_wrong_total_is_reported_and_an_unbalanced_row_is_a_mismatch(tmp_path):
    verdicts, notes, _ = read(tmp_path / "s.csv", SHEET.replace("4,4,-8", "4,4,-9") + "összesen,,,,,,,41,-33,-7")
    assert [each.status for each in verdicts] == ["ok"] * 4 + ["score_mismatch"]
    assert "the deals add up to [41, -33, -9]" in notes[-1]


def test_four_players_keep_their_columns_and_the_dealer_sits_out(tmp_path):
    data = (
        "declarer,contract,failed,A,B,C,D\nB,ulti,,*,10,-5,-5\nA,betli,betli,-10,0,5,5\nD,parti,,-1,-1,,2\n,,,0,0,0,0\n"
    )
    verdicts, *_ = read(tmp_path / "s.csv", data)
    assert [each.scores for each in verdicts] == [[0, 10, -5, -5], [-10, 0, 5, 5], [-1, -1, 0, 2], [0, 0, 0, 0]]
    assert [each.deal.players[3] for each in verdicts] == ["A", "B", "C", "D"]
    assert [each.evidence for each in verdicts] == ["outcome"] * 3 + ["points"]


def test_without_a_column_of_failures_the_points_show_them(tmp_path):
    verdicts, *_ = read(tmp_path / "s.csv", "declarer,contract,A,B,C\nA,ulti,-14,7,7\nB,ulti,-5,10,-5\n")
    assert [[part.made for part in each.parts] for each in verdicts] == [[True, False], [True, True]]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (",Örs,betli", ",Zita,betli", "'Zita' is not one of the players"),
        ("10,5,-15", "10,5,sok", "'sok' is not a whole number"),
        ("betli:Anna,,betli", "betli:Anna,,ulti", "has no such part"),
        ("2026-03-13", "03/04/2026", "day first or month first"),
        ("failed,", "faild,", "Did you mean 'failed'"),
    ],
)
def test_a_sheets_fault_is_named(tmp_path, old, new, cause):
    assert any(cause in str(each) for each in read(tmp_path / "s.csv", SHEET.replace(old, new)).scores)


POINTS = "#,A,B,C\n1,20,-10,-10\n2,-5,-5,10\n3,11,-22,11\n"
THREE = [[20, -10, -10], [-5, -5, 10], [11, -22, 11]]


@pytest.mark.parametrize(
    "data",
    [
        *(f"{POINTS}{label},26,-37,11" for label in ("Végösszeg", "Total points", "Összesen (pont)", "")),
        "#,A,B,C\náthozat,100,-30,-70\n1,120,-40,-80\n2,115,-45,-70\n3,126,-67,-59",
        "#,A,B,C\n,0,0,0\n1,20,-10,-10\n2,15,-15,0\n3,26,-37,11",
        "#,fizetve,A,B,C\n1,x,20,-10,-10\n2,,-5,-5,10\n3,x,11,-22,11",
    ],
)
def test_totals_balances_and_ticks_are_neither_deals_nor_players(tmp_path, data):
    assert read(tmp_path / "s.csv", data).scores == THREE


def test_a_second_header_brings_its_own_players(tmp_path):
    verdicts, *_ = read(tmp_path / "s.csv", POINTS + "#,C,D,A\n1,10,-5,-5\n2,-1,2,-1\n")
    assert [each.deal.players for each in verdicts] == [("A", "B", "C")] * 3 + [("C", "D", "A")] * 2


def test_running_totals_that_may_have_restarted_are_not_guessed(tmp_path):
    data = "date,A,B,C\n2026-03-13,2,-1,-1\n,-3,-6,9\n,1,-8,7\n,0,-6,6\n,4,-2,-2\n2026-03-20,10,-5,-5\n,9,-3,-6\n"
    question = read(tmp_path / "s.csv", data, cells=Cells.TOTALS).question
    assert [(each.answer.restarts, each.standings["A"]) for each in question.choices] == [(False, 9), (True, 13)]


@pytest.mark.parametrize(
    ("row", "result"),
    [
        ("A,tök ulti,ulti,ulti:B,—,,34,-17,-17", [34, -17, -17]),
        ("A,ulti,ulti:B parti:C,,,,20,-10,-10", [20, -10, -10]),
        ("A,parti,,,parti,ellen100,-4,2,2", [-4, 2, 2]),
        ("A,parti,,,,100.0,4,-2,-2", [4, -2, -2]),
        ("A,parti,,,,bukott ulti,-6,3,3", [-6, 3, 3]),
        ("A,parti,,,,100 - ulti,8,-4,-4", "not a list of silent bonuses"),
        ("A,betli,kontra,,bukott,,-20,10,1O", "not a whole number"),
    ],
)
def test_a_rows_words(tmp_path, row, result):
    data = f"declarer,contract,kontra,rekontra,failed,silent,A,B,C\n{row}\nB,betli,,,,,-5,10,-5\nC,betli,,,,,-5,-5,10"
    first, *others = read(tmp_path / "s.csv", data, cells=Cells.CHANGES).scores
    assert others == [[-5, 10, -5], [-5, -5, 10]]
    assert result in first if isinstance(result, str) else first == result


def test_a_sheet_that_does_not_show_how_a_deal_ended_adds_no_made_contract(tmp_path):
    verdicts, *_ = read(
        tmp_path / "s.csv",
        "declarer,contract,A,B,C\nA,ulti,,,\nA,40-100 ulti,2,-1,-1\nB,betli,-5,10,-5\n",
        cells=Cells.CHANGES,
    )
    assert [(each.status, each.evidence) for each in verdicts] == [
        ("unreadable", None),
        ("score_mismatch", "points"),
        ("ok", "outcome"),
    ]


def test_a_sheet_with_both_silent_hundreds_is_paid_for_the_dearer_as_a_played_deal_is(tmp_path):
    (tmp_path / "s.csv").write_text('declarer,contract,failed,silent,A,B,C\nA,ulti,,"40-100, 20-100",16,-8,-8\n')
    (verdicts,) = Verifier(load_rules("ultiarena")).verify(tmp_path / "s.csv", [])
    assert [each.status for each in verdicts] == ["ok"]


@pytest.mark.parametrize(
    ("headers", "cells", "contract", "points", "multipliers"),
    [
        ("kontra", "szubkontra", "betli", "80,-40,-40", [8]),
        ("Szorzó", "x4", "40-100", "32,-16,-16", [4]),
        ("Szorzó", "1", "40-100", "8,-4,-4", [1]),
        ("Szorzó", "2", "40-100", "16,-8,-8", [2]),
        ("kontra", "mordkontra", "parti", "32,-16,-16", [16]),
        ("kontra", "mordkontra", "parti", "64,-32,-32", [32]),
        ("kontra", '"parti kontra, ulti rekontra"', "ulti", "36,-18,-18", [2, 4]),
        ("kontra", "rekontra az ultira", "ulti", "34,-17,-17", [1, 4]),
        ("kontra", "kontra", "ulti", "18,-9,-9", [1, 2]),
        ("kontra", "igen", "ulti", "20,-10,-10", [2, 2]),
        ("Doubled by", "Cili", "ulti", "12,-6,-6", [2, 1]),
        ("Ki kontrázott?", "bela és Cili", "betli", "20,-10,-10", [2]),
        ("Kontra,Kontrázó", "rekontra,Cili", "betli", "25,-5,-20", [4]),
        ("Kontrázott,Rekontra", "Béla,igen", "betli", "25,-20,-5", [4]),
        ("kontra,rekontra", "ulti,Anna", "ulti", "34,-17,-17", [1, 4]),
        ("kontra", '"betli: Béla, Cili"', "betli", "20,-10,-10", [2]),
    ],
)
def test_a_kontra_by_its_level_its_part_or_its_caller(tmp_path, headers, cells, contract, points, multipliers):
    text = f"declarer,contract,failed,{headers},Anna,Béla,Cili\nAnna,{contract},,{cells},{points}\n"
    (verdict,) = read(
        tmp_path / "s.csv", text, rules=extend(load_rules(), "high", {"kontra": {"ceiling": 64}})
    ).verdicts
    assert (verdict.status, [part.multiplier for part in verdict.parts]) == ("ok", multipliers), verdict.message


@pytest.mark.parametrize(
    ("result", "contract", "points", "right"),
    [
        ("bukott", "40-100", "8,-4,-4", [-8, 4, 4]),
        ("bukott", "ulti", "10,-5,-5", [-14, 7, 7]),
        ("sikerült", "ulti", "-14,7,7", [10, -5, -5]),
        ("bedobta", "parti", "-2,1,1", [-4, 2, 2]),
        ("az ulti bukott", "ulti", "10,-5,-5", [-14, 7, 7]),
    ],
)
def test_a_result_is_held_against_the_points(tmp_path, result, contract, points, right):
    (verdict,) = read(tmp_path / "s.csv", f"felvevő,bemondás,eredmény,A,B,C\nA,{contract},{result},{points}\n").verdicts
    assert (verdict.status, verdict.scores) == ("score_mismatch", right)


@pytest.mark.parametrize(
    ("silent", "points"),
    [("ellenulti", "-2,1,1"), ("csendes ellen ulti", "-2,1,1"), ("bukott ellenulti", "10,-5,-5"), ("ulti bukott", "-6,3,3"), ("ulti (B)", "-2,1,1"), ("száz és ultimó", "8,-4,-4")],
)  # fmt: skip
def test_a_silent_bonus_in_words(tmp_path, silent, points):
    found = read(tmp_path / "s.csv", f"declarer,contract,failed,silent,A,B,C\nA,parti,,{silent},{points}\n")
    assert [each.status for each in found.verdicts] == ["ok"], found.scores


def test_every_row_and_column_has_a_role_or_a_note(tmp_path):
    found = read(tmp_path / "s.csv", MIXED)
    (reading,) = found.readings
    assert reading.columns == ["deal", "declarer", "contract", "result", "kontra", "left_out", *["player"] * 4]
    roles = {1: "title", 3: "date", 4: "deal", 5: "deal", 6: "deal", 7: "left_out", 8: "deal", 9: "deal", 10: "sum"}
    assert {line: role for line, role, _ in reading.rows} == roles
    assert {len(cells) for _, _, cells in reading.rows} == {len(reading.header)}
    assert (reading.cells, found.says("'Sör'"), found.says("7 ('szünet')")) == (Cells.CHANGES, True, True)


def test_a_row_that_cannot_be_read_keeps_its_cells_but_none_that_is_personal(tmp_path):
    found = read(
        tmp_path / "s.csv",
        "ip,declarer,contract,failed,A,B,C\n203.0.113.7,A,ulti,,10,-5,sok\n203.0.113.7,szünet\n,B,betli,,-5,10,-5",
    )
    verdict, _ = found.verdicts
    assert verdict.entry.cells == {
        "declarer": "A",
        "contract": "ulti",
        "kontra": "?",
        "silent": "?",
        "A": "10",
        "B": "-5",
        "C": "sok",
    }
    assert "203." not in verdict.entry.raw + "".join(found.notes)


def test_the_user_puts_a_column_right(tmp_path):
    text = "declarer,contract,faild,Pont,B,C\nPont,betli,betli,10,-5,-5\n"
    refused = read(tmp_path / "s.csv", text)
    assert [each.status for each in refused.verdicts] == ["unreadable"]
    (verdict,) = read(tmp_path / "s.csv", columns={refused.readings[0].key: {2: "failed", 3: "player"}}).verdicts
    assert (verdict.status, verdict.scores) == ("score_mismatch", [-10, 5, 5])


def test_running_totals_that_stand_still_in_the_middle_are_a_deal_without_payment(tmp_path):
    found = read(tmp_path / "s.csv", "A,B,C\n-4,-4,8\n-7,-7,14\n-11,1,10\n-11,1,10\n-23,25,-2\n")
    assert (found.scores[2:], len(found.evenings)) == ([[-4, 8, -4], [0, 0, 0], [-12, 24, -12]], 1)


def test_a_close_call_between_changes_and_totals_is_asked_about(tmp_path):
    found = read(tmp_path / "s.csv", "A,B,C\n2,-1,-1\n2,-1,-1\n4,-2,-2\n6,-3,-3\n")
    assert [(each.answer.cells, each.standings["A"]) for each in found.question.choices] == [
        ("changes", 14),
        ("totals", 6),
    ]


@pytest.mark.parametrize("row", range(3))
def test_a_row_with_a_mistyped_date_is_a_reject_of_its_evening(tmp_path, row):
    lines = [
        f"2026-03-{133 if each == row else 13},{points}"
        for each, points in enumerate(["2,-1,-1", "-5,10,-5", "-4,-4,8"])
    ]
    found = read(tmp_path / "s.csv", "\n".join(["date,A,B,C", *lines]))
    assert (len(found.deals), [each.day for each in found.evenings]) == (2, ["2026-03-13"])


def test_a_row_that_pays_five_spoils_no_other(tmp_path):
    found = read(
        tmp_path / "s.csv", "A,B,C,D,E\n2,-1,-1,,\n4,-1,-1,-1,-1\n-5,10,-5,,\n,,8,-4,-4\n", cells=Cells.CHANGES
    )
    assert [each.status for each in found.verdicts] == ["ok", "unreadable", "ok", "ok"]


def test_a_wrong_running_total_is_named_once(tmp_path):
    found = read(tmp_path / "s.csv", "A;;B;;C;\n2;2;-1;-1;-1;-1\n2;4;-1;-3;-1;-2\n-4;0;8;5;-4;-6\n")
    assert found.notes == ["s.csv: line 3: the running total of B is -3, and should be -2."]


def test_a_date_without_its_year_goes_on_into_the_next(tmp_path):
    found = read(tmp_path / "s.csv", "date,A,B,C\n2026-12-18,2,-1,-1\njan. 8.,-4,8,-4\n")
    assert [each.day for each in found.evenings] == ["2026-12-18", "2027-01-08"]


def test_rows_below_a_date_that_cannot_be_read_do_not_get_the_one_before(tmp_path):
    found = read(tmp_path / "s.csv", "date,A,B,C\n2026-03-13,2,-1,-1\n2026.13.45.,,,\n,-4,8,-4\n")
    assert "is not a date" in found.scores[1]
