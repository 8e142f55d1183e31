"""Small files that ask for much, and files that are mostly not records."""

import gzip
import io
import json
import os
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from tests.helpers import ROOT, sweep, wait_until, write_records
from tests.ulti_core.sheets import read
from ulti_core.records import extraction, limits
from ulti_core.records.files import json_texts
from ulti_core.records.sheets.grids import read_text, read_workbook
from ulti_core.text.languages import in_language

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PAGE = "<table><tr><td>Anna<td>Béla<td>Cili<tr><td>2<td>-1<td>-1"
ENDLESS_PAGE = "<table>" + "<i></i>" * 1_000_000


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def ods(text, rows, columns, sheets=1):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
    row = f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'
    tables = "".join(f'<table:table table:name="s{each}">{row}</table:table>' for each in range(sheets))
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": f"<doc>{tables}</doc>"})


def xlsx(rows, sheets=1, shared="", prefix=""):
    worksheet = f'<worksheet><dimension ref="A1"/><sheetData>{rows}</sheetData></worksheet>'
    if prefix:
        worksheet = worksheet.replace("<", f"<{prefix}:").replace(f"<{prefix}:/", f"</{prefix}:")
        worksheet = worksheet.replace(">", f' xmlns:{prefix}="main">', 1)
    names = "".join(f'<sheet name="s{each}" sheetId="{each + 1}" r:id="r"/>' for each in range(sheets))
    link = '<Relationships><Relationship Id="r" Type="' + RELATIONS + '/{}" Target="{}"/></Relationships>'
    return zipped(
        {
            "_rels/.rels": link.format("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook xmlns:r="{RELATIONS}"><sheets>{names}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": link.format("worksheet", "worksheets/sheet.xml"),
            "xl/sharedStrings.xml": f"<sst><si><t>{shared}</t></si></sst>",
            "xl/worksheets/sheet.xml": worksheet,
        }
    )


SPARSE = '<row r="1"><c r="A1"><v>1</v></c></row><row r="20000"><c r="BL20000"><v>1</v></c></row>'
SHARING = '<row><c t="s"><v>0</v></c></row>'
GREEDY = {
    "a repeated text": (lambda: ods("x" * 5000, 90_000, 60), "MB of memory"),
    "repeated sheets": (lambda: ods("x", 500, 3, sheets=40), "1,000 rows in all"),
    "many cells": (lambda: ods("x", 500, 60), "10,000 values"),
    "a shared string": (lambda: xlsx(SHARING * 900, shared="x" * 10**6), "MB of memory"),
    "a shorter shared string": (lambda: xlsx(SHARING * 900, shared="x" * 1000), "100,000 characters"),
    "sparse sheets": (lambda: xlsx(SPARSE, sheets=400), "takes longer"),
    "many tables": (lambda: "<table><tr><td colspan=999999 rowspan=999999>x" * 2000, "rows in all"),
    "endless tags": (lambda: ENDLESS_PAGE, "takes longer"),
    "a long CSV": (lambda: "x,y\n" * 2000, "rows in all"),
}


@pytest.mark.parametrize("name", GREEDY)
def test_a_greedy_file_gets_one_message_that_names_the_limit(tmp_path, monkeypatch, capfd, name):
    make, cause = GREEDY[name]
    if "memory" in cause and sys.platform != "linux":
        pytest.skip("the system does not limit memory")
    lower = {"SHEET_ROWS": 1000, "SHEET_CELLS": 10_000, "SHEET_CHARACTERS": 100_000, "READING_MEMORY": 300 << 20}
    if "longer" in cause:
        lower |= {"READING_SECONDS": 0.3, "SECONDS_PER_MEGABYTE": 0}
    for limit, value in lower.items():
        monkeypatch.setattr(limits, limit, value)
    (message,) = read(tmp_path / "file", make()).scores
    assert cause in message
    assert "megengedett" in in_language(message, "hu")
    assert capfd.readouterr().err == ""


def reader_of(process):
    def readers():
        with suppress(psutil.Error):
            return [
                each for each in process.children() if extraction.__name__ in each.cmdline() and each.num_threads() > 1
            ]

    wait_until(readers, seconds=30)
    return readers()[0]


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSEGV])
def test_a_crash_is_not_called_a_limit(tmp_path, blow):
    with ThreadPoolExecutor() as pool:
        found = pool.submit(read, tmp_path / "page", ENDLESS_PAGE)
        reader_of(psutil.Process()).send_signal(blow)
        (message,) = found.result().scores
    assert "stopped unexpectedly" in message
    assert "limit" not in message


