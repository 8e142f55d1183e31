"""A study on a page: its question, the answer in a sentence, the chart and the figures; or an offer to run it."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import polars as pl
import streamlit as st

from dashboards.answers.questions import Breakdown, bids_of, breakdown_of, goes_by_holding, shipped
from dashboards.answers.sentences import Answer, advise, advise_bids, compare
from dashboards.answers.verdicts import FEWEST
from dashboards.components import address, charts, context
from dashboards.components.markup import tag
from dashboards.components.tables import folded_table
from dashboards.components.text import note, notice
from dashboards.components.words import catalogue, column_name, language, number, say, spoken, term
from pipelines.simulation.studies.files import Study
from pipelines.simulation.studies.results import pairs, results
from pipelines.simulation.studies.running import run_study
from pipelines.simulation.workers import Workers
from ulti_core.errors import UltiError

_MOST_BARS = 30
_FIGURES = ("choice", "situations", "gain", "gain_interval", "ev", "ev_interval", "main_rate", "success_rate")


def draw_one_of(names: Sequence[str], default: str | None = None) -> None:
    name = address.choice(
        "question", say("answers.question"), names, default, lambda each: say(f"questions.{each}"), st.pills,
        required=True, label_visibility="collapsed",
    )  # fmt: skip
    draw_study(shipped(name))


def draw_study(study: Study) -> None:
    st.html(tag("div", tag("h2", study.question(language())), kind="answer"))
    try:
        stored = results(context.current().warehouse, study)
    except UltiError as problem:
        notice(say("answers.cannot_run", rules=", ".join(study.rules), problem=spoken(problem.message)))
        return
    if stored.is_empty():
        _draw_sentence(say("answers.not_run", rules=", ".join(study.rules)), is_decided=False)
        _offer_to_run(study, 0)
        return
    situations = int(stored.filter(choice=stored["choice"][0], rules=stored["rules"][0])["situations"].sum())
    _draw_figures(study, stored, situations)
    _offer_to_run(study, situations)


def _draw_sentence(sentence: str, is_decided: bool) -> None:
    st.html(tag("div", tag("p", sentence), kind="answer verdict" + " open" * (not is_decided)))


def answer(study: Study, fixed: Mapping[str, Any], choices: int) -> Answer:
    warehouse, breakdown = context.current().warehouse, breakdown_of(study)
    if goes_by_holding(study):
        return advise_bids(study, bids_of(study, fixed))
    if study.compares_rules or choices == 1 or not breakdown.along:  # no groups, or nothing for a player to choose
        return compare(study, results(warehouse, study, [], **fixed).to_dicts(), fixed.get("contract"))
    still_open = breakdown._replace(others=tuple(name for name in breakdown.others if name not in fixed))
    return advise(study, partial(pairs, warehouse, study, **fixed), still_open, fixed.get("contract"))


def _draw_figures(study: Study, stored: pl.DataFrame, situations: int) -> None:
    warehouse, breakdown, headline = context.current().warehouse, breakdown_of(study), st.container()
    fixed = _narrow(study, stored, breakdown)
    figures = results(warehouse, study, breakdown.by, **fixed) if breakdown.by != list(study.by) or fixed else stored
    if figures.is_empty():
        with headline:
            _draw_sentence(say("answers.no_such_hands"), is_decided=False)
        return
    choices = figures["choice"].unique(maintain_order=True).to_list()
    with headline:
        _draw_sentence(*answer(study, fixed, len(choices)))
    names = {choice: study.choice_name(choice, language()) for choice in choices}
    shown = figures.with_columns(pl.col("choice").replace(names), deals="situations")
    if study.name == "betli" and study.is_shipped:  # "safe" asks how often, as well as whether it pays
        left, right = st.columns(2)
        with left:
            _draw_chart(shown, breakdown)
        with right:
            charts.curves("made", {"": shown.filter(choice=names["betli"]).drop_nulls("main_rate")}, "holes", "main")
    else:
        _draw_chart(shown, breakdown)
    about = catalogue(language()).get(f"about.{study.name}", "") if study.is_shipped else ""
    averaged = [column_name(name).lower() for name in breakdown.others if name not in fixed]
    caveat = say("answers.averaged", columns=", ".join(averaged)) if averaged else ""
    method = say("answers.method", situations=number(situations), rules=", ".join(study.rules))
    note(" ".join(filter(None, (about, caveat, method))))
    folded_table(
        shown, "study", (*breakdown.by, *_FIGURES), labels={"ev": "common.own_points_axis", "gain": "answers.gain"}
    )


def _narrow(study: Study, stored: pl.DataFrame, breakdown: Breakdown) -> dict[str, Any]:
    """The values that the reader gives to the other columns. Contracts and rule sets are never pooled."""
    columns = ("rules",) * (len(study.rules) > 1 and not study.compares_rules) + breakdown.others
    fixed = {}
    with st.container(horizontal=True):
        for column in columns:
            key, label = f"{study.name}.{column}", column_name("bid" if column == "contract" else column)
            if column in ("rules", "contract"):
                sizes = stored.group_by(column).agg(pl.sum("situations")).sort("situations", column, descending=True)
                fixed[column] = address.choice(key, label, sizes[column].to_list(), follows=True, width=170)
            else:
                values = stored[column].drop_nulls().unique().sort().to_list()
                if (value := address.optional_choice(key, label, values, show=term, width=170)) is not None:
                    fixed[column] = value
    return fixed


def _draw_chart(figures: pl.DataFrame, breakdown: Breakdown) -> None:
    first, axis = figures["choice"][0], say("common.own_points_axis")
    if figures["choice"].n_unique() > 1:
        axis = say("answers.gain_axis", first=charts.plain(first))
        gains = {"ev": "gain", "ev_low": "gain_low", "ev_high": "gain_high"}
        figures = figures.filter(pl.col("choice") != first).with_columns(**gains, ev_name=pl.lit(axis))
    along, split, _ = breakdown
    figures = figures.filter(pl.col("situations") >= pl.col("situations").max().clip(upper_bound=FEWEST))
    if along is None:
        charts.ranking("study", {"": figures}, lambda row: row["choice"], "ev", axis_title=axis)
        return
    if split and figures[split].n_unique() > figures[along].n_unique():
        along, split = split, along
    series = {}
    for choice in figures.partition_by("choice"):
        for group in choice.sort(split, along).partition_by(split) if split else [choice]:
            among = f"{column_name(split).lower()}: {term(group[split][0])}" if split else ""
            name = group["choice"][0] if not split or len(choice) < len(figures) else ""
            series[", ".join(filter(None, (name, among)))] = group
    if figures[along].dtype.is_integer() and not figures[along].has_nulls():
        charts.curves("study", series, along, "ev", xaxis={"dtick": 1}, yaxis={"title": axis})
    else:
        series = {name: group.top_k(_MOST_BARS, by="situations").sort(along) for name, group in series.items()}
        charts.ranking("study", series, lambda row: term(row[along]) if row[along] is not None else "–", "ev", (), axis)


def _offer_to_run(study: Study, stored: int) -> None:
    more = study.definition.situations
    label = say("answers.run_more" if stored else "answers.run", situations=number(more))
    if shortfall := st.session_state.pop("study shortfall", ""):
        notice(shortfall)
    if not st.button(label, key="run study", type="secondary" if stored else "primary"):
        return
    bar, played = st.progress(0.0, say("common.working")), 0
    total = more * (1 if study.compares_rules else len(study.rules))

    def advance(situations: int) -> None:
        nonlocal played
        played = min(played + situations, total)
        bar.progress(played / total, say("answers.progress", played=number(played), total=number(total)))

    try:
        report = run_study(
            context.current().warehouse.folder, study.changed(situations=stored + more), Workers(), advance
        )
    except UltiError as problem:
        bar.empty()
        notice(spoken(problem.message), warning=True)
    else:
        st.session_state["study shortfall"] = report.shortfall
        st.rerun()
