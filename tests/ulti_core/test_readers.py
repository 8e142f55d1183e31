"""Files as people save and type them."""

import gzip
import io
import json
import pickle
import sqlite3
from datetime import date
from random import Random

import pytest
import xlsxwriter

from tests.helpers import SWEEP_HANDS, beaten_seven, dated, sweep, verdict_of, write_records
from tests.ulti_core.sheets import read
from ulti_core import verify_file
from ulti_core.errors import RulesError
from ulti_core.records.privacy import keepable
from ulti_core.rules import load_rules

SHEET = """date,declarer,contract,kontra,rekontra,failed,silent,Anna,Győző,Örs
2026-03-13,Anna,piros ulti,,,,,20,-10,-10
2026-03-13,Örs,betli,betli:Anna,,betli,,10,5,-15
2026-03-13,Győző,ulti,,ulti,ulti,,19,-38,19
2026-03-13,Anna,parti,,,parti,def 100 -ulti,-12,6,6
2026-03-13,Örs,piros parti,,,conceded,,4,4,-8
"""
CHANGES = [[20, -10, -10], [10, 5, -15], [19, -38, 19], [-12, 6, 6], [4, 4, -8]]
TYPED = f"""players = ["Anna", "Bálint", "Csenge"]
[[deal]]
played_at = 2026-03-13
hands = ["tök: ász 10 király felső alsó 9 8 7; zöld ász; makk disznó", "♥A ♥10 ♥K ♥Q ♥J ♥9 ♠10 ♠K ♠9 ♠8", "{SWEEP_HANDS[2].lower()}"]
auction = [{{seat = "anna", bid = "Negyvenszáz ULTIMÓ"}}, {{seat = "Balint", bid = "passz"}}]
trump = "Tök"
kontras = [{{seat = "Csenge", part = "100"}}]
play = "{sweep()["play"]}"
scores = {{Csenge = -12, Anna = 24, "Bálint" = -12}}
"""
ARENA = {
    "id": "0123456789ab",
    "created_at": 1798000000.5,
    "contract": "betli",
    "trump": None,
    "soloist_seat": 1,
    "seat_gp": [5.0, -15.0, 10.0],
    "players": [{"seat": seat, "kind": "human", "user_id": f"u{seat}", "ip": "203.0.113.7", "device": "Secret/1.0 (a, b)", "agent": None} for seat in range(3)],
    "transcript": {
        "deal": {"hands": [[*range(8, 16), 23, 31], [*range(2, 8), 22, 21, 18, 17], [20, 19, 16, *range(24, 31)]], "talon": [0, 1]},
        "auction": [{"pid": 0, "kind": "pass"}, {"pid": 1, "kind": "bid", "contract": "betli"}, {"pid": 2, "kind": "pass"}, {"pid": 0, "kind": "pass"}],
        "plays": [[0, 23, 0], [1, 17, 0], [2, 16, 0]],
        "kontra": {"betli": [1, 0]},
        "marriages": [],
    },
}  # fmt: skip


def workbook(rows):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "yyyy.mm.dd", "strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number + 1, 1, [date(2026, 3, 13) if cell == "2026-03-13" else cell for cell in row])
    return data.getvalue()


def database(path, *games):
    with sqlite3.connect(path) as connection:
        connection.execute(f"CREATE TABLE games ({', '.join(ARENA)})")
        rows = [
            [json.dumps(each) if isinstance(each, list | dict) else each for each in game.values()] for game in games
        ]
        connection.executemany(f"INSERT INTO games VALUES ({', '.join('?' * len(ARENA))})", rows)
    connection.close()
    return path.read_bytes()


def as_totals(sheet):
    header, *rows = sheet.splitlines()
    totals = [[sum(column) for column in zip(*CHANGES[: end + 1], strict=True)] for end in range(len(rows))]
    return "\n".join(
        [header, *(",".join([*row.split(",")[:-3], *map(str, total)]) for row, total in zip(rows, totals, strict=True))]
    )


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


def samples(tmp_path):
    records = [
        dated(sweep(scores=[8, -4, -4])),
        dated(beaten_seven("ulti", kontras=[{"seat": 1, "part": "ulti"}]), id=2),
    ]
    lines = write_records(tmp_path / "sample", *records).read_bytes()
    (tmp_path / "sample").unlink()
    return [
        lines,
        gzip.compress(lines, mtime=0),
        json.dumps(records, indent=1).encode(),
        TYPED.encode(),
        SHEET.encode(),
        as_totals(SHEET).encode(),
        workbook(line.split(",") for line in SHEET.splitlines()),
        json.dumps(ARENA).encode(),
        database(tmp_path / "sample", ARENA),
    ]


def damaged(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(data) + 1)
        junk = random.choice(
            [
                b"",
                b"null",
                b"-1",
                b"9" * 25,
                b'"',
                b"[",
                b"{}",
                b",",
                b"\n",
                b"\x00",
                b"\xff",
                b"1e999",
                b"\\ud800",
                b"3",
                b"HA",
            ]
        )
        data[start : start + random.choice([0, 1, 1, 2, 4, 30, len(data)])] = junk
    return bytes(data)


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
            assert verdict.status == "ok" or verdict.message.hungarian.partition(": ")[2] not in verdict.message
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
