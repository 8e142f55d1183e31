"""Who may do what on a shared dashboard, tried against a running server."""

import shutil
import threading
import time

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

import pipelines
from dashboards.components.words import catalogue
from dashboards.navigation import PAGES
from pipelines.club import scores
from pipelines.lake.folder import DataFolder
from pipelines.practice.shelf import Shelf
from pipelines.service import invitations, work_queue
from pipelines.service.invitations import Role, Visitor
from tests.browser import press, settle, visit
from tests.night import Client, create_cup, deal, link, shared
from ulti_core.errors import UltiError

ROLES = ("member", "scorer", "organiser")
OUTSIDERS = ("stranger", "expired", "revoked", "mangled link", "mangled cookie", "link as cookie")
ORGANISERS_PAGES = ("rules", "data", "studies", "sql")
PAGES_WITH_WORK = {"hands", "auction", "rules", "tournament", "players", "studies"}  # as they first open
WORKING_BUTTONS = "[class*='st-key-action_'] button, button:has-text('Run it now')"
NOT_YOURS = "Your invitation does not cover this"
pytestmark = pytest.mark.xdist_group("sharing")


@pytest.fixture(scope="module")
def night(tmp_path_factory, empty_folder):
    folder = DataFolder(shutil.copytree(empty_folder.root, tmp_path_factory.mktemp("night") / "data"))
    folder.settings.write_text('[proxy]\ndashboard = ["https://ulti.club.test"]')
    create_cup(folder, list("ABC"), ranking="matchpoints")
    with shared(folder) as address:
        scorer = Client(address, link(folder, address, "scorer"))
        table = scorer.begin(["Anna", "Béla", "Cili"], "10")
        scorer.command(table, "add", 0, row=deal("Anna", "ulti"))
        scorer.command(table, "finish", 0)
        yield folder, address


def client(night, who):
    folder, address = night
    if who in ROLES or who == "stranger":
        return Client(address, link(folder, address, who) if who in ROLES else None)
    invitation = link(folder, address, "organiser", days=1 / 86400 if who == "expired" else None)
    if who == "mangled link":
        return Client(address, invitation[:-1])
    if who == "link as cookie":
        return Client(address, Cookie=f"ulti_visitor={invitation.partition('=')[2]}")
    found = Client(address, invitation)
    assert found.joined == 200
    if who == "mangled cookie":
        return Client(address, Cookie=found.cookie[:-1] + "é")
    invitations.revoke(folder, invitation) if who == "revoked" else time.sleep(1)
    return Client(address, Cookie=found.cookie)  # which a browser would have dropped by itself


def stream(who):
    cookie = who.headers.get("Cookie", who.cookie).encode("ascii", "replace").decode()
    return connect(
        who.address.replace("http", "ws") + "/_stcore/stream", additional_headers={"Cookie": cookie}, proxy=None
    )


@pytest.mark.parametrize("who", [*ROLES, *OUTSIDERS])
def test_every_address_lets_in_just_those_whom_it_is_for(night, who):
    table, visitor = client(night, "scorer").begin(["X", "Y", "Z"]), client(night, who)
    new = {
        "id": "t" + who.replace(" ", "-"),
        "players": ["D", "E", "F"],
        "day": "2026-03-13",
        "rules": "rablo",
        "stake": "",
    }
    commands = [
        {
            "id": verb.replace("_", "-"),
            "screen": "a",
            "version": 0,
            "verb": verb,
            "number": 0,
            "row": deal("X", "betli"),
        }
        for verb in ("add", "mend", "remove", "restore", "discard", "bring_back", "reopen")
    ]
    least = {
        "member": [
            (f"/{path}",)
            for path in (
                "",
                *PAGES,
                "changes",
                "pad",
                f"pad/{table}",
                f"pad/{table}/state",
                "wall/cup",
                "pad-files/pad.js",
                "_stcore/host-config",
            )
        ],
        "scorer": [
            ("/pad", new),
            (f"/pad/{table}/preview", deal("X", "ulti")),
            *((f"/pad/{table}", each) for each in commands),
        ],
        "organiser": [("/boards/cup",), (f"/media/{'a' * 56}.zip",), ("/_stcore/metrics",)],
    }
    for role, requests in least.items():
        is_allowed = who in ROLES and ROLES.index(who) >= ROLES.index(role)
        assert [each[0] for each in requests if (visitor.ask(*each) != 403) != is_allowed] == []
    visitor.ask("/_stcore/upload_file/a/b", {}, "PUT")
    assert ("invitation" in visitor.text) == (who != "organiser")
    assert bool(scores.find(night[0], table).deals) == (who in ("scorer", "organiser"))
    if who in ROLES:
        with stream(visitor) as socket:
            assert socket.ping().wait(10)
    else:
        with pytest.raises(InvalidStatus, match="403"), stream(visitor):
            pass


@pytest.mark.parametrize("role", ROLES)
def test_every_page_and_its_buttons_are_for_their_roles_alone(night, page, role):
    page.context.clear_cookies()
    page.goto(link(*night, role, name="Anna"))
    assert "token" not in page.url
    assert page.url.endswith("/pad") == (role == "scorer")
    if role == "scorer":
        page.goto(night[1])
    offered = set()
    for name in PAGES:
        if name in ORGANISERS_PAGES and role != "organiser":
            continue
        title = catalogue("en")[f"{name}.title"]
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=title, exact=True).click()
        expect(page.locator("h1")).to_have_text(title)
        settle(page)
        if page.locator(WORKING_BUTTONS).count():
            offered.add(name)
    assert offered == (PAGES_WITH_WORK if role == "organiser" else set())
    for name in ORGANISERS_PAGES if role != "organiser" else ():
        page.goto(f"{night[1]}/{name}")
        expect(page.get_by_text(NOT_YOURS)).to_be_visible()
        expect(page.locator(f"h1, {WORKING_BUTTONS}, a[href$='/{name}']")).to_have_count(0)


