"""The auction, the seats, kontra and the opening lead."""

import streamlit as st

from dashboards.components import address, charts, context
from dashboards.components.tables import FIGURES, Row, deals_link, folded_table
from dashboards.components.text import notice, section, title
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
    seats = warehouse.figures("seat", ["seat"], selection, "seat IS NOT NULL")
    robbing = warehouse.figures("seat", ["seat", "robbed"], selection, "seat IS NOT NULL")
    if seats.is_empty():
        notice(say("common.needs_cards"))
        return
    left, right = st.columns(2)
    with left:
        charts.ranking("seats", {"": seats}, seat_of, "ev", [deals_link("seat", "seat")], say("common.own_points_axis"))
        folded_table(seats, "seats", ("seat", *FIGURES), deals_link("seat", "seat"), GAINED)
    with right:
        series = {
            say("auction.robbed" if robbed else "auction.not_robbed"): robbing.filter(robbed=robbed)
            for robbed in (True, False)
        }
        link = deals_link("seat", "seat", "robbed")
        charts.ranking("robbing", series, seat_of, "ev", [link] * 2, say("common.own_points_axis"))
        folded_table(robbing, "robbing", ("seat", "robbed", *FIGURES), link, GAINED)


def draw_kontras() -> None:
    section("auction.kontras")
    calls = warehouse.frame("FROM {kontra_stats} ORDER BY part, call, defender_trumps", selection)
    if calls.is_empty():
        notice(say("auction.no_kontras"))
        return
    link, labels = (
        deals_link("kontra", "part", "call", "defender_trumps"),
        {"success_rate": "columns.right", "deals": "columns.calls"},
    )
    overall = (
        warehouse.figures("kontra", ["part", "call"], selection)
        .join(calls.select("part", "call", "break_even").unique(), on=["part", "call"])
        .sort("deals", descending=True)
    )
    left, right = st.columns(2)
    with left:
        series = {call: overall.filter(call=call) for call in ("kontra", "rekontra")}
        charts.ranking(
            "kontras",
            series,
            lambda row: term(row["part"]),
            "success",
            [deals_link("kontra", "part", "call")] * 2,
            say("columns.right"),
        )
    with right:
        counted = calls.drop_nulls("defender_trumps")
        if not counted.is_empty():
            part = address.choice(
                "part", say("columns.part"), counted["part"].unique(maintain_order=True).to_list(), "ulti"
            )
            series = {call: counted.filter(part=part, call=call) for call in ("kontra", "rekontra")}
            lines = [
                {
                    "type": "line",
                    "xref": "paper",
                    "x0": 0,
                    "x1": 1,
                    "y0": even,
                    "y1": even,
                    "line": {"dash": "dot", "color": charts.COLOURS[4]},
                }
                for even in counted.filter(part=part)["break_even"].unique()
            ]
            charts.curves(
                "by_trumps",
                series,
                "defender_trumps",
                "success",
                link,
                shapes=lines,
                xaxis={"dtick": 1},
                yaxis={"title": say("columns.right")},
            )
    folded_table(calls, "kontras", ("part", "call", "defender_trumps", *FIGURES, "break_even"), link, labels)


def draw_leads() -> None:
    section("auction.leads")
    contracts = warehouse.figures("lead", ["contract"], selection).sort("deals", descending=True)
    if contracts.is_empty():
        notice(say("common.needs_cards"))
        return
    contract = address.choice("contract", say("columns.contract"), contracts["contract"].to_list(), width=320)
    leads = warehouse.figures("lead", ["lead"], selection, contract=contract).sort("deals", descending=True)
    link = deals_link("lead", "lead", contract=contract)
    for column, measure in zip(st.columns(2), ("ev", "success"), strict=True):
        with column:
            charts.ranking(f"lead_{measure}", {"": leads}, lambda row: term(row["lead"]), measure, [link])  # type: ignore[arg-type]
    folded_table(leads, "leads", ("lead", *FIGURES), link)


title("auction")
warehouse, selection = context.selected()
draw_overcalls()
draw_seats()
draw_kontras()
draw_leads()
