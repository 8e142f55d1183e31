"""Logs, sheets and workbooks for the readers to read."""

import gzip
import io
import json
import sqlite3
from datetime import date

import xlsxwriter

from tests.helpers import SWEEP_HANDS, beaten_seven, dated, sweep, write_records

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
