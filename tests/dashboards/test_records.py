"""A club's records on the pages, without a browser: questions, corrections, money and backups."""

from decimal import Decimal

import polars as pl
import pytest
from streamlit.testing.v1 import AppTest

from dashboards.components.tables import to_csv
from dashboards.records.backups import _made_now
from pipelines.club.corrections import open_evening, stored_evenings
from pipelines.club.questions import open_questions
from pipelines.ledger.backup import back_up_nightly
from tests.dashboards.pages import draw_page, open_page
from tests.helpers import ROOT
from tests.night import create_cup

POINTS = "date,Zoltán,Ágnes,Cili\n2019-01-04,2,-1,-1\n2019-01-04,-5,10,-5\n2019-01-04,-4,-4,8\n"
MONEY = "Ede,Flóra,Gál\n-50,100,-50\n400,-200,-200\n-250,-250,500\n100,-50,-50\n-100,200,-100\n"
FIVE_TAKE_TURNS = """date,declarer,contract,stake,Zoltán,Ágnes,Cili,Csaba,Vendég
2019-02-01,Zoltán,parti,0.05,2,-1,-1,,
2019-02-01,Ágnes,ulti,0.05,,20,-10,-10,
2019-02-01,Cili,félkezes,0.25,,,6,-3,-3
2019-02-01,Csaba,betli,0.25,-5,,,10,-5
2019-02-01,büntetés,,0.25,-2,1,1,,
2019-02-01,Vendég,parti,0.25,-1,-1,,,2
"""


