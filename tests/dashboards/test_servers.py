"""The servers of `ulti up`: whom they answer, what they leave behind, and Dagster as its own pages drive it."""

import socket
import threading
from contextlib import contextmanager
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from pipelines.lake import failures
from pipelines.lake.locks import exclusive
from pipelines.simulation.calendar import finished_nights
from pipelines.statistics.sql_command import run_query
from tests.browser import visit
from tests.dagster_api import ask, graphql, launch, state_of, terminate, wait_for
from tests.dashboards.conftest import OWN_DAGSTER_YAML
from tests.helpers import NASTY_NAME

pytestmark = pytest.mark.xdist_group("up")  # so that the servers are started once
UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}  # fmt: skip
SOCKETS = {"dashboard": "/_stcore/stream", "dagster": "/graphql"}
PROXIES = {"dashboard": "ulti.club.test", "dagster": "runs.club.test:8443"}


def test_the_schedule_is_on_and_all_listens_on_loopback(up):
    query = "{repositoriesOrError {... on RepositoryConnection {nodes {schedules {scheduleState {status}}}}}}"
    assert "RUNNING" in str(graphql(up.dagster, query))
    sockets = [each for child in up.process.children(recursive=True) for each in child.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_make_up_runs_what_it_installed_in_the_clone_and_catches_up_on_the_night_that_it_missed(up):
    assert up.process.cmdline()[-2:] == [str(up.folder.root.parent / ".venv" / "bin" / "ulti"), "up"]
    with run_query(up.folder, "SELECT night, count(*) FROM deals WHERE night > '2026-03-13' GROUP BY ALL") as result:
        assert result.fetchall() == [(up.missed_night, 60)]
    assert failures.open_failures(up.folder) == []


def test_a_busy_port_gets_a_clear_message(ulti):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = ulti("up", "--dashboard-port", taken.getsockname()[1])
    assert (done.status, "is busy" in done.err) == (2, True)


def test_a_start_keeps_the_old_logs_and_the_users_dagster_yaml_and_not_the_engines_memory(up):
    logs = [(up.folder.root / name).read_text() for name in ("dashboard.log", "dagster.log")]
    assert [log.startswith("Why it crashed\n") for log in logs] == [True, True]
    assert "superseded" not in logs[1].lower()
    assert (up.folder.dagster_home / "dagster.yaml").read_text() == OWN_DAGSTER_YAML
    assert up.process.memory_info().rss < 100 << 20


@pytest.mark.parametrize("server", SOCKETS)
def test_only_our_own_pages_a_tunnel_and_the_named_proxy_get_in(up, server):
    address, proxy = getattr(up, server), PROXIES[server]
    (others,) = set(PROXIES.values()) - {proxy}
    allowed = [
        {},
        {"Origin": address},
        {"Host": "localhost:9", "Origin": "http://localhost:9"},
        {"Host": "[::1]:9", "Origin": "http://[::1]:9"},
        {"Host": proxy, "Origin": f"https://{proxy}"},
        {"Origin": f"https://{proxy}"},  # a proxy that rewrites the host
    ]
    refused = [
        {"Origin": "https://other.test"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9"},
        {"Origin": f"https://{others}"},
        {"Host": proxy, "Origin": f"http://{proxy}"},
        {"Host": "other.test", "Origin": "http://other.test"},
        {"Host": "localhost.other.test"},
        {"Host": "["},
    ]
    for path, upgrade, success in ("/", {}, 200), (SOCKETS[server], UPGRADE, 101):
        assert [ask(address, path, each | upgrade)[0] for each in allowed] == [success] * len(allowed)
        for headers in refused:
            status, text = ask(address, path, headers | upgrade)
            assert (status, f"proxy.{server} in ulti.toml" in text) == (403, True), headers
    assert "'https://other.test'" in (up.folder.root / f"{server}.log").read_text()
    assert up.calls_out.read_text() == ""


def test_dagster_takes_no_query_from_an_address(up):
    assert ask(up.dagster, "/graphql?" + urlencode({"query": "{version}"}))[0] == 403


@contextmanager
def other_site(files):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=files)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


def test_another_sites_page_can_link_to_us_and_do_nothing_else(up, page, tmp_path):
    (tmp_path / "index.html").write_text(
        f'<img src="{up.dagster}/favicon.png"><iframe src="{up.dashboard}"></iframe><a href="{up.dashboard}">Ulti</a>'
    )
    opens = """address => new Promise(tell => Object.assign(new WebSocket(address), {onopen: () => tell(true), onerror: () => tell(false)}))"""
    with other_site(tmp_path) as address:
        page.goto(address)
        for server, path in SOCKETS.items():
            assert not page.evaluate(opens, getattr(up, server).replace("http", "ws") + path)
        assert page.locator("img").evaluate("image => image.naturalWidth") == 0
        expect(page.frame_locator("iframe").locator("body")).to_contain_text("Refused")
        page.get_by_role("link").click()
        expect(page.locator("h1")).to_have_text("Contracts")


def test_a_night_is_offered_with_no_warning(up, page):
    page.goto(f"{up.dagster}/locations/pipelines.definitions/jobs/nightly")
    page.get_by_role("button", name="Materialize all").click()
    expect(page.get_by_role("dialog")).to_contain_text("Launch runs to materialize")


def test_a_terminated_night_is_finished_by_re_executing_from_failure(up):
    config = {"ops": {"simulated_deals": {"config": {"forced_hands": 7}}}}
    with exclusive(up.folder, "study"):  # so that the run is still waiting when it is terminated
        run = launch(up.dagster, "nightly", {"partition": "2026-03-13"}, config)
        wait_for(up.dagster, run, lambda _, steps: "nightly_studies" in steps)
        terminate(up.dagster, run)
    assert finished_nights(up.folder) == {up.missed_night}
    query = """mutation($id: String!) {launchRunReexecution(reexecutionParams: {parentRunId: $id, strategy: FROM_FAILURE})
        {... on LaunchRunSuccess {run {id}}}}"""
    _, steps = wait_for(
        up.dagster, graphql(up.dagster, query, id=run)["run"]["id"], lambda status, _: status == "SUCCESS"
    )
    assert ("simulated_deals" in steps, finished_nights(up.folder)) == (False, {up.missed_night, date(2026, 3, 13)})
    counts = "SELECT (SELECT count(*) FROM deals WHERE night = '2026-03-13'), max(hand_id) + 1 FROM forced_bids WHERE day = '2026-03-13'"
    with run_query(up.folder, counts) as result:
        assert result.fetchall() == [(60, 7)]


def test_a_backfill_leaves_a_slot_for_imports(up):
    with exclusive(up.folder, "simulation"):
        nights = [
            launch(up.dagster, "nightly", {"partition": f"2026-02-0{day}", "backfill": "february"}) for day in (1, 2, 3)
        ]
        wait_for(up.dagster, nights[0], lambda _, steps: steps)
        wait_for(up.dagster, launch(up.dagster, "ingest", {}), lambda status, _: status == "SUCCESS")
        assert [state_of(up.dagster, run)[0] for run in nights] == ["STARTED", "QUEUED", "QUEUED"]
        for run in reversed(nights):
            terminate(up.dagster, run)


def test_a_failures_banner_can_be_dismissed(up, page):
    failures.record(up.folder, f"import of {NASTY_NAME}", "The disk is full.")
    visit(page, f"{up.dashboard}/sql")
    expect(page.locator(".notice.warning")).to_contain_text(NASTY_NAME)
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".notice.warning")).to_have_count(0)
    assert failures.open_failures(up.folder) == []
