"""What does each contract earn, and how often is it made?"""

from dataclasses import replace

import polars as pl
import streamlit as st

from dashboards.components import address, charts, context
from dashboards.components.tables import (
    FIGURES,
    MAIN_FIGURES,
    THIN,
    Link,
    Row,
    deals_link,
    folded_table,
    interval,
    table,
)
from dashboards.components.text import note, notice, observed, section, tiles, title
from dashboards.components.words import number, percent, points, say, term
from pipelines.statistics.populations import latest_version
from pipelines.statistics.snapshot import Selection

MOST_PLAYED = 15


def contract_of(row: Row) -> str:
    return term(row["contract"])


def part_of(row: Row) -> str:
    name = say("contracts.silent", part=term(row["part"])) if row["silent"] else term(row["part"])
    return say("contracts.by_defence", part=name) if row["side"] == "defence" else name


def stats_of(chosen: Selection) -> pl.DataFrame:
    return warehouse.frame("FROM {contract_stats} ORDER BY rank, contract", chosen)


def bids_of(chosen: Selection, bids: str) -> tuple[pl.DataFrame, Link]:
    """The bids that were meant, or the ways out, or all."""
    if bids == "all_bids":
        return stats_of(chosen), link_to(chosen)
    way_out = bids == "ways_out"
    frame = warehouse.frame(
        "FROM {way_out_stats} WHERE way_out = $way_out ORDER BY rank, contract", chosen, way_out=way_out
    )
    return frame, link_to(chosen, of="way_out", is_way_out=way_out)


def tells_ways_out(chosen: Selection) -> bool:
    return not warehouse.figures("way_out", [], chosen).is_empty()


def without_silent_rates(parts: pl.DataFrame) -> pl.DataFrame:
    """A silent bonus is counted only when it is scored, so it has no rate of success."""
    return parts.with_columns(pl.when(~pl.col("silent")).then(pl.col("success_rate", "success_low", "success_high")))


def link_to(chosen: Selection, **behind: object) -> Link:
    own = {
        "of": "contract",
        "rules": chosen.rules,
        "population": chosen.population,
        "declared": chosen.player and True,
    }
    return lambda row: address.link("deals", is_contract=row["contract"], **own | behind)


def draw_headline() -> None:
    overall = warehouse.figures("contract", [], selection, "contract IS NOT NULL").row(0, named=True)
    commonest = stats.sort("deals", descending=True).row(0, named=True)
    tiles(
        [
            (say("contracts.deals"), number(overall["deals"]), f"{selection.population} · {selection.rules}"),
            (
                say("contracts.made"),
                percent(overall["main_rate"]),
                f"{interval(overall['main_low'], overall['main_high'], percent)} · "
                f"{say('columns.with_parti').lower()}: {percent(overall['success_rate'])}",
            ),
            (
                say("contracts.earns"),
                points(overall["ev"]),
                interval(overall["ev_low"], overall["ev_high"], points),
            ),
            (
                say("contracts.commonest"),
                contract_of(commonest),
                say("contracts.of_deals", share=percent(commonest["share"])),
            ),
        ]
    )


def draw_cover() -> None:
    """Of a sheet's rows, some name no contract, and some do not say how it went."""
    if selection.population in context.current().populations.filter("is_logged")["population"]:
        deals, estimated = int(stats["deals"].sum()), int(stats["estimated"].sum())
        rows = round(deals / stats["covers"][0])
        note(say("contracts.cover", deals=number(deals), rows=number(rows), estimated=number(estimated)))


def draw_contracts() -> None:
    rivals = {f"{row['population']} · {row['rules']}": row for row in context.current().populations.to_dicts()}
    own_name = f"{selection.population} · {selection.rules}"
    del rivals[own_name]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        extent = address.switch("show", say("contracts.show"), ["most_played", "all"])
        rival = address.optional_choice("versus", say("contracts.versus"), list(rivals), "common.nothing", width=280)
        other = selection
        if rival:
            other = replace(
                selection, rules=rivals[rival]["rules"], population=rivals[rival]["population"], player=None
            )
        # Like is compared with like, so both must say which bids were meant.
        can_part = tells_ways_out(selection) and (not rival or tells_ways_out(other))
        bids = (
            address.switch("bids", say("contracts.bids"), ["meant", "ways_out", "all_bids"]) if can_part else "all_bids"
        )
    if can_part:
        note(say(f"contracts.{bids}_note"))
    elif tells_ways_out(selection):
        notice(say("contracts.cannot_part", rival=rival))
    own, own_link = bids_of(selection, bids)
    if own.is_empty():
        notice(say("common.empty_filter"))
        return
    shown = own if extent == "all" else own.filter(pl.col("deals").rank("ordinal", descending=True) <= MOST_PLAYED)
    series, links = {own_name: shown}, [own_link]
    if rival:
        theirs, their_link = bids_of(other, bids)
        series[rival] = theirs.filter(pl.col("contract").is_in(shown["contract"].to_list()) | (extent == "all"))
        links.append(their_link)
    left, right = st.columns(2)
    with left:
        charts.ranking("ev", series, contract_of, "ev", links)
    with right:
        if rival:
            charts.ranking("rates", series, contract_of, "main", links)
        else:
            charts.made_ranking("rates", shown, contract_of, own_link)
    note(say("contracts.explained", thin=THIN))
    columns = ("contract", "deals", "share", *MAIN_FIGURES[1:], "break_even", "concessions", "forced_openings")
    table(own, "contracts", columns, links[0])


