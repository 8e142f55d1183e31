"""Deals worked out by hand, and ways to judge them."""

import json
import socket
import sys
import time
from pathlib import Path

from ulti_core.bots.seating import BOTS
from ulti_core.records.json_reader import entry_of
from ulti_core.records.judge import judge
from ulti_core.rules import load_rules

ROOT = Path(__file__).parent.parent
CASES = ROOT.parent / "shared" / "cases"
ULTI = [sys.executable, "-m", "pipelines.cli"]
CLUB, EXPERT, SEARCH, RANDOM = (BOTS[name].label for name in ("club", "expert", "search", "random"))
NASTY_NAME = "<b>x</b> **y** =1+1"

# Seat 0 has all eight bells and two aces, and takes every trick, the last with the 7: 90 points and the 40.
# Seats 1 and 2 each hold a 20.
SWEEP_HANDS = ["BA BT BK BO BU B9 B8 B7 LA AA", "HA HT HK HO HU H9 LT LK L9 L8", "LO LU L7 AT AK AO AU A9 A8 A7"]
AFTER_FIRST_TRICK = "AA H9 A7 BA HA LO BT HT LU BK HK AT BO HO AK BU HU AO B9 LT AU B8 LK A9 B7 L9 A8"


def sweep(bid="parti", **fields):
    record = {"hands": SWEEP_HANDS, "auction": [{"seat": 0, "bid": bid}], "trump": "B"}
    return record | {"play": f"LA L8 L7 {AFTER_FIRST_TRICK}"} | fields


def rout(bid="piros parti", **fields):
    """The same cards, with seat 2 declaring in bells and taking nothing."""
    auction = [{"seat": 0, "bid": "parti"}, {"seat": 2, "bid": bid}]
    return sweep(auction=auction, play=f"L7 LA L8 {AFTER_FIRST_TRICK}") | fields


def beaten_seven(bid="parti", **fields):
    """Leaves are trumps. Seat 0 takes nine tricks and 70 points; its 7 loses the last. Seat 2 holds a 20."""
    return {
        "hands": ["LA LT LK L7 BA BT BK AA AT AK", "LO LU L9 L8 B9 B8 B7 A9 A8 A7", "HA HT HK HO HU H9 BO BU AO AU"],
        "auction": [{"seat": 0, "bid": bid}],
        "trump": "L",
        "play": "LA L9 H9 LT LU HU LK LO HO BA B7 BU BT B8 BO BK B9 HK AA A7 AU AT A8 AO AK A9 HT L7 L8 HA",
    } | fields


def dated(record, **fields):
    return (
        record | {"id": 1, "players": ["Anna", "Bálint", "Csenge"], "played_at": "2026-03-13T20:15:00+01:00"} | fields
    )


def verdict_of(record, rules="rablo"):
    return judge([entry_of(1, json.dumps(record))], lambda _: load_rules(rules))[0]


def write_records(path, *records):
    path.parent.mkdir(exist_ok=True)
    lines = (each if isinstance(each, str) else json.dumps(each, ensure_ascii=False) for each in records)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.02)


def memory_of(game):
    """The bytes of a game's state, to save and restore it."""
    return game.table.base.view("u1")
