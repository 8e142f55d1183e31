"""Workbooks. Those in workbooks/ are season.fods as LibreOffice saves it: soffice --headless --convert-to ods season.fods"""

import json
import zipfile
from pathlib import Path
from random import Random

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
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


@pytest.mark.parametrize("place", ["A1", "B2", "A4", "C4"])
def test_struck_out_text_is_never_read_as_if_it_stood(tmp_path, place):
    book, path = openpyxl.Workbook(), tmp_path / "s.xlsx"
    for row in ["Tét: 50 Ft"], ["declarer", "A", "B", "C"], ["A", 2, -1, -1], ["B", -5, 10, -5]:
        book.active.append(row)
    book.active["B3"].font, book.active["F3"].font = Font(strike=False, bold=True), Font(strike=True)
    hidden = book.create_sheet("old")
    hidden["A1"], hidden["A1"].font, hidden.sheet_state = "void", Font(strike=True), "hidden"
    book.save(path)
    assert read(path, cells=Cells.CHANGES, stake=1).scores == [[2, -1, -1], [-5, 10, -5]]
    book.active[place].font = Font(strike=True)
    book.save(path)
    (message,) = read(path).scores
    assert f"struck out (rows: {place[1]})" in message


def test_a_struck_out_part_of_a_cell_is_seen(tmp_path):
    book = openpyxl.Workbook()
    for row in [CellRichText("Tét: ", TextBlock(InlineFont(strike=True), "5"), "20 Ft")], ["A", "B", "C"], [2, -1, -1]:
        book.active.append(row)
    book.save(tmp_path / "s.xlsx")
    (message,) = read(tmp_path / "s.xlsx").scores
    assert "struck out (rows: 1)" in message


def test_struck_out_text_is_seen_in_an_ods_file(tmp_path):
    style = (
        b'<style:style style:name="void"><style:text-properties style:text-line-through-style="solid"/></style:style>'
    )
    season = zipfile.ZipFile(Path(__file__).with_name("workbooks") / "season.ods")
    with season, zipfile.ZipFile(tmp_path / "s.ods", "w") as copy:
        for name in season.namelist():
            xml = season.read(name).replace(b"</office:automatic-styles>", style + b"</office:automatic-styles>")
            copy.writestr(
                name, xml.replace(b"<text:p>10<", b'<text:p><text:span text:style-name="void">10</text:span><')
            )
    (message,) = read(tmp_path / "s.ods").scores
    assert "struck out" in message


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