def test_a_download_is_for_whoever_was_offered_it(night, page):
    page.context.clear_cookies()
    page.goto(link(*night, "member"))
    visit(page, f"{night[1]}/players")
    with page.expect_download() as report:
        page.get_by_role("button", name="The season's report").click()
    assert "Who pays whom" in report.value.path().read_text()
    assert client(night, "member").ask(report.value.url.removeprefix(night[1])) == 403


def test_a_member_practises_under_their_own_name_sees_news_and_is_shut_out_at_once(night, page):
    folder, address = night
    page.context.clear_cookies()
    page.goto(invitation := link(folder, address, "member"))
    visit(page, f"{address}/me")
    page.get_by_role("radio", name="Béla").click()
    press(page, "That is me")
    expect(page.locator(".verdict").first).to_contain_text("Béla is number 2 in the league, with −5 points")
    scorer = client(night, "scorer")
    table = scorer.begin(["Anna", "Béla", "Cili"])
    scorer.command(table, "add", 0, row=deal("Béla", "piros ulti"))
    scorer.command(table, "finish", 0)
    expect(page.locator(".verdict").first).to_contain_text("number 1 in the league, with +15 points")

    visit(page, f"{address}/practice?name=Anna")
    press(page, "Deal the cards")
    assert next(Shelf(folder).latest()).player == "Béla"
    with stream(Client(address, invitation)) as socket:
        invitations.revoke(folder, invitation)
        with pytest.raises(ConnectionClosed):
            socket.recv(2)
    expect(page.get_by_text("Ask your organiser")).to_be_visible()


def test_an_organiser_is_refused_where_the_link_could_be_overheard(night):
    folder, address = night
    own = client(night, "organiser")
    plain = {"X-Forwarded-For": "192.168.1.7", "Host": "192.168.1.2:8501"}
    for headers, status in (
        (plain, 403),
        ({"Host": "ulti.club.test", "X-Forwarded-Proto": "http"}, 403),
        ({"Host": "ulti.club.test", "X-Forwarded-Proto": "https"}, 200),
    ):
        assert Client(address, Cookie=own.cookie, **headers).ask("/pad") == status
    assert Client(address, Cookie=client(night, "scorer").cookie, **plain).ask("/pad") == 200
    overheard = Client(address, link(folder, address, "organiser"), **plain)
    assert (overheard.joined, overheard.cookie, "token" in overheard.url) == (403, "", False)


def test_no_token_is_stored_or_logged(night, ulti, monkeypatch):
    folder, address = night
    monkeypatch.setenv("ULTI_DATA", str(folder.root))
    printed = ulti("invite", "scorer")
    token = printed.out.split()[0].partition("=")[2]
    visitor = Client(address, f"{address}/join?token={token}")
    assert len(token) > 40 and "█" in printed.out and visitor.joined == 200
    secrets = token.encode(), visitor.cookie.partition("=")[2].encode()
    assert not [
        path for path in folder.root.rglob("*") if path.is_file() and any(each in path.read_bytes() for each in secrets)
    ]
    assert ulti("invite", "--revoke", ulti("invite", "--json").json[-1]["id"]).status == 0
    assert visitor.ask("/") == 403


def test_a_command_counts_once_and_another_phones_deal_raises_a_question(night):
    phone = client(night, "scorer")
    table = phone.begin(["P", "Q", "R", "S"])
    for _ in range(2):
        state = phone.command(table, "add", 0, id="x", row=deal("P", "ulti", sitter="S"))["state"]
    assert state["totals"] == {"P": 10, "Q": -5, "R": -5, "S": 0}
    assert "problem" not in phone.command(table, "add", 0, row=deal("Q", "betli", sitter="P"))  # noted while offline
    assert phone.command(table, "add", 1, "b", row=deal("Q", "betli", sitter="P"))["is_overtaken"]
    assert "problem" in phone.command(table, "add", 2, "b", row=deal("Q", "no such game", sitter="P"))
    phone.command(table, "finish", 2)
    assert "ended" in phone.command(table, "add", 2, "b", row=deal("R", "parti", sitter="Q"))["problem"]
    for verb, more in (
        ("reopen", {}),
        ("mend", {"number": 0, "row": deal("P", "piros ulti", sitter="S")}),
        ("remove", {"number": 1}),
        ("finish", {}),
    ):
        state = phone.command(table, verb, 3, "b", **more)["state"]
    assert [row[1:3] for row in state["standings"]] == [["P", 20], ["Q", -10], ["R", -10]]
    league = pipelines.Warehouse(night[0].root).league()
    assert league.filter(player="P").select("evenings", "total").row(0) == (1, 20) and not state["is_held"]


def test_heavy_work_takes_turns_and_has_a_bound(monkeypatch):
    queue, greedy, order = work_queue.WorkQueue(), Visitor("a", Role.MEMBER), []

    def work(visitor):
        try:
            with queue.turn(visitor):
                order.append(visitor.id)
                time.sleep(0.4)
        except UltiError:
            order.append("refused")

    threads = [threading.Thread(target=work, args=(each,)) for each in [*[greedy] * 4, Visitor("b", Role.MEMBER)]]
    for thread in threads:
        thread.start()
        time.sleep(0.03)
    for thread in threads:
        thread.join()
    assert order == ["a", "refused", "b", "a", "a"]
    monkeypatch.setattr(work_queue, "SECONDS_OF_WORK", 0.2)
    work(greedy)
    assert order[-1] == "refused"
