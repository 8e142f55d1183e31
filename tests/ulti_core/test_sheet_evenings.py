"""Evenings as clubs have them, and rows whose words we do not know. The payments are worked out from the rules."""

from decimal import Decimal
from zoneinfo import ZoneInfo

import pytest

from tests.sample_sheets import DEALS, sheet
from tests.ulti_core.sheets import read
from ulti_core.records.sheets import Cells
from ulti_core.rules import load_rules


@pytest.fixture
def typed(tmp_path):
    return lambda text, **options: read(tmp_path / "s.csv", sheet(text), **options)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ("félkezes ulti;;", "félkezes ulti"),
        ("négy tízes;;", "négy tízes"),
        ("ulti;renonsz: B;", "ulti, renonsz: B"),
        ("ulti;sikerült;B renonszolt", "ulti, B renonszolt"),
    ],
)
def test_a_row_that_balances_counts_and_keeps_its_words(typed, cells, words):
    found = typed(f"declarer;contract;result;remark;A;B;C|A;{cells};7;-14;7|B;betli;;;-5;10;-5")
    first = found.verdicts[0]
    assert (first.status, first.evidence, first.scores, first.entry.body.words) == ("ok", "points", [7, -14, 7], words)
    assert found.says("count as points")


@pytest.mark.parametrize(
    ("rules", "row", "made"),
    [
        ("rablo", "ulti;12;-6;-6", [True, True]),  # a kontra on the parti, or a silent 100
        ("rablo", "ulti;-28;14;14", [False, False]),  # conceded, or both parts doubled
        ("rablo", "betli;-25;5;20", [False]),  # one defender's kontra and the rekontra
        ("rablo", "piros parti;68;-34;-34", None),
        ("basic", "ulti;14;-9;-5", [True, True]),
        ("ulti120", "ulti;14;-7;-7", [True, True]),  # two marriages
    ],
)
def test_without_columns_for_kontras_and_bonuses_any_legal_payment_is_right(typed, rules, row, made):
    (verdict,) = typed(f"declarer;contract;A;B;C|A;{row}", rules=load_rules(rules)).verdicts
    if made is None:
        assert (verdict.scores, "counts these points as written" in verdict.message) == ([68, -34, -34], True)
    else:
        assert (verdict.status, verdict.evidence, verdict.is_inferred) == ("ok", "outcome", True)
        assert [part.made for part in verdict.parts if not part.silent] == made


def test_a_result_in_real_doubt_is_an_estimate(typed):
    # A parti pays nothing if it is made with a kontra against a silent ulti, or lost with a kontra beside one.
    nothing, betli = typed("declarer;contract;A;B;C|A;parti;0;0;0|B;betli;-5;10;-5").verdicts
    assert (nothing.is_estimate, betli.is_estimate) == (True, False)


def test_a_wrong_score_says_which_figure_counts(typed):
    (verdict,) = typed("declarer;contract;kontra;failed;silent;A;B;C|A;ulti;;ulti;;-6;3;3").verdicts
    assert (verdict.scores, "league counts the score by the rules" in verdict.message) == ([-14, 7, 7], True)


@pytest.mark.parametrize(
    "text",
    [
        "tét;A;B;C|0,5;10;-5;-5|5.0E-01;-5;10;-5|20;-4;-4;8|;-4;2;2",
        "Stake: 0.50|date;A;B;C|2026-03-13;10;-5;-5|;-5;10;-5|Stake raised to 20|2026-03-13;-4;-4;8|;-4;2;2",
        "Tét: 0,5 Ft|A;B;C|10;-5;-5|-5;10;-5|Mostantól a tét 20 Ft|-4;-4;8|-4;2;2",
        "Tét: 0,5 Ft|A;B;C;megjegyzés|10;-5;-5|-5;10;-5|-4;-4;8;innentől a tét 20 Ft|-4;2;2",
        "A;B;C|10;-5;-5|-5;10;-5|Tét: 0,5 Ft|-4;-4;8|-4;2;2|1 pont = 20 Ft",
        "tét;felvevő;bemondás;A;B;C|0.5;A;ulti;5;-2.5;-2.5|0.5;B;betli;-2.5;5;-2.5|20;C;40-100;-80;-80;160|20;A;piros parti;-80;40;40",
    ],
)
def test_a_stake_rises_during_the_evening(typed, text):
    found = typed(text)
    assert (found.scores, found.stakes, len(found.evenings)) == (DEALS, [Decimal("0.5")] * 2 + [20] * 2, 1)


@pytest.mark.parametrize("text", ["Tét: 10 Ft|HEAD|A;ulti;sikerült;;;", "HEAD|A;ulti;sikerült;;;|Tét: 10 Ft"])
def test_a_stake_holds_for_points_that_are_left_to_be_worked_out(typed, text):
    assert typed(text.replace("HEAD", "felvevő;bemondás;eredmény;A;B;C")).stakes == [10]


