"""Workbooks. Those in workbooks/ are season.fods as LibreOffice saves it: soffice --headless --convert-to ods season.fods"""

import json
import zipfile
from pathlib import Path
from random import Random

import openpyxl
import pytest
from openpyxl.styles import Font

from tests.sample_files import damaged, workbook
from tests.ulti_core.sheets import read
from ulti_core import verify_file
from ulti_core.records.sheets import Cells


def test_the_outside_sheet_as_a_workbook_gives_its_expected_verdicts(tmp_path, cases):
    rows = (line.split(",") for line in (cases / "sheets" / "clean.csv").read_text().splitlines())
    verdicts, *_ = read(tmp_path / "sheet.xlsx", workbook(rows))
    expected = json.loads((cases / "sheets" / "expected.json").read_text())["clean.csv"]
    assert [{"status": each.status, "scores": each.scores} for each in verdicts] == expected


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", b" " * (100 << 20))
    assert "limit" in next(verify_file(tmp_path / "big.xlsx")).message


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_season_with_a_tab_for_each_evening(kind):
    found = read(Path(__file__).with_name("workbooks") / f"season.{kind}")
    assert found.scores == [
        [10, -5, -5],
        [-5, 10, -5],
        [-4, -4, 8],
        [2, -1, -1],
        [4, -2, -2],
        [-1, 2, -1],
        [-5, -5, 10],
    ]
    assert [(each.day, each.name) for each in found.evenings] == [
        ("2026-03-13", None),
        ("2026-03-20", None),
        ("2026-03-27", None),
    ]
    assert [each.entry.line for each in found.verdicts[:3]] == [4, 5, 6]
    assert len(found.notes) == 2
    assert found.says("hidden worksheet 'Piszkozat'")
    assert found.says("'Összesítő': the table at line 1 only lists the results")


def test_a_tab_that_is_no_date_names_its_match(tmp_path):
    book = openpyxl.Workbook()
    for title in "Döntő", "Jegyzet":
        book.create_sheet(title)
    for row in ["A", "B", "C"], [2, -1, -1]:
        book["Döntő"].append(row)
    book["Jegyzet"].append(["Jövő héten elmarad"])
    book.save(tmp_path / "s.xlsx")
    found = read(tmp_path / "s.xlsx")
    assert ([each.name for each in found.evenings], found.says("'Jegyzet' was left out")) == (["Döntő"], True)


def test_a_formula_with_no_value_or_an_error_is_not_a_blank(tmp_path):
    book = openpyxl.Workbook()
    for row in (
        ["#", "A", "B", "C"],
        [1, 2, -1, -1],
        [2, "=-C3-D3", 10, -5],
        [3, "#REF!", 8, -4],
        [4, -4, -4, 8],
        ["total", *(f"=SUM({each}2:{each}5)" for each in "BCD")],
    ):
        book.active.append(row)
    book.save(tmp_path / "s.xlsx")
    found = read(tmp_path / "s.xlsx", cells=Cells.CHANGES)
    assert [each.status for each in found.verdicts] == ["ok", "unreadable", "unreadable", "ok"]
    assert found.says("formulas with no value, in B3, B6, C6, D6")


def test_a_struck_out_row_does_not_count(tmp_path):
    book = openpyxl.Workbook()
    for row in ["A", "B", "C"], [2, -1, -1], [-5, 10, -5], [-4, -4, 8]:
        book.active.append(row)
    for struck, bold in zip(book.active[3], book.active[4], strict=True):
        struck.font, bold.font = Font(strike=True), Font(strike=False, bold=True)
    book.save(tmp_path / "s.xlsx")
    first, second, third = read(tmp_path / "s.xlsx", cells=Cells.CHANGES).scores
    assert (first, third) == ([2, -1, -1], [-4, -4, 8])
    assert "~-5~" in second


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_damaged_workbook_gets_a_verdict(tmp_path, kind, capfd):
    random, whole = Random(3), (Path(__file__).with_name("workbooks") / f"season.{kind}").read_bytes()
    refused = [read(tmp_path / "s", damaged(whole, random)).verdicts[0].status == "unreadable" for _ in range(15)]
    assert any(refused)
    assert capfd.readouterr().err == ""


def test_a_cell_in_the_far_corner_does_not_fill_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "s.xlsx")
    assert "limit" in read(tmp_path / "s.xlsx").scores[0]
