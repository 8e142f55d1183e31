"""A study on a page: its question, the answer in a sentence, the chart and the figures; or an offer to run it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from dashboards.answers.questions import bids_of, cards_in_hand, goes_by_holding, shipped, under_rules
from dashboards.answers.running import offer_to_run
from dashboards.answers.sentences import StudyAnswer, advise, advise_bids, compare
from dashboards.answers.situations import draw_situations
from dashboards.components import address, context
from dashboards.components.charts import draw_chart
from dashboards.components.markup import tag
from dashboards.components.tables import folded_table
from dashboards.components.text import method, note, notice, verdict
from dashboards.components.words import catalogue, say
from pipelines.figures.plots import curves
from pipelines.figures.studies import Breakdown, breakdown_of, in_words, study_chart
from pipelines.figures.words import column_name, term
from pipelines.simulation.studies.files import Study, shipped_studies
from pipelines.simulation.studies.results import pairs, results
from ulti_core.errors import UltiError
from ulti_core.text.languages import language

_FIGURES = ("choice", "situations", "gain", "gain_interval", "ev", "ev_interval", "stood", "main_rate", "success_rate")
_LABELS = {"ev": "plots.own_points_axis", "gain": "answers.gain"}


def draw_one_of(names: Sequence[str], default: str | None = None) -> None:
    """Let the reader pick one of these shipped studies, among those that the chosen rules allow, and draw it."""
    studies = {name: study for name in names if (study := shipped(name))}
    if not studies:
        notice(say("answers.none_here"))
        return
    name = address.choice(
        "question", say("answers.question"), list(studies), default, lambda each: say(f"questions.{each}"), st.pills,
        required=True, label_visibility="collapsed",
    )  # fmt: skip
    draw_study(studies[name])


def draw_study(study: Study) -> bool:
    """Draw a study's answer and figures, with its rule sets side by side. Returns whether it has results."""
    st.html(tag("div", tag("h2", study.question(language())), kind="answer"))
    try:
        stored = results(context.current().warehouse, study)
    except UltiError as problem:
        notice(say("answers.cannot_run", rules=", ".join(study.rules), problem=problem.message))
        return False
    answers, choosing = st.container(), st.container(horizontal=True, vertical_alignment="bottom")
    with choosing:
        fixed = _narrow(study, stored, breakdown_of(study)) if len(stored) else {}
        other = _rival(study)
    sides = [(study, fixed), *([(other, fixed)] if other else [])]
    if len(study.rules) > 1 and not study.compares_rules and len(stored):
        sides = [(study, fixed | {"rules": rules}) for rules in stored["rules"].unique(maintain_order=True)]
    for place, (top, bottom, (side, own)) in enumerate(
        zip(answers.columns(len(sides)), st.columns(len(sides)), sides, strict=True)
    ):
        with top:
            if len(sides) > 1:
                note(say("answers.under", rules=own.get("rules", side.rules[0])))
            figures = _draw_answer(side, own)
        with bottom:
            if len(figures):
                _draw_figures(side, figures, own, place)
            if not place or side is not study:
                offer_to_run(side, _situations_of(side), place)
    return not stored.is_empty()


def _rival(study: Study) -> Study | None:
    """Offer a second rule set for a shipped study, and return the study under it if the reader picks one."""
    if not study.is_shipped:
        return None
    offered = [name for name in context.rule_library().names() if name not in study.rules]
    name = address.optional_choice("beside", say("answers.beside"), offered, "common.nothing", width=200)
    other = under_rules(shipped_studies()[study.name], name) if name else None
    if name and not other:
        note(say("answers.not_under", rules=name))
    return other


def _situations_of(study: Study) -> int:
    stored = results(context.current().warehouse, study)
    if stored.is_empty():
        return 0
    return int(stored.filter(choice=stored["choice"][0], rules=stored["rules"][0])["situations"].sum())


def answer(study: Study, fixed: Mapping[str, Any], choices: int) -> StudyAnswer:
    warehouse, breakdown = context.current().warehouse, breakdown_of(study)
    if goes_by_holding(study):
        return advise_bids(study, bids_of(study, fixed))
    if study.compares_rules or choices == 1 or not breakdown.along:  # no groups, or nothing for a player to choose
        return compare(study, results(warehouse, study, [], **fixed).to_dicts(), fixed.get("contract"))
    still_open = breakdown._replace(others=tuple(name for name in breakdown.others if name not in fixed))
    return advise(study, partial(pairs, warehouse, study, **fixed), still_open, fixed.get("contract"))


def _draw_answer(study: Study, fixed: Mapping[str, Any]) -> pl.DataFrame:
    """Draw the answer as a sentence, and return the figures behind it."""
    warehouse, by = context.current().warehouse, breakdown_of(study).by
    if (stored := results(warehouse, study)).is_empty():
        verdict(say("answers.not_run", rules=", ".join(study.rules)), is_decided=False)
        return stored
    figures = results(warehouse, study, by, **fixed) if by != list(study.by) or fixed else stored
    if figures.is_empty():
        verdict(say("answers.no_such_hands"), is_decided=False)
    else:
        verdict(*answer(study, fixed, figures["choice"].n_unique()))
    return figures


def _draw_figures(study: Study, figures: pl.DataFrame, fixed: Mapping[str, Any], place: int) -> None:
    breakdown, shown = breakdown_of(study), in_words(study, figures)
    draw_chart(f"study {place}", study_chart(shown, breakdown))
    if study.name == "betli" and study.is_shipped:  # "safe" asks how often, as well as whether it pays
        betlis = in_words(study, figures.filter(choice="betli").drop_nulls("main_rate"))
        draw_chart(f"made {place}", curves({"": betlis}, "holes", "main"))
    if study.is_shipped and (about := catalogue(language()).get(f"about.{study.name}")):
        opening = ""
        if goes_by_holding(study):
            rival = term(next(iter(study.definition.choices.values())).removeprefix("bid "))
            opening = say("about.counting", cards=cards_in_hand(study.rules[0]), rival=rival)
        note(f"{about} {opening}")
    averaged = [column_name(name).lower() for name in breakdown.others if name not in fixed]
    caveat = say("answers.averaged", columns=", ".join(averaged)) if averaged else ""
    method(
        say("answers.method", situations=_situations_of(study), rules=fixed.get("rules") or ", ".join(study.rules)),
        caveat,
    )
    folded_table(shown, f"study-{place + 1}" if place else "study", (*breakdown.by, *_FIGURES), labels=_LABELS)
    draw_situations(study, figures, fixed, place)


def _narrow(study: Study, stored: pl.DataFrame, breakdown: Breakdown) -> dict[str, Any]:
    """Draw a filter for each of `breakdown.others`, and return the chosen values. A contract must always be chosen."""
    fixed = {}
    for column in breakdown.others:
        key, label = f"{study.key}.{column}", column_name("bid" if column == "contract" else column)
        if column == "contract":
            sizes = stored.group_by(column).agg(pl.sum("situations")).sort("situations", column, descending=True)
            fixed[column] = address.choice(key, label, sizes[column].to_list(), follows=True, width=170)
        else:
            values = stored[column].drop_nulls().unique().sort().to_list()
            if (value := address.optional_choice(key, label, values, show=term, width=170)) is not None:
                fixed[column] = value
    return fixed
