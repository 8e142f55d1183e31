"""When is a bid sound?"""

from dataclasses import replace
from math import comb

import polars as pl
import streamlit as st

from dashboards.answers.bid_chart import draw_bid_chart
from dashboards.answers.panel import draw_one_of
from dashboards.answers.questions import HAND_QUESTIONS
from dashboards.components import address, charts, context
from dashboards.components.hand_maps import draw_hand_maps
from dashboards.components.tables import THIN, deals_link, folded_table, interval
from dashboards.components.text import notice, section, title
from dashboards.components.words import number, percent, say


def chance_of_break(outstanding: int, longer: int) -> float:
    """Between two hands of ten that were dealt at random."""
    ways = comb(10, longer) * comb(10, outstanding - longer) / comb(20, outstanding)
    return ways if 2 * longer == outstanding else 2 * ways


def draw_breaks() -> None:
    section("hands.breaks")
    breaks = warehouse.frame("FROM {break_stats} WHERE outstanding BETWEEN 2 AND 6 ORDER BY ALL", selection)
    breaks = breaks.select("robberies", "outstanding", "longer", "deals", "hands", "share", "share_low", "share_high")
    if breaks.is_empty():
        notice(say("common.empty_filter"))
        return
    outstanding = address.choice(
        "out",
        say("columns.outstanding"),
        sorted(breaks["outstanding"].unique()),
        4,
        str,
        st.segmented_control,
        required=True,
    )
    breaks = breaks.filter(outstanding=outstanding).with_columns(
        split=pl.format("{}–{}", "longer", outstanding - pl.col("longer"))
    )
    link, traces, links = deals_link("break", "robberies", "outstanding", "longer"), [], []
    for (robberies,), group in breaks.group_by("robberies", maintain_order=True):
        rows = group.to_dicts()
        links.append(list(map(link, rows)))
        traces.append(
            {
                "type": "bar",
                "name": say(f"hands.robberies_{robberies}"),
                "x": group["split"].to_list(),
                "y": group["share"].to_list(),
                "marker": {
                    "color": charts.COLOURS[robberies],
                    "opacity": 0.3 if rows[0]["hands"] < THIN else 1,
                },
                "error_y": {
                    "array": (group["share_high"] - group["share"]).to_list(),
                    "arrayminus": (group["share"] - group["share_low"]).to_list(),
                    "color": charts.GREY,
                    "width": 0,
                },
                "hovertext": [
                    f"{interval(row['share_low'], row['share_high'], percent)}, n = {number(row['hands'])}"
                    for row in rows
                ],
            }
        )
    longer = range((outstanding + 1) // 2, outstanding + 1)
    splits = [f"{each}–{outstanding - each}" for each in longer]
    chances = [chance_of_break(outstanding, each) for each in longer]
    traces.append(
        {
            "type": "bar",
            "name": say("hands.by_chance"),
            "x": splits,
            "y": chances,
            "marker": {"color": charts.GREY},
        }
    )
    axes = {
        "xaxis": {"type": "category", "categoryarray": splits, "title": say("columns.split")},
        "yaxis": {"tickformat": ".0%", "title": say("columns.share")},
    }
    charts.draw("breaks", traces, 340, links, **axes)
    folded_table(breaks, "breaks", ("robberies", "split", "deals", "share", "share_interval"), link)


title("hands")
warehouse, selection = context.selected()
selection = replace(selection, as_declarer=True)
draw_one_of(HAND_QUESTIONS, st.query_params.get("contract"))
draw_bid_chart()
draw_hand_maps(warehouse, selection)
draw_breaks()