def test_the_reader_does_not_outlive_its_parent():
    code = "from ulti_core.records.sheets.grids import read_text; read_text('<table>' + '<i></i>' * 8_000_000)"
    with psutil.Popen([sys.executable, "-c", code], cwd=ROOT) as parent:
        try:
            reader = reader_of(parent)
        finally:
            parent.kill()

    def has_ended():
        try:
            return reader.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(has_ended, seconds=5)


def test_the_reader_imports_nothing_heavy_and_nothing_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "zipfile.py").write_text("raise SystemExit(3)")
    code = f"import sys, ulti_core.child, {extraction.__name__}; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "numba"} & set(modules)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([".", os.environ.get("PYTHONPATH", "")]))
    assert read(tmp_path / "page", PAGE).scores == [[2, -1, -1]]


def test_a_page_gives_its_cells_and_the_text_around_its_tables():
    page = "<h2>Ulti<b>est</b></h2>menu<table><caption>Friday<tr><td colspan=2>A<script>x</script></td>stray<td>B<br>C</table>foot"
    lines = [["Ulti est"], ["menu"], ["Friday"], ["A", "", "B C"], ["foot"]]
    assert read_text(page)[0].grid == list(enumerate(lines, 1))


@pytest.mark.parametrize("prefix", ["", "x"])
def test_formulas_with_no_value_are_found_however_the_xml_is_written(prefix):
    rows = """<row r="2"><c r="B2"><f>1+1</f><v>2</v></c><c r="C2" t="str"><f>""</f><v></v></c></row>
        <row r="4"><c t='n' r='AB4'>\n<f>1&lt;2</f>\n<v />\n</c><c><f t="shared" si="0"/></c></row>
        <row><c t="str"><f>"ő"</f></c></row>"""
    (worksheet,), (note,) = read_workbook(xlsx(rows, prefix=prefix))
    filled = [(line, {place: cell for place, cell in enumerate(row) if cell}) for line, row in worksheet.grid]
    assert filled == [(2, {1: "2"}), (4, {27: "=1<2", 28: "="}), (5, {0: '="ő"'})]
    assert "in AB4, AC4, A5;" in note.text


def test_a_table_keeps_its_place_in_a_worksheet():
    (worksheet,), _ = read_workbook(xlsx('<row r="3"><c r="C3"><v>1</v></c><c r="D3"><v>2</v></c></row>'))
    assert worksheet.grid == [(3, ["", "", "1", "2"])]


JUNK = {
    "an array": "[" + "{}," * 2000 + "{}]",
    "lines": "{}\n" * 2000,
    "gzip": gzip.compress(b"{}\n" * 2000, mtime=0),
    "ids": '{"id": 1}\n' * 2000,
    "no cards": '{"auction": []}\n' * 2000,
    "now and then a record": ("{}\n" * 49 + json.dumps(sweep()) + "\n") * 40,
    "TOML": "[[deal]]\n" * 2000,
    "CSV": "A,B,C\n2,-1,-1\n" + "{},1,x\n" * 2000,
}


@pytest.mark.parametrize("name", JUNK)
def test_a_file_of_junk_is_given_up(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "EXCESS_OF_JUNK", 200)
    *before, last = read(tmp_path / "log", JUNK[name]).scores
    assert "mostly not records" in last
    assert len(before) < (100 if name == "CSV" else 1)


def test_records_before_the_junk_are_kept_and_scattered_junk_stops_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXCESS_OF_JUNK", 120)
    lines = [*["junk"] * 120, *[sweep(), sweep(), "junk"] * 300]
    *kept, last = read(write_records(tmp_path / "log.jsonl", *lines, *["junk"] * 400), explain=False).verdicts
    assert [each.entry.line for each in kept] == list(range(1, len(kept) + 1))
    assert sum(each.status == "ok" for each in kept) == 600
    assert f"from line {len(kept) + 1} on" in last.message


def test_positions_are_not_junk(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXCESS_OF_JUNK", 10)
    assert len(list(json_texts(write_records(tmp_path / "p.jsonl", *[{"hands": [], "contract": "ulti"}] * 300)))) == 300
