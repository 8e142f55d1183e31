"""The warehouse and the filters, as every page gets them."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

import polars as pl
import streamlit as st

from dashboards.components import address
from dashboards.components.failures import draw_failures
from dashboards.components.text import notice
from dashboards.components.words import number, say
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import folder_names
from pipelines.lake.settings import load_settings
from pipelines.simulation import calendar
from pipelines.statistics.counting import Shortfall
from pipelines.statistics.database import prepare
from pipelines.statistics.populations import strongest_with_enough
from pipelines.statistics.snapshot import Selection, Snapshot
from ulti_core.rules import DEFAULT_RULES

_FRESH_SECONDS = 300  # after which the files are looked over again, even with no new batch
_TIME_FOR_A_NIGHT = timedelta(hours=1)


@dataclass(frozen=True)
class Context:
    warehouse: Snapshot
    populations: pl.DataFrame
    selection: Selection | None  # None in an empty warehouse
    lacking: dict[str, str]  # the filters that asked for what is not stored
    told: set[Shortfall] = field(default_factory=set)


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


def draw_shortfall(shortfall: Shortfall) -> None:
    """Once on a page, above the first figure that it concerns."""
    if shortfall not in current().told:
        current().told.add(shortfall)
        numbers = {"covered": number(shortfall.covered), "deals": number(shortfall.deals)}
        notice(say("common.shortfall", **shortfall._asdict() | numbers))


@st.cache_resource(show_spinner=False)
def _last_opened() -> dict[tuple[object, ...], tuple[Snapshot, pl.DataFrame]]:
    """Filled by hand, because Streamlit would replay a cached function's progress bar."""
    return {}


def _open(folder: DataFolder) -> tuple[Snapshot, pl.DataFrame]:
    edits = (path.stat().st_mtime_ns for path in (folder.players, folder.catalog) if path.exists())
    state = (folder, *folder_names(folder), *edits, time.time() // _FRESH_SECONDS)
    place = st.empty()

    def show(done: int, total: int) -> None:
        place.progress(done / total, say("common.counting", done=number(done), total=number(total)))

    if (opened := _last_opened().get(state)) is None:
        warehouse = Snapshot(prepare(folder, progress=show), draw_shortfall)
        opened = warehouse, warehouse.frame("FROM {populations} ORDER BY deals DESC, rules, population")
        _last_opened().clear()
        _last_opened()[state] = opened
        place.empty()
    return opened


def draw_filters() -> None:
    """Draw the sidebar's filters, and make the context of this run."""
    warehouse, populations = _open(DataFolder.default())
    asked = {key: address.asked(key) for key in ("rules", "population", "player")}
    selection = None if populations.is_empty() else _choose(warehouse, populations)
    lacking = {key: name for key, name in asked.items() if selection and name and name != getattr(selection, key)}
    st.session_state["context"] = Context(warehouse, populations, selection, lacking)


def _choose(warehouse: Snapshot, populations: pl.DataFrame) -> Selection:
    rule_sets = populations["rules"].unique(maintain_order=True).to_list()
    rules = address.choice("rules", say("common.rules"), rule_sets, DEFAULT_RULES, str)
    under_rules = populations.filter(pl.col("rules") == rules)
    names = under_rules["population"].to_list()
    population = address.choice(
        "population",
        say("common.population"),
        names,
        strongest_with_enough(dict(under_rules.select("population", "deals").iter_rows())),
        str,
        help=say("common.population_help"),
    )
    left, right = st.columns(2, gap="xsmall")
    with left:
        since = address.day("since", say("common.since"))
    with right:
        until = address.day("until", say("common.until"))
    is_logged = under_rules["is_logged"][names.index(population)]
    players = []
    if is_logged:
        found = warehouse.frame(
            "FROM {logged_players} ORDER BY player COLLATE hu LIMIT 5000", Selection(rules, population)
        )
        players = found["player"].drop_nulls().to_list()
    player = address.optional_choice("player", say("common.player"), players, "common.everyone", disabled=not players)
    return Selection(rules, population, since, until, player)


def draw_alarms() -> None:
    """What has gone wrong behind the figures, on every page."""
    warehouse = current().warehouse
    for key, name in current().lacking.items():
        notice(say(f"common.no_such_{key}", asked=name[:80], shown=getattr(current().selection, key)))
    if warehouse.damaged:
        notice(say("common.damaged", batches=", ".join(warehouse.damaged)), warning=True)
    draw_failures(warehouse.folder)


def draw_missed_nights() -> None:
    folder = current().warehouse.folder
    nightly = load_settings(folder).nightly
    missed = calendar.missed_nights(folder, nightly, datetime.now(UTC) - _TIME_FOR_A_NIGHT)
    if missed and nightly.enabled:
        notice(say("data.missed", nights=", ".join(map(str, missed))), warning=True)
