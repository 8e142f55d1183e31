"""Files as people save and type them."""

import gzip
import io
import json
import sqlite3
import zipfile
from datetime import date
from random import Random

import pytest
import xlsxwriter

from tests.helpers import SWEEP_HANDS, beaten_seven, dated, sweep, verdict_of, write_records
from ulti_core import verify_file
from ulti_core.errors import Unreadable
from ulti_core.game.cards import CARDS
from ulti_core.game.spelling import read_cards
from ulti_core.records.dates import parse_time
from ulti_core.records.privacy import keepable
from ulti_core.records.sheets import Cells
from ulti_core.records.verify import Verifier
from ulti_core.rules import load_rules
from ulti_core.rules.contracts import parse_bid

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


def verdicts_of(path, data, **options):
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    notes = []
    return [each for chunk in Verifier(**options).verify(path, notes) for each in chunk], notes


def scores_of(path, data, **options):
    return [each.scores if each.status == "ok" else each.message for each in verdicts_of(path, data, **options)[0]]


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
    assert verdicts_of(tmp_path / "sheet", data)[1] == []
    assert scores_of(tmp_path / "sheet", data) == CHANGES


def test_the_outside_sheet_as_a_workbook_gives_its_expected_verdicts(tmp_path, cases):
    rows = (line.split(",") for line in (cases / "sheets" / "clean.csv").read_text().splitlines())
    verdicts, _ = verdicts_of(tmp_path / "sheet.xlsx", workbook(rows))
    expected = json.loads((cases / "sheets" / "expected.json").read_text())["clean.csv"]
    assert [{"status": each.status, "scores": each.scores} for each in verdicts] == expected


def test_a_sheet_that_can_be_read_either_way_is_refused_until_it_is_told(tmp_path):
    data, path = "A,B,C\n2,-1,-1\n4,-2,-2\n", tmp_path / "s.csv"
    assert "--cells" in scores_of(path, data)[0]
    assert scores_of(path, data, cells=Cells.TOTALS) == [[2, -1, -1]] * 2
    assert scores_of(path, "#," + data.replace("\n", "\n1,", 2) + "total,6,-3,-3") == [[2, -1, -1], [4, -2, -2]]


def test_a_wrong_total_is_reported_and_an_unbalanced_row_is_a_mismatch(tmp_path):
    verdicts, notes = verdicts_of(tmp_path / "s.csv", SHEET.replace("4,4,-8", "4,4,-9") + "összesen,,,,,,,41,-33,-7")
    assert [each.status for each in verdicts] == ["ok"] * 4 + ["score_mismatch"]
    assert "the deals add up to [41, -33, -9]" in notes[-1]


def test_four_players_keep_their_columns_and_the_dealer_sits_out(tmp_path):
    data = (
        "declarer,contract,failed,A,B,C,D\nB,ulti,,*,10,-5,-5\nA,betli,betli,-10,0,5,5\nD,parti,,-1,-1,,2\n,,,0,0,0,0\n"
    )
    verdicts, _ = verdicts_of(tmp_path / "s.csv", data)
    assert [each.scores for each in verdicts] == [[0, 10, -5, -5], [-10, 0, 5, 5], [-1, -1, 0, 2], [0, 0, 0, 0]]
    assert [each.deal.players[3] for each in verdicts] == ["A", "B", "C", "D"]
    assert [each.evidence for each in verdicts] == ["outcome"] * 3 + ["points"]


def test_without_a_column_of_failures_the_points_show_them(tmp_path):
    verdicts, _ = verdicts_of(tmp_path / "s.csv", "declarer,contract,A,B,C\nA,ulti,-14,7,7\nB,ulti,-5,10,-5\n")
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
    assert any(cause in str(each) for each in scores_of(tmp_path / "s.csv", SHEET.replace(old, new)))


def test_a_typed_deal_takes_names_and_any_spelling(tmp_path):
    assert scores_of(tmp_path / "typed", TYPED) == [[24, -12, -12]]  # the doubled 40-100, and the ulti
    assert scores_of(tmp_path / "typed.toml", TYPED.replace("♥", "piros ").replace("♠", "zöld ").encode("cp1250")) == [
        [24, -12, -12]
    ]


