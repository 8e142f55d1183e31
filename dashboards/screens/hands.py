"""When is a bid sound?"""

from dataclasses import replace

import streamlit as st

from dashboards.answers.bid_chart import draw_bid_chart
from dashboards.answers.panel import draw_one_of
from dashboards.answers.questions import HAND_QUESTIONS
from dashboards.components import address, context
from dashboards.components.charts import draw_with_table
from dashboards.components.hand_maps import draw_hand_maps
from dashboards.components.tables import deals_link
from dashboards.components.text import note, section
from dashboards.components.words import say
from pipelines.figures.auction import breaks


def draw_breaks() -> None:
    note(say("hands.breaks_note"))
    outstanding = address.switch("out", say("columns.outstanding"), range(2, 7), str, default=4)
    context.stop_if_empty((plot := breaks(warehouse, selection, outstanding)).table)
    link = deals_link("break", "robberies", "outstanding", "longer")
    draw_with_table("breaks", plot, ("robberies", "split", "deals", "share", "share_interval"), link)


context.draw_title(with_scope=False)
warehouse, selection = context.selected()
selection = replace(selection, as_declarer=True)
draw_bid_chart()
section("hands.closer")
draw_one_of(HAND_QUESTIONS, st.query_params.get("contract"))
section("hands.more")
context.draw_scope()
is_linked = {"source", "cell"} & st.query_params.keys()
match address.tabs("more", ["maps", "breaks"], "hands", "maps" if is_linked else None):
    case "maps":
        draw_hand_maps(warehouse, selection)
    case "breaks":
        draw_breaks()
