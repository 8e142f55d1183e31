"""What holds from one row of a sheet to the next: the date, the stake, the players and the order of play."""

import pytest

from tests.sample_sheets import DEALS, sheet
from tests.ulti_core.sheets import read
from ulti_core.records.model import Note
from ulti_core.records.sheets import Cells
from ulti_core.records.sheets.grids import read_text
from ulti_core.records.sheets.sheet import SheetOptions, read_worksheets
from ulti_core.rules import load_rules
from ulti_core.text.decoding import decoded

FIRST, SECOND = "10;-5;-5|-5;10;-5", "-4;-4;8|-4;2;2"


@pytest.fixture
def typed(tmp_path):
    return lambda text, **options: read(tmp_path / "s.csv", sheet(text), **options)


@pytest.mark.parametrize(
    ("between", "day", "stake"),
    [
        ("", "2026-03-13", 20),
        ("2. asztal", "2026-03-13", 20),
        ("Tét: 50 Ft", "2026-03-13", 50),
        ("március 20.", "2026-03-20", 20),
        ("G;g;H|2;-1;-1", "2026-03-13", 20),  # a table that is refused
    ],
)
def test_the_date_and_the_stake_hold_for_the_next_table(typed, between, day, stake):
    found = typed(f"2026.03.13.|Tét: 20 Ft|A;B;C|10;-5;-5|-1;2;-1|{between}|D;E;F|{SECOND}")
    assert (found.evenings[-1].players, found.evenings[-1].day, found.stakes[-1]) == (("D", "E", "F"), day, stake)


def test_a_column_of_dates_does_not_date_a_table_without_one(typed):
    found = typed(f"date;A;B;C|2026-03-13;10;-5;-5|2026-03-20;-5;10;-5|D;E;F|{SECOND}")
    assert [each.day for each in found.evenings] == ["2026-03-13", "2026-03-20", None]


def test_a_sum_that_is_out_of_date_is_no_deal(typed):
    found = typed("#;A;B;C|1;10;-5;-5|2;-20;-20;40|3;5;5;-10|4;2;-1;-1|;-5;-20;25")
    assert (len(found.verdicts), found.says("the total [-5, -20, 25] is wrong")) == (4, True)


@pytest.mark.parametrize(
    "text", ["#;A;B;C|1;10;-5;-5|2;-5;10;-5|3;-4;-4;8|;5;5;-10", "A;B;C|10;-5;-5|-20;-20;40|5;5;-10|2;-1;-1|-5;-20;25"]
)
def test_an_earlier_sum_that_may_be_a_deal_is_refused(typed, text):
    found = typed(text)
    assert "out-of-date sum" in found.scores[-1]
    assert len(found.deals) == len(found.verdicts) - 1


NEWEST_FIRST = {
    "running totals": "#;A;B;C|4;-3;3;0|3;1;1;-2|2;5;5;-10|1;10;-5;-5",
    "changes, and their total": "#;A;B;C|4;-4;2;2|3;-4;-4;8|2;-5;10;-5|1;10;-5;-5|total;-3;3;0",
    "a sum on top": "#;A;B;C|;-3;3;0|4;-4;2;2|3;-4;-4;8|2;-5;10;-5|1;10;-5;-5",
    "a balance below": "#;A;B;C|4;17;-7;-10|3;21;-9;-12|2;25;-5;-20|1;30;-15;-15|start;20;-10;-10",
    "times without a date": "idő;A;B;C|0:20;-3;3;0|23:50;1;1;-2|23:30;5;5;-10|23:10;10;-5;-5",
    "two evenings with their sums": "#;A;B;C|2026-03-20|2;-4;2;2|1;-4;-4;8|total;-8;-2;10|2026-03-13|2;-5;10;-5|1;10;-5;-5|total;5;5;-10",
    "evenings of one deal and of three": "dátum;#;A;B;C|2026-03-20;1;-3;3;0|2026-03-13;3;1;1;-2|;2;5;5;-10|;1;10;-5;-5",
    "only the evenings": "dátum;#;A;B;C|2026-03-20;1;-3;3;0|2026-03-13;1;10;-5;-5|;2;5;5;-10|;3;1;1;-2",
    "only dates": "dátum;A;B;C|2026-03-27;-3;3;0|2026-03-13;1;1;-2|2026-03-13;5;5;-10|2026-03-13;10;-5;-5",
    "totals beside the changes": "#;A;;B;;C;|4;-4;-3;2;3;2;0|3;-4;1;-4;1;8;-2|2;-5;5;10;5;-5;-10|1;10;10;-5;-5;-5;-5",
}  # fmt: skip


