"""The Advisor's answer: what to do now, what the cards can play, and the odds behind both."""

from collections.abc import Sequence
from dataclasses import asdict

import polars as pl
import streamlit as st

from dashboards.components import cards, options
from dashboards.components.example import both_ways
from dashboards.components.markup import Markup, fold, joined, plain_table, tag
from dashboards.components.options import chance, gain, in_trumps, part_chances
from dashboards.components.tables import download
from dashboards.components.text import note, section
from dashboards.components.words import say
from pipelines.figures.words import bot_names, term
from ulti_core.analysis.coach.advice import Answer
from ulti_core.analysis.coach.answers import Advice
from ulti_core.analysis.coach.odds import Break
from ulti_core.game.view import View
from ulti_core.text.languages import number

_WORTH_A_ROW = 0.005


def draw_answer(answer: Answer, view: View) -> None:
    best = answer.options[0]
    st.html(tag("div", options.verdict(answer.options, view), kind="headline"))
    st.html(tag("div", both_ways(answer.options, view), kind="decisions example-fold"))
    section("advisor.now")
    st.html(options.ranking(answer.options, view))
    if answer.playable and view.phase != "trump":
        section("advisor.playable")
        st.html(_table(("columns.contract", "columns.made", "columns.points"), list(map(_playable, answer.playable))))
    section("advisor.odds")
    if answer.parts:
        note(say("advisor.declarer_makes", parts=part_chances(answer.parts).capitalize()))
        st.html(_breaks(answer.breaks, "advisor.split" if view.declarer == view.seat else "advisor.declarer_split"))
    elif trump_games := [each for each in answer.playable if each.breaks]:
        about = max(trump_games, key=lambda each: each.is_own)
        note(say("advisor.if_stands", contract=in_trumps(term(about.contract), about.trump)))
        st.html(_breaks(about.breaks, "advisor.split"))
    st.html(tag("div", fold(say("advisor.holders"), _holders(answer, view)), kind="decisions"))
    note(say("advisor.explained", bots=bot_names(best.bots), samples=number(best.samples)))
    download(pl.DataFrame([_flat(each) for each in answer.options], infer_schema_length=None), "advice")


def _table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Markup:
    return plain_table(map(say, headings), rows, "options")


def _playable(option: Advice) -> list[str]:
    discard = cards.inline((option.discard or "").split())
    name = joined([options.game_of(option), discard, options.tags(option)], " ")
    return [name, options.bid_chances(option), tag("b", gain(option.if_it_stands or 0.0))]


def _breaks(breaks: Sequence[Break], heading: str) -> Markup:
    rows = [
        ["{}–{}".format(*each.split), chance(each.chance), part_chances(each.parts)]
        for each in breaks
        if each.chance >= _WORTH_A_ROW
    ]
    return _table((heading, "advisor.chance", "advisor.then_made"), rows) if rows else tag("span")


def _holders(answer: Answer, view: View) -> Markup:
    places = [place for place in range(4) if place != view.seat]
    rows = [
        [cards.inline([card]), *(chance(chances[place]) if chances[place] else "–" for place in places)]
        for card, chances in answer.holders.items()
    ]
    return _table(["columns.played", *(f"seats.{place}" if place < 3 else "felt.talon" for place in places)], rows)


def _flat(option: Advice) -> dict[str, object]:
    """An option as a row of the download."""
    nested = ("parts", "silent", "breaks", "example")
    row = {name: value for name, value in asdict(option).items() if name not in nested}
    row |= {"actions": ", ".join(option.actions), "ruled_out": ", ".join(option.ruled_out)}
    row["why"] = options.reasons(option)
    row |= {f"silent_{part}": rate for part, rate in option.silent.items()}
    return row | {f"made_{part}": rate for part, rate in (option.parts or {}).items()}
