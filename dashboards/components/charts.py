"""Plotly charts of figures. Each mark has its interval, is faint if it rests on few deals, and opens its deals."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any, Literal
from urllib.parse import parse_qsl, urlsplit

import polars as pl
import streamlit as st

from dashboards.components.tables import THIN, Link, Row, mean_with_interval, rate_with_interval
from dashboards.components.words import language, number, say, term

# Okabe and Ito's colours, which stay apart for colour-blind readers. Series differ in shape too.
COLOURS = ("#1f83c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "star")
GREY = "#8a8a8a"
_FAINT = 0.3
Measure = Literal["ev", "success"]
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


def hover(label: str, row: Row) -> str:
    return "<br>".join(
        (
            f"<b>{plain(label)}</b>",
            f"n = {number(row['deals'])}",
            f"{row.get('rate_name') or say('columns.success_rate')}: {rate_with_interval(row)}",
            f"{say('columns.ev')}: {mean_with_interval(row)}",
        )
    )


def _estimates(rows: Sequence[Row], measure: Measure) -> tuple[list[float], dict[str, Any]]:
    values = [row["ev" if measure == "ev" else "success_rate"] for row in rows]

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
    """An axis for the means and the sound intervals. That of a few deals can be so wide that it would hide all else."""
    sound = [row[end] for row in rows if row["deals"] >= THIN for end in ("ev_low", "ev_high")]
    shown = [0, *sound, *(row["ev"] for row in rows)]
    margin = 0.05 * (max(shown) - min(shown))
    return {"range": [min(shown) - margin, max(shown) + margin]} if sound and margin else {}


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
) -> None:
    """A line for each row, top down: bars for a mean, and dots for a rate, beside its break-even if it has one."""
    rows_of = [frame.to_dicts() for frame in series.values()]
    order = list(dict.fromkeys(label(row) for rows in rows_of for row in rows))
    traces: list[Trace] = []
    for place, (name, rows) in enumerate(zip(series, rows_of, strict=True)):
        values, errors = _estimates(rows, measure)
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
    if measure == "success" and (even := [row for row in rows_of[0] if row.get("break_even") is not None]):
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
        yaxis=names | {"showgrid": measure == "success", "zeroline": False},
        barmode="overlay",
        margin={"l": 0, "r": 10, "t": 56, "b": 0},  # room for any legend, so that rows line up between charts
    )


def curves(
    key: str,
    series: Mapping[str, pl.DataFrame],
    x: str,
    measure: Measure,
    link: Link | None = None,
    **layout: Any,
) -> None:
    """A measure along an ordered column."""
    rows_of, traces = [frame.to_dicts() for frame in series.values()], []
    for place, (name, rows) in enumerate(zip(series, rows_of, strict=True)):
        values, errors = _estimates(rows, measure)
        traces.append(
            {
                "name": plain(name),
                "showlegend": len(series) > 1,
                "mode": "lines+markers",
                "x": [row[x] for row in rows],
                "y": values,
                "line": {"color": COLOURS[place % 6], "width": 1.5},
                "marker": _marker(rows, place) | {"size": 9, "symbol": SYMBOLS[place % 6]},
                "error_y": errors | {"color": COLOURS[place % 6]},
                "hovertext": [hover(f"{name}, {row[x]}", row) for row in rows],
                "hoverinfo": "text",
            }
        )
    layout["xaxis"] = {"title": say(f"columns.{x}")} | layout.get("xaxis", {})
    layout["yaxis"] = measure_axis(measure) | layout.get("yaxis", {})
    draw(key, traces, 340, [[link(row) for row in rows] for rows in rows_of] if link else (), **layout)


def heat_map(key: str, frame: pl.DataFrame, across: str, down: str, measure: Measure) -> None:
    """Thin cells are left without colour."""
    xs, ys = (sorted(frame[column].unique()) for column in (across, down))
    cells = {(row[across], row[down]): row for row in frame.to_dicts()}
    column = "ev" if measure == "ev" else "success_rate"

    def text(row: Row) -> str:
        value = number(row[column], "+.1f" if measure == "ev" else ".0%")
        return f"<b>{value}</b><br>n={number(row['deals'])}"

    def grid(value: Callable[[Row], object], thin: bool) -> list[list[object]]:
        return [
            [value(row) if (row := cells.get((x, y))) and (row["deals"] < THIN) == thin else None for x in xs]
            for y in ys
        ]

    def layer(thin: bool) -> Trace:
        return {
            "type": "heatmap",
            "x": [term(x) for x in xs],
            "y": [term(y) for y in ys],
            "z": grid(lambda row: row[column], thin),
            "text": [[cell or "" for cell in line] for line in grid(text, thin)],
            "hovertext": grid(lambda row: hover(f"{term(row[across])} / {term(row[down])}", row), thin),
            "texttemplate": "%{text}",
            "hoverinfo": "text",
            "hoverongaps": False,
            "showscale": False,
            "xgap": 3,
            "ygap": 3,
        }

    scale = {"zmid": 0} if measure == "ev" else {"zmin": 0, "zmax": 1}
    solid = {
        "colorscale": [[0, "#e8913f"], [0.5, "#f6f1e7"], [1, "#4aa3dc"]],
        "textfont": {"color": "#1c1a16", "size": 11},
    }
    faint = {
        "colorscale": [[0, "rgba(138,138,138,0.1)"], [1, "rgba(138,138,138,0.1)"]],
        "textfont": {"color": GREY, "size": 11},
    }
    axes: dict[str, Any] = {
        f"{axis}axis": {"type": "category", "title": say(f"columns.{name}"), "showgrid": False}
        for axis, name in (("x", across), ("y", down))
    }
    heading = {
        "text": say("common.points_axis" if measure == "ev" else "common.rate_axis"),
        "font": {"size": 14},
    }
    draw(key, [layer(False) | scale | solid, layer(True) | faint], 110 + 52 * len(ys), title=heading, **axes)
