"""Tables: drawn as HTML so that rows can be links, and offered as CSV."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal

import polars as pl
import streamlit as st

from dashboards.components import address
from dashboards.components.markup import Markup, safe, tag
from dashboards.components.words import say
from pipelines.figures.words import THIN, Row, amount, interval, percent, points, population_name, term
from ulti_core.text.languages import number
from ulti_core.text.words import spreadsheet_safe

MOST_ROWS = 300
Link = Callable[[Row], str]
FIGURES = ("deals", "success_rate", "success_interval", "ev", "ev_interval")
# The columns for contracts that may include a parti. "Made" then means the named part alone.
MAIN_FIGURES = ("deals", "main_rate", "main_interval", "success_rate", "ev", "ev_interval")
GAINED = {"success_rate": "columns.gained"}  # the label for a seat's figures, where a success is a gain
# With a player chosen, these figures count only the deals that the player declared.
_OF_DECLARERS = {"contract", "part", "hearts_part", "payment", "hand", "married_holding", "break"}
_RATES = {"main_rate", "success_rate", "share", "break_even", "matchpoints", "doubled", "chance_best"}
_OUR_WORDS = {"contract", "part", "role", "side", "call", "lead", "bid", "overcall", "status", "kind", "trump"}


class Figure(Markup):
    """A table cell that is already formatted, and is aligned like a number."""


def figure(text: str, detail: str = "") -> Figure:
    return Figure(safe(text) + (tag("small", detail) if detail else ""))


def deals_link(counts: str, *columns: str, **fixed: object) -> Link:
    """Return a function that links a row of figures to the deals that it was counted from."""
    own = {"of": counts, "declared": True if counts in _OF_DECLARERS and st.session_state.get("player") else None}

    def link(row: Row) -> str:
        equal = {column: "?" if row[column] is None else row[column] for column in columns} | fixed
        return address.link("deals", **own, **{f"is_{key}": value for key, value in equal.items()})

    return link


def _number(column: str, value: float) -> str:
    if column.endswith("_id"):
        return str(value)
    if column in _RATES:
        return percent(value)
    if column == "mean_place":
        return number(value, ".2f")
    return points(value) if isinstance(value, float) else number(value)


def _content(row: Row, column: str) -> str:
    """What a cell shows: a `Figure` for a number, markup for our own words, and otherwise the stored text."""
    if column.endswith("_interval"):
        stem = column.removesuffix("_interval")
        return figure(interval(row[f"{stem}_low"], row[f"{stem}_high"], points if stem in ("ev", "gain") else percent))
    value = row[column]
    if value is None or isinstance(value, Markup):
        return value or ""
    if column == "population":
        return safe(population_name(value))
    if isinstance(value, bool) or column in _OUR_WORDS:
        return safe(term(value))
    if isinstance(value, Decimal):
        return figure(amount(value))
    if isinstance(value, int | float):
        return figure(_number(column, value))
    if isinstance(value, datetime):
        return value.astimezone().strftime("%Y-%m-%d %H:%M")
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _cell(content: str) -> Markup:
    is_long = len(content) > 50 and not isinstance(content, Markup)
    return tag("td", content, kind="number" if isinstance(content, Figure) else "long" if is_long else "")


def draw_rows(
    rows: Sequence[Row],
    columns: Sequence[str],
    link: Link | None = None,
    labels: Mapping[str, str] = {},
    headings: Mapping[str, str] = {},
) -> None:
    """Draw rows as an HTML table. `labels` maps a column to its heading's locale key, `headings` to literal text."""
    if not rows:
        return
    if {"main_rate", "main_made"} & set(columns):
        labels = {"success_rate": "columns.with_parti", "made": "columns.with_parti", **labels}

    def heading(column: str) -> Markup:
        name = headings.get(column) or say(labels.get(column, f"columns.{column}"))
        is_numeric = any(isinstance(_content(row, column), Figure) for row in rows[:5])
        return tag("th", name, kind="number" if is_numeric else "")

    lines = [tag("tr", *map(heading, columns), tag("th") if link else "")]
    for row in rows[:MOST_ROWS]:
        cells = (_cell(_content(row, column)) for column in columns)
        opener = tag("td", tag("a", say("common.open"), href=link(row))) if link else ""
        is_thin = "ev_low" in row and row.get("deals", THIN) < THIN
        lines.append(tag("tr", *cells, opener, kind="thin" if is_thin else ""))
    st.html(tag("div", tag("table", *lines, kind="sheet"), kind="scroll"))


def to_csv(frame: pl.DataFrame) -> bytes:
    """A frame as CSV for spreadsheets: with a byte order mark for the accents, and no cell that runs as a formula."""
    flat = frame.with_columns(pl.selectors.list().cast(pl.List(pl.String)).list.join(", "))
    flat = flat.with_columns(pl.selectors.string().map_elements(spreadsheet_safe, return_dtype=pl.String))
    flat = flat.with_columns(pl.selectors.decimal().cast(pl.String).str.replace(r"\.0+$|(\.\d*[1-9])0+$", "${1}"))
    return flat.rename(spreadsheet_safe).write_csv().encode("utf-8-sig")


def download(frame: pl.DataFrame, name: str) -> None:
    st.download_button(
        say("common.download"), lambda: to_csv(frame), f"{name}.csv", "text/csv",
        key=f"download_{name}", on_click="ignore", type="tertiary", icon=":material/download:",
    )  # fmt: skip


def table(
    frame: pl.DataFrame, name: str, columns: Sequence[str], link: Link | None = None, labels: Mapping[str, str] = {}
) -> None:
    draw_rows(frame.head(MOST_ROWS).to_dicts(), columns, link, labels)
    if len(frame) > MOST_ROWS:
        st.caption(say("common.first_rows", shown=MOST_ROWS, rows=number(len(frame))))
    download(frame, name)


def folded_table(
    frame: pl.DataFrame, name: str, columns: Sequence[str], link: Link | None = None, labels: Mapping[str, str] = {}
) -> None:
    with st.expander(say("common.figures" if link else "common.figures_alone")):
        table(frame, name, columns, link, labels)
