"""The studies of hands on one sheet of paper: how many side aces each holding of trumps needs for a bid."""

from functools import partial

import streamlit as st

from dashboards.answers.questions import bids_of, cards_in_hand, shipped
from dashboards.answers.sentences import advise
from dashboards.answers.verdicts import SIDE_SUITS, TOPS, BidThreshold, Holding
from dashboards.components import context
from dashboards.components.markup import Markup, table_row, tag
from dashboards.components.text import method, notice
from dashboards.components.words import say
from pipelines.figures.studies import breakdown_of
from pipelines.simulation.studies.results import pairs, results

_BIDS = ("ulti", "piros-ulti", "40-100", "20-100", "four-aces")
_PRINT = """<button class="chip" id="print">{label}</button>
<script>document.getElementById("print").onclick = () => window.print()</script>"""


def chart_lines(bid: BidThreshold) -> dict[int, list[str]]:
    """The chart's cells by number of trumps: the side aces needed with each of `TOPS`, the strongest first."""

    def cell(trumps: int, top: int) -> str:
        holdings = [Holding(trumps, top, side_aces) for side_aces in range(SIDE_SUITS + 1)]
        if not holdings[0].can_exist:
            return ""
        if paying := [each for each in holdings if bid.pays(each)]:
            return f"{paying[0].side_aces}+"
        if unknown := [each for each in holdings if not bid.loses(each)]:
            return f"{unknown[0].side_aces or ''}?"
        return "–"

    return {trumps: [cell(trumps, top) for top in reversed(range(len(TOPS)))] for trumps in bid.lengths}


def _table(name: str) -> Markup:
    if not (study := shipped(name)) or not (bids := bids_of(study, {})):
        return Markup()
    lines = [table_row([say("chart.trumps"), *(say(f"chart.{top}") for top in reversed(TOPS))], "th")]
    for trumps, needs in chart_lines(bids[-1]).items():
        cells = (tag("td", need, kind="pays" if need.endswith("+") else "") for need in needs)
        lines.append(tag("tr", tag("th", str(trumps)), *cells))
    return tag(
        "table",
        tag("caption", say(f"questions.{name}"), tag("small", say("chart.needed", holding=say(f"chart.{name}")))),
        *lines,
        kind="map",
    )


def _betli() -> Markup:
    study, warehouse = shipped("betli"), context.current().warehouse
    if not study or results(warehouse, study).is_empty():
        return Markup()
    sentence = advise(study, partial(pairs, warehouse, study), breakdown_of(study)).sentence
    return tag("div", tag("b", say("questions.betli")), tag("div", sentence), tag("p", say("about.betli"), kind="note"))


def draw_bid_chart() -> None:
    rules, parts = context.selected()[1].rules, [*map(_table, _BIDS), _betli()]
    if not any(parts):
        notice(say("chart.empty"))
        return
    reading = tag("p", say("chart.reading", rules=rules, cards=cards_in_hand(rules)), kind="lead")
    st.html(tag("div", reading, *parts, kind="bid-chart"))
    method(say("chart.legend"))
    st.html(_PRINT.format(label=say("chart.print")), unsafe_allow_javascript=True)
