"""Charts of the seats, the auction, the kontras, and how the trumps lie."""

from math import comb

import polars as pl

from pipelines.figures.plots import COLOURS, GREY, Plot, ranking, whiskers
from pipelines.figures.words import THIN, Row, column_name, interval, percent, say, term
from pipelines.statistics.reader import Reader, Selection

MOST_FLOWS = 24


def seat_name(row: Row) -> str:
    return say(f"plots.seat_{row['seat']}")


def _by_seat(reader: Reader, selection: Selection, *by: str) -> pl.DataFrame:
    own = {"player": selection.player} if selection.player else {}
    return reader.figures("seat", ["seat", *by], selection, "seat IS NOT NULL", **own)


def _with_rate_name(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(rate_name=pl.lit(say("plots.gaining")))


def seats(reader: Reader, selection: Selection) -> Plot:
    frame = _by_seat(reader, selection)
    return ranking({"": _with_rate_name(frame)}, seat_name, "ev", say("plots.own_points_axis")).of(frame)


def robbing(reader: Reader, selection: Selection) -> Plot:
    frame = _by_seat(reader, selection, "robbed")
    named = _with_rate_name(frame)
    series = {say("plots.robbed"): named.filter(robbed=True), say("plots.not_robbed"): named.filter(robbed=False)}
    return ranking(series, seat_name, "ev", say("plots.own_points_axis")).of(frame)


def kontras(reader: Reader, selection: Selection) -> Plot:
    frame = reader.figures("kontra_gain", ["part", "call"], selection).sort("deals", descending=True)
    named = frame.with_columns(rate_name=pl.lit(column_name("right")), ev_name=pl.lit(say("plots.call_gain")))
    series = {call: named.filter(call=call) for call in ("kontra", "rekontra")}
    return ranking(series, lambda row: term(row["part"]), "ev", say("plots.call_gain")).of(frame)


def overcalls(reader: Reader, selection: Selection) -> Plot:
    frame = reader.frame("FROM {overcall_stats} ORDER BY times DESC, bid_rank, overcall_rank", selection)
    top = frame.head(MOST_FLOWS)
    bids, higher = (
        top.sort(f"{side}_rank")[side].unique(maintain_order=True).to_list() for side in ("bid", "overcall")
    )
    colours = [COLOURS[place % len(COLOURS)] for place in range(len(bids))]
    tints = ["rgba({},{},{},0.4)".format(*bytes.fromhex(colour[1:])) for colour in colours]
    sankey = {
        "type": "sankey",
        "valueformat": ",d",
        "textfont": {"size": 13, "shadow": "none"},
        "node": {
            "label": list(map(term, bids + higher)),
            "color": colours + [GREY] * len(higher),
            "pad": 14,
            "line": {"width": 0},
        },
        "link": {
            "source": list(map(bids.index, top["bid"])),
            "target": [len(bids) + higher.index(each) for each in top["overcall"]],
            "value": top["times"].to_list(),
            "color": [tints[bids.index(each)] for each in top["bid"]],
        },
    }
    return Plot([sankey], 480, {"margin": {"l": 0, "r": 0, "t": 10, "b": 20}}, table=frame)


def chance_of_break(outstanding: int, longer: int) -> float:
    """The chance that `outstanding` trumps split with `longer` in either one of two random hands of ten."""
    ways = comb(10, longer) * comb(10, outstanding - longer) / comb(20, outstanding)
    return ways if 2 * longer == outstanding else 2 * ways


def breaks(reader: Reader, selection: Selection, outstanding: int = 4) -> Plot:
    """Chart how `outstanding` trumps split between the defenders, by how often the talon was robbed."""
    columns = "robberies, outstanding, longer, deals, hands, share, share_low, share_high"
    query = f"SELECT {columns} FROM {{break_stats}} WHERE outstanding = $outstanding ORDER BY ALL"
    frame = reader.frame(query, selection, outstanding=outstanding)
    frame = frame.with_columns(split=pl.format("{}–{}", "longer", outstanding - pl.col("longer")))
    groups = frame.partition_by("robberies")
    traces = [
        {
            "type": "bar",
            "name": say(f"plots.robberies_{group['robberies'][0]}"),
            "x": group["split"].to_list(),
            "y": group["share"].to_list(),
            "marker": {"color": COLOURS[group["robberies"][0]], "opacity": 0.3 if group["hands"][0] < THIN else 1},
            "error_y": whiskers(group["share"], group["share_low"], group["share_high"]),
            "hovertext": [
                f"{interval(row['share_low'], row['share_high'], percent)}, {say('plots.deals', count=row['hands'])}"
                for row in group.to_dicts()
            ],
        }
        for group in groups
    ]
    longer = range((outstanding + 1) // 2, outstanding + 1)
    splits = [f"{each}–{outstanding - each}" for each in longer]
    chances = [chance_of_break(outstanding, each) for each in longer]
    traces.append({"type": "bar", "name": say("plots.by_chance"), "x": splits, "y": chances, "marker": {"color": GREY}})
    axes = {
        "xaxis": {"type": "category", "categoryarray": splits, "title": column_name("split")},
        "yaxis": {"tickformat": ".0%", "title": column_name("share")},
    }
    return Plot(traces, 340, axes, [group.to_dicts() for group in groups], frame)
