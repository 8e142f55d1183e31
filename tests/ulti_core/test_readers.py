"""Files as people save and type them."""

import gzip
import json
import pickle
from random import Random

import pytest

from tests.helpers import sweep, verdict_of
from tests.sample_files import ARENA, TYPED, damaged, database, samples
from tests.ulti_core.sheets import read
from ulti_core import verify_file
from ulti_core.errors import RulesError, Unreadable
from ulti_core.records.privacy import keepable
from ulti_core.records.sheets.grids import read_text
from ulti_core.rules import load_rules
from ulti_core.text.languages import in_language


def test_a_bad_record_never_stops_its_file(tmp_path):
    good = json.dumps(sweep())
    typed_deal = TYPED[TYPED.index("[[deal]]") :]
    for data in (
        f"{good[:50]}\n{good}\n",
        f'[{{"auction": [1,]}},\n{json.dumps(sweep(), indent=1)}]',
        TYPED.replace("trump =", "trump") + typed_deal,
    ):
        assert [each.status for each in read(tmp_path / "log", data).verdicts] == ["unreadable", "ok"]


def test_ultiarena_reads_the_same_from_json_and_sqlite_and_leaves_the_file_alone(tmp_path):
    assert read(tmp_path / "game", json.dumps(ARENA)).scores == [[5, -15, 10]]
    (tmp_path / "only").mkdir()
    before = database(tmp_path / "only" / "games.db", ARENA)
    assert [each.scores for each in verify_file(tmp_path / "only" / "games.db")] == [[5, -15, 10]]
    assert [path.read_bytes() for path in (tmp_path / "only").iterdir()] == [before]


def test_personal_data_is_blanked_wherever_a_record_is_cut():
    nested = ARENA | {"players": json.dumps(ARENA["players"])}
    for text in json.dumps(ARENA), json.dumps(nested), json.dumps(ARENA, indent=1), repr(ARENA):
        for end in range(len(text) + 1):
            assert not any(secret in keepable(text[:end]) for secret in ("203.", "Secret", "(a,"))
        assert "u2" in keepable(text)
        assert "transcript" in keepable(text)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('{"auction": [], "x": ' + "[" * 5000 + "]" * 5000 + "}", "nested deeper"),
        (json.dumps(sweep(id="x")).replace("{", '{"pad": "' + "x" * 2**21 + '",', 1), "larger than the limit"),
        (json.dumps(sweep(auction=[{"seat": 0, "pass": True}] * 1000)), "longer than the limit"),
        (gzip.compress(b"{" + b" " * (200 << 20), mtime=0), "limit"),
        ("[[deal]]\nx = " + "[" * 5000, "nested deeper"),
    ],
    ids=range(5),
)
def test_limits_are_refused_by_name(tmp_path, data, cause):
    assert cause in read(tmp_path / "log", data).scores[0]


def test_damaged_input_gets_verdicts_and_never_a_traceback(tmp_path):
    random, originals, statuses = Random(1), samples(tmp_path), set()
    for trial in range(1800):
        if originals[trial % len(originals)].startswith(b"PK") and trial > 150:
            continue  # each workbook takes a process
        rules = load_rules("ulti120" if trial % 10 == 0 else "rablo")
        (tmp_path / "log").write_bytes(damaged(originals[trial % len(originals)], random))
        for verdict in verify_file(tmp_path / "log", rules, explain=trial % 20 == 0):
            statuses.add(verdict.status)
            assert (verdict.status == "ok") != bool(verdict.message)
            assert (
                verdict.status == "ok" or in_language(verdict.message, "hu").partition(": ")[2] not in verdict.message
            )
            json.dumps(verdict.summary(), default=str).encode()
    assert statuses == {"ok", "score_mismatch", "illegal", "unreadable"}


def test_a_field_in_another_letter_case_is_not_an_unknown_one():
    assert verdict_of(sweep(Scores=[0, 0, 0], remark=1)).status == "score_mismatch"


