"""Do we lose our points in the bidding, or in the play?"""

import polars as pl
import streamlit as st

from dashboards.components import context
from dashboards.components.tables import download, draw_rows, figure
from dashboards.components.text import note, section, verdict
from dashboards.components.visitor import heavy_work
from dashboards.components.words import say
from pipelines.club.bidding import bidding_and_play, bots_for
from pipelines.figures.verdicts import shows_a_difference, where_points_go
from pipelines.figures.words import THIN, Row, population_name
from pipelines.statistics.reader import Selection
from ulti_core.text.languages import number


@st.cache_data(max_entries=16, show_spinner=False)
def figures_of(chosen: Selection, batches: list[str]) -> pl.DataFrame:
    """Cached `bidding_and_play`, in which the bots replay every deal. `batches` is only part of the cache's key."""
    with heavy_work():
        return bidding_and_play(warehouse, chosen)


def beside_bots(row: Row) -> Row:
    forms = {"share": ".1%", "main_rate": ".0%", "doubled": ".0%", "ev": "+z.1f"}
    cells = {
        name: figure(number(row[name], form), say("bidding.bots", value=number(row[f"bots_{name}"], form)))
        for name, form in forms.items()
    }
    return {**row, **cells, "ev_low": None}  # the key makes `draw_rows` fade a row of few deals


def replayed(row: Row) -> Row:
    def gain(part: str) -> str:
        margin = row[f"{part}_high"] and row[f"{part}_high"] - row[part]
        return figure(number(row[part], "+z.1f"), f"± {number(margin, '.1f')}" if margin else "")

    bots = say("bidding.bots", value=number(row["same_cards_rate"], ".0%"))
    made = figure(number(row["replayed_rate"], ".0%"), bots) if row["replayed_rate"] is not None else None
    return {"contract": row["contract"], "deals": row["replayed"], "main_rate": made, "ev_low": None} | {
        part: gain(part) for part in ("bidding", "play")
    }


context.draw_title()
warehouse, selection = context.selected()
if not context.is_logged(selection):
    context.end_page(say("bidding.not_people"))
with st.spinner(say("common.working")):
    figures = figures_of(selection, [batch.name for batch in warehouse.batches])
context.stop_if_empty(figures, "bidding.no_contracts")
rows = figures.to_dicts()
verdict(where_points_go(rows, selection.player), shows_a_difference(rows[-1]))
if carded := [row for row in rows if row["replayed"]]:
    section("bidding.same_cards", thin=THIN)
    labels = {"bidding": "bidding.bidding", "play": "bidding.play"}
    draw_rows(
        list(map(replayed, sorted(carded, key=lambda row: -row["replayed"]))),
        ("contract", "bidding", "play", "deals", "main_rate"),
        labels=labels,
    )
section("bidding.habits")
bots = bots_for(warehouse, selection.rules)
note(say("bidding.habits_of", bots=population_name(bots)) if bots else say("contracts.no_bots"))
labels = {name: f"contracts.{name}" for name in ("share", "doubled", "ev")}
played = sorted((row for row in rows if row["deals"]), key=lambda row: -row["deals"])
draw_rows(list(map(beside_bots, played)), ("contract", "deals", "share", "main_rate", "doubled", "ev"), labels=labels)
download(figures, "bidding")
