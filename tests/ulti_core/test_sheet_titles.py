"""The dates and stakes around a table count only if they are those of its deals."""

import pytest

from tests.ulti_core.sheets import read

TABLE = "A;B;C|10;-5;-5|-1;2;-1|5;5;-10"


@pytest.fixture
def around(tmp_path):
    return lambda text: read(tmp_path / "s.csv", text.format(TABLE).replace("|", "\n"), cells="changes")


def days(found):
    return {each.entry.body.played_at for each in found.deals}


@pytest.mark.parametrize("line", ["Utolsó frissítés: 2027. január 3.", "Közzétéve: 2026-12-14", "Posted 2026-12-14"])
def test_the_date_of_the_page_is_not_that_of_the_evening(around, line):
    assert days(around(f"{line}|{{}}")) == {None}
    assert days(around(f"{line}|Klubest, 2026. december 11.|{{}}")) == {"2026-12-11"}


def test_a_title_is_in_doubt_if_an_earlier_date_stands_under_the_deals(around):
    disputed = around("Ma 2027. január 5. van|{}|Dátum: 2026. december 11.")
    assert ["may give this deal its date" in each for each in disputed.scores] == [True] * 3
    assert days(around("Mikulás kupa 2026. december 4.|{}|2026. december 11.")) == {"2026-12-04"}


def test_a_date_and_a_stake_under_the_last_deal_are_named(around):
    assert around("{}|2026-12-11|Tét: 20 Ft").says("left out: 5 ('2026-12-11'), 6 ('Tét: 20 Ft')")
    with_penalty = around("2026-12-04|x;A;B;C|;10;-5;-5|2026-12-11|büntetés;-10;0;0")
    assert days(with_penalty) == {"2026-12-04", "2026-12-11"}
    assert not with_penalty.says("'2026-12-11'")


@pytest.mark.parametrize(
    ("above", "stake"),
    [
        ("Következő verseny|2027. január 15.|Tét: 50 Ft|2026. december 11.", None),
        ("Következő verseny: 2027. január 15., tét: 50 Ft|2026. december 11.", None),
        ("Tét: 20 Ft|2027. január 15.|Tét: 50 Ft|2026. december 11.", 20),
        ("2026. december 11.|Frissítve: 2026. december 14.|Tét: 50 Ft", 50),
        ("2026. december 4.|Tét: 50 Ft|2026. december 11.", 50),
    ],
)
def test_the_stake_of_a_later_event_is_not_used(around, above, stake):
    assert around(f"{above}|{{}}").stakes == [stake] * 3


@pytest.mark.parametrize("numbered", [True, False])
@pytest.mark.parametrize(
    ("heading", "stake"),
    [
        ("Dátum:;2026-10-09;Tét:;20", 20),
        ("Tét:;20;Dátum:;2026-10-09", 20),
        ("Október 9., szüreti", 10),
        ("Harvest, 9 October", 10),
        ("Október 9., barátságos, tét nélkül", None),
        ("2026. október 9., nincs tét", None),
    ],
)
def test_a_later_heading_gives_its_date_and_stake_however_it_is_written(around, numbered, heading, stake):
    table = "#;A;B;C|1;10;-5;-5|2;-1;2;-1|3;5;5;-10" if numbered else TABLE
    found = around(f"2026. október 2. Tét: 10 Ft|{table}||{heading}|{table}")
    assert [each.day for each in found.evenings] == ["2026-10-02", "2026-10-09"]
    assert found.stakes == [10] * 3 + [stake] * 3


def test_a_heading_with_numbers_dates_the_next_table_of_other_players(around):
    first, second = "#;A;B;C;D|1;10;-5;-5;|2;;2;-1;-1", "#;A;B;C|1;10;-5;-5|2;-1;2;-1"
    found = around(f"Dátum:;2026-10-02;;Tét:;10|{first}||Dátum:;2026-10-09;;Tét:;20||{second}")
    assert [each.day for each in found.evenings] == ["2026-10-02", "2026-10-09"]
    assert found.stakes == [10, 10, 20, 20]


@pytest.mark.parametrize(
    ("heading", "stake"),
    [
        ("tét: 20 Ft, nevezési díj 500 Ft", 20),
        ("nevezés: 500 Ft, tét: 20 Ft", 20),
        ("500 Ft entry fee, stake 20", 20),
        ("nevezési díj 500 Ft", 10),
        ("tét: húsz forint, nevezési díj 500 Ft", None),
        ("húsz forintos alapon", None),
        ("barátságos est", None),
        ("csak pontra", None),
        ("barátságos, tét: 5 Ft", 5),
        ("nem pénzre játszottunk", None),
        ("tét: 20 Ft vagy 50 Ft", None),
    ],
)
def test_a_stake_carries_on_only_if_the_next_heading_is_silent_about_it(around, heading, stake):
    found = around(f"2026. október 2. Tét: 10 Ft|{TABLE}||2026. október 9., {heading}|{TABLE}")
    assert found.stakes == [10] * 3 + [stake] * 3
    assert bool(found.says("does not make the stake clear")) == (stake is None)


@pytest.mark.parametrize(
    ("text", "stakes"),
    [
        ("Next evening: stake 100 Ft|2026-12-11|{}", [None] * 3),
        ("2026-12-11|Tét: 20 Ft|Jövő héten a tét 100 Ft|{}", [20] * 3),
        ("Tét: 20 Ft|{}|From the next deal the stake is 50 Ft|2;-1;-1", [20] * 3 + [50]),
        ("Tét: 20 Ft|{}|Nagy a tét!|2;-1;-1", [20] * 4),
    ],
)
def test_talk_of_a_stake_sets_none(around, text, stakes):
    assert around(text).stakes == stakes


@pytest.mark.parametrize("column", ["match", "asztal"])
@pytest.mark.parametrize("date", ["", "2027-01-05"])
def test_the_label_of_a_penalty_names_no_match_or_table(around, column, date):
    found = around(f"{column};dátum;A;B;C|1;2027-01-05;10;-5;-5|büntetés;{date};;;-5|;;-1;2;-1")
    assert (len(found.evenings), len(found.deals)) == (1, 3)
