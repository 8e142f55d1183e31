"""Do something to the records, and say at the top of the page what came of it."""

from collections.abc import Callable

import streamlit as st

from dashboards.components import address, context
from dashboards.components.text import link, notice
from dashboards.components.words import number, say, spoken
from pipelines.imports.ingest import StagedImport
from pipelines.imports.runs import COUNTS
from ulti_core.errors import UltiError

Action = Callable[[], StagedImport | str | None]
_LAST_DEAL = """
    SELECT rules, population, match_id FROM {log_versions}
    WHERE run_id IN (SELECT unnest($runs::VARCHAR[])) ORDER BY day DESC NULLS LAST, revision DESC LIMIT 1
"""


def carry_out(action: Action, then: Callable[[], object] = lambda: None) -> None:
    """An action that fails leaves the page as it is, with the cause."""
    try:
        with st.spinner(say("common.working")):
            done = action()
    except UltiError as problem:
        notice(spoken(problem.message), warning=True)
        return
    st.session_state["outcome"] = done
    then()
    st.rerun()


def draw_outcome() -> None:
    done = st.session_state.pop("outcome", None)
    if isinstance(done, str):
        notice(spoken(done))
    if not isinstance(done, StagedImport):
        return
    lines = [say("data.stored", **{count: number(done.total(count)) for count in COUNTS})]
    notice("\n".join(lines + [spoken(text) for run in done.runs for text in run.notes]), bool(done.total("held")))
    for deal in context.current().warehouse.frame(_LAST_DEAL, runs=[run.run_id for run in done.runs]).to_dicts():
        whole_season = dict.fromkeys(("since", "until", "player"))
        target = {"rules": deal["rules"], "population": deal["population"], "match": deal["match_id"]}
        link(say("data.to_standings"), address.link("players", **whole_season, **target))
