"""Plotly charts of figures. Each mark has its interval, is faint if it rests on few deals, and opens its deals."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

import polars as pl
import streamlit as st

from dashboards.components.tables import THIN, Link, Row, mean_with_interval, rate_with_interval
from dashboards.components.words import column_name, language, number, say

# Okabe and Ito's colours, which stay apart for colour-blind readers. Series differ in shape too.
COLOURS = ("#1f83c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "star")
GREY = "#8a8a8a"
_FAINT = 0.3
Measure = Literal["ev", "main", "success"]
Trace = dict[str, Any]


def plain(text: object) -> str:
    """Plotly reads tags in any text."""
    return escape(str(text), quote=False).replace("$", "&#36;")


def draw(key: str, traces: Sequence[Trace], height: int, links: Sequence[Sequence[str]] = (), **layout: Any) -> None:
    """`links` has, for each of the first traces, the address that each of its marks opens."""
    base = {
        "height": height,
        "margin": {"l": 0, "r": 10, "t": 30, "b": 0},
        "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "x": 0},
        "separators": ", " if language() == "hu" else ".,",
        "dragmode": False,
        "hoverlabel": {"align": "left"},
    }
    for axis in ("xaxis", "yaxis"):
        layout[axis] = {"automargin": True, "fixedrange": True} | layout.get(axis, {})
    figure = {"data": list(traces), "layout": base | layout}
    config = {"displayModeBar": False}
    event: Any = st.plotly_chart(
        figure, key=key, config=config, on_select="rerun" if links else "ignore", selection_mode="points"
    )
    for point in event.selection.points if links else ():
        if point["curve_number"] < len(links):
            target = urlsplit(links[point["curve_number"]][point["point_index"]])
            st.switch_page(f"screens/{target.path}.py", query_params=dict(parse_qsl(target.query)))


def hover_lines(row: Row) -> list[str]:
    lines = [f"n = {number(row['deals'])}"]
    if row.get("main_rate") is not None:
        lines.append(f"{say('columns.main_rate')}: {rate_with_interval(row, 'main')}")
    if row["success_rate"] not in (None, row.get("main_rate")):
        name = say("columns.with_parti" if "main_rate" in row else "columns.success_rate")
        lines.append(f"{row.get('rate_name', name)}: {rate_with_interval(row)}")
    return [*lines, f"{row.get('ev_name') or say('columns.ev')}: {mean_with_interval(row)}"]


def hover(label: str, row: Row) -> str:
    return "<br>".join((f"<b>{plain(label)}</b>", *hover_lines(row)))


def _estimates(rows: Sequence[Row], measure: Measure) -> tuple[list[float], dict[str, Any]]:
    values = [row["ev" if measure == "ev" else f"{measure}_rate"] for row in rows]

    def reach(side: str) -> list[float]:
        return [
            0 if row[f"{measure}_{side}"] is None else abs(row[f"{measure}_{side}"] - value)
            for row, value in zip(rows, values, strict=True)
        ]

    return values, {
        "type": "data",
        "array": reach("high"),
        "arrayminus": reach("low"),
        "thickness": 1.4,
        "width": 0,
    }


def measure_axis(measure: Measure, title: str | None = None) -> dict[str, Any]:
    if measure == "ev":
        return {
            "title": title or say("common.points_axis"),
            "zeroline": True,
            "zerolinecolor": GREY,
            "showgrid": True,
        }
    return {
        "title": title or say("common.rate_axis"),
        "tickformat": ".0%",
        "range": [-0.02, 1.02],
        "showgrid": True,
    }


def _span(rows: Sequence[Row]) -> dict[str, Any]:
    """An axis for the sound figures. Those of a few deals can lie so far out as to hide all else."""
    sound = [row[end] for row in rows if row["deals"] >= THIN for end in ("ev_low", "ev_high")]
    shown = [0, *(sound or (row["ev"] for row in rows))]
    margin = 0.1 * (max(shown) - min(shown))
    return {"range": [min(shown) - margin, max(shown) + margin]} if margin else {}


def _marker(rows: Sequence[Row], series: int) -> dict[str, Any]:
    return {
        "color": COLOURS[series % len(COLOURS)],
        "opacity": [_FAINT if row["deals"] < THIN else 1 for row in rows],
    }


def ranking(
    key: str,
    series: Mapping[str, pl.DataFrame],
    label: Callable[[Row], str],
    measure: Measure,
    links: Sequence[Link] = (),
    axis_title: str | None = None,
    beside: Mapping[str, Measure] = {},
) -> None:
    """A line for each row, top down: bars for a mean, and dots for a rate, beside its break-even if it has one.

    `beside` names the series that show another rate.
    """
    rows_of = [frame.to_dicts() for frame in series.values()]
    order = list(dict.fromkeys(label(row) for rows in rows_of for row in rows))
    traces: list[Trace] = []
    for place, (name, rows) in enumerate(zip(series, rows_of, strict=True)):
        values, errors = _estimates(rows, beside.get(name, measure))
        shift = 0.7 / len(series) * (place - (len(series) - 1) / 2)
        trace = {
            "name": plain(name),
            "showlegend": len(series) > 1,
            "x": values,
            "y": [order.index(label(row)) + shift for row in rows],
            "hovertext": [hover(label(row), row) for row in rows],
            "hoverinfo": "text",
        }
        if measure == "ev":
            trace |= {
                "type": "bar",
                "orientation": "h",
                "width": 0.7 / len(series),
                "marker": _marker(rows, place),
            }
        else:
            trace |= {
                "mode": "markers",
                "marker": _marker(rows, place) | {"size": 10, "symbol": SYMBOLS[place % 6]},
            }
        traces.append(trace | {"error_x": errors | {"color": GREY if measure == "ev" else COLOURS[place % 6]}})
    if measure != "ev" and (even := [row for row in rows_of[0] if row.get("break_even") is not None]):
        traces.append(
            {
                "name": say("columns.break_even"),
                "mode": "markers",
                "x": [row["break_even"] for row in even],
                "y": [order.index(label(row)) for row in even],
                "marker": {"symbol": "line-ns-open", "size": 15, "color": COLOURS[4], "line": {"width": 2.5}},
                "hoverinfo": "x+name",
                "showlegend": True,
            }
        )
    names = {
        "tickvals": list(range(len(order))),
        "ticktext": [plain(each) for each in order],
        "range": [len(order) - 0.4, -0.6],
    }
    draw(
        key,
        traces,
        95 + len(order) * max(34, 18 + 8 * len(series)) + 50 * (len(order) < 5),
        [[link(row) for row in rows] for link, rows in zip(links, rows_of, strict=False)],
        xaxis=measure_axis(measure, axis_title)
        | (_span([row for rows in rows_of for row in rows]) if measure == "ev" else {}),
        yaxis=names | {"showgrid": measure != "ev", "zeroline": False},
        barmode="overlay",
        margin={"l": 0, "r": 10, "t": 56, "b": 0},  # room for any legend, so that rows line up between charts
    )


def made_ranking(key: str, frame: pl.DataFrame, label: Callable[[Row], str], link: Link) -> None:
    """How often the named part was made, and beside that how often its parti was too."""
    with_parti = say("columns.with_parti")
    series = {say("columns.main_rate"): frame, with_parti: frame.filter(pl.col("main_rate") != pl.col("success_rate"))}
    ranking(key, series, label, "main", [link] * 2, beside={with_parti: "success"})


def curves(
    key: str,
    series: Mapping[str, pl.DataFrame],
    x: str,
    measure: Measure,
    link: Link | None = None,
    **layout: Any,
) -> None:
    """A measure along an ordered column, which with several series is one of numbers."""
    rows_of, traces = [frame.to_dicts() for frame in series.values()], []
    for place, (name, rows) in enumerate(zip(series, rows_of, strict=True)):
        values, errors = _estimates(rows, measure)
        shift = 0.05 * (place - (len(series) - 1) / 2)  # so that the intervals do not hide each other
        traces.append(
            {
                "name": plain(name),
                "showlegend": len(series) > 1,
                "mode": "lines+markers",
                "x": [row[x] + shift if shift else row[x] for row in rows],
                "y": values,
                "line": {"color": COLOURS[place % 6], "width": 1.5},
                "marker": _marker(rows, place) | {"size": 9, "symbol": SYMBOLS[place % 6]},
                "error_y": errors | {"color": COLOURS[place % 6]},
                "hovertext": [hover(f"{name}, {row[x]}", row) for row in rows],
                "hoverinfo": "text",
            }
        )
    layout["xaxis"] = {"title": column_name(x)} | layout.get("xaxis", {})
    span = _span([row for rows in rows_of for row in rows]) if measure == "ev" else {}
    layout["yaxis"] = measure_axis(measure) | span | layout.get("yaxis", {})
    draw(key, traces, 340, [[link(row) for row in rows] for rows in rows_of] if link else (), **layout)
