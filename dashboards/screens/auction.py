"""When to double, rob or throw in, and what to lead; then what the players did."""

import streamlit as st

from dashboards.answers.panel import draw_one_of
from dashboards.answers.questions import AUCTION_QUESTIONS
from dashboards.components import address, context
from dashboards.components.charts import draw_chart, draw_with_table
from dashboards.components.tables import FIGURES, GAINED, MAIN_FIGURES, deals_link, folded_table
from dashboards.components.text import note, observed, section
from dashboards.components.words import say
from pipelines.figures import auction, contracts


def draw_overcalls() -> None:
    note(say("auction.overcalls_note", flows=auction.MOST_FLOWS))
    context.stop_if_empty((plot := auction.overcalls(warehouse, selection)).table)
    draw_chart("overcalls", plot)
    folded_table(plot.table, "overcalls", ("bid", "overcall", "times"), deals_link("named_overcall", "bid", "overcall"))


def draw_seats() -> None:
    note(say("auction.seats_note"))
    own = {"player": selection.player} if selection.player else {}
    plots = {("seat",): auction.seats(warehouse, selection), ("seat", "robbed"): auction.robbing(warehouse, selection)}
    context.stop_if_empty(plots["seat",].table, "common.needs_cards")
    for column, (by, plot) in zip(st.columns(2), plots.items(), strict=True):
        with column:
            draw_with_table(by[-1], plot, (*by, *FIGURES), deals_link("seat", *by, **own), GAINED)


def draw_kontras() -> None:
    note(say("auction.kontras_note"))
    plot = auction.kontras(warehouse, selection)
    context.stop_if_empty(plot.table, "auction.no_kontras")
    draw_chart("kontras", plot, deals_link("kontra_gain", "part", "call"))
    by = ("part", "call", "trumps")
    labels = {"success_rate": "columns.right", "deals": "columns.calls", "ev": "plots.call_gain"}
    calls = warehouse.figures("kontra_gain", by, selection)
    folded_table(calls, "kontras", (*by, *FIGURES), deals_link("kontra_gain", *by), labels)


def draw_leads() -> None:
    note(say("auction.leads_note"))
    played = warehouse.figures("main_lead", ["contract"], selection).sort("deals", descending=True)
    context.stop_if_empty(played, "common.needs_cards")
    contract = address.choice("contract", say("columns.contract"), played["contract"].to_list(), width=320)
    link = deals_link("lead", "lead", contract=contract)
    for column, measure in zip(st.columns(2), ("ev", "success"), strict=True):
        with column:
            draw_chart(f"lead {measure}", plot := contracts.leads(warehouse, selection, contract, measure), link)
    folded_table(plot.table, "leads", ("lead", *MAIN_FIGURES), link)


context.draw_title(with_scope=False)
warehouse, selection = context.selected()
draw_one_of(AUCTION_QUESTIONS)
section("auction.more")
context.draw_scope()
details = {"kontras": draw_kontras, "seats": draw_seats, "leads": draw_leads, "overcalls": draw_overcalls}
if chosen := address.tabs("more", list(details), "auction"):
    observed()
    details[chosen]()
