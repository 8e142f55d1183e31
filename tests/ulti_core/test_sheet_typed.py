"""Evenings that are typed field by field."""

from decimal import Decimal

import pytest

from tests.sample_files import SHEET
from tests.sample_sheets import MIXED
from tests.ulti_core import test_sheet_habits as habits
from tests.ulti_core.sheets import read
from ulti_core.errors import UltiError
from ulti_core.records.sheets import FIELDS, SheetRow, TypedEvening, TypedRow, judge_typed
from ulti_core.rules import load_rules

RABLO = load_rules()
SHEETS = [
    *(SHEET, MIXED, *habits.TOLD.values(), *habits.FOUR_PLAYERS.values(), *habits.SLIPS.values()),
    *(text for text, _ in habits.IN_MONEY.values()),
    *(habits.ONE_EVENING[name] for name in ("unknown stories", "the hours after midnight", "midnight itself")),
    "declarer;contract;result;A;B;C|A;félkezes ulti;;40;-20;-20|B;ulti;renonsz: C;5;5;-10|C;parti;;-2;-2;4|A;ulti;;22;-11;-11|büntetés;;;;-5;|A;ulti;;10;-5;sok",
    "dealer;declarer;contract;A;B;C;D|B;A;betli;15;-5;-5;-5|;B;ulti;7;-21;7;7|;;;0;-10;0;0",
    "sitter;declarer;contract;failed;A;B;C;D;E|D, E;A;ulti;;;;;;|A;B;betli;;;10;-5;-5;|;E;parti;;;;-1;-1;2|;;;;1;1;1;1;-4",
    "timestamp;origin;board;A;B;C|2026-06-30T22:20:00+09:00;club;7;2;-1;-1",
]  # fmt: skip


def gist(verdict):
    body, deal = verdict.entry.body, verdict.deal
    return (
        *(verdict.id, verdict.status, verdict.evidence, verdict.seat_scores, verdict.parts),
        *(verdict.is_inferred, verdict.is_estimate),
        deal and (deal.players, deal.written, deal.played_at, deal.board, deal.population, deal.match),
        isinstance(body, SheetRow) and (body.stake, body.is_penalty, body.words),
    )


def as_typed(entry):
    cells = entry.cells
    if cells is None:
        row = entry.body
        cells = row.as_written() | dict(zip(row.players, map(str, row.points or ()), strict=False))
    assert cells.keys() <= {*FIELDS, *entry.evening.players}
    return TypedRow(
        {name: cells.get(name, "") for name in FIELDS}, [cells.get(each, "") for each in entry.evening.players]
    )


@pytest.mark.parametrize("text", SHEETS, ids=range(len(SHEETS)))
def test_any_row_of_a_sheet_comes_back_as_the_same_verdict(tmp_path, text):
    found = read(tmp_path / "s.csv", habits.sheet(text))
    (evening,) = found.evenings
    rows = [as_typed(each.entry) for each in found.verdicts]
    again = judge_typed(TypedEvening(list(evening.players), evening.day, rows), RABLO)
    assert list(map(gist, again)) == list(map(gist, found.verdicts))


def test_points_are_worked_out_and_a_row_may_have_its_own_stake():
    rows = [
        TypedRow({"declarer": "anna", "contract": "ultimó", "kontra": "ulti", "sitter": "Béla", "time": "23:50"}),
        TypedRow({"stake": "0,5", "time": "0:10"}, ["", "2", "-1", "-1"]),
    ]
    first, second = judge_typed(TypedEvening(["Anna", "Béla", "Cili", "Dani"], "2026-03-13", rows, Decimal(20)), RABLO)
    assert (first.scores, first.entry.body.stake, first.is_inferred) == ([18, 0, -9, -9], 20, False)
    assert (second.entry.body.stake, second.deal.played_at) == (Decimal("0.5"), "2026-03-14T00:10:00")


def test_nothing_is_guessed():
    rows = [TypedRow({}, ["200", "-100", "-100"])] * 2 + [TypedRow({}, ["400", "-200", "-200"])]
    verdicts = judge_typed(TypedEvening(["total", "Pont", "Ft"], None, rows), RABLO)
    assert [each.scores for each in verdicts] == [[200, -100, -100]] * 2 + [[400, -200, -200]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (TypedRow(), "no scores"),
        (TypedRow({"stake": "sok"}, ["2", "-1", "-1"]), "'sok' is not a stake"),
        (TypedRow({"time": "este"}, ["2", "-1", "-1"]), "'este'"),
        (TypedRow({"sitter": "Zita"}, ["2", "-1", "-1"]), "'Zita'"),
        (TypedRow({}, ["1", "-0.5", "-0.5"]), "not a whole number"),
        (TypedRow({"declarer": "A", "contract": "félkezes ulti"}), "félkezes"),
    ],
)
def test_a_fault_is_named_without_a_file_or_a_line(row, cause):
    (verdict,) = judge_typed(TypedEvening(["A", "B", "C"], None, [row]), RABLO)
    assert (verdict.status, cause in verdict.message, "line" in verdict.message) == ("unreadable", True, False)


@pytest.mark.parametrize(
    ("players", "cause"), [(["A", "B"], "'A', 'B'"), (["A", " ", "C"], "column 2"), (["Feri", "B", "feri"], "'Feri'")]
)
def test_bad_names_are_named(players, cause):
    with pytest.raises(UltiError, match=cause):
        judge_typed(TypedEvening(players, None), RABLO)
