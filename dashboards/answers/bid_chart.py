"""The studies of hands on one sheet of paper: how many side aces each holding of trumps needs for a bid."""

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
_TOPS = {"both": (True, True), "ace": (True, False), "ten": (False, True), "neither": (False, False)}
_PRINT = """<button class="chip" id="print">{label}</button>
<script>document.getElementById("print").onclick = () => window.print()</script>"""


def side_aces_needed(holding: pl.DataFrame) -> str:
    """From one holding's rows, by side aces and choice. The bid is the last choice, and must beat all the others."""
    needed, has_lost = None, False
    for group in reversed(holding.partition_by("side_aces")):
        best, bid = contenders(group.to_dicts()), group["choice"][-1]
        if has_lost := bid not in best:
            break
        if best == (bid,):
            needed = group["side_aces"][0]
    return f"{needed}+" if needed is not None else "–" if has_lost else "?"


def _figures(study: Study, by: list[str]) -> pl.DataFrame:
    try:
        return results(context.current().warehouse, study, by)
    except UltiError:  # these rules have no such bid
        return pl.DataFrame()


def _table(name: str) -> Markup:
    figures = _figures(shipped(name), ["trumps", "trump_ace", "trump_ten", "side_aces"])
    if figures.is_empty():
        return Markup()
    lines = [tag("tr", tag("th", say("chart.trumps")), *(tag("th", say(f"chart.{top}")) for top in _TOPS))]
    for line in figures.filter(pl.col("situations") >= FEWEST).partition_by("trumps"):
        needs = [side_aces_needed(line.filter(trump_ace=ace, trump_ten=ten)) for ace, ten in _TOPS.values()]
        cells = (tag("td", need, kind="pays" * need.endswith("+")) for need in needs)
        lines.append(tag("tr", tag("th", str(line["trumps"][0])), *cells))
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
