"""The kinds of chart. Each mark has its interval, and is faint if it rests on few deals."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any, Literal

import polars as pl

from pipelines.figures.words import THIN, Row, column_name, mean_with_interval, rate_with_interval, say
from ulti_core.text.languages import number

# Okabe and Ito's colours, which stay apart for colour-blind readers. Series differ in shape too.
COLOURS = ("#1f83c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")
SYMBOLS = ("circle", "diamond", "square", "triangle-up", "x", "star")
GREY = "#8a8a8a"
_FAINT = 0.3
Measure = Literal["ev", "main", "success"]
Trace = dict[str, Any]


def plain(text: object) -> str:
    """Escape text for Plotly, which would read tags in it."""
    return escape(str(text), quote=False).replace("$", "&#36;")


@dataclass
class Plot:
    """A chart, and the figures that it shows."""

    traces: Sequence[Trace]
    height: int
    layout: dict[str, Any] = field(default_factory=dict)
    marks: Sequence[Sequence[Row]] = ()  # for each of the first traces, the row behind each of its marks
    table: pl.DataFrame = field(default_factory=pl.DataFrame)

    def of(self, table: pl.DataFrame) -> "Plot":
        return replace(self, table=table)

    def spec(self) -> dict[str, Any]:
        """The figure as the dict that Plotly takes."""
        usual = {
            "height": self.height,
            "margin": {"l": 0, "r": 10, "t": 30, "b": 0},
            "legend": {"orientation": "h", "yanchor": "bottom", "y": 1, "x": 0},
            "separators": number(0.5, ".1f")[1] + number(1000)[1],
            "dragmode": False,
            "hoverlabel": {"align": "left"},
        }
        axes = {
            axis: {"automargin": True, "fixedrange": True} | self.layout.get(axis, {}) for axis in ("xaxis", "yaxis")
        }
        return {"data": list(self.traces), "layout": usual | self.layout | axes}


def line_style(series: int) -> Trace:
    colour = COLOURS[series % len(COLOURS)]
    marker = {"color": colour, "size": 8, "symbol": SYMBOLS[series % len(SYMBOLS)]}
    return {"mode": "lines+markers", "line": {"color": colour, "width": 1.5}, "marker": marker}


def whiskers(values: pl.Series, lows: pl.Series, highs: pl.Series, colour: str = GREY) -> dict[str, Any]:
    reach = {"array": (highs - values).fill_null(0).to_list(), "arrayminus": (values - lows).fill_null(0).to_list()}
    return {"type": "data", "thickness": 1.4, "width": 0, "color": colour} | reach


def hover_lines(row: Row) -> list[str]:
    lines = [say("plots.deals", count=row["deals"])]
    if row.get("main_rate") is not None:
        lines.append(f"{say('columns.main_rate')}: {rate_with_interval(row, 'main')}")
    if row.get("success_rate") not in (None, row.get("main_rate")):
        name = say("columns.with_parti" if "main_rate" in row else "columns.success_rate")
        lines.append(f"{row.get('rate_name', name)}: {rate_with_interval(row)}")
    return [*lines, f"{row.get('ev_name') or say('columns.ev')}: {mean_with_interval(row)}"]


def hover(label: str, row: Row) -> str:
    return "<br>".join((f"<b>{plain(label)}</b>", *hover_lines(row)))


def _estimates(frame: pl.DataFrame, measure: Measure, colour: str) -> tuple[list[float], dict[str, Any]]:
    values = frame["ev" if measure == "ev" else f"{measure}_rate"]
    return values.to_list(), whiskers(values, frame[f"{measure}_low"], frame[f"{measure}_high"], colour)


def measure_axis(measure: Measure, title: str | None = None) -> dict[str, Any]:
    if measure == "ev":
        return {"title": title or say("plots.points_axis"), "zeroline": True, "zerolinecolor": GREY, "showgrid": True}
    return {"title": title or say("plots.rate_axis"), "tickformat": ".0%", "range": [-0.02, 1.02], "showgrid": True}


def _span(rows: Sequence[Row]) -> dict[str, Any]:
    """An axis range that fits the rows with enough deals. The others can lie so far out as to hide all else."""
    sound = [row[end] for row in rows if row["deals"] >= THIN for end in ("ev_low", "ev_high")]
    shown = [0, *(sound or (row["ev"] for row in rows))]
    margin = 0.1 * (max(shown) - min(shown))
    return {"range": [min(shown) - margin, max(shown) + margin]} if margin else {}


def _marker(rows: Sequence[Row], colour: str) -> dict[str, Any]:
    return {"color": colour, "opacity": [_FAINT if row["deals"] < THIN else 1 for row in rows]}


def ranking(
    series: Mapping[str, pl.DataFrame],
    label: Callable[[Row], str],
    measure: Measure,
    axis_title: str | None = None,
    beside: Mapping[str, Measure] = {},
) -> Plot:
    """A horizontal chart with a line for each row: bars for means; dots for rates, with any break-even marked.

    `beside` maps the name of a series to the rate that it shows instead of `measure`.
    """
    rows_of = [frame.to_dicts() for frame in series.values()]
    order = list(dict.fromkeys(label(row) for rows in rows_of for row in rows))
    traces: list[Trace] = []
    for place, (name, rows) in enumerate(zip(series, rows_of, strict=True)):
        style = line_style(place)["marker"]
        values, errors = _estimates(
            series[name], beside.get(name, measure), GREY if measure == "ev" else style["color"]
        )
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
                "marker": _marker(rows, style["color"]),
            }
        else:
            trace |= {"mode": "markers", "marker": style | _marker(rows, style["color"]) | {"size": 10}}
        traces.append(trace | {"error_x": errors})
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
    layout = {
        "xaxis": measure_axis(measure, axis_title)
        | (_span([row for rows in rows_of for row in rows]) if measure == "ev" else {}),
        "yaxis": names | {"showgrid": measure != "ev", "zeroline": False},
        "barmode": "overlay",
        "margin": {"l": 0, "r": 10, "t": 56, "b": 0},  # room for any legend, so that rows line up between charts
    }
    return Plot(traces, 95 + len(order) * max(34, 18 + 8 * len(series)) + 50 * (len(order) < 5), layout, rows_of)


def made_ranking(frame: pl.DataFrame, label: Callable[[Row], str]) -> Plot:
    """Chart how often the contract's named part was made, and beside it how often it was made with its parti."""
    with_parti = say("columns.with_parti")
    series = {say("columns.main_rate"): frame, with_parti: frame.filter(pl.col("main_rate") != pl.col("success_rate"))}
    return ranking(series, label, "main", beside={with_parti: "success"}).of(frame)


