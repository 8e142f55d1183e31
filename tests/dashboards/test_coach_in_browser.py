"""Practice, the Advisor and the review in Chromium, on a dashboard of their own."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from dashboards.components.cards import card_name
from pipelines.imports.ingest import ingest
from pipelines.practice import drills
from pipelines.practice.shelf import Shelf
from tests.browser import choose, settle, visit
from tests.dashboards.table import cards_in, click, hidden_from, is_over, make_a_move, sit_down
from tests.helpers import NASTY_NAME, write_records
from tests.players import play_out
from ulti_core import Game, bot, load_rules
from ulti_core.analysis.coach.puzzles import Puzzle
from ulti_core.game.cards import CARDS
from ulti_core.records.verify import Verifier

pytestmark = pytest.mark.xdist_group("coach")  # so that the dashboard is started once
HAND = "HA HT HK HO H9 H7 BA BT LA AA"


def in_address(page, key):
    return parse_qs(urlsplit(page.url).query)[key][0]


def hidden_cards(dashboard, page):
    sitting = Shelf(dashboard.folder).find(in_address(page, "table"))
    return hidden_from(sitting.game(sitting.deal).view(sitting.deal.seat))


def fits_the_screen(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


@pytest.mark.parametrize(("width", "rules"), [(1400, "rablo"), (390, "basic")])
def test_a_whole_deal_is_played_with_no_card_given_away_and_is_then_reviewed(dashboard, page, width, rules):
    sent = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sent.append(frame.decode("latin-1"))))
    page.set_viewport_size({"width": width, "height": 844})
    sit_down(page, f"{dashboard.address}/practice?under={rules}", NASTY_NAME)
    click(page.get_by_role("button", name="Hint"))
    expect(page.locator(".verdict")).to_contain_text("put down")
    expect(page.locator(".card.advised")).to_have_count(2)
    make_a_move(page)
    hand = page.locator(".front .hand").inner_html()
    if width == 390:
        dashboard.restart()
    visit(page, page.url)
    assert page.locator(".front .hand").inner_html() == hand
    while not is_over(page):
        assert not cards_in("".join([*sent, page.url])) & hidden_cards(dashboard, page)
        sent.clear()
        assert fits_the_screen(page)
        make_a_move(page)
    assert cards_in("".join(sent)) == set(CARDS)
    expect(page.locator(".review")).to_contain_text(f"{NASTY_NAME}: ")
    assert fits_the_screen(page) and page.locator("b:text-is('x'), strong:text-is('y')").count() == 0
    score = page.locator(".result").inner_text().split()[-1]
    page.get_by_role("link", name="Step through it").click()
    expect(page.locator(".tile").first).to_contain_text("Practice against club")
    expect(page.locator(".tile").nth(1)).to_contain_text(score)
    expect(page.locator(".next details[open] .options").first).to_be_visible()
    expect(page.locator(".sheet").last.get_by_role("link")).to_have_count(1)


def test_a_mistake_leads_to_its_options_and_can_be_played_again(dashboard, page, tmp_path):
    game, club = (
        Game("kovacs", dealt=[f"{HAND} B7 L7", "HU H8 BK BO LT LK LO AT AK AO", "BU B9 B8 LU L9 L8 AU A9 A8 A7"]),
        bot("club"),
    )
    game.apply("discard B7 L7", "bid betli", *["pass"] * 3)  # its own last pass leaves the forehand in the betli
    while not game.is_over:
        game.apply(club(game.view()))
    ingest(dashboard.folder, [write_records(tmp_path / "betli.jsonl", game.record())], Verifier())
    visit(page, f"{dashboard.address}/deals?rules=kovacs")
    page.locator(".review > details > summary").filter(has_text="Seat 0: betli").get_by_role("link").click()
    expect(page.locator(".next details[open] .why")).to_contain_text("betli")
    visit(page, page.url.replace("step=0", "step=3"))
    page.get_by_role("button", name="Play on from here").click()
    page.get_by_role("button", name="Sit down").click()
    expect(page.locator(".ask")).to_have_text("Take the talon, or pass?")
    expect(page.locator(".felt .card")).to_have_count(10)
    expect(page.get_by_text("a stored deal, played again")).to_be_visible()
    assert "deal" not in parse_qs(urlsplit(page.url).query)


def test_the_advisor_loses_no_card_to_quick_clicks_a_typo_or_another_page(dashboard, page):
    visit(page, f"{dashboard.address}/advisor?cards=HA&under=basic")
    held, typed = page.locator(".deck [aria-pressed=true]"), page.get_by_label("Or type them")
    buttons = [
        page.get_by_role("button", name=card_name(card)).bounding_box() for card in f"{HAND} B8 B8 B7".split()[1:]
    ]
    for box in buttons:
        page.mouse.click(box["x"] + 9, box["y"] + 9, delay=50)
        page.wait_for_timeout(100)
    expect(page.locator(".notice")).to_contain_text("You have 11 cards")
    typed.fill("HA HT XX")
    typed.press("Enter")
    expect(page.locator(".notice.warning")).to_contain_text("XX")
    page.get_by_role("button", name="7 of leaves", pressed=False).click()
    expect(page.locator(".verdict")).to_be_visible()
    for name in ("Practice", "Advisor"):
        page.get_by_test_id("stSidebarNav").get_by_text(name).click()
        expect(page.locator("h1")).to_have_text(name)
        settle(page)
    expect(held).to_have_count(12)
    assert (in_address(page, "cards"), in_address(page, "under")) == (f"{HAND} B7 L7", "basic")


def test_a_position_is_built_by_clicking_and_a_link_shows_the_same(dashboard, page):
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, f"{dashboard.address}/advisor?cards=BK H9 H8 H7 L9 L8 L7 A9 A8 A7")
    for name in ("Third", "40-100", "Pass", "bells are trumps", "Ace of leaves", "Under of leaves"):
        click(page.get_by_role("button", name=name, exact=True))
    expect(page.locator(".verdict")).to_contain_text("kontra 40-100")  # it holds the King of trumps
    visit(page, page.url)
    expect(page.locator(".trick .card")).to_have_count(2)
    for name in ("Kontra 40-100", "Undo", "Say no more"):
        click(page.get_by_role("button", name=name, exact=True))
    expect(page.locator(".verdict")).to_contain_text("of leaves")
    assert fits_the_screen(page)


def test_a_drill_is_failed_on_a_phone_explained_and_met_again(dashboard, page):
    position = {"seat": 0, "hand": "H7 H8 H9 HT HU HA B7 B8 L7 A7", "spoken": True, "play": ""}
    position["auction"] = [{"seat": 0, "bid": "betli", "discard": "AA LA"}]
    drills.keep(dashboard.folder, [drills.Drill.of("betli", load_rules(), Puzzle(position, "play HA"))])
    page.set_viewport_size({"width": 390, "height": 844})
    visit(page, f"{dashboard.address}/drills?theme=betli&name=Kati")
    page.get_by_role("button", name=card_name("HA")).dblclick()
    expect(page.locator(".verdict.wrong")).to_contain_text("% of the time, not 0%")
    page.get_by_text("See one such deal").click()
    expect(page.locator(".example")).to_contain_text("The better way")
    assert fits_the_screen(page) and drills.learner(dashboard.folder, "Kati").answers == 1
    click(page.get_by_role("button", name="Next drill"))
    click(page.get_by_role("button", name=card_name("H7")))
    expect(page.locator(".verdict")).to_contain_text("Right.")
    expect(page.locator(".verdict")).to_contain_text("You will meet it again in 10 minutes")


def test_the_advisor_keeps_a_deal_through_a_reload_and_a_click_on_its_seat(dashboard, page):
    visit(page, f"{dashboard.address}/advisor?cards={HAND}&over=ulti")
    visit(page, before := page.url)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    click(page.get_by_role("button", name="Second", exact=True))
    settle(page)
    assert page.url == before


def test_quick_arrow_keys_drop_no_step_and_a_filter_starts_afresh(dashboard, page, tmp_path):
    games = [play_out(Game("basic", seed=1, number=number), [bot("club")] * 3) for number in range(2)]
    ingest(dashboard.folder, [write_records(tmp_path / "two.jsonl", *(each.record() for each in games))], Verifier())
    visit(page, f"{dashboard.address}/deals?rules=basic")
    for key in ["ArrowRight"] * 5 + ["ArrowLeft"]:
        page.keyboard.press(key)
    page.wait_for_url("**step=4**")
    visit(page, page.url + "&deal=1")
    choose(page, "Contract", games[0].view(0).contract.split()[0])
    assert in_address(page, "step") == "0" and "deal=" not in page.url


def test_a_slow_double_tap_plays_one_card_and_back_leaves_the_table(dashboard, page):
    sit_down(page, f"{dashboard.address}/practice")
    cards = page.locator('button.card[value^="move play"]:enabled')
    while not cards.count():
        make_a_move(page)
        if is_over(page):
            sit_down(page, f"{dashboard.address}/practice")
    sent = cards.first.evaluate("""card => {
        const tap = () => card.dispatchEvent(new PointerEvent("click", {bubbles: true, pointerType: "touch", detail: 1}));
        return tap(), tap(), card.closest(".clickable").waiting.length;
    }""")
    assert sent == 1
    settle(page)
    page.go_back()
    expect(page.get_by_role("button", name="Deal the cards")).to_be_visible()