@pytest.mark.parametrize("habit", NEWEST_FIRST)
def test_rows_that_run_backwards_are_read_in_the_order_of_play(typed, habit):
    found = typed(NEWEST_FIRST[habit])
    assert found.scores == DEALS
    assert not any(found.says(words) for words in ("wrong", "should be"))


def test_running_totals_whose_order_nothing_shows_are_asked_about(typed):
    found = typed("date;A;B;C|2026-03-20;8;-4;-4|;6;-3;-3|2026-03-13;4;-2;-2|;2;-1;-1", cells=Cells.TOTALS)
    assert (found.question.kind, found.question.rows) == ("order", 4)


@pytest.mark.parametrize(
    "text",
    [
        "date;A;B;C|2026-03-14 00:20;-5;10;-5|2026-03-13 23:50;10;-5;-5",
        "2026-03-13|time;A;B;C|0:20;-5;10;-5|23:50;10;-5;-5",
    ],
)
def test_a_night_that_runs_backwards_has_the_day_of_its_first_deal(typed, text):
    found = typed(text)
    assert [each.deal.played_at for each in found.verdicts] == ["2026-03-13T23:50:00", "2026-03-14T00:20:00"]
    assert [each.day for each in found.evenings] == ["2026-03-13"]


@pytest.mark.parametrize(
    ("line", "numbers", "day"),
    [
        ("Anna hozza a bort 2026.04.01-én", ("", ""), "2026-03-13"),
        ("Bor: 2026.04.01", ("3", "4"), "2026-03-13"),
        ("Kis Kakas 2026.04.01", ("1", "2"), "2026-04-01"),
        ("2. forduló, 2026. április 1., szerda", ("3", "4"), "2026-04-01"),
        ("Dátum: 2026.04.01. szerda", ("3", "4"), "2026-04-01"),
        ("Kis Kakas 2026.04.01", ("", ""), None),
        ("Borkóstoló 2026.04.01-én", ("1", "2"), None),
    ],
)
def test_a_title_dates_the_deals_below_it_and_a_remark_does_not(typed, line, numbers, day):
    third, fourth = numbers
    one, two = ("1", "2") if third else ("", "")
    found = typed(f"2026.03.13.|#;Anna;B;C|{one};10;-5;-5|{two};-5;10;-5|{line}|{third};-4;-4;8|{fourth};-4;2;2")
    assert [each.deal.played_at for each in found.deals] == ["2026-03-13"] * 2 + [day] * 2 * bool(day)
    assert day or "or be a remark" in found.scores[-1]


@pytest.mark.parametrize("title", ["2026.03.13.", "Kis Kakas 2026.03.13."])
def test_a_remark_below_the_title_leaves_its_date(typed, title):
    found = typed(f"{title}|Tagdíj 2026.04.01-ig|A;B;C|{FIRST}")
    assert [each.deal.played_at for each in found.verdicts] == ["2026-03-13"] * 2


@pytest.mark.parametrize(
    "rows", [f"{FIRST}|;Feri;|{SECOND}", "10;-5;-5|5;5;-10|;Feri;|1;1;-2|-3;3;0", f"{FIRST}|;Feri;|{SECOND}|-3;3;0"]
)
def test_a_substitute_gets_the_deals_below_the_name(typed, rows):
    found = typed(f"Anna;Béla;Cili|{rows}")
    assert found.totals == {"Anna": -3, "Béla": 5, "Cili": 0, "Feri": -2}
    assert found.says("Feri plays in place of Béla")


