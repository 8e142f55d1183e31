"""A shared dashboard on loopback, its visitors, and a tournament for them."""

import json
import secrets
import time
from contextlib import contextmanager
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

from pipelines.club import tournaments
from pipelines.club.tournament_record import Tournament
from pipelines.lake.rule_sets import to_stored
from pipelines.service import invitations, servers
from pipelines.service.invitations import Role
from tests.helpers import free_port
from ulti_core.rules import load_rules


def create_cup(folder, players, rules="rablo", deals=2, rounds=1, **options):
    cup = Tournament(
        id="cup",
        name="Cup",
        day="2026-03-14",
        stored_rules=to_stored(load_rules(rules)),
        planned_rounds=rounds,
        deals=deals,
        players=players,
        **options,
    )
    tournaments.create(folder, cup)
    return cup


@contextmanager
def shared(folder):
    """It listens on loopback alone, where `ulti up --share` would listen on every network."""
    port = free_port()
    service = servers.dashboard(port, is_shared=True, host="127.0.0.1")
    with servers.running(folder, [service]):
        yield service.address


def link(folder, address, role, **more):
    return f"{address}/join?token={invitations.invite(folder, Role[role.upper()], **more)[1]}"


class Client:
    """A browser without its screen."""

    def __init__(self, address, invitation=None, **headers):
        self.address, self.headers, self.jar = address, headers, CookieJar()
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.jar))
        self.joined = invitation and self.ask(invitation.removeprefix(address))

    @property
    def cookie(self):
        return "; ".join(f"{each.name}={each.value}" for each in self.jar)

    def ask(self, path, body=None, method=None):
        """The status; the answer and its final address are kept."""
        data = None if body is None else json.dumps(body).encode()
        try:
            answer = self._opener.open(Request(self.address + path, data, self.headers, method=method), timeout=120)
        except HTTPError as refusal:
            answer = refusal
        with answer:
            self.text, self.url = answer.read().decode(errors="replace"), answer.url
        return answer.status

    def begin(self, players, stake=""):
        table = f"{time.time_ns():x}"
        status = self.ask(
            "/pad", {"id": table, "players": players, "day": "2026-03-13", "rules": "rablo", "stake": stake}
        )
        return table if status == 200 else None

    def command(self, table, verb, version, screen="a", id=None, **more):
        assert (
            self.ask(
                f"/pad/{table}",
                {"id": id or secrets.token_hex(8), "screen": screen, "version": version, "verb": verb} | more,
            )
            == 200
        ), self.text
        return json.loads(self.text)


def deal(declarer, contract, **fields):
    return {"fields": {"declarer": declarer, "contract": contract} | fields}
