"""What does each contract earn, and how often is it made?"""

from dataclasses import replace

import polars as pl
import streamlit as st

from dashboards.components import address, context
from dashboards.components.charts import draw_chart, draw_with_table
from dashboards.components.markup import joined, tag
from dashboards.components.tables import FIGURES, MAIN_FIGURES, Link, deals_link, draw_rows, figure, folded_table, table
from dashboards.components.text import method, note, section, tiles, verdict
from dashboards.components.words import say
from pipelines.figures import auction, contracts
from pipelines.figures.contracts import contract_name
from pipelines.figures.plots import ranking
from pipelines.figures.words import THIN, Row, population_name, term
from pipelines.statistics.reader import Selection
from ulti_core.text.languages import capital, number

FIRM = 200  # deals; a row that rests on fewer shows its count


def link_to(chosen: Selection, way_out: bool | None = None) -> Link:
    """A link to a contract's deals: the ways out if `way_out`, the meant bids if it is False, and all if it is None."""
    own = {"rules": chosen.rules, "population": chosen.population, "declared": chosen.player and True}
    own |= {"of": "contract"} if way_out is None else {"of": "way_out", "is_way_out": way_out}
    return lambda row: address.link("deals", is_contract=row["contract"], **own)


def link_to_headline(chosen: Selection) -> Link:
    return lambda row: link_to(chosen, False if row["is_meant"] else None)(row)


def rounded(value: float | None) -> str:
    return number(value, ".1%" if value and (value < 0.095 or 0.995 < value < 1) else ".0%")


def in_words(row: Row) -> Row:
    parts = list(zip(row["parts"] or (), row["part_rates"] or (), strict=True))
    each_part = ", ".join(f"{term(part)} {rounded(rate)}" for part, rate in parts) if len(parts) > 1 else ""
    name = tag("a", contract_name(row), href=link_to_headline(selection)(row))
    low, high = row["bots_ev_low"], row["bots_ev_high"]
    spread = "" if low is None else say("contracts.between_bots", low=low, high=high)
    return {
        **row,
        "contract": joined([name, tag("small", each_part)]),
        "share": figure(rounded(row["share"]), say("plots.deals", count=row["deals"]) if row["deals"] < FIRM else ""),
        "main_rate": figure(rounded(row["main_rate"])),
        "doubled": figure(rounded(row["doubled"])),
        "ev": figure(number(row["ev"], "+z.1f"), spread),
    }


def draw_answer() -> None:
    """Draw a sentence about the most played contract, leaving aside the parti that the forehand has to open with."""
    row = max(headlines.to_dicts(), key=lambda row: ("parti" not in row["contract"], row["deals"]))
    values = {"contract": contract_name(row), "rate": row["main_rate"], "points": row["ev"], "deals": row["deals"]}
    answer = "contracts.answer" if context.is_logged(selection) else "contracts.bots_answer"
    sentence = say(answer if row["deals"] >= THIN else "contracts.thin_answer", **values)
    verdict(capital(sentence), row["deals"] >= THIN)


def draw_headlines() -> None:
    labels = {name: f"contracts.{name}" for name in ("share", "doubled", "ev")}
    rows = [in_words(row) for row in headlines.to_dicts()]
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(key="headlines"):
        draw_rows(rows, ("contract", "share", "main_rate", "doubled", "ev"), labels=labels)
    with right:
        draw_chart("ev", contracts.earnings(warehouse, selection, is_every), link_to_headline(selection))
    is_meant = headlines["is_meant"][0]
    note(say("contracts.meant" if is_meant else "contracts.every_bid", deals=int(stats["deals"].sum())))
    if context.is_logged(selection):  # of a sheet's rows, some name no contract, and some do not say how it went
        deals, estimated = int(stats["deals"].sum()), int(stats["estimated"].sum())
        if estimated or stats["covers"][0] < 1:
            note(say("contracts.cover", deals=deals, rows=round(deals / stats["covers"][0]), estimated=estimated))
    address.toggle("all", say("contracts.all"))
    method(say("contracts.method", thin=THIN), say("contracts.method_bots"))
    columns = ("contract", "deals", "share", "main_rate", "main_interval", "break_even", "doubled", "ev", "ev_interval")
    folded_table(headlines, "contracts", columns, link_to_headline(selection))


def draw_seats() -> None:
    seats = auction.seats(warehouse, replace(selection, as_declarer=False)).table.to_dicts()
    if seats:
        section("contracts.seats")
        tiles(
            (
                auction.seat_name(row),
                number(row["ev"], "+z.1f"),
                say("contracts.a_deal", margin=(row["ev_high"] or row["ev"]) - row["ev"]),
            )
            for row in seats
        )