def test_a_substitute_declares_and_the_player_comes_back(typed):
    found = typed(
        "declarer;contract;Anna;Béla;Cili|Anna;ulti;10;-5;-5|;;;Feri;|Feri;betli;-5;10;-5|;;;béla;|Cili;40-100;-4;-4;8"
    )
    assert (found.scores, found.totals["Feri"], found.totals["Béla"]) == (DEALS[:3], 10, -9)


@pytest.mark.parametrize(
    "line", ["Feri;;", ";feri;", ";Cili;", "Béla helyett Feri", ";Feri jön;", ";Feri;|2026.03.20."]
)
def test_deals_whose_players_are_in_doubt_are_refused(typed, line):
    found = typed(f"2026.03.13.|Anna;Béla;Cili|{FIRST}|{line}|{SECOND}")
    assert found.scores[:2] == DEALS[:2]
    assert all("write all the players' names" in each for each in found.scores[2:])


@pytest.mark.parametrize("line", [";Szünet;", "Vacsora;;", "jó lapok jártak;;"])
def test_a_pause_is_no_substitute(typed, line):
    assert typed(f"Anna;Béla;Cili|{FIRST}|{line}|{SECOND}").totals == {"Anna": -3, "Béla": 3, "Cili": 0}


@pytest.mark.parametrize(
    ("name", "title", "is_noted"),
    [("ulti 2026-10-02.csv", "", True), ("ulti.csv", "", False), ("ulti 2026-10-02.csv", "2026.03.13.", False)],
)
def test_a_files_name_gives_no_date_and_a_note_says_so(name, title, is_noted):
    found = list(
        read_worksheets(read_text(sheet(f"{title}|A;B;C|{FIRST}")), SheetOptions(load_rules(), file_name=name))
    )
    assert any(isinstance(each, Note) and "in no season" in each.text for each in found) == is_noted
    assert found[0].evening.day == ("2026-03-13" if title else None)


@pytest.mark.parametrize(
    ("row", "points"),
    [("1.000;-500;-500", [10, -5, -5]), ("2.000 Ft;-1.000,-;-1.000", [20, -10, -10]), ("200.000;-100;-100", None)],
)
def test_a_dot_marks_thousands_where_the_sheet_shows_it(typed, row, points):
    first, *_ = typed(f"A;B;C|{row}|-500;1000;-500|-400;-400;800", stake=100).scores
    assert first == points if points else "not a whole number" in first


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A;B;C;;D;E;F|10;-5;-5;;2;-1;-1|-5;10;-5;;-4;8;-4|-4;-4;8", "side by side"),
        ("#;A;B;C;#;D;E;F|1;10;-5;-5;1;2;-1;-1|2;-5;10;-5;2;-4;8;-4|3;-4;-4;8;3;2;-1;-7", "side by side"),
        ("Név;1;2;3|Anna;10;-5;-4|Béla;-5;10;-4|Cili;-5;-5;8", "players stand in rows"),
        ("Név;első;második;harmadik|Anna;10;-5;-4|Béla;-5;10;-4|Cili;-5;-5;8", "players stand in rows"),
    ],
)
def test_a_layout_that_is_not_read_is_refused_once(typed, text, cause):
    found = typed(text)
    (message,) = found.scores
    assert (cause in message, found.notes) == (True, [])


def test_a_row_of_zeros_does_not_decide_between_changes_and_totals(typed):
    (message,) = typed("A;B;C|-2;-2;4|0;0;0|-4;2;2").scores
    assert "--cells" in message


def test_a_deal_that_pays_nothing_does_not_show_that_totals_start_again(typed):
    found = typed("date;A;B;C|2026-03-13;10;-5;-5|;5;5;-10|;1;1;-2|;-3;3;0|;-1;2;-1|2026-03-20;-1;2;-1|;1;1;-2")
    assert found.question.kind == "restarts"


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_decoded_in_silence(data, caplog):
    assert (decoded(data), caplog.records) == ("", [])
