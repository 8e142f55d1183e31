"""When is a bid sound?"""

from dataclasses import replace
from math import comb

import polars as pl
import streamlit as st

from dashboards.components import address, cards, charts, context
from dashboards.components.tables import FIGURES, THIN, deals_link, draw_rows, folded_table, interval
from dashboards.components.text import note, notice, section, title
from dashboards.components.words import number, percent, say

FEATURES = ("gaps", "trumps", "top_trumps", "seven", "side_aces", "marriages", "voids")


def draw_heat_maps() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        counts = address.switch("source", say("hands.source"), ["forced", "hand"], lambda each: say(f"hands.{each}"))
        chosen = selection
        if counts == "forced":
            studied = warehouse.frame(
                "SELECT DISTINCT population FROM {forced_counts} WHERE rules = $rules", rules=selection.rules
            )
            chosen = replace(
                selection, population=context.latest_version("club", studied["population"]) or "", player=None
            )
        contracts = warehouse.figures(counts, ["contract"], chosen).sort("deals", descending=True, maintain_order=True)
        if not contracts.is_empty():
            contract = address.choice(
                "contract", say("columns.contract"), contracts["contract"].to_list(), "ulti", width=230
            )
    if contracts.is_empty():
        notice(say("hands.no_experiment" if counts == "forced" else "common.empty_filter"))
        return
    features = warehouse.known_columns(counts, FEATURES, chosen, contract)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        across = address.choice("across", say("hands.across"), features, None, feature_name, width=200)
        down = address.choice(
            "down",
            say("hands.down"),
            [name for name in features if name != across],
            "side_aces",
            feature_name,
            width=200,
        )
        needed = "seven" if "ulti" in contract.split() else "marriages > 0" if "100" in contract else None
        only_possible = (
            needed
            and "seven" not in (across, down)
            and st.toggle(say("hands.with_seven" if needed == "seven" else "hands.with_marriage"), True)
        )
    where = f"{across} IS NOT NULL AND {down} IS NOT NULL AND {needed if only_possible else 'true'}"
    cells = warehouse.figures(counts, [across, down], chosen, where, contract=contract)
    left, right = st.columns(2)
    with left:
        charts.heat_map("made", cells, across, down, "success")
    with right:
        charts.heat_map("value", cells, across, down, "ev")
    note(say(f"hands.{counts}_note", bots=chosen.population, thin=THIN))
    fixed = {"contract": contract} | ({"seven": True} if only_possible and needed == "seven" else {})
    if counts == "hand":
        fixed |= {"married": True} if only_possible and needed != "seven" else {}
        folded_table(cells, "hands", (across, down, *FIGURES), deals_link("hand", across, down, **fixed))
        return
    folded_table(
        cells,
        "hands",
        (across, down, *FIGURES),
        lambda row: address.link("hands", **dict(st.query_params) | {"cell": f"{row[across]:d},{row[down]:d}"}),
    )
    cell = st.query_params.get("cell", "").split(",")
    if len(cell) == 2 and all(each.isdecimal() and len(each) < 3 for each in cell):
        in_cell = f"{where} AND {across}::INT = $x AND {down}::INT = $y"
        query = f"FROM {{forced_bids}} WHERE contract = $name AND {in_cell} LIMIT 20"
        examples = warehouse.frame(query, chosen, name=contract, x=int(cell[0]), y=int(cell[1])).to_dicts()
        rows = [
            row | {key: cards.hand(row[key].split(), small=True) for key in ("hand", "discard")} for row in examples
        ]
        draw_rows(rows, ("hand", "discard", "trump", "made", "declarer_score"))


def feature_name(name: str) -> str:
    return say(f"columns.{name}")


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
draw_heat_maps()
draw_breaks()