def curves(series: Mapping[str, pl.DataFrame], x: str, measure: Measure, **layout: Any) -> Plot:
    """A line chart of a measure against the column `x`, which must be numeric if there are several series."""
    rows_of, traces = [frame.to_dicts() for frame in series.values()], []
    for place, (name, rows) in enumerate(zip(series, rows_of, strict=True)):
        style = line_style(place)
        values, errors = _estimates(series[name], measure, colour := style["line"]["color"])
        shift = 0.05 * (place - (len(series) - 1) / 2)  # so that the intervals do not hide each other
        traces.append(
            {
                "name": plain(name),
                "showlegend": len(series) > 1,
                **style,
                "x": [row[x] + shift if shift else row[x] for row in rows],
                "y": values,
                "marker": style["marker"] | _marker(rows, colour) | {"size": 9},
                "error_y": errors,
                "hovertext": [hover(f"{name}, {row[x]}", row) for row in rows],
                "hoverinfo": "text",
            }
        )
    layout["xaxis"] = {"title": column_name(x)} | layout.get("xaxis", {})
    span = _span([row for rows in rows_of for row in rows]) if measure == "ev" else {}
    layout["yaxis"] = measure_axis(measure) | span | layout.get("yaxis", {})
    return Plot(traces, 340, layout, rows_of)
