"""The banners for work that has failed, or that cannot start."""

import streamlit as st

from dashboards.components.text import notice
from dashboards.components.words import say
from pipelines.lake import failures
from pipelines.lake.folder import DataFolder
from pipelines.simulation.checking import mistake_in_settings

_SHOWN = 3


def draw_failures(folder: DataFolder) -> None:
    if problem := mistake_in_settings(folder):
        notice(say("common.bad_settings", problem=problem), warning=True)
    for failure in failures.open_failures(folder)[:_SHOWN]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            work, message = failure.in_words()
            notice(say("common.failed", work=work, message=message), warning=True)
            # With its time in the key, a click cannot dismiss a later failure that nobody has seen.
            if st.button(say("common.dismiss"), key=f"dismiss {failure.work} {failure.at}"):
                failures.clear(folder, failure.work)
                st.rerun()
