"""Find a deal, and go through it."""

from dataclasses import replace

import polars as pl
import streamlit as st

from dashboards.components import address, context
from dashboards.components.deal_viewer import draw_deal
from dashboards.components.tables import table
from dashboards.components.text import notice, section, title
from dashboards.components.words import say, term

LISTED = 100


def before() -> int | None:
    """Where this page of the list begins."""
    text = st.query_params.get("before", "")
    return int(text) if text.isdecimal() and len(text) < 19 else None


def draw_paging() -> None:
    with st.container(horizontal=True):
        st.button(say("list.latest"), disabled=not before(), on_click=st.query_params.update, kwargs={"before": ""})
        last = str(found["deal_id"].min())
        st.button(say("list.earlier"), disabled=not has_more, on_click=st.query_params.update, kwargs={"before": last})


def behind_a_figure() -> tuple[pl.DataFrame, bool]:
    equal = {key.removeprefix("is_"): value for key, value in st.query_params.items() if key.startswith("is_")}
    notice(say("deals.behind", what=", ".join(f"{key} = {term(value)}" for key, value in equal.items())))
    chosen = replace(selection, as_declarer="declared" in st.query_params)
    return warehouse.deals_behind(st.query_params["of"], equal, chosen, LISTED, before())


def searched() -> tuple[pl.DataFrame, bool]:
    contracts = warehouse.figures("contract", ["contract"], selection, "contract IS NOT NULL").sort(
        "deals", descending=True
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        contract = address.optional_choice(
            "contract", say("columns.contract"), contracts["contract"].to_list(), show=term, width=240
        )
        made = address.optional_choice("made", say("columns.made"), ["true", "false"], show=term, width=140)
        st.text_input(say("deals.by_number"), key="wanted", width=180, on_change=open_wanted)
    equal = {key: value for key, value in {"contract": contract, "made": made}.items() if value}
    return warehouse.deals_behind("contract", equal, selection, LISTED, before())


def open_wanted() -> None:
    st.query_params["deal"] = st.session_state["wanted"].strip()
    st.session_state["step"] = 0


title("deals")
warehouse, selection = context.selected()
found, has_more = behind_a_figure() if "of" in st.query_params else searched()
wanted = st.query_params.get("deal") or (str(found["deal_id"][0]) if len(found) else "")
deal = warehouse.deal(int(wanted)) if wanted.isdecimal() and len(wanted) < 19 else None
if deal:
    draw_deal(warehouse, deal)
elif wanted:
    notice(say("deals.unknown", id=wanted[:30]), warning=True)
section("deals.list", rows=LISTED)
draw_paging()
context.stop_if_empty(found, "deals.none")
listed = found.with_columns(declarer_name=pl.concat_list("player_0", "player_1", "player_2").list.get("declarer"))
kept = {key: value for key, value in st.query_params.items() if key not in ("deal", "step")}
columns = ("deal_id", "day", "contract", "trump", "declarer_name", "made", "kontras", "declarer_score")
table(listed, "deals", columns, lambda row: address.link("deals", **kept | {"deal": row["deal_id"]}))
