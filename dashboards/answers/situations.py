"""The situations behind a study's answer: the cards, and what each choice scored with them."""

from collections.abc import Mapping
from typing import Any

import polars as pl
import streamlit as st

from dashboards.components import address, cards, context
from dashboards.components.tables import draw_rows
from dashboards.components.text import note
from dashboards.components.words import say
from pipelines.figures.studies import breakdown_of
from pipelines.figures.words import Row, column_name, term
from pipelines.simulation.studies.files import Study
from pipelines.simulation.studies.results import trials
from ulti_core.text.languages import language

_SHOWN = 20


def draw_situations(study: Study, figures: pl.DataFrame, fixed: Mapping[str, Any], place: int) -> None:
    if not address.toggle(f"behind_{place}", say("answers.situations")):
        return
    chosen = dict(fixed)
    with st.container(horizontal=True):
        for column in breakdown_of(study).by:
            values = figures[column].drop_nulls().unique().sort().to_list()
            value = address.optional_choice(
                f"behind_{place}.{column}", column_name(column), values, show=term, width=170
            )
            chosen |= {} if value is None else {column: value}
    found = trials(context.current().warehouse, study, _SHOWN, **chosen)
    rows = [_row(each) for each in found.partition_by("deal", "step")]
    names = {
        f"score {number}": study.choice_name(name, language())
        for number, name in found.select("place", "choice").unique().sort("place").rows()
    }
    note(say("answers.situations_note" if rows else "answers.no_such_hands"))
    is_opening = study.definition.decision in (None, "opening")
    columns = ["hand", *(name for name in ("contract", "trump", "lead_card") if any(row[name] for row in rows)), *names]
    draw_rows(rows, columns, _to_advisor if is_opening else None, headings=names)


def _row(situation: pl.DataFrame) -> Row:
    known = situation.row(0, named=True)
    scores = {f"score {number}": points for number, points in situation.select("place", "points").rows()}
    lead = known["lead_card"] and cards.inline([known["lead_card"]])
    return known | scores | {"cards": known["hand"], "hand": cards.hand(known["hand"].split()), "lead_card": lead}


def _to_advisor(row: Row) -> str:
    return address.link("advisor", cards=row["cards"], under=row["rules"])
