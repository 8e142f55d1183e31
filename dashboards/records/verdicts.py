"""Verdicts and standings, as the upload, the grid and the score keeper show them before anything is stored."""

from collections.abc import Iterable, Mapping, Sequence

import streamlit as st

from dashboards.components import cards
from dashboards.components.markup import Markup, joined, tag
from dashboards.components.text import note
from dashboards.components.words import say
from pipelines.club.preview import SheetPreview, label_of
from pipelines.figures.words import amount, term
from ulti_core.records.json_reader import played_cards
from ulti_core.records.model import Verdict, seat_name
from ulti_core.text.languages import number

_MOST_EVENINGS = 12


def offence(raw: str, at: int | None) -> Markup | None:
    """The markup of the trick with an illegal card, up to that card; None if there is no such card."""
    played = played_cards(raw) if at else []
    return cards.hand(played[(at - 1) // 3 * 3 : at], faulty=(at - 1) % 3 + 1) if at and played else None


def draw_faults(faults: Iterable[tuple[str, str, Markup | None]]) -> None:
    """Draw faults, each a status, a message and perhaps cards. They are stacked, so that a phone shows them whole."""
    items = [
        tag("div", tag("b", term(status), "."), " ", message, wrong or "", kind="notice warning fault")
        for status, message, wrong in faults
    ]
    if items:
        st.html(tag("div", *items, kind="scroll"))


def draw_verdicts(verdicts: Sequence[Verdict]) -> None:
    wrong = (each for each in verdicts if each.status != "ok")
    draw_faults((each.reason or each.status, each.message or "", offence(each.entry.raw, each.at)) for each in wrong)


def named_scores(verdict: Verdict) -> str:
    names = verdict.deal.players if verdict.deal else ()
    return ", ".join(
        f"{seat_name(names, seat)} {number(each, '+')}" for seat, each in enumerate(verdict.seat_scores or ())
    )


def draw_standings(tally: SheetPreview) -> None:
    """Draw the standings of the last few evenings, and then of all the evenings together."""
    lines = []
    for evening, totals in list(tally.totals.items())[-_MOST_EVENINGS:]:
        stakes = " → ".join(map(amount, tally.stakes.get(evening, ())))
        stake = say("data.at_stake", stake=stakes) if stakes else ""
        lines.append((say("data.evening", evening=label_of(evening), deals=tally.deals[evening]) + stake, totals))
    if len(tally.totals) > 1:
        lines.append((say("data.all_evenings", count=len(tally.totals)), tally.overall()))
    for caption, totals in lines:
        note(caption)
        draw_totals(totals)


def draw_totals(totals: Mapping[str, int]) -> None:
    best_first = sorted(totals.items(), key=lambda each: -each[1])
    places = (joined([name, tag("b", number(total, "+"))], " ") for name, total in best_first)
    st.html(tag("p", joined(places, " · "), kind="lead standings"))
