"""The warehouse and the filters, as every page gets them."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import polars as pl
import streamlit as st

from dashboards.components import address
from dashboards.components.text import lead, note, notice
from dashboards.components.words import say
from dashboards.navigation import Page
from pipelines.figures.words import population_name
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import folder_names
from pipelines.statistics.counting import Shortfall
from pipelines.statistics.database import prepare
from pipelines.statistics.populations import OF_SAMPLES, Stored, usual_population, usual_rules
from pipelines.statistics.reader import Selection
from pipelines.statistics.snapshot import Snapshot
from ulti_core.rules import DEFAULT_RULES, RuleLibrary, RuleSet
from ulti_core.text.languages import number

_FRESH_SECONDS = 300  # after this, the warehouse is reopened even if there is no new batch
_MEASURED = """
    SELECT rules, '' AS population, 0 AS deals, false AS is_logged
    FROM (SELECT rules FROM {leaks} UNION SELECT rules FROM {duels})
    ORDER BY rules
"""


class PageEnds(Exception):
    """Raised to end a page early. Unlike `st.stop`, it lets pending clicks be carried out."""


@dataclass(frozen=True)
class Context:
    page: Page
    warehouse: Snapshot
    populations: pl.DataFrame
    selection: Selection | None  # None in an empty warehouse
    lacking: dict[str, str]  # the filters in the URL that ask for something that is not stored
    told: set[Shortfall] = field(default_factory=set)


def current() -> Context:
    context: Context = st.session_state["context"]
    return context


def rule_library() -> RuleLibrary:
    return RuleLibrary(current().warehouse.folder.rules)


def chosen_rules() -> str:
    """The name of the selection's rule set, or of the default one in an empty warehouse."""
    selection = current().selection
    return selection.rules if selection else DEFAULT_RULES


def choose_rules(**extra: Any) -> RuleSet:
    """Draw a choice of any rule set: shipped, the user's own, or one that deals are stored under."""
    library, stored = rule_library(), current().populations["rules"].to_list()
    names = list(dict.fromkeys([*library.names(), *stored]))
    name = address.choice("under", say("common.rules"), names, chosen_rules(), str, lasting=True, **extra)
    return current().warehouse.rule_sets[name] if name in stored else library.named(name)


def selected() -> tuple[Snapshot, Selection]:
    """The warehouse and the selection, for a page that needs deals. With no deals, show a hint and end the page."""
    context = current()
    if context.selection is None:
        end_page(say("common.empty_warehouse"))
    return context.warehouse, context.selection


def end_page(reason: str) -> NoReturn:
    """Say why there is nothing more to show, and draw nothing below."""
    notice(reason)
    raise PageEnds


def stop_if_empty(frame: pl.DataFrame, key: str = "common.empty_filter") -> None:
    if frame.is_empty():
        end_page(say(key))


def draw_shortfall(shortfall: Shortfall) -> None:
    """Warn that a figure covers only some of the deals. Each warning is drawn once a page, above its first figure."""
    if shortfall not in current().told:
        current().told.add(shortfall)
        numbers = {"covered": number(shortfall.covered), "deals": number(shortfall.deals)}
        notice(say("common.shortfall", **shortfall._asdict() | numbers))


@st.cache_resource(show_spinner=False)
def _last_opened() -> dict[tuple[object, ...], tuple[Snapshot, pl.DataFrame]]:
    """The cache of the open warehouse, filled by hand since Streamlit would replay a cached function's progress bar."""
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


def draw_filters(page: Page) -> None:
    """Draw those of the sidebar's filters that a page uses, and make the context of this run."""
    warehouse, populations = _open(DataFolder.default())
    asked: dict[str, str | None] = {
        key: st.query_params.get(key) for key in ("rules", "population", "player") if key in page.filters
    }
    stored = populations.to_dicts()
    if page.name == "bots":  # duels and leaks store no deals
        stored += warehouse.rows(_MEASURED)
    selection = _choose(page, warehouse, stored) if stored else None
    lacking = {key: name for key, name in asked.items() if selection and name and name != getattr(selection, key)}
    st.session_state["context"] = Context(page, warehouse, populations, selection, lacking)
    shown = selection and {"rules": selection.rules, "population": selection.population}
    address.carry({key: value for key, value in (shown or {}).items() if key in page.filters})


def _choose(page: Page, warehouse: Snapshot, stored: Sequence[Stored]) -> Selection:
    def one_of(key: str, options: list[str], usual: str, show: Callable[[str], str]) -> str:
        if key not in page.filters:
            return asked if (asked := address.asked(key)) in options else usual
        return address.choice(key, say(f"common.{key}"), options, usual, show, follows=True)

    # Forget the chosen population when moving between the club's pages and the others, so that each opens on its own.
    if "population" in page.filters and st.session_state.get("about people") != page.is_about_people:
        st.session_state["about people"] = page.is_about_people
        st.session_state.pop("population", None)
    rule_sets = list(dict.fromkeys(row["rules"] for row in stored))
    rules = one_of("rules", rule_sets, usual_rules(stored, page.is_about_people), str)
    own = {row["population"]: row for row in stored if row["rules"] == rules}
    population = one_of(
        "population", list(own), usual_population(list(own.values()), page.is_about_people), population_name
    )
    selection = Selection(rules, population)
    if "player" in page.filters and own[population]["is_logged"]:
        found = warehouse.frame("FROM {logged_players} ORDER BY player COLLATE hu LIMIT 5000", selection)
        players = found["player"].drop_nulls().to_list()
        selection = replace(
            selection, player=address.optional_choice("player", say("common.player"), players, "common.everyone")
        )
    if "dates" in page.filters:
        selection = replace(
            selection,
            first_day=address.day("since", say("common.since")),
            last_day=address.day("until", say("common.until")),
        )
    return selection


def draw_title(with_scope: bool = True) -> None:
    """Draw the page's title and introduction, and with `with_scope` whose deals it shows."""
    page = current().page
    st.title(say(f"{page.name}.title"), anchor=False)
    lead(say(f"{page.name}.lead"))
    if with_scope and "population" in page.filters:
        draw_scope()


def draw_scope() -> None:
    """Draw a note of the population, rules and period that the figures below cover."""
    if selection := current().selection:
        (stored,) = current().populations.filter(rules=selection.rules, population=selection.population).to_dicts()
        first, last = selection.first_day or stored["first_day"], selection.last_day or stored["last_day"]
        if first and last and first > last:  # the chosen date is beyond all the deals
            first, last = selection.first_day, selection.last_day
        days = first if first == last else f"{first or '…'} – {last or '…'}"
        period = days or say("common.undated")
        who = filter(None, (population_name(selection.population), selection.player))
        note(say("common.scope", who=", ".join(who), rules=selection.rules, period=period))
        if selection.population.startswith(OF_SAMPLES):
            notice(say("common.only_a_sample"))


def is_logged(selection: Selection) -> bool:
    return selection.population in current().populations.filter("is_logged")["population"]
