"""The buttons that change the records, and the outcomes of their clicks.

Each button is drawn for one `OfferedAction`: this work, on this target, at this version. Its id is the button's key,
so a click can reach no other offer, and two clicks reach the same one, which is carried out once.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from dashboards.components import address, context
from dashboards.components.markup import tag
from dashboards.components.text import link, notice
from dashboards.components.visitor import may, require
from dashboards.components.words import say
from pipelines.club.runs import COUNTS, ImportReport
from pipelines.service.invitations import Role
from ulti_core.errors import UltiError
from ulti_core.text.languages import number, spoken

Outcome = ImportReport | str | None
Work = Callable[[str], Outcome]  # it is given the action's id
_LAST_DEAL = """
    SELECT rules, population, match_id FROM {stored_logs}
    WHERE run_id IN (SELECT unnest($runs::VARCHAR[])) OR match_id IN (SELECT unnest($matches::BIGINT[]))
    ORDER BY day DESC NULLS LAST, revision DESC LIMIT 1
"""


@dataclass
class OfferedAction:
    id: str = field(default_factory=lambda: f"{time.time_ns():x}{secrets.token_hex(4)}")  # they sort by age
    work: Work | None = None  # None once it has been carried out
    then: Callable[[str], object] = lambda _: None
    outcome: Outcome | UltiError = None


@dataclass
class _Screen:
    """A session's offers and clicks. It is a plain object, since a second click starts a second run, and the first
    then dies at its next call to Streamlit, even to the session state."""

    offers: dict[Hashable, OfferedAction] = field(default_factory=dict)
    clicked: dict[str, OfferedAction] = field(default_factory=dict)
    finished: dict[str, OfferedAction] = field(default_factory=dict)
    shown: list[str] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)


def _screen() -> _Screen:
    screen: _Screen = st.session_state.setdefault("actions", _Screen())
    return screen


def button(
    label: str,
    target: Hashable,
    version: Hashable,
    work: Work,
    then: Callable[[str], object] = lambda _: None,
    version_now: Callable[[], Hashable] | None = None,
    role: Role = Role.ORGANISER,
    **style: Any,
) -> None:
    """Draw a button that runs `work` once. `work` must refuse a target no longer at `version`, or give `version_now`.

    `then` changes the screen after a success, and may be called twice. `role` is checked again when the work is done.
    """
    if not may(role):
        return
    screen, name = _screen(), (label, target, version)
    stale, unfinished = say("actions.stale"), say("actions.unfinished")

    def checked(action_id: str) -> Outcome:
        require(role)
        if style.get("disabled"):
            raise UltiError(unfinished)
        if version_now and version_now() != version:
            raise UltiError(stale)
        return work(action_id)

    with screen.lock:
        offer = screen.offers.get(name)
        if offer is None or offer.work is None:
            offer = screen.offers[name] = OfferedAction()
        offer.work, offer.then = checked, then  # with whatever was typed just before the click
    st.button(label, f"action_{offer.id}", on_click=screen.clicked.update, args=({offer.id: offer},), **style)


def carry_out_clicks() -> None:
    """Do the work of each clicked button, even one that is no longer on the page. Call it after the page is drawn."""
    screen, failed = _screen(), say("actions.failed")
    for offer in (clicked := list(screen.clicked.values())):
        with st.container(key=f"working_{offer.id}"), st.spinner(say("common.working")), screen.lock:
            _carry_out(offer, failed)
        if not isinstance(offer.outcome, UltiError):
            offer.then(offer.id)
        screen.finished[offer.id] = offer
        screen.clicked.pop(offer.id, None)
    if clicked:
        st.rerun()
    screen.finished = {key: offer for key, offer in screen.finished.items() if key not in screen.shown}
    screen.shown = []


def _carry_out(offer: OfferedAction, failed: str) -> None:
    work, offer.work = offer.work, None
    try:
        offer.outcome = work(offer.id) if work else offer.outcome
    except UltiError as problem:
        offer.outcome = UltiError(problem.message)
    except Exception:
        logging.getLogger(__name__).exception("An action failed")
        offer.outcome = UltiError(failed)


def draw_outcomes() -> None:
    screen = _screen()
    screen.shown = list(screen.finished)
    with st.container():  # even if empty, so that what follows keeps its place
        for outcome in [offer.outcome for offer in screen.finished.values()]:
            if isinstance(outcome, UltiError):
                st.html(tag("div", outcome.message, kind="notice warning refused", role="alert"))
            elif isinstance(outcome, str):
                notice(outcome)
            elif outcome and outcome.runs:
                _draw_report(outcome)


def _draw_report(report: ImportReport) -> None:
    lines = [say("data.stored", **{count: number(report.total(count)) for count in COUNTS})]
    notice("\n".join(lines + [spoken(text) for run in report.runs for text in run.notes]), report.is_waiting)
    runs, matches = [run.source.run_id for run in report.runs], report.matches
    for deal in context.current().warehouse.frame(_LAST_DEAL, runs=runs, matches=matches).to_dicts():
        whole_season = dict.fromkeys(("since", "until", "player"))
        target = {"rules": deal["rules"], "population": deal["population"], "match": deal["match_id"]}
        link(say("data.to_standings"), address.link("players", **whole_season, **target))
