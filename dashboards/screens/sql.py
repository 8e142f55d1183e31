"""Ask the warehouse anything."""

import polars as pl
import streamlit as st

from dashboards.components import address, context
from dashboards.components.tables import download, draw_rows
from dashboards.components.text import note, notice, section
from dashboards.components.words import say
from pipelines.lake.inventory import folder_names
from pipelines.statistics import console
from pipelines.statistics.definitions import views
from pipelines.statistics.views import column_comment, example_queries, view_comment
from ulti_core.errors import UltiError
from ulti_core.text.languages import language, number, spoken


def answer_to(query: str, afresh: bool) -> console.QueryResult | str:
    """A query's result, or its error message. It runs again only on request, or for new deals or another language."""
    asked = query, folder_names(warehouse.folder), language()
    if afresh or st.session_state.get("sql answer", (None,))[0] != asked:
        with st.spinner(say("common.working")):
            try:
                st.session_state["sql answer"] = asked, console.run_confined(warehouse, query)
            except UltiError as problem:
                st.session_state["sql answer"] = asked, spoken(problem.message)
    answer: console.QueryResult | str = st.session_state["sql answer"][1]
    return answer


def forget_query() -> None:
    address.remember("query", None)
    st.session_state.pop("own query", None)


context.draw_title()
warehouse, examples = context.current().warehouse, example_queries()
example = address.choice(
    "example", say("sql.example"), list(examples), None, lambda name: say(f"examples.{name}"),
    on_change=forget_query,
)  # fmt: skip
if "own query" in st.session_state and "query" not in st.query_params:  # back from another page
    address.remember("query", st.session_state["own query"])
query, is_sent = address.sent_text("query", "SQL", examples[example], say("sql.run"))
if "query" in st.query_params:
    st.session_state["own query"] = query
note(say("sql.limits", seconds=console.SECONDS, memory=number(console.MEMORY_MB), rows=number(console.ROWS)))
if isinstance(result := answer_to(query, is_sent), str):
    notice(result, warning=True)
else:
    for shortfall in result.shortfalls:
        context.draw_shortfall(shortfall)
    fractions = [name for name, kind in result.frame.schema.items() if isinstance(kind, pl.Decimal) and kind.scale]
    st.dataframe(result.frame.cast(dict.fromkeys(fractions, pl.Float64)), hide_index=True)  # with no trailing zeros
    if result.is_cut:
        notice(say("sql.cut", rows=number(len(result.frame))), warning=True)
    else:
        note(say("sql.rows", rows=number(len(result.frame))))
    download(result.frame, f"query-first-{len(result.frame)}-rows" if result.is_cut else "query")

section("sql.schema")
view = address.choice("view", say("sql.view"), list(views()), "deals", str, width=320)
notice(view_comment(view))
columns = warehouse.frame(f"DESCRIBE FROM {{{view}}}").to_dicts()
rows = [
    {"column": each["column_name"], "type": each["column_type"], "meaning": column_comment(view, each["column_name"])}
    for each in columns
]
draw_rows(rows, ("column", "type", "meaning"))
