"""Find a deal, and go through it."""

from dataclasses import replace
from functools import partial

import polars as pl
import streamlit as st

from dashboards.components import address, context
from dashboards.components.deal_viewer import draw_deal
from dashboards.components.tables import table
from dashboards.components.text import notice, section
from dashboards.components.words import say
from pipelines.figures.words import column_name, term

LISTED = 100


def deal_id_in(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 19 else None


def draw_paging() -> None:
    with st.container(horizontal=True):
        st.button(say("list.latest"), disabled=not before, on_click=st.query_params.update, kwargs={"before": ""})
        last = str(found["deal_id"].min())
        st.button(say("list.earlier"), disabled=not has_more, on_click=st.query_params.update, kwargs={"before": last})


def described(condition: tuple[str, str]) -> str:
    column, value = condition
    shown = say(f"seats.{value}") if column == "seat" and value in ("0", "1", "2") else term(value)
    return f"{column_name(column)}: {value if column == 'player' else shown}"


def behind_a_figure() -> tuple[pl.DataFrame, bool]:
    equal = {key.removeprefix("is_"): value for key, value in st.query_params.items() if key.startswith("is_")}
    notice(say("deals.behind", what="; ".join(map(described, equal.items())) or "–"))
    chosen = replace(selection, as_declarer="declared" in st.query_params)
    return warehouse.deals_behind(st.query_params["of"], equal, chosen, LISTED, before)


def start_afresh() -> None:
    """Forget the shown deal, its step and the list's page, which belong to the old filters."""
    address.rewrite(("deal", "step", "before"), {})
    st.session_state["step"] = 0


def searched() -> tuple[pl.DataFrame, bool]:
    played = warehouse.figures("contract", ["contract"], selection, "contract IS NOT NULL")
    contracts = played.sort("deals", descending=True)["contract"].to_list()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        choose = partial(address.optional_choice, show=term, on_change=start_afresh)
        chosen = {
            "contract": choose("contract", say("columns.contract"), contracts, width=240),
            "main_made": choose("main_made", column_name("main_made"), ["true", "false"], width=140),
            "made": choose("made", column_name("with_parti"), ["true", "false"], width=140),
        }
        address.text("deal", say("deals.by_number"), width=180, on_change=lambda: st.session_state.update(step=0))
    equal = {key: value for key, value in chosen.items() if value}
    return warehouse.deals_behind("contract", equal, selection, LISTED, before)


context.draw_title()
warehouse, selection = context.selected()
asked = st.query_params.get("deal")
selection_before, asked_before = st.session_state.get("deal on show", (selection, asked))
if selection != selection_before and asked == asked_before:  # a filter has changed, and no link has named a deal
    start_afresh()
st.session_state["deal on show"] = selection, st.query_params.get("deal")
before = deal_id_in(st.query_params.get("before", ""))  # this page of the list begins below it; None on the first
found, has_more = behind_a_figure() if "of" in st.query_params else searched()
cards_first = found.sort(pl.col("evidence") != "play", maintain_order=True)  # a sheet's row cannot be stepped through
wanted = st.query_params.get("deal", "").strip() or (str(cards_first["deal_id"][0]) if len(found) else "")
deal_id = deal_id_in(wanted)
if deal_id is not None and (deal := warehouse.deal(deal_id)):
    draw_deal(warehouse, deal)
elif wanted:
    notice(say("deals.unknown", id=wanted[:30]), warning=True)
section("deals.list", rows=LISTED)
draw_paging()
context.stop_if_empty(found, "deals.none")
listed = found.with_columns(declarer_name=pl.concat_list("player_0", "player_1", "player_2").list.get("declarer"))
columns = ("deal_id", "day", "contract", "trump", "declarer_name", "main_made", "made", "kontras", "declarer_score")
table(listed, "deals", columns, lambda row: address.link_here("deals", deal=row["deal_id"], step=None))