def test_a_later_page_of_running_totals_does_not_count_the_earlier_ones_again(typed):
    found = typed("#;A;B;C|9;19;-14;-5|10;15;-6;-9|11;25;-11;-14|12;24;-12;-12|13;20;-4;-16")
    assert "do not start from zero" in found.scores[0]
    assert found.scores[1:] == [[-4, 8, -4], [10, -5, -5], [-1, -1, 2], [-4, 8, -4]]


@pytest.mark.parametrize("end", ["", "|-3;3;0"])
def test_totals_that_are_carried_to_the_next_page_without_a_label_are_no_deal(typed, end):
    found = typed("2026-03-13|A;B;C|10;-5;-5|-4;8;-4|-1;-1;2|5;2;-7|A;B;C|5;2;-7|-10;5;5|2;-4;2" + end)
    assert (len(found.scores), len(found.evenings)) == (5, 1)


@pytest.mark.parametrize(
    "text", ["Tét: 5 Ft|A;B;C|8;-4;-4|Tét: 50 Ft", "Tét: 5 Ft|A;B;C;remark|8;-4;-4;Múlt héten Tét: 50 Ft"]
)
def test_a_stake_that_no_deal_is_given_is_named(typed, text):
    found = typed(text)
    assert found.stakes == [5] and "Tét: 50 Ft" in " ".join(found.notes)


def test_a_cell_that_is_not_used_is_named(typed):
    found = typed("2026-03-13|idő;tét;kimaradt;A;B;C|este;sok;Zita;10;-5;-5|;;;-5;10;-5")
    assert all(found.says(f"3 ('{text}')") for text in ("este", "sok", "Zita"))
    assert typed("tét;A;B;C|50;20;-10;-10", stake=10).says("'50'")


ROUNDS = "1;1;2;-1;-1;;;|1;1;-5;10;-5;;;|1;2;;;;2;-1;-1|1;2;;;;-4;8;-4|2;1;2;-1;;-1;;|2;1;-5;10;;-5;;|2;2;;;2;;-1;-1|2;2;;;-4;;8;-4"


@pytest.mark.parametrize("second", ["asztal", "megjegyzés"])
def test_each_table_of_each_round_is_an_evening(typed, second):
    found = typed(f"forduló;{second};A;B;C;D;E;F|{ROUNDS}")
    assert ["".join(each.players) for each in found.evenings] == ["ABC", "DEF", "ABD", "CEF"]


def test_a_line_may_begin_a_round(typed):
    found = typed("A;B;C;D;E;F|1. forduló|2;-1;-1;;;|;;;2;-1;-1|2. forduló|-5;10;;-5;;|;;8;;-4;-4")
    assert ["".join(each.players) for each in found.evenings] == ["ABC", "DEF", "ABD", "CEF"]


@pytest.mark.parametrize(
    "text", ["kör;A;B;C|1;10;-5;-5|1;-5;10;-5|2;-4;-4;8|2;-4;2;2", "A;B;C|10;-5;-5|-5;10;-5|2. kör|-4;-4;8|-4;2;2"]
)
def test_rounds_at_one_table_are_one_evening(typed, text):
    found = typed(text)
    assert (found.scores, len(found.evenings)) == (DEALS, 1)


@pytest.mark.parametrize("absent", ["", "0", "-"])
def test_five_who_take_turns_are_one_evening(typed, absent):
    rows = "10;-5;-5;_;_|_;-5;10;-5;_|_;_;-4;-4;8|-4;_;_;2;2".replace("_", absent)
    found = typed(f"A;B;C;D;E|{rows}")
    assert (found.scores, ["".join(each.players) for each in found.evenings]) == (DEALS, ["ABCDE"])
    assert ["".join(each.deal.players) for each in found.verdicts] == ["ABC", "BCD", "CDE", "ADE"]


def test_a_blank_among_running_totals_loses_no_player(typed):
    found = typed("#;A;B;C;D;E|1;-4;2;2;;|2;;6;-6;4;|3;;;-11;-1;10|total;-4;6;-11;-1;10")
    assert found.totals == {"A": -4, "B": 6, "C": -11, "D": -1, "E": 10}


def test_a_deal_that_pays_nothing_counts_though_five_have_zeros(typed):
    found = typed("declarer;contract;A;B;C;D;E|A;ulti;10;-5;-5;0;0|E;parti;0;0;0;0;0|C;betli;0;0;10;-5;-5")
    assert found.scores == [[10, -5, -5], [0, 0, 0], [10, -5, -5]]


def test_a_dealer_who_pays_has_a_fourth_score_and_the_three_keep_their_settlement(typed):
    first, second = typed("dealer;declarer;contract;A;B;C;D|B;A;betli;15;-5;-5;-5|C;B;ulti;7;-21;7;7").verdicts
    assert (first.status, first.deal.players, first.seat_scores) == ("ok", ("A", "C", "D", "B"), (15, -5, -5, -5))
    assert (first.scored.results["scores"][first.row].tolist(), second.scores) == ([10, -5, -5], [7, -21, 7, 7])