def test_a_verdict_can_be_sent_to_another_process():
    verdict = pickle.loads(pickle.dumps(verdict_of(sweep(remark=1))))
    assert (verdict.status, verdict.entry.body.trump) == ("ok", "B")


def test_personal_data_of_other_shapes_is_blanked():
    assert "Pixel" not in keepable('{"device": {"kind": "phone", "model": "Pixel"}, "agent": null}')
    assert "10.9" not in keepable('"10.9.8.6", "agent": null}')


@pytest.mark.parametrize("line", ["{key} = 1", "[{key}]", "x = {{ y = 1, {key} = 1 }}"])
@pytest.mark.parametrize("part", ["a", '"a"', " 'a' "])
def test_a_toml_key_without_end_is_refused_before_it_is_parsed(tmp_path, line, part):
    text = line.format(key=".".join([part] * 20_000))
    assert "dotted parts" in read(tmp_path / "log", f"[[deal]]\n{text}").scores[0]
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(RulesError, match="dotted parts"):
        load_rules(tmp_path / "ours.toml")


def test_a_guest_of_ultiarena_has_a_name(tmp_path):
    guest = ARENA | {"players": [ARENA["players"][0] | {"user_id": None}, *ARENA["players"][1:]]}
    assert read(tmp_path / "game", json.dumps(guest)).verdicts[0].deal.players == ("(guest)", "u1", "u2")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1250"])
def test_a_few_letters_are_enough_to_tell_the_encoding(tmp_path, encoding):
    found = read(tmp_path / "s.csv", "Győző;Ödön;Éva\n2;-1;-1\n".encode(encoding))
    assert found.evenings[0].players == ("Győző", "Ödön", "Éva")


def test_slips_that_would_lose_a_kontra_a_deal_or_a_correction_do_not_pass(tmp_path):
    doubled = sweep(kontra=[{"seat": 1, "part": "parti"}])
    doubled.pop("kontras", None)
    assert "write `kontras`" in read(tmp_path / "a.jsonl", json.dumps(doubled)).verdicts[0].message
    assert len(read(tmp_path / "a.toml", "[[deal]]\nid = 1\n[[deals]]\nid = 2\n").verdicts) == 2
    (sheet,) = read_text("<table><tr><td>2<td>8<sup>1</sup><td>3<sup>rd</sup></table>")
    assert sheet.grid == [(1, ["2", "8~1~", "3rd"])]
    styles = "<style>.all .b { color: red } .all .s1, tr.void td { text-decoration: line-through }</style>"
    for struck in 'style="text-decoration: line-through"', 'class="b s1"', 'class="void"':
        with pytest.raises(Unreadable, match=r"struck out \(rows: 1\)"):
            read_text(f'{styles}<table><tr {struck}><td>1<td>2<tr class="all"><td class="b">3</table>')
    with pytest.raises(Unreadable, match=r"struck out \(rows: 1, 4\)"):
        read_text("<h2><s>Tét: 50 Ft</s></h2><table><tr><td>1<tr><td>2<td><s></s><tr><td><del>1</del>2</table>")


@pytest.mark.parametrize(
    "evening",
    [
        "<h2>{day}</h2><p>Tét: <b>{stake}</b> Ft</p><table>{rows}</table>",
        "<div>{day}<br>Tét: {stake} Ft</div><table>{rows}</table>",
        "<p>Tét: {stake} Ft<table><caption>{day}</caption>{rows}</table>",
        "<p><b>{day}</b></p><table>{rows}</table>Tét: {stake} Ft<hr>",
    ],
)
def test_the_text_around_a_pages_tables_gives_their_dates_and_stakes(tmp_path, evening):
    rows = "<tr><th>Felvevő<th>Bemondás<th>A<th>B<th>C<tr><td>A<td>ulti<td>10<td>-5<td>-5"
    days = {"2026-12-04": 10, "2026-12-11": 50}
    page = "".join(evening.format(day=day, stake=stake, rows=rows) for day, stake in days.items())
    found = read(tmp_path / "s.html", f"<title>Saved 2027-01-01</title>{page}")
    assert ([each.day for each in found.evenings], found.stakes) == (list(days), [10, 50])
