"""An organiser's season in Chromium, with no terminal."""

from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.browser import choose, press, settle, visit

pytestmark = pytest.mark.xdist_group("up")

CHANGES = "date,Ede,Flóra,Gál\n2019-01-04,2,-1,-1\n2019-01-04,-5,10,-5\n2019-01-04,-4,-4,8\n2019-01-04,10,-5,-5\n"
TOTALS = """Pénteki ulti;;;;;
Dátum;Felvevő;Bemondás;EDE;Flóra;Gál
2019. 01. 11.;Gál;betli;-5;-5;10
;Flóra;piros parti;-7;-1;8
;EDE;ulti;3;-6;3
"""
MONEY = """when,box,Ede,Flora,Gál
2019-01-18,a,-50,100,-50
2019-01-18,b,400,-200,-200
2019-01-18,c,-250,-250,500
2019-01-18,d,100,-50,-50
2019-01-18,e,-100,200,-100
"""
MISTAKE = "when,box,Ede,Flora,Gál\n2019-01-25,a,16,-8,-8\n2019-01-25,b,-1,2,-1\n2019-01-25,c,-6,-6,12\n"


def upload(page, name, text, encoding="utf-8"):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": text.encode(encoding)}
    )
    expect(page.locator(".reading")).to_be_visible()
    settle(page)


def store(page, outcome):
    press(page, "Store in the warehouse")
    expect(page.locator(".notice").first).to_contain_text(outcome)
    expect(page.locator(".reading")).to_have_count(0)


def delete_row(page, number):
    """The grid is a canvas, which shows no sign of being ready, and which loses a click that comes before that."""
    grid, delete = page.get_by_test_id("stDataFrame"), page.get_by_role("button", name="Delete row(s)")
    for _ in range(10):
        if not delete.count():
            grid.click(position={"x": 15, "y": 35 * number + 17})
        with suppress(AssertionError):
            expect(delete).to_be_attached(timeout=3000)
            break
    delete.click()


def league(page):
    rows = page.locator(".st-key-league tr").all_inner_texts()[1:]
    return [row.split("\t")[1:7] for row in rows]


def test_three_evenings_in_three_layouts_end_in_the_league_table(up, page):
    visit(page, f"{up.dashboard}/data")
    upload(page, "first.csv", CHANGES)
    expect(page.locator(".standings")).to_have_text("Ede +3 · Flóra +0 · Gál −3")
    store(page, "accepted: 4")
    upload(page, "second.csv", TOTALS, "windows-1250")
    store(page, "accepted: 3")
    upload(page, "third.csv", MONEY)
    page.get_by_text("Put a column right").click()
    settle(page)
    choose(page, "box", "Board")
    expect(page.locator(".reading")).to_contain_text("Board")
    expect(page.get_by_text("5 deals will wait for your answer")).to_be_visible()
    store(page, "held for your answer: 5")
    expect(page.locator('[class*="st-key-question_"] .standings')).to_have_text(
        ["Ede +100 · Gál +100 · Flora −200", "Ede +2 · Gál +2 · Flora −4"]
    )
    press(page, "Money, at 50 a point")
    expect(page.locator(".notice").first).to_contain_text("the cells are money")
    settle(page)
    upload(page, "mistake.csv", MISTAKE)
    expect(page.locator(".reading")).to_contain_text("Board")  # the header is the same
    store(page, "accepted: 3")
    upload(page, "first (1).csv", CHANGES.replace("-4,-4,8", "-8,-8,16"))
    store(page, "held for your answer: 4")
    expect(page.locator('[class*="st-key-question_"]')).to_contain_text("Ede -8, Flóra -8, Gál +16")
    press(page, "A correction: replace")
    choose(page, "Take an import back", "mistake.csv")
    expect(page.get_by_role("cell", name="2019-01-25")).to_be_visible()
    press(page, "Take this import back")
    expect(page.locator(".notice").first).to_contain_text("Deals that are gone: 3")

    visit(page, f"{up.dashboard}/data?task=correct")
    choose(page, "Evening", "2019-01-11")
    expect(page.locator(".standings")).to_contain_text("Gál +3")
    delete_row(page, 3)  # which was never played
    expect(page.locator(".standings")).to_contain_text("Gál +8")
    for name in "Huba", "":  # a column that comes and goes leaves the edits as they are
        page.get_by_label("Another player").fill(name)
        page.keyboard.press("Enter")
        settle(page)
    expect(page.locator(".standings")).to_contain_text("Gál +8")
    press(page, "Save the correction")
    page.get_by_role("link", name="See the standings").click()
    settle(page)
    visit(page, f"{page.url}&since=2019-01-01&until=2019-12-31")
    press(page, "Join")
    # Ede: -1, -7, +2. Flóra: -4, -1, -4. Gál: +5, +8, +2. Only the last evening was for money, at 50.
    expect(page.locator(".st-key-league tr")).to_have_count(4)
    assert league(page) == [
        ["Gál", "15", "100", "3", "3", "11"],
        ["Ede", "−6", "100", "3", "3", "11"],
        ["Flóra", "−9", "−200", "3", "3", "11"],
    ]
