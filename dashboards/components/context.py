"""The warehouse and the filters, as every page gets them."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import polars as pl
import streamlit as st

from dashboards.components import address
from dashboards.components.text import notice
from dashboards.components.words import say
from pipelines.lake import failures, store
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from pipelines.simulation import calendar
from pipelines.statistics.database import prepare
from pipelines.statistics.snapshot import Selection, Snapshot
from ulti_core.bots.seating import BOTS
from ulti_core.rules import DEFAULT_RULES

_FRESH_SECONDS = 300  # after which the files are looked over again, even with no new batch
_TIME_FOR_A_NIGHT = timedelta(hours=1)
_POPULATIONS = """
    SELECT rules, population, sum(deals)::BIGINT AS deals,
        population IN (SELECT population FROM {stored_logs}) AS is_logged
    FROM {contract_counts} GROUP BY rules, population ORDER BY deals DESC, rules, population
"""
_PLAYERS = "SELECT DISTINCT unnest([player_0, player_1, player_2]) AS player FROM {stored_logs} ORDER BY ALL LIMIT 5000"


@dataclass(frozen=True)
class Context:
    warehouse: Snapshot
    populations: pl.DataFrame
    selection: Selection | None  # None in an empty warehouse


def current() -> Context:
    context: Context = st.session_state["context"]
    return context


def selected() -> tuple[Snapshot, Selection]:
    """For a page that needs deals. If there are none, it ends here, saying what to do."""
    context = current()
    if context.selection is None:
        notice(say("common.empty_warehouse"))
        st.stop()
    return context.warehouse, context.selection


def stop_if_empty(frame: pl.DataFrame, key: str = "common.empty_filter") -> None:
    if frame.is_empty():
        notice(say(key))
        st.stop()


@st.cache_resource(max_entries=2, show_spinner=False)
def _open(folder: DataFolder, state: tuple[object, ...]) -> tuple[Snapshot, pl.DataFrame]:
    warehouse = Snapshot(prepare(folder))
    return warehouse, warehouse.frame(_POPULATIONS)


def draw_filters() -> None:
    """Draw the sidebar's filters, and make the context of this run."""
    folder = DataFolder.default()
    state = (*(path.name for path in store.batch_paths(folder)), time.time() // _FRESH_SECONDS)
    warehouse, populations = _open(folder, state)
    selection = None if populations.is_empty() else _choose(warehouse, populations)
    st.session_state["context"] = Context(warehouse, populations, selection)


def _choose(warehouse: Snapshot, populations: pl.DataFrame) -> Selection:
    rule_sets = populations["rules"].unique(maintain_order=True).to_list()
    rules = address.choice("rules", say("common.rules"), rule_sets, DEFAULT_RULES, str)
    under_rules = populations.filter(pl.col("rules") == rules)
    names = under_rules["population"].to_list()
    population = address.choice(
        "population",
        say("common.population"),
        names,
        BOTS["club"].label,
        str,
        help=say("common.population_help"),
    )
    left, right = st.columns(2, gap="xsmall")
    with left:
        since = address.day("since", say("common.since"))
    with right:
        until = address.day("until", say("common.until"))
    is_logged = under_rules["is_logged"][names.index(population)]
    players = (
        warehouse.frame(_PLAYERS, Selection(rules, population))["player"].drop_nulls().to_list() if is_logged else []
    )
    player = address.optional_choice("player", say("common.player"), players, "common.everyone", disabled=not players)
    return Selection(rules, population, since, until, player)


def draw_alarms() -> None:
    """What has gone wrong behind the figures, on every page."""
    warehouse = current().warehouse
    if warehouse.damaged:
        notice(say("common.damaged", batches=", ".join(warehouse.damaged)), warning=True)
    for failure in failures.open_failures(warehouse.folder)[:3]:
        notice(say("common.failed", work=failure.work, message=failure.message), warning=True)


def draw_missed_nights() -> None:
    folder = current().warehouse.folder
    nightly = load_settings(folder).nightly
    missed = calendar.missed_nights(folder, nightly, datetime.now(UTC) - _TIME_FOR_A_NIGHT)
    if missed and nightly.enabled:
        notice(say("data.missed", nights=", ".join(map(str, missed))), warning=True)