def test_a_bad_record_never_stops_its_file(tmp_path):
    good = json.dumps(sweep())
    typed_deal = TYPED[TYPED.index("[[deal]]") :]
    for data in (
        f"{good[:50]}\n{good}\n",
        f'[{{"auction": [1,]}},\n{json.dumps(sweep(), indent=1)}]',
        TYPED.replace("trump =", "trump") + typed_deal,
    ):
        assert [each.status for each in verdicts_of(tmp_path / "log", data)[0]] == ["unreadable", "ok"]


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("piros ász, tök X, Zöld VII, MAKK filkó", "HA BT L7 AO"),
        ("PÁ Pa TT ZF M8-as", "HA HU BT LO A8"),
        ("ace of hearts; Q♦ 10♣", "HA BO AT"),
        ("pirosalsó tök 10-es", "HU BT"),
        ("♦A 10 K (LA és L8)", "BA BT BK LA L8"),
        ("7H KB TA", "H7 BK AT"),
        ("♥AK10 ♠7", "HA HK HT L7"),
    ],
)
def test_cards_as_people_spell_them(text, cards):
    (found,) = read_cards([text])
    assert [CARDS[card] for card in found] == cards.split()


def test_an_ambiguous_card_is_settled_by_the_deal_or_refused():
    assert read_cards(["Pa PA PF"]) == [[3, 7, 4]]
    assert read_cards(["piros a, piros ász, tök a"]) == [[3, 7, 11]]
    with pytest.raises(Unreadable, match="alsó or ász"):
        read_cards(["Pa PK"])
    with pytest.raises(Unreadable, match="tök or ten"):
        read_cards(["H7 7B TA"])


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("passz", "parti"),
        ("Piros színjáték", "piros parti"),
        ("ulti húsz-száz piros", "piros 20-100 ulti"),
        ("piros 40 100 piros ultimó", "piros 40-100 ulti"),
        ("Terítettbetli", "teritett betli"),
        ("piros betli", "rebetli"),
        ("szín nélküli durchmarsch", "szintelen durchmars"),
        ("redurchmars", "redurchmars"),
        ("4ász ulti", "ulti negyasz"),
        ("terített duri ulti", "ulti teritett durchmars"),
    ],
)
def test_contracts_as_people_spell_them(words, name):
    assert parse_bid(words).name == name


def test_passz_is_refused_where_it_could_be_either():
    assert "pass or the lowest bid" in verdict_of(sweep("passz"), "ulti120").message


@pytest.mark.parametrize(
    "text",
    ["2026. 03. 13.", "13.03.2026", "2026/3/13", "3/13/2026", "13 Mar 2026", "2026. március 13., péntek", "46094"],
)
def test_dates_as_people_write_them(text):
    assert parse_time(text) == "2026-03-13"


def test_a_mismatch_and_an_illegal_record_name_the_house_rule_that_explains_them(tmp_path):
    cheap = [sweep("40-100", scores=[2 * (3 + 2), -5, -5])] * 3
    verdicts, notes = verdicts_of(tmp_path / "a.jsonl", "\n".join(map(json.dumps, cheap)))
    assert "3 of 3 mismatches vanish if 40-100 is worth 3" in notes[0]
    assert "40-100 made +8; silent ulti made +4" in verdicts[0].message
    _, notes = verdicts_of(tmp_path / "b.jsonl", json.dumps(sweep("negytizes")))
    assert "1 of 1 illegal records vanish with contracts.four_tens = true" in notes[0]


def test_ultiarena_reads_the_same_from_json_and_sqlite_and_leaves_the_file_alone(tmp_path):
    assert scores_of(tmp_path / "game", json.dumps(ARENA)) == [[5, -15, 10]]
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
    assert cause in scores_of(tmp_path / "log", data)[0]


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", b" " * (100 << 20))
    assert "limit" in next(verify_file(tmp_path / "big.xlsx")).message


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
        rules = load_rules("ulti120" if trial % 10 == 0 else "rablo")
        (tmp_path / "log").write_bytes(damaged(originals[trial % len(originals)], random))
        for verdict in verify_file(tmp_path / "log", rules, explain=trial % 20 == 0):
            statuses.add(verdict.status)
            assert (verdict.status == "ok") != bool(verdict.message)
            json.dumps(verdict.summary(), default=str).encode()
    assert statuses == {"ok", "score_mismatch", "illegal", "unreadable"}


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
    assert scores_of(tmp_path / "s.csv", data) == THREE


