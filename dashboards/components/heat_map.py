"""A heat map as a table, so that its cells are links and it scrolls on a phone."""

import polars as pl
import streamlit as st

from dashboards.components.markup import Markup, table_row, tag
from dashboards.components.tables import Link
from dashboards.components.words import say
from pipelines.figures.plots import hover_lines
from pipelines.figures.words import THIN, Row, column_name, term
from ulti_core.text.languages import number

_HEADINGS = {"main_rate": "columns.main_rate", "success_rate": "plots.whole", "ev": "plots.points_axis"}


def heat_map(frame: pl.DataFrame, across: str, down: str, column: str, link: Link) -> None:
    """Draw `column`, one of `_HEADINGS`, by two other columns. Cells with few deals are left without colour."""
    cells = {(row[across], row[down]): row for row in frame.to_dicts()}
    middle, form = (0, "+.1f") if column == "ev" else (0.5, ".0%")
    reach = max((abs(row[column] - middle) for row in cells.values() if row["deals"] >= THIN), default=0) or 1

    def cell(row: Row | None) -> Markup:
        if row is None:
            return tag("td")
        lean = (row[column] - middle) / reach
        colour = f"rgb({'74 163 220' if lean > 0 else '232 145 63'} / {0.08 + 0.6 * abs(lean):.2f})"
        text = tag("b", number(row[column], form)), tag("small", number(row["deals"]))
        opener = tag("a", *text, href=link(row), title=" · ".join(hover_lines(row)))
        return (
            tag("td", opener, kind="thin") if row["deals"] < THIN else tag("td", opener, style=f"background: {colour}")
        )

    xs, ys = (frame[name].unique().sort().to_list() for name in (across, down))
    lines = [table_row(["", *map(term, xs)], "th")]
    lines += [tag("tr", tag("th", term(y)), *(cell(cells.get((x, y))) for x in xs)) for y in reversed(ys)]
    caption = tag("caption", say(_HEADINGS[column]), tag("small", f"→ {column_name(across)}   ↑ {column_name(down)}"))
    st.html(tag("div", tag("table", caption, *lines, kind="map"), kind="scroll"))
