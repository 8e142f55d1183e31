"""`ulti up` on an empty folder, and a visitor in Chromium."""

import subprocess
import urllib.parse

import pytest
from playwright.sync_api import expect

from dashboards.components.words import catalogue
from tests.browser import settle, visit
from tests.dashboards.pages import PAGES
from tests.helpers import NASTY_NAME, ULTI
from tests.sample_files import SHEET

pytestmark = pytest.mark.xdist_group("up")  # so that the servers are started once


def test_every_page_has_something_to_show(up, page):
    visit(page, f"{up.dashboard}/?lang=hu")
    for name in PAGES:
        heading = catalogue("hu")[f"{name}.title"]
        page.get_by_test_id("stSidebarNav").get_by_text(heading, exact=True).click()
        expect(page.locator("h1")).to_have_text(heading)
        settle(page)
        expect(
            page.locator(".js-plotly-plot, .sheet, .options, .verdict, .felt, button[kind=primary], main a, .note")
            .filter(visible=True)
            .first
        ).to_be_visible()
        warnings = page.locator('.notice.warning, [data-testid="stException"]')
        assert warnings.filter(has_not_text="sample-evenings").count() == 0  # Data shows the samples' planted faults


def test_a_filter_lives_in_the_address_and_a_statistic_leads_to_its_deals(up, page):
    visit(page, up.dashboard)
    page.get_by_label("Rule set").click()
    page.get_by_role("option", name="basic").click()
    expect(page.get_by_test_id("stMain")).to_contain_text("25,000")
    visit(page, page.url)
    expect(page.locator(".note").first).to_contain_text("basic")
    page.locator(".js-plotly-plot").first.locator(".bars .point").last.click(force=True)
    expect(page.locator(".notice").first).to_contain_text("The deals behind")
    visit(page, f"{up.dashboard}/?rules=basic")
    page.get_by_role("link", name="piros ulti", exact=True).first.click()
    expect(page.locator(".tile").first).to_contain_text("piros ulti")
    expect(page.locator(".felt .card")).to_have_count(32)
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".notice").nth(1)).to_contain_text("bids")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the record").click()
    assert subprocess.run([*ULTI, "verify", download.value.path()], capture_output=True).returncode == 0


def test_an_uploaded_sheet_is_judged_and_stored_and_its_names_stay_text(up, page):
    visit(page, f"{up.dashboard}/data")
    sheet = SHEET.replace("Anna", NASTY_NAME).replace("4,4,-8", "2,2,-4")
    page.locator("input[type=file]").set_input_files(
        {"name": "__ours__.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    )
    expect(page.locator(".notice").filter(has_text=f"written: {NASTY_NAME} +2")).to_have_count(1)
    page.get_by_role("button", name="Store in the warehouse").click()
    expect(page.locator(".notice").first).to_contain_text("accepted: 5")
    for name in ("deals", "players"):
        visit(page, f"{up.dashboard}/{name}?population=logs&player={urllib.parse.quote(NASTY_NAME)}")
        expect(page.locator(".sheet").last if name == "deals" else page.locator(".sheet").first).to_contain_text(
            NASTY_NAME
        )
        assert page.locator("b:text-is('x'), strong:text-is('y'), tspan:text-is('x')").count() == 0
    expect(page.locator(".legendtext").filter(has_text=NASTY_NAME)).to_be_visible()


def test_the_sql_page_cannot_read_outside_the_warehouse(up, page, tmp_path):
    (tmp_path / "secret.csv").write_text("a\nhidden\n")
    visit(page, f"{up.dashboard}/sql")
    page.locator("textarea").fill(f"FROM '{tmp_path / 'secret.csv'}'")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".notice.warning")).to_contain_text("disabled")
