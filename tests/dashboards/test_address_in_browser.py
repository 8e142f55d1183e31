"""In Chromium: whatever can be set on a page is in its address, and outlasts a change of language."""

import re
import shutil
from itertools import count, takewhile
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from dashboards.components.words import catalogue
from pipelines.imports.ingest import ingest
from pipelines.lake.folder import DataFolder
from pipelines.service import servers
from pipelines.service.first_run import SAMPLES
from pipelines.simulation import samples, self_play
from pipelines.simulation.studies.files import shipped_studies
from pipelines.simulation.studies.running import StudyOrder, run_studies
from pipelines.simulation.workers import Workers
from pipelines.statistics.database import prepare
from tests.helpers import free_port
from ulti_core.analysis.selfplay import Lineup
from ulti_core.records.files import files_in
from ulti_core.records.verify import Verifier
from ulti_core.rules import load_rules

pytestmark = pytest.mark.xdist_group("address")  # so that the dashboard is started once
KINDS = ("Selectbox", "MultiSelect", "ButtonGroup", "Radio", "Checkbox", "Slider")
KINDS += ("TextInput", "TextArea", "NumberInput", "DateInput")
CONTROLS = ", ".join(f'[data-testid="st{kind}"]:visible' for kind in KINDS)
STATE = """main => ({
    figures: [
        ...[...main.querySelectorAll(".sheet .number:not(th), .map td, .tile b")].map(cell => cell.textContent.replace(/\\D/g, "")),
        ...[...main.querySelectorAll(".js-plotly-plot")].flatMap(plot => plot.data.flatMap(
            trace => [trace.x, trace.y].flat().filter(Number.isFinite))),
    ],
    switches: [...document.querySelectorAll("[role=radio], input[type=checkbox], input[type=range]")]
        .filter(each => !each.closest("[class*=st-key-lang]")).map(each => each.ariaChecked ?? each.checked + each.value),
    words: [...document.querySelectorAll("input[role=combobox], input[type=text], textarea, [data-testid=stMultiSelect], [data-testid=stDateInput]")]
        .map(each => each.value ?? each.textContent),
})"""
NEXT_FRAME = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
ONLY_ENGLISH = set(catalogue("en").values()) - set(catalogue("hu").values())


@pytest.fixture(scope="module")
def dashboard(tmp_path_factory, empty_folder):
    folder, workers, rablo = DataFolder(tmp_path_factory.mktemp("address") / "data"), Workers(), load_rules()
    shutil.copytree(empty_folder.root, folder.root)
    ingest(prepare(folder), files_in(SAMPLES), Verifier())
    self_play.simulate(
        folder, [self_play.Order(each, Lineup.of("club"), 300) for each in (rablo, load_rules("basic"))], workers
    )
    samples.take_samples(folder, samples.SampleOrder(None, [rablo], 200, 0), workers)
    run_studies(
        folder, [StudyOrder(shipped_studies()[name], 300) for name in ("piros-ulti", "kontra", "20-100")], workers
    )
    service = servers.dashboard(free_port())
    with servers.running(prepare(folder), [service]):
        yield service.address


def rest(page):
    page.wait_for_selector('[data-test-script-state="notRunning"] h1')
    expect(page.locator('[data-testid="stSkeleton"], [data-stale="true"]')).to_have_count(0)


def state(page):
    return page.get_by_test_id("stMain").evaluate(STATE)


def comes_to(page, read, expected):
    """Charts are drawn a little after the run has ended."""
    for _ in range(200):
        if read() == expected:
            return
        page.wait_for_timeout(100)
    assert read() == expected


