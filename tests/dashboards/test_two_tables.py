"""Two tables keep score on four phones, whose screens go stale and whose buttons are tapped twice."""

from contextlib import ExitStack

from playwright.sync_api import expect

from pipelines.club import scores
from pipelines.ledger.file import reading
from tests.browser import choose, press, settle, visit


def tap_twice(page, name):
    page.bring_to_front()
    page.get_by_role("button", name=name, exact=True).dblclick(delay=30)
    settle(page)


def begin(page, names):
    for name in names:
        page.get_by_role("combobox", name="Three to eight players").fill(name)
        page.keyboard.press("Enter")
        settle(page)
    page.keyboard.press("Escape")
    tap_twice(page, "Begin")
    expect(page.get_by_role("button", name="Add the deal")).to_be_visible()


def fill_in(page, declarer):
    page.bring_to_front()
    page.get_by_role("radio", name=declarer).click()
    expect(page.get_by_role("button", name="Add the deal")).to_be_enabled()
    settle(page)


def is_refused(page, why):
    expect(page.locator(".refused")).to_contain_text(why)
    expect(page.locator(".refused")).to_be_in_viewport()


def test_nothing_is_lost_or_doubled(dashboard, chromium):
    def declarers(status="open"):
        kept = scores.scores(dashboard.folder, status).values()
        return [[row.fields["declarer"] for row in score.deals.values()] for score in kept]

    with ExitStack() as pages:
        anna, bela, dora, ede = phones = [pages.enter_context(chromium.new_page()) for _ in range(4)]
        for phone in phones:
            phone.set_viewport_size({"width": 390, "height": 844})
        for phone in anna, dora:
            visit(phone, f"{dashboard.address}/data?task=tonight")
        begin(anna, ["Anna", "Béla", "Cili"])
        begin(dora, ["Dóra", "Ede", "Feri"])
        fill_in(dora, "Dóra")
        tap_twice(dora, "Add the deal")
        expect(dora.locator(".standings")).to_contain_text("Dóra +2")
        assert declarers() == [[], ["Dóra"]]

        # Two phones write down the same deal. The second is told, and its form is cleared.
        visit(bela, anna.url)
        for phone in anna, bela:
            fill_in(phone, "Anna")
        press(anna, "Add the deal")
        tap_twice(bela, "Add the deal")
        is_refused(bela, "The score has changed")
        expect(bela.get_by_text("Deal 1 was added on another screen: Anna +2")).to_be_visible()
        expect(bela.get_by_role("button", name="Add the deal")).to_be_disabled()
        assert declarers() == [["Anna"], ["Dóra"]]
        fill_in(bela, "Béla")
        press(bela, "Add the deal")
        press(anna, "End the evening, and store it")
        is_refused(anna, "The score has changed")

        # Two phones remove the same deal, and it is brought back.
        for phone in anna, bela:
            press(phone, "Remove a deal")
            choose(phone, "Deal", "1. Anna")
        tap_twice(anna, "Remove it")
        press(bela, "Remove it")
        is_refused(bela, "The score has changed")
        assert declarers() == [["Béla"], ["Dóra"]]
        bela.keyboard.press("Escape")
        tap_twice(bela, "Bring the deal back")
        assert declarers() == [["Anna", "Béla"], ["Dóra"]]

        # One table is thrown away. Its other phone neither ends it nor reaches the table that is left.
        visit(ede, dora.url)
        press(dora, "Throw away")
        tap_twice(dora, "Throw this score away")
        press(ede, "End the evening, and store it")
        is_refused(ede, "has been thrown away")
        assert (declarers(), declarers("discarded")) == ([["Anna", "Béla"]], [["Dóra"]])
        tap_twice(ede, "Bring the score back")
        expect(ede.locator(".standings")).to_contain_text("Dóra +2")

        # The other is ended, and then thrown away from a stale screen.
        tap_twice(bela, "End the evening, and store it")
        expect(bela.locator(".notice").first).to_contain_text("accepted: 2")
        anna.keyboard.press("Escape")
        press(anna, "Throw away")
        press(anna, "Throw this score away")
        is_refused(anna, "has been ended and stored")
        expect(anna.get_by_role("button", name="Add the deal")).to_have_count(0)
        assert (declarers(), declarers("stored")) == ([["Dóra"]], [["Anna", "Béla"]])

        dora.bring_to_front()
        dora.get_by_role("radio", name="Files").click()
        dora.get_by_label("Or paste one").fill("Gál,Huba,Ida\n2,-1,-1\n-5,10,-5\n8,-4,-4\n")
        dora.keyboard.press("Control+Enter")
        tap_twice(dora, "Store in the warehouse")
        expect(dora.locator(".notice").first).to_contain_text("accepted: 3")
    with reading(dashboard.folder) as ledger:
        assert [each.counts["accepted"] for each in ledger.imports.where("true ORDER BY id")] == [2, 3]