@pytest.fixture
def store(ulti, tmp_path):
    def bring_in(text, name="friday.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        ulti("ingest", tmp_path / name)

    return bring_in


def screen(page="data", **address):
    app = AppTest.from_file(ROOT / "dashboards" / "app.py", default_timeout=180)
    app.query_params.update(address)
    return app.switch_page(f"screens/{page}.py").run()


def text_of(app):
    return " ".join(each.proto.body for each in app.get("html"))


def labelled(widgets, label):
    return next(each for each in widgets if label in each.label)


def press(app, label):
    return text_of(labelled(app.button, label).click().run())


def test_a_question_shows_each_reading_and_takes_one_answer(store, folder, sql):
    store(MONEY)
    first, second = screen(), screen()
    assert all(each in text_of(first) for each in ("Ede <b>+2</b>", "Ede <b>+100</b>"))
    labelled(first.number_input, "Or a point is worth").set_value(25).run()
    assert "accepted: 5" in press(first, "Use this stake")
    assert "answered already" in press(second, "50")
    assert sql("SELECT total, money FROM league WHERE player = 'Ede'") == [(4, 100)]
    assert open_questions(folder) == []


def test_all_of_a_file_means_the_imports_that_were_in_sight(store, sql):
    store(POINTS)
    store("date,Ede,Flóra,Gál\n2019-01-11,10,-5,-5\n2019-01-11,-1,2,-1\n")
    app = screen()
    labelled(app.selectbox, "Take an import back").set_value("import-1").run()
    assert all(day in text_of(app) for day in ("2019-01-04", "2019-01-11"))
    store("date,Huba,Ida,Jenő\n2019-01-18,-2,-2,4\n")
    assert "Deals that are gone: 5" in press(app, "Take back all 2")
    assert sql("SELECT day::VARCHAR FROM deals") == [("2019-01-18",)]


def test_a_join_from_a_stale_screen_changes_nothing(store, folder):
    store(POINTS)
    store("date,Zoltan,Ede,Gál\n2019-01-11,10,-5,-5\n")
    app = screen("players")
    folder.players.write_text("Gál = Cili\n", encoding="utf-8")
    assert "nothing was done" in press(app, "Join")
    assert "Zoltan" not in folder.players.read_text(encoding="utf-8")
    press(app, "Join")
    assert "Zoltán = Zoltan" in folder.players.read_text(encoding="utf-8")


def test_a_correction_changes_only_what_was_touched(store, folder, sql):
    store(FIVE_TAKE_TURNS)
    facts = """SELECT COLUMNS('^(player_|score_|dealer|contract|declarer$|stake|words|kontras|made|evidence)')
        FROM deals ORDER BY ALL"""
    (evening,) = stored_evenings(folder)
    deals, league, rows = sql(facts), sql("FROM league ORDER BY ALL"), open_evening(folder, evening).typed.rows
    first, second = screen(task="correct"), screen(task="correct")
    assert labelled(first.button, "Save").disabled
    for app, day in (first, "2019-02-08"), (second, "2019-02-15"):
        app.main.date_input[0].set_value(day).run()
    assert "Done." in press(first, "Save")
    refusal = press(second, "Save")
    assert "nothing was saved" in refusal
    assert sql("SELECT DISTINCT day::VARCHAR FROM deals") == [("2019-02-08",)]
    assert (sql(facts), sql("FROM league ORDER BY ALL")) == (deals, league)
    assert open_evening(folder, evening).typed.rows == rows


def test_money_is_exact_guests_come_last_and_estimates_are_named(store, sql):
    store(FIVE_TAKE_TURNS)
    english, hungarian = open_page("players"), open_page("players", lang="hu")
    assert '<td class="number">−1.5</td>' in english
    assert '<td class="number">−1,5</td>' in hungarian
    assert english.index(">Zoltán</td>") < english.index("<td></td><td>Vendég")
    assert labelled(screen("players").selectbox, "Player").options[-5:] == [
        "Ágnes",
        "Cili",
        "Csaba",
        "Vendég",
        "Zoltán",
    ]
    assert any("The sheet does not say" in each.proto.spec for each in screen("players").get("plotly_chart"))
    assert "No stored deal fits" not in open_page("deals", of="seat", is_role="declaring", is_doubled="?")
    assert "No stored deal fits" in open_page("deals", of="seat", is_role="declaring", is_doubled="false")
    assert "4 of the 5 recorded deals" in open_page("contracts")
    pages = " ".join(open_page("deals", deal=str(deal)) for (deal,) in sql("SELECT deal_id FROM deals"))
    assert all(each in pages for each in ("The sheet says “félkezes”", "The sheet does not tell"))


def test_a_dealer_who_pays_is_shown(store):
    store("dealer,Anna,Béla,Cili,Dóra\nDóra,6,-2,-2,-2\nAnna,-5,15,-5,-5\n")
    assert "<span>Anna</span><b>−5</b><span>Dealer</span>" in open_page("deals")


def test_a_download_has_no_trailing_zeros():
    money = pl.Series("money", [Decimal(140), Decimal("0.75"), Decimal("-10.5"), Decimal(0), None], pl.Decimal(18, 4))
    assert to_csv(money.to_frame()).decode("utf-8-sig").split() == ["money", "140", "0.75", "-10.5", "0"]


def test_a_backup_is_restored_over_a_damaged_ledger(store, folder, sql):
    store(POINTS)
    assert "No nightly backup" in open_page("data", task="backup")
    back_up_nightly(folder)
    assert "The last nightly backup was made" in open_page("data", task="backup")
    backup = _made_now(folder)
    folder.ledger.write_bytes(b"rubbish" * 1000)
    app = screen()
    assert "The ledger is damaged" in text_of(app)
    app.file_uploader[0].set_value(("club.zip", backup, "application/zip")).run()
    assert labelled(app.button, "Restore this backup").disabled
    app.checkbox[0].check().run()
    assert "now those of club.zip" in press(app, "Restore this backup")
    assert sql("SELECT count(*) FROM deals") == [(3,)]


def test_my_page_lists_the_debts_of_every_rule_set(ulti, tmp_path):
    for day, rules, stake in ("2026-03-06", "rablo", 170), ("2026-03-13", "basic", 230):
        (file := tmp_path / f"{rules}.csv").write_text(
            f"Stake: {stake}\ndate,declarer,contract,Ede,Feri,Gergő\n{day},Ede,parti,2,-1,-1\n"
        )
        ulti("ingest", file, "--rules", rules)
    shown = open_page("me", name="Feri", rules="rablo")
    assert ">170<" in shown and ">230<" in shown


def test_the_league_opens_a_tournament_by_percentage_on_that_ranking(folder, ulti, tmp_path):
    rows = "2026-03-14,1,2,-1,-1\n2026-03-14,2,10,-5,-5\n"
    for name, text in ("A,B,C", rows), ("D,E,F", rows.replace("2,-1,-1", "8,-4,-4")):
        (file := tmp_path / f"{name[0]}.csv").write_text(f"date,board,{name}\n{text}")
        ulti("ingest", file, "--cells", "changes")

    def ranking():
        return next(each.value for each in draw_page("players").get("button_group") if "Percentage" in each.options)

    assert ranking() == "gain"
    create_cup(folder, list("ABCDEF"), ranking="matchpoints")
    assert ranking() == "matchpoints"
