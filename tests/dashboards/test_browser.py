"""`ulti up` on an empty folder, and a visitor in Chromium."""

import json
import os
import signal
import socket
import subprocess
import urllib.request
from typing import NamedTuple

import psutil
import pytest
from playwright.sync_api import expect

from dashboards.components.words import catalogue
from tests.browser import CHROMIUM, browser_page, settle, visit
from tests.dashboards.test_pages import PAGES
from tests.helpers import NASTY_NAME, ULTI, free_port
from tests.ulti_core.test_readers import SHEET

expect.set_options(timeout=90_000)


class Up(NamedTuple):
    dashboard: str
    dagster: str
    process: psutil.Process


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    ports = ["--dashboard-port", str(free_port()), "--dagster-port", str(free_port())]
    environment = os.environ | {"ULTI_DATA": str(tmp_path_factory.mktemp("up"))}
    with subprocess.Popen([*ULTI, "up", *ports], env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Up(*(process.stdout.readline().split()[-1] for _ in range(2)), psutil.Process(process.pid))
            children = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert [each for each in psutil.wait_procs(children, 10)[1] if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.fixture
def page(up):
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    with browser_page() as page:
        outside = []
        page.on(
            "request",
            lambda request: request.url.startswith((up.dashboard, "data:", "blob:")) or outside.append(request.url),
        )
        yield page
        assert outside == []


def test_dagster_runs_with_the_schedule_on_and_all_listens_on_loopback(up):
    query = "{repositoriesOrError {... on RepositoryConnection {nodes {schedules {scheduleState {status}}}}}}"
    request = urllib.request.Request(
        f"{up.dagster}/graphql", json.dumps({"query": query}).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
        assert "RUNNING" in response.read().decode()
    sockets = [
        each
        for child in up.process.children(recursive=True)
        for each in child.net_connections()
        if each.status == "LISTEN"
    ]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}


def test_a_busy_port_gets_a_clear_message(ulti):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = ulti("up", "--dashboard-port", taken.getsockname()[1])
    assert (done.status, "is busy" in done.err) == (2, True)


@pytest.mark.parametrize("language", ["en", "hu"])
def test_every_page_has_something_to_show(up, page, language):
    visit(page, f"{up.dashboard}/?lang={language}")
    for name in PAGES:
        heading = catalogue(language)[f"{name}.title"]
        page.get_by_test_id("stSidebarNav").get_by_text(heading, exact=True).click()
        expect(page.locator("h1")).to_have_text(heading)
        settle(page)
        expect(page.locator(".js-plotly-plot, .sheet").first).to_be_visible()
        assert page.locator('.notice.warning, [data-testid="stException"]').count() == 0


def test_a_filter_lives_in_the_address_and_a_statistic_leads_to_its_deals(up, page):
    visit(page, up.dashboard)
    page.get_by_label("Rule set").click()
    page.get_by_role("option", name="basic").click()
    expect(page.locator(".tile").first).to_contain_text("25,000")
    visit(page, page.url)
    expect(page.locator(".tile").first).to_contain_text("basic")
    page.locator(".js-plotly-plot").first.locator(".bars .point").last.click(force=True)
    expect(page.locator(".notice").first).to_contain_text("The deals behind")
    visit(page, f"{up.dashboard}/?rules=basic")
    page.get_by_role("row").filter(has=page.get_by_role("cell", name="piros ulti", exact=True)).first.get_by_role(
        "link"
    ).click()
    expect(page.locator(".tile").first).to_contain_text("piros ulti")
    expect(page.locator(".felt .card")).to_have_count(32)
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".notice").nth(1)).to_contain_text("bids")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the record").click()
    assert subprocess.run([*ULTI, "verify", download.value.path()], capture_output=True).returncode == 0


def test_the_advisor_takes_clicks(up, page):
    visit(page, f"{up.dashboard}/advisor?cards=HA HT HK HO HU H9 H8 H7 LA AA B7")
    expect(page.locator(".notice")).to_contain_text("You have 11 cards")
    page.locator(".st-key-pick_B8 button").click()
    expect(page.locator(".tile").first).to_contain_text("piros 40-100 ulti")


def test_an_uploaded_sheet_is_judged_and_stored_and_its_names_stay_text(up, page):
    visit(page, f"{up.dashboard}/data")
    sheet = SHEET.replace("Anna", NASTY_NAME).replace("4,4,-8", "2,2,-4")
    page.locator("input[type=file]").set_input_files(
        {"name": "__ours__.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    )
    expect(page.locator(".sheet").first).to_contain_text(f"written: {NASTY_NAME} +2")
    page.get_by_role("button", name="Store in the warehouse").click()
    expect(page.locator(".notice").first).to_contain_text("accepted: 5")
    for name in ("deals", "players"):
        visit(page, f"{up.dashboard}/{name}?population=logs&player={urllib.parse.quote(NASTY_NAME)}")
        expect(
            page.locator(".sheet").last if name == "deals" else page.locator(".ytick").filter(has_text=NASTY_NAME)
        ).to_contain_text(NASTY_NAME)
        assert page.locator("b:text-is('x'), strong:text-is('y'), tspan:text-is('x')").count() == 0
    expect(page.locator(".legendtext").filter(has_text=NASTY_NAME)).to_be_visible()


def test_the_sql_page_cannot_read_outside_the_warehouse(up, page, tmp_path):
    (tmp_path / "secret.csv").write_text("a\nhidden\n")
    visit(page, f"{up.dashboard}/sql")
    page.locator("textarea").fill(f"FROM '{tmp_path / 'secret.csv'}'")
    page.get_by_role("button", name="Run").click()
    expect(page.locator(".notice.warning")).to_contain_text("disabled")