def change(page, control):
    match control.get_attribute("data-testid").removeprefix("st"):
        case "Selectbox" | "MultiSelect":
            control.locator("[role=combobox]").focus()
            page.evaluate(NEXT_FRAME)  # the scrolling would close the list
            page.keyboard.press("ArrowDown")
            page.wait_for_selector("[role=option]")
            others = page.locator("[role=option]:not([aria-selected=true])")
            if has_others := others.count() > 0:
                others.first.click()
            page.keyboard.press("Escape")
            return has_others
        case "ButtonGroup" | "Radio":
            control.get_by_role("radio", checked=False).first.click()
        case "Checkbox":
            control.locator("label").click()
        case "Slider":
            control.get_by_role("slider").press("End")
        case "DateInput":
            control.get_by_role("spinbutton").first.click()
            page.keyboard.type("19990101" if "From" in control.inner_text() else "21990101")
            page.keyboard.press("Enter")
            page.locator("h1").click()
        case "TextArea":
            control.get_by_role("textbox").fill("SELECT 6 * 7")
            control.get_by_role("textbox").press("Control+Enter")
        case _:
            control.locator("input").fill("1")
            control.locator("input").press("Enter")
    return True


def change_all(page, area, first=0):
    """They are counted again after each, since a control decides which ones follow it."""
    controls = page.get_by_test_id(area).locator(CONTROLS).filter(has_not_text=re.compile("Magyar|Your name"))
    for place in takewhile(lambda place: place < controls.count(), count(first)):
        before, control = page.url, controls.nth(place)
        complaint = f"The address lacks {control.inner_text()!r}"
        if not control.locator("input:disabled").count() and change(page, control):
            expect(page, complaint).not_to_have_url(before, timeout=20_000)
            rest(page)


def in_address(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def open_page(page, address):
    page.goto(address)
    rest(page)


def holds_when_opened_afresh_and_in_hungarian(page):
    assert page.get_by_test_id("stException").count() == 0
    assert page.get_by_text(catalogue("en")["common.error"]).count() == 0
    shown, address = state(page), in_address(page)
    open_page(page, page.url)
    comes_to(page, lambda: state(page), shown)
    page.get_by_test_id("stSidebar").get_by_text("Magyar", exact=True).click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text(catalogue("hu")["groups.learn"])
    rest(page)
    comes_to(page, lambda: state(page) | {"words": shown["words"]}, shown)
    assert ONLY_ENGLISH.isdisjoint(state(page)["words"]), address
    assert in_address(page) == address | {"lang": "hu"}


def test_every_control_of_the_pages_that_people_link_to(dashboard, page):
    # Forms that write, and one's own name, stay out of links. Studies' first control hides its answers.
    starts = [(name, 0) for name in ("contracts", "hands", "advisor", "practice", "deals", "sql")] + [("studies", 1)]
    for name, first in starts:
        open_page(page, f"{dashboard}/{name.replace('contracts', '')}?lang=en")
        change_all(page, "stMain", first)
        holds_when_opened_afresh_and_in_hungarian(page)


def test_the_filters_go_along_to_another_page_and_a_page_s_own_controls_do_not(dashboard, page):
    open_page(page, f"{dashboard}/deals?lang=en&contract=betli&until=2198-01-01")
    page.get_by_test_id("stSidebarNav").get_by_text("Which hand").click()
    expect(page).to_have_url(re.compile("/hands.*until=2198.*question=ulti"))
    rest(page)
    page.get_by_test_id("stSidebarNav").get_by_text("Deals", exact=True).click()
    expect(page.locator("h1")).to_have_text("Deals")
    rest(page)
    change_all(page, "stSidebar")
    holds_when_opened_afresh_and_in_hungarian(page)
    page.get_by_test_id("stDateInput").first.get_by_role("button", name=re.compile("clear", re.I)).click()
    expect(page).not_to_have_url(re.compile("since"))


def test_back_takes_one_press_and_a_phone_s_sidebar_closes_on_a_wide_table_that_says_so(dashboard, page):
    page.set_viewport_size({"width": 390, "height": 844})
    open_page(page, f"{dashboard}/?lang=en")
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_test_id("stSidebarNav").get_by_text("Deals", exact=True).click()
    expect(page.locator("h1")).to_have_text("Deals")
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    rest(page)
    page.go_back()
    expect(page.locator("h1")).to_have_text("Contracts")
    expect(page.locator(".has-more").first).to_be_attached()
