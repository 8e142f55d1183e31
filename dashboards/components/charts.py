"""Draw a chart. A click on a mark opens its deals."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from dashboards.components.tables import Link, folded_table
from pipelines.figures.plots import Plot


def draw_chart(key: str, plot: Plot, links: Link | Sequence[Link] = ()) -> None:
    """Draw a plot. `links` gives the URL that a click on a mark opens: one function for all series, or one for each."""
    links = [links] * len(plot.marks) if callable(links) else links
    event: Any = st.plotly_chart(
        plot.spec(),
        key=key,
        config={"displayModeBar": False},
        on_select="rerun" if links else "ignore",
        selection_mode="points",
    )
    for point in event.selection.points if links else ():
        if (series := point["curve_number"]) < len(links):
            target = urlsplit(links[series](plot.marks[series][point["point_index"]]))
            st.switch_page(f"screens/{target.path}.py", query_params=dict(parse_qsl(target.query)))


def draw_with_table(
    key: str, plot: Plot, columns: Sequence[str], link: Link | None = None, labels: Mapping[str, str] = {}
) -> None:
    """Draw a plot, and below it these columns of its figures, folded. Marks and rows have the same link."""
    draw_chart(key, plot, link or ())
    folded_table(plot.table, key, columns, link, labels)