def draw_parts() -> None:
    section("contracts.parts")
    parts = warehouse.frame(
        "SELECT * EXCLUDE (in_any_suit) FROM {parts_by_suit} ORDER BY silent, in_any_suit DESC, part, side, hearts",
        selection,
    )
    parts = without_silent_rates(parts)
    series = {
        say("contracts.hearts" if hearts else "contracts.other_suits"): parts.filter(hearts=hearts)
        for hearts in (False, True)
    }
    link = deals_link("hearts_part", "part", "silent", "side", "hearts")
    left, right = st.columns(2)
    with left:
        charts.ranking("part_ev", series, part_of, "ev", [link] * 2)
    with right:
        bid = {name: frame.filter(silent=False) for name, frame in series.items()}
        charts.ranking("part_rates", bid, part_of, "success", [link] * 2)
    folded_table(parts, "parts", ("part", "silent", "side", "hearts", *FIGURES, "break_even"), link)


def draw_one_contract() -> None:
    section("contracts.closer")
    commonest = stats.sort("deals", descending=True)["contract"][0]
    contract = address.choice("contract", say("columns.contract"), stats["contract"].to_list(), commonest, width=320)
    parts = warehouse.figures("part", ["part", "silent", "side"], selection, contract=contract).sort("silent", "side")
    table(
        without_silent_rates(parts),
        "contract_parts",
        ("part", "silent", "side", *FIGURES),
        deals_link("part", "part", "silent", "side", contract=contract),
    )
    payments = warehouse.figures("payment", ["payment"], selection, contract=contract).select("payment", "deals")
    trend = warehouse.figures("contract", ["day"], selection, "day IS NOT NULL", contract=contract)
    payment_link = deals_link("payment", "payment", contract=contract)
    left, right = st.columns(2)
    with left:
        bars = {
            "type": "bar",
            "x": payments["payment"].to_list(),
            "y": (payments["deals"] / payments["deals"].sum()).to_list(),
            "hovertext": [f"n = {number(deals)}" for deals in payments["deals"]],
            "marker": {"color": [charts.COLOURS[int(payment <= 0)] for payment in payments["payment"]]},
        }
        axes = {
            "xaxis": {"title": say("columns.payment")},
            "yaxis": {"title": say("columns.share"), "tickformat": ".0%"},
        }
        charts.draw("payments", [bars], 340, [list(map(payment_link, payments.to_dicts()))], **axes)
        folded_table(payments, "payments", ("payment", "deals"), payment_link)
    with right:
        day_link = deals_link("contract", "day", contract=contract)
        days = {"type": "category"} if len(trend) < 8 else {}
        charts.curves(
            "trend", {term(contract): trend}, "day", "ev", day_link, xaxis=days, yaxis={"rangemode": "tozero"}
        )
        folded_table(trend, "trend", ("day", *MAIN_FIGURES), day_link)


def draw_three_ways() -> None:
    section("contracts.skill")
    names = context.current().populations.filter(rules=selection.rules)["population"].to_list()
    latest = (latest_version(bot, names) for bot in ("club", "expert", "search"))
    chosen = [replace(selection, population=name, player=None) for name in latest if name]
    if not chosen:
        note(say("contracts.no_bots"))
        return
    series, links = {each.population: stats_of(each) for each in chosen}, [link_to(each) for each in chosen]
    series[say("contracts.open_cards", bots=chosen[0].population)] = warehouse.frame(
        "FROM {open_card_stats}", chosen[0]
    )
    links += [lambda row: address.link("deals", of="solved", is_contract=row["contract"], population=row["population"])]
    whole = say("contracts.whole")  # the solver does not tell the named part from its parti
    common = series[chosen[0].population].top_k(MOST_PLAYED, by="deals")["contract"].to_list()
    shown = {
        name: frame.filter(pl.col("contract").is_in(common))
        .drop("break_even", "main_rate", strict=False)
        .with_columns(rate_name=pl.lit(whole))
        for name, frame in series.items()
    }
    charts.ranking("skill", shown, contract_of, "success", links, whole)
    together = pl.concat(
        (frame.with_columns(played_by=pl.lit(name)) for name, frame in series.items()), how="diagonal_relaxed"
    )
    folded_table(
        together.sort("contract"),
        "skill",
        ("contract", "played_by", *FIGURES),
        labels={"success_rate": "contracts.whole"},
    )


title("contracts")
warehouse, selection = context.selected()
selection = replace(selection, as_declarer=True)
stats = stats_of(selection)
context.stop_if_empty(stats)
observed()
draw_headline()
draw_cover()
draw_contracts()
draw_parts()
draw_one_contract()
draw_three_ways()