def test_a_second_header_brings_its_own_players(tmp_path):
    verdicts, _ = verdicts_of(tmp_path / "s.csv", POINTS + "#,C,D,A\n1,10,-5,-5\n2,-1,2,-1\n")
    assert [each.deal.players for each in verdicts] == [("A", "B", "C")] * 3 + [("C", "D", "A")] * 2


def test_running_totals_that_may_have_restarted_are_not_guessed(tmp_path):
    data = "date,A,B,C\n2026-03-13,2,-1,-1\n,-3,-6,9\n,1,-8,7\n,0,-6,6\n,4,-2,-2\n2026-03-20,10,-5,-5\n,9,-3,-6\n"
    *_, doubtful, last = scores_of(tmp_path / "s.csv", data, cells=Cells.TOTALS)
    assert ("go on here or start again" in doubtful, last) == (True, [-1, 2, -1])


@pytest.mark.parametrize(
    ("row", "result"),
    [
        ("A,tök ulti,ulti,ulti:B,—,,34,-17,-17", [34, -17, -17]),
        ("A,ulti,ulti:B parti:C,,,,20,-10,-10", [20, -10, -10]),
        ("A,parti,,,parti,ellen100,-4,2,2", [-4, 2, 2]),
        ("A,parti,,,,bukott ulti,-6,3,3", [-6, 3, 3]),
        ("A,parti,,,,100 - ulti,8,-4,-4", "not a list of silent bonuses"),
        ("A,betli,kontra,,bukott,,-20,10,1O", "not a whole number"),
    ],
)
def test_a_rows_words(tmp_path, row, result):
    data = f"declarer,contract,kontra,rekontra,failed,silent,A,B,C\n{row}\nB,betli,,,,,-5,10,-5\nC,betli,,,,,-5,-5,10"
    first, *others = scores_of(tmp_path / "s.csv", data, cells=Cells.CHANGES)
    assert others == [[-5, 10, -5], [-5, -5, 10]]
    assert result in first if isinstance(result, str) else first == result


def test_a_sheet_that_does_not_show_how_a_deal_ended_adds_no_made_contract(tmp_path):
    verdicts, _ = verdicts_of(
        tmp_path / "s.csv",
        "declarer,contract,A,B,C\nA,ulti,,,\nA,40-100 ulti,2,-1,-1\nB,betli,-5,10,-5\n",
        cells=Cells.CHANGES,
    )
    assert [(each.status, each.evidence) for each in verdicts] == [
        ("unreadable", None),
        ("score_mismatch", "points"),
        ("ok", "outcome"),
    ]


def test_a_field_in_another_letter_case_is_not_an_unknown_one():
    assert verdict_of(sweep(Scores=[0, 0, 0], remark=1)).status == "score_mismatch"


@pytest.mark.parametrize("text", ["26-03-13", "03/04/2026", "March 2026", "13.03.26"])
def test_a_date_that_could_be_two_is_refused(text):
    with pytest.raises(Unreadable):
        parse_time(text)


def test_personal_data_of_other_shapes_is_blanked():
    assert "Pixel" not in keepable('{"device": {"kind": "phone", "model": "Pixel"}, "agent": null}')
    assert "10.9" not in keepable('"10.9.8.6", "agent": null}')


def test_a_sheet_with_both_silent_hundreds_is_paid_for_the_dearer_as_a_played_deal_is(tmp_path):
    (tmp_path / "s.csv").write_text('declarer,contract,failed,silent,A,B,C\nA,ulti,,"40-100, 20-100",16,-8,-8\n')
    (verdicts,) = Verifier(load_rules("ultiarena")).verify(tmp_path / "s.csv", [])
    assert [each.status for each in verdicts] == ["ok"]
