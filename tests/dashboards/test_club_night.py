"""The score pad and a tournament, on phones."""

import re
from collections import Counter
from contextlib import ExitStack
from itertools import combinations

import pytest
from playwright.sync_api import expect

import pipelines
from pipelines.club import scores, tournaments
from pipelines.club.pad_score import PadAction
from tests.browser import press, visit
from tests.helpers import NASTY_NAME
from tests.night import link, shared
from ulti_core.records.sheets import TypedEvening
from ulti_core.rules import load_rules

PHONE = {"width": 390, "height": 844}
NINE = ["Anna", "Béla", "Cili", "Dóra", "Ede", "Feri", "Gergő", "Hanna", NASTY_NAME]
# By the rules: what the declarer has from each defender if all is made, and if the first part fails.
PAYS = {"parti": (1, -1), "ulti": (5, -7), "betli": (5, -5), "piros ulti": (10, -14)}
pytestmark = pytest.mark.xdist_group("club night")


def tap(where, name):
    where.get_by_role("button", name=name, exact=True).first.click()


def score(phone, declarer, contract, failed=False):
    phone.bring_to_front()
    phone.locator(".chips", has_text="Declarer").get_by_role("button", name=declarer, exact=True).click()
    tap(phone, contract)
    if failed:
        tap(phone, "Failed")
    phone.get_by_role("button", name="Save the deal").dblclick()


def end(phone):
    phone.bring_to_front()
    tap(phone, "End the table")
    tap(phone, "Yes, end it")


@pytest.fixture
def phones(chromium):
    with ExitStack() as pages:
        opened = [pages.enter_context(chromium.new_page()) for _ in range(4)]
        for each in opened[:3]:
            each.set_viewport_size(PHONE)
        yield opened


def test_a_tournament_of_nine_on_three_phones_of_which_one_goes_offline(folder, phones):
    *phones, desk = phones
    totals, places = Counter(), Counter()
    with shared(folder) as address:
        desk.goto(link(folder, address, "organiser"))
        visit(desk, f"{address}/tournament")
        desk.get_by_label("The players").fill("\n".join(NINE))
        desk.get_by_text("Table places, then total points").click()
        press(desk, "Set it up")
        for round_ in range(3):
            desk.bring_to_front()
            expect(draw := desk.get_by_role("button", name=f"Draw round {round_ + 1}")).to_be_enabled()
            draw.dblclick()
            expect(desk.get_by_role("heading", name=f"Round {round_ + 1}")).to_be_visible()
            (cup,) = tournaments.tournaments(folder).values()
            assert len(cup.rounds) == round_ + 1
            for table, (phone, players) in enumerate(zip(phones, cup.rounds[round_], strict=True)):
                phone.goto(f"{address}/wall/{cup.id}")
                phone.locator("a.table").nth(table).click()
                here, is_offline = Counter(), (round_, table) == (1, 1)
                for number, contract in enumerate(list(PAYS)[table % 2 :][:3]):
                    if is_offline and number == 0:  # the deal arrives, and the answer does not
                        phone.route(
                            "**/pad/*", lambda route: (route.request.method == "POST" and route.fetch(), route.abort())
                        )
                    if is_offline and number == 1:
                        phone.route("**/*", lambda route: route.abort())
                    declarer, failed = players[(number + round_) % 3], (number + table + round_) % 3 == 0
                    score(phone, declarer, contract, failed)
                    here.update({name: PAYS[contract][failed] * (2 if name == declarer else -1) for name in players})
                if is_offline:
                    expect(phone.get_by_text("No connection")).to_be_visible()
                    phone.unroute_all(behavior="ignoreErrors")
                    phone.reload()
                end(phone)
                expect(phone.locator("#result")).to_contain_text("Final standings")
                totals.update(here)
                places.update({name: 1 + sum(other > here[name] for other in here.values()) for name in players})
        assert len({frozenset(pair) for each in cup.rounds for table in each for pair in combinations(table, 2)}) == 27
        phones[0].goto(f"{address}/wall/{cup.id}")
        shown = [row.locator("td").all_inner_texts() for row in phones[0].locator("#standings tr").all()[1:]]
    assert {name: int(total.replace("−", "-")) for _, name, _, total, _ in shown} == dict(totals)
    ranks = {name: (places[name], -totals[name]) for name in NINE}
    expected = {name: 1 + sum(other < ranks[name] for other in ranks.values()) for name in NINE}
    assert {name: int(place) for place, name, *_ in shown} == expected
    assert dict(pipelines.Warehouse(folder.root).league(by="places").select("player", "place").rows()) == expected