def draw_comparison() -> None:
    stored = {f"{row['population']} · {row['rules']}": row for row in context.current().populations.to_dicts()}
    names = {key: f"{population_name(row['population'])} · {row['rules']}" for key, row in stored.items()}
    own_name = names.pop(f"{selection.population} · {selection.rules}")
    if not names:
        context.end_page(say("contracts.nothing_to_compare"))
    rival = address.choice("versus", say("contracts.versus"), list(names), None, names.__getitem__, width=420)
    other = Selection(stored[rival]["rules"], stored[rival]["population"])  # the date filters apply to our side only
    ours, theirs = headlines, contracts.headlines(warehouse, other, every=True)
    links = [link_to_headline(selection), link_to_headline(other)]
    if len(theirs) and ours["is_meant"][0] != theirs["is_meant"][0]:  # like is compared with like
        note(say("contracts.cannot_part"))
        ours = stats.filter(pl.col("contract").is_in(headlines["contract"].to_list()))
        theirs, links = warehouse.frame("FROM {contract_stats}", other), [link_to(selection), link_to(other)]
    theirs = theirs.filter(pl.col("contract").is_in(ours["contract"].to_list()))
    if theirs.is_empty():
        context.end_page(say("contracts.nothing_shared", rival=names[rival]))
    left, right = st.columns(2)
    with left:
        draw_chart("compared", ranking({own_name: ours, names[rival]: theirs}, contract_name, "ev"), links)
    with right:
        draw_chart("rates", ranking({own_name: ours, names[rival]: theirs}, contract_name, "main"), links)


def draw_ways_out() -> None:
    note(say("contracts.ways_out_note"))
    plot = contracts.ways_out(warehouse, selection)
    context.stop_if_empty(plot.table, "contracts.no_ways_out")
    draw_chart("ways_out", plot, link_to(selection, True))
    table(
        plot.table, "ways_out", ("contract", *MAIN_FIGURES, "concessions", "forced_openings"), link_to(selection, True)
    )


def draw_parts() -> None:
    note(say("contracts.parts_note"))
    link = deals_link("hearts_part", "part", "silent", "side", "hearts")
    for column, measure in zip(st.columns(2), ("ev", "success"), strict=True):
        with column:
            draw_chart(f"part {measure}", plot := contracts.parts(warehouse, selection, measure), link)
    folded_table(plot.table, "parts", ("part", "silent", "side", "hearts", *FIGURES, "break_even"), link)


def draw_one_contract() -> None:
    note(say("contracts.closer_note"))
    commonest = stats.sort("deals", descending=True)["contract"][0]
    contract = address.choice("contract", say("columns.contract"), stats["contract"].to_list(), commonest, width=320)
    parts = warehouse.figures("part", ["part", "silent", "side"], selection, contract=contract).sort("silent", "side")
    link = deals_link("part", "part", "silent", "side", contract=contract)
    table(contracts.without_silent_rates(parts), "contract_parts", ("part", "silent", "side", *FIGURES), link)
    left, right = st.columns(2)
    with left:
        link = deals_link("payment", "payment", contract=contract)
        draw_with_table("payments", contracts.payments(warehouse, selection, contract), ("payment", "deals"), link)
    with right:
        link = deals_link("contract", "day", contract=contract)
        draw_with_table("trend", contracts.by_day(warehouse, selection, contract), ("day", *MAIN_FIGURES), link)


def draw_by_strength() -> None:
    note(say("contracts.skill_note"))
    if not (bots := contracts.bots_under(warehouse, selection.rules)):
        context.end_page(say("contracts.no_bots"))
    links = [link_to(each) for each in bots]
    links += [lambda row: address.link("deals", of="solved", is_contract=row["contract"], population=row["population"])]
    draw_chart("skill", plot := contracts.by_strength(warehouse, selection), links)
    folded_table(plot.table, "skill", ("contract", "played_by", *FIGURES), labels={"success_rate": "plots.whole"})


context.draw_title()
warehouse, selection = context.selected()
selection, is_every = replace(selection, as_declarer=True), address.asked("all", lasting=False) == "true"
stats = warehouse.frame("FROM {contract_stats} ORDER BY rank, contract", selection)
headlines = contracts.headlines_in_full(warehouse, selection, is_every)
context.stop_if_empty(headlines)
draw_answer()
draw_headlines()
draw_seats()
section("contracts.more")
details = {
    "parts": draw_parts,
    "closer": draw_one_contract,
    "compare": draw_comparison,
    "ways_out": draw_ways_out,
    "skill": draw_by_strength,
}
usual = "compare" if "versus" in st.query_params else "closer" if "contract" in st.query_params else None
if chosen := address.tabs("more", list(details), "contracts", usual):
    details[chosen]()
