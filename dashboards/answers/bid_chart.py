"""The studies of hands on one sheet of paper: how many side aces each holding of trumps needs for a bid."""

from typing import NamedTuple

import polars as pl
import streamlit as st

from dashboards.answers.questions import breakdown_of, shipped
from dashboards.answers.sentences import FEWEST, answer, contenders
from dashboards.components import context
from dashboards.components.markup import tag
from dashboards.components.text import Markup, notice, section
from dashboards.components.words import say
from pipelines.simulation.studies.files import Study
from pipelines.simulation.studies.results import results
from ulti_core.errors import UltiError

_BIDS = ("ulti", "piros-ulti", "40-100", "20-100", "four-aces")
_TOPS = {"both": 3, "ace": 2, "ten": 1, "neither": 0}
_BY = ["trumps", "trump_ace", "trump_ten", "side_aces"]
_SIDE_SUITS = 3
_PRINT = """<button class="chip" id="print">{label}</button>
<script>document.getElementById("print").onclick = () => window.print()</script>"""


class Holding(NamedTuple):
    trumps: int
    top: int  # of `_TOPS`
    side_aces: int


def chart_lines(figures: pl.DataFrame) -> dict[int, list[str]]:
    """By trumps, a cell for each of `_TOPS`. The bid is the last choice, and must beat all the others.

    Strong holdings are rare, so one needs no more side aces than a weaker one does, unless it was seen to lose.
    """
    bid, pays, loses = figures["choice"][-1], list[Holding](), list[Holding]()
    for group in figures.partition_by(_BY):
        trumps, ace, ten, side_aces = group.select(_BY).row(0)
        best, holding = contenders(group.to_dicts()), Holding(trumps, 2 * ace + ten, side_aces)
        if best == (bid,):
            pays.append(holding)
        elif bid not in best:
            loses.append(holding)

    def cell(trumps: int, top: int) -> str:
        too_few = max((each.side_aces for each in loses if (each.trumps, each.top) == (trumps, top)), default=-1)
        enough = [each.side_aces for each in pays if each.trumps <= trumps and each.top <= top]
        if enough and (needed := max(min(enough), too_few + 1)) <= _SIDE_SUITS:
            return f"{needed}+"
        return "–" if too_few >= 0 else "?"

    lengths = figures.filter(pl.col("situations") >= FEWEST)["trumps"].unique().sort()
    return {trumps: [cell(trumps, top) for top in _TOPS.values()] for trumps in lengths}


def _figures(study: Study, by: list[str]) -> pl.DataFrame:
    try:
        return results(context.current().warehouse, study, by)
    except UltiError:  # these rules have no such bid
        return pl.DataFrame()


def _table(name: str) -> Markup:
    figures = _figures(shipped(name), _BY)
    if figures.is_empty():
        return Markup()
    lines = [tag("tr", tag("th", say("chart.trumps")), *(tag("th", say(f"chart.{top}")) for top in _TOPS))]
    for trumps, needs in chart_lines(figures).items():
        cells = (tag("td", need, kind="pays" * need.endswith("+")) for need in needs)
        lines.append(tag("tr", tag("th", str(trumps)), *cells))
    return tag(
        "table", tag("caption", say(f"questions.{name}"), tag("small", say(f"chart.{name}"))), *lines, kind="map"
    )


def _betli() -> Markup:
    study = shipped("betli")
    if (figures := _figures(study, list(study.by))).is_empty():
        return Markup()
    sentence = answer(study, figures, breakdown_of(study)).sentence
    return tag("div", tag("b", say("questions.betli")), tag("div", sentence), tag("p", say("about.betli"), kind="note"))


def draw_bid_chart() -> None:
    section("chart.title")
    parts = [*map(_table, _BIDS), _betli()]
    if not any(parts):
        notice(say("chart.empty"))
        return
    legend = tag("p", say("chart.legend", rules=shipped("ulti").rules[0]), kind="note")
    st.html(tag("div", legend, *parts, kind="bid-chart"))
    st.html(_PRINT.format(label=say("chart.print")), unsafe_allow_javascript=True)
