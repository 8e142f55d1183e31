"""Skill apart from luck: what the reviews of a player's deals add up to."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl
import streamlit as st

from dashboards.components import address
from dashboards.components.charts import draw_chart
from dashboards.components.tables import Link, download, draw_rows
from dashboards.components.text import note, section, tiles, verdict
from dashboards.components.visitor import heavy_work
from dashboards.components.words import say
from dashboards.records import actions
from pipelines.figures.players import skill_trend
from pipelines.figures.words import Row, interval, points
from pipelines.simulation import reviews
from pipelines.simulation.workers import Workers
from pipelines.statistics.populations import OF_SAMPLES
from pipelines.statistics.reader import Selection
from pipelines.statistics.snapshot import Snapshot
from ulti_core.analysis.coach.levels import FEWEST_DEALS, level_of
from ulti_core.analysis.decisions import DECISIONS
from ulti_core.text.languages import number

_CURRENT = "WHERE reviewer = current_bot('club')"
_OWN = f"{_CURRENT} AND player = $player"
_AT_ONCE, _COSTLIEST = 20, 10
_COSTLIEST_DEALS = f"""
    SELECT deal_id, any_value(day) AS day, sum(loss) AS lost, count(*) AS mistakes,
        arg_max(COLUMNS(['step', 'decision']), (loss, move))
    FROM {{reviewed_decisions}} {_OWN} AND is_mistake GROUP BY deal_id ORDER BY lost DESC, deal_id LIMIT {_COSTLIEST}
"""


def draw_skill(warehouse: Snapshot, selection: Selection) -> None:
    everyone = replace(selection, player=None)
    skill = warehouse.frame(f"FROM {{skill_stats}} {_CURRENT} ORDER BY loss", everyone)
    waiting = warehouse.frame("SELECT count(*) FROM {unreviewed}", everyone).item()
    if skill.is_empty() and not waiting:
        return
    section("skill.title")
    if waiting:
        with st.container(horizontal=True, vertical_alignment="center"):
            note(say("skill.waiting", count=number(waiting)))
            words = say("skill.review_now", count=min(waiting, _AT_ONCE))
            actions.button(words, selection.population, waiting, lambda _: _review_some(warehouse, selection))
    if skill.is_empty():
        return
    _draw_losses(skill, ("player", "deals", "lost", "lost_range", "ev", "ev_interval"))
    download(skill, "skill")


def _review_some(warehouse: Snapshot, selection: Selection) -> None:
    with heavy_work():
        workers = Workers.on_this_machine(warehouse.folder)
        reviews.review_new(warehouse.folder, _AT_ONCE, workers, population=selection.population)


def _lost(value: float) -> str:
    return number(value, ",.2f")


def _draw_losses(frame: pl.DataFrame, columns: Sequence[str], link: Link | None = None) -> None:
    rows = [
        row | {"lost": _lost(row["loss"]), "lost_range": interval(row["loss_low"], row["loss_high"], _lost)}
        for row in frame.to_dicts()
    ]
    draw_rows(rows, columns, link, labels={"ev": "skill.less_luck"})


def draw_own_skill(warehouse: Snapshot, selection: Selection, player: str) -> None:
    def ask(query: str) -> pl.DataFrame:
        return warehouse.frame(query, replace(selection, player=None), player=player)

    def to_habit(row: Row) -> str:
        samples = {"of_samples": "1"} if (selection.population or "").startswith(OF_SAMPLES) else {}
        return address.link("drills", theme="own", habit=row["kind"], of=player, **samples)

    for own in ask(f"FROM {{skill_stats}} {_OWN}").to_dicts():
        kinds = _in_words(ask(f"FROM {{decision_stats}} {_OWN} ORDER BY loss DESC"))
        section("skill.own")
        verdict(level_in_words(own["mistakes"], own["decisions"], own["deals"]), own["deals"] >= FEWEST_DEALS)
        figures = [(say("columns.lost"), _lost(own["loss"]), interval(own["loss_low"], own["loss_high"], _lost))]
        if own["dealt_deals"]:
            figures += [
                (say("skill.result"), points(own["score"]), say("skill.of_deals", count=number(own["dealt_deals"]))),
                (say("skill.luck"), points(own["luck"]), ""),
                (say("skill.less_luck"), points(own["ev"]), interval(own["ev_low"], own["ev_high"], points)),
            ]
        tiles(figures)
        _draw_losses(kinds, ("decision", "lost", "lost_range", "mistakes", "decisions"), to_habit)
        trend = skill_trend(warehouse, replace(selection, player=player))
        if len(trend.table) > 1:
            section("skill.trend")
            draw_chart("trend", trend)
        costliest = _in_words(ask(_COSTLIEST_DEALS))
        if len(costliest):
            section("skill.costliest")
            draw_rows(
                [row | {"loss": _lost(row["lost"])} for row in costliest.to_dicts()],
                ("day", "loss", "mistakes", "decision"),
                lambda row: address.link("deals", deal=row["deal_id"], step=row["step"], player=None),
                {"decision": "skill.worst"},
            )


def level_in_words(mistakes: int, decisions: int, deals: int) -> str:
    if level := level_of(mistakes, decisions, deals):
        return say("skill.level", level=say(f"levels.{level}"), mistakes=mistakes, decisions=decisions, deals=deals)
    return say("skill.no_level", deals=FEWEST_DEALS - deals)


def _in_words(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(
        pl.col("decision").replace({each: say(f"decisions.{each}") for each in DECISIONS}), kind="decision"
    )