def test_a_morning_and_an_evening_are_two_sittings(typed):
    found = typed("date;time;A;B;C|2026-03-13;10:00;10;-5;-5|;10:10;-5;10;-5|;20:00;-4;-4;8|2026-03-13;;-4;2;2")
    assert [(each.entry.evening.number, each.entry.evening.day) for each in found.verdicts] == [(1, "2026-03-13")] * 2 + [(2, "2026-03-13")] * 2  # fmt: skip


@pytest.mark.parametrize(
    ("zone", "played_at"),
    [("Europe/Budapest", "2026-07-01T00:20:00+02:00"), ("America/New_York", "2026-06-30T18:20:00-04:00")],
)
def test_an_instant_falls_on_its_date_in_the_clubs_zone(typed, zone, played_at):
    (verdict,) = typed("timestamp;A;B;C|2026-06-30T22:20:00Z;2;-1;-1", zone=ZoneInfo(zone)).verdicts
    assert (verdict.deal.played_at, verdict.entry.evening.day) == (played_at, played_at[:10])


@pytest.mark.parametrize(
    "text",
    [
        "#;A;B;C|1;10;-5;-5|büntetés: késés;;-20;|2;-5;10;-5|total;5;-15;-10",
        "declarer;contract;A;B;C|A;ulti;10;-5;-5|B;penalty;;-20;|B;betli;-5;10;-5",
        "A;B;C;megjegyzés|10;-5;-5;|0;-20;0;bírság|-5;10;-5;",
        "#;A;B;C|1;10;-5;-5|penalty;10;-25;-5|2;5;-15;-10|total;5;-15;-10",
        "#;A;B;C|1;10;-5;-5|penalty;;-20;|2;5;-15;-10|total;5;-15;-10",
    ],
)
def test_a_penalty_counts_and_need_not_balance(typed, text):
    found = typed(text)
    assert (found.scores, found.notes) == ([DEALS[0], [0, -20, 0], DEALS[1]], [])
    assert ([each.entry.body.is_penalty for each in found.verdicts], len(found.evenings)) == ([False, True, False], 1)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("declarer;contract;A;B;C|A;ulti;5;;|B;betli;;5;|C;40-100;;;4|A;piros parti;-2;;", None),
        ("A;B;C|5;0;0|0;5;0|0;0;4|-2;0;0", Cells.DECLARER),
    ],
)
def test_a_sheet_with_only_the_declarers_result(typed, text, cells):
    found = typed(text, cells=cells)
    assert (found.scores, found.readings[0].cells) == (DEALS, Cells.DECLARER)


RESULTS = "Anna;ulti;5|Béla;betli;5|Cili;40-100;4|anna;piros parti;-2"


@pytest.mark.parametrize("header", ["pont", "eredmény", "Nyeremény"])
def test_one_column_of_results_is_shared_out_among_the_three_who_declare(typed, header):
    text = f"felvevő;bemondás;{header}|{RESULTS}"
    assert typed(text, cells=Cells.DECLARER).scores == DEALS
    assert "--cells declarer" in typed(text).scores[0]


@pytest.mark.parametrize("line", ["Játékosok: Anna, Béla és Cili", "Anna;Béla;Cili", "Players;Anna;Béla;Cili"])
def test_a_line_above_one_column_of_results_names_who_only_defended(typed, line):
    found = typed(f"{line}|declarer;contract;points|Anna;ulti;5|Béla;betli;5", cells=Cells.DECLARER)
    assert found.totals == {"Anna": 5, "Béla": 5, "Cili": -10}


@pytest.mark.parametrize(
    ("line", "rows"),
    [("", "Anna;ulti;5|Béla;betli;5"), ("", f"{RESULTS}|Dani;parti;1"), ("Anna;Béla;Cili;Dani", RESULTS)],
)
def test_one_column_of_results_needs_exactly_three_players(typed, line, rows):
    (message,) = typed(f"{line}|declarer;contract;points|{rows}", cells=Cells.DECLARER).scores
    assert "does not show who defended" in message


def test_the_declarers_result_at_a_table_of_four_needs_the_dealer(typed):
    found = typed("osztó;A;B;C;D|D;5;;;|A;;;4;|;;1;;", cells=Cells.DECLARER)
    assert found.scores[:2] == [[10, -5, -5, 0], [0, -4, 8, -4]]
    assert "sits out" in found.scores[2]


@pytest.mark.parametrize(
    ("header", "cause"), [("Feri;feri;Hanna", "'Feri' stands in two seats"), ("Feri;;Hanna", "column 2 have no")]
)
@pytest.mark.parametrize(("fourth", "score"), [("", ""), (";Ili", ";0")])
def test_a_name_in_two_seats_or_none_is_refused_by_name(typed, header, cause, fourth, score):
    (message,) = typed(f"{header}{fourth}|10;-5;-5{score}|-1;2;-1{score}").scores
    assert cause in message


@pytest.mark.parametrize("star", ["*", " ★"])
def test_a_star_beside_a_score_does_not_make_its_player_sit_out(typed, star):
    found = typed(f"declarer;contract;A;B;C;D|A;ulti;10{star};-5;-5;|B;betli;;10{star};-5;-5")
    assert found.scores == [[10, -5, -5, 0], [0, 10, -5, -5]]