def test_two_phones_keep_one_table_of_four(dashboard, phones, ulti, monkeypatch, tmp_path):
    anna, bela, other, _ = phones
    for phone in anna, other:
        phone.goto(f"{dashboard.address}/pad")
    other.get_by_label("A name").fill("half a na")
    anna.bring_to_front()
    for name in "Hanna", "Anna", "Béla", "Cili":
        anna.get_by_label("A name").fill(name)
        anna.keyboard.press("Enter")
    anna.get_by_label(re.compile("point", re.IGNORECASE)).fill("0,5")
    anna.get_by_role("button", name="Begin").dblclick()
    score(anna, "Anna", "ulti")
    expect(other.locator("a.table")).to_have_count(1)
    expect(other.get_by_label("A name")).to_have_value("half a na")

    # Both write down the second deal. The later one is asked, and drops it.
    bela.goto(anna.url)
    tap(bela.locator(".chips", has_text="Declarer"), "Cili")
    tap(bela, "betli")
    score(anna, "Cili", "betli")
    expect(bela.get_by_text("Another phone has just written down")).to_be_visible(timeout=2500)
    bela.bring_to_front()
    tap(bela, "Save the deal")
    drop = bela.get_by_role("button", name="The same deal: drop mine")
    assert drop.evaluate("drop => (drop.click(), document.body.style.pointerEvents)") == "none"  # to a second tap

    tap(bela, "Mend deal 1")
    tap(bela.get_by_role("group", name="ulti"), "kontra")
    tap(bela, "Save the deal")
    expect(anna.locator("#totals")).to_have_text("Hanna−9Anna+13Béla−14Cili+10")
    expect(anna.locator("#sitters [aria-pressed=true]")).to_have_text("Anna")
    assert anna.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    end(anna)
    expect(bela.locator("#result")).to_contain_text("Béla pays Anna 6.5")
    (kept,) = scores.scores(dashboard.folder, "stored").values()
    assert len(kept.deals) == 2

    # The organiser's sheet corrects the second deal. An open pad follows, and keeps none of the old figures.
    day, paper = kept.heading.day, tmp_path / "paper.csv"
    paper.write_text(f"date,Hanna,Anna,Béla,Cili\n{day},-9,18,-9,\n{day},,-10,-10,20\n")
    monkeypatch.setenv("ULTI_DATA", str(dashboard.folder.root))
    ulti("ingest", paper, "--cells", "changes", "--replace")
    expect(anna.locator("#result")).to_contain_text(re.compile(r"has corrected.*Cili\+20"))
    expect(anna.locator("#totals")).to_be_empty()
    expect(anna.locator("#deals")).to_be_empty()
    expect(anna.get_by_role("button", name="Reopen")).to_have_count(0)


def test_a_phone_that_was_offline_is_asked_once_about_a_deal_that_both_wrote_down(dashboard, page, request):
    anna, bela = page, page.context.browser.new_page(viewport=PHONE)  # with a network and a storage of its own
    request.addfinalizer(bela.close)
    scores.begin(dashboard.folder, "offline", load_rules(), TypedEvening(["Ede", "Feri", "Gergő"], "2026-02-06"))
    for phone in anna, bela:
        phone.goto(f"{dashboard.address}/pad/offline")
    bela.context.set_offline(True)
    for phone, declarer, contract in (
        (bela, "Ede", "betli"),
        (bela, "Feri", "ulti"),
        (bela, "Ede", "parti"),
        (anna, "Ede", "betli"),
        (anna, "Feri", "ulti"),
    ):
        score(phone, declarer, contract)
    expect(anna.locator("#totals")).to_have_text("Ede+5Feri+5Gergő−10")
    bela.context.set_offline(False)
    bela.bring_to_front()
    expect(bela.get_by_role("alert")).to_contain_text("Already on the pad: Ede")
    tap(bela, "The same deal: drop mine")
    expect(bela.get_by_role("alert").get_by_text("Already on the pad")).to_have_text(
        re.compile("Already on the pad: Feri")
    )
    tap(bela, "The same deal: drop mine")
    expect(anna.locator("#totals")).to_have_text("Ede+7Feri+4Gergő−11")
    scores.discard(dashboard.folder, PadAction("tidy", "offline", 3))
