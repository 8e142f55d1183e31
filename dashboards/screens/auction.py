"""When to double, rob or throw in, and what to lead; then what the players did."""

import polars as pl
import streamlit as st

from dashboards.answers.panel import draw_one_of
from dashboards.answers.questions import AUCTION_QUESTIONS
from dashboards.components import address, charts, context
from dashboards.components.tables import FIGURES, MAIN_FIGURES, Row, deals_link, folded_table
from dashboards.components.text import notice, observed, section, title
from dashboards.components.words import say, term

MOST_FLOWS = 24
GAINED = {"success_rate": "columns.gained"}


def draw_overcalls() -> None:
    section("auction.overcalls", flows=MOST_FLOWS)
    flows = warehouse.frame("FROM {overcall_stats} ORDER BY times DESC, bid_rank, overcall_rank", selection)
    if flows.is_empty():
        notice(say("common.empty_filter"))
        return
    top = flows.head(MOST_FLOWS)
    bids, overcalls = (
        top.sort(f"{side}_rank")[side].unique(maintain_order=True).to_list() for side in ("bid", "overcall")
    )
    tints = [
        f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:], 16)},0.4)" for colour in charts.COLOURS
    ]
    sankey = {
        "type": "sankey",
        "valueformat": ",d",
        "textfont": {"size": 13, "shadow": "none"},
        "node": {
            "label": list(map(term, bids + overcalls)),
            "color": [charts.COLOURS[place % 6] for place in range(len(bids))] + [charts.GREY] * len(overcalls),
            "pad": 14,
            "line": {"width": 0},
        },
        "link": {
            "source": list(map(bids.index, top["bid"])),
            "target": [len(bids) + overcalls.index(each) for each in top["overcall"]],
            "value": top["times"].to_list(),
            "color": [tints[bids.index(each) % 6] for each in top["bid"]],
        },
    }
    charts.draw("overcalls", [sankey], 480, margin={"l": 0, "r": 0, "t": 10, "b": 20})
    folded_table(flows, "overcalls", ("bid", "overcall", "times"), deals_link("named_overcall", "bid", "overcall"))


def seat_of(row: Row) -> str:
    return say(f"auction.seat_{row['seat']}")


def draw_seats() -> None:
    section("auction.seats")
    observed()
    own = {"player": selection.player} if selection.player else {}
    seats = warehouse.figures("seat", ["seat"], selection, "seat IS NOT NULL", **own)
    robbing = warehouse.figures("seat", ["seat", "robbed"], selection, "seat IS NOT NULL", **own)
    if seats.is_empty():
        notice(say("common.needs_cards"))
        return
    left, right = st.columns(2)
    with left:
        charts.ranking(
            "seats", {"": seats}, seat_of, "ev", [deals_link("seat", "seat", **own)], say("common.own_points_axis")
        )
        folded_table(seats, "seats", ("seat", *FIGURES), deals_link("seat", "seat", **own), GAINED)
    with right:
        series = {
            say("auction.robbed" if robbed else "auction.not_robbed"): robbing.filter(robbed=robbed)
            for robbed in (True, False)
        }
        link = deals_link("seat", "seat", "robbed", **own)
        charts.ranking("robbing", series, seat_of, "ev", [link] * 2, say("common.own_points_axis"))
        folded_table(robbing, "robbing", ("seat", "robbed", *FIGURES), link, GAINED)


def draw_kontras() -> None:
    section("auction.kontras")
    observed()
    overall = warehouse.figures("kontra_gain", ["part", "call"], selection).sort("deals", descending=True)
    if overall.is_empty():
        notice(say("auction.no_kontras"))
        return
    named = overall.with_columns(rate_name=pl.lit(say("columns.right")), ev_name=pl.lit(say("auction.call_gain")))
    series = {call: named.filter(call=call) for call in ("kontra", "rekontra")}
    links = [deals_link("kontra_gain", "part", "call")] * 2
    charts.ranking("kontras", series, lambda row: term(row["part"]), "ev", links, say("auction.call_gain"))
    by = ("part", "call", "trumps")
    labels = {"success_rate": "columns.right", "deals": "columns.calls", "ev": "auction.call_gain"}
    calls = warehouse.figures("kontra_gain", by, selection)
    folded_table(calls, "kontras", (*by, *FIGURES), deals_link("kontra_gain", *by), labels)


def lead_of(row: Row) -> str:
    return term(row["lead"])


def draw_leads() -> None:
    section("auction.leads")
    observed()
    contracts = warehouse.figures("main_lead", ["contract"], selection).sort("deals", descending=True)
    if contracts.is_empty():
        notice(say("common.needs_cards"))
        return
    contract = address.choice("contract", say("columns.contract"), contracts["contract"].to_list(), width=320)
    leads = warehouse.figures("main_lead", ["lead"], selection, contract=contract).sort("deals", descending=True)
    link = deals_link("lead", "lead", contract=contract)
    left, right = st.columns(2)
    with left:
        charts.ranking("lead_ev", {"": leads}, lead_of, "ev", [link])
    with right:
        charts.made_ranking("lead_rates", leads, lead_of, link)
    folded_table(leads, "leads", ("lead", *MAIN_FIGURES), link)


title("auction")
warehouse, selection = context.selected()
draw_one_of(AUCTION_QUESTIONS)
draw_overcalls()
draw_seats()
draw_kontras()
draw_leads()
