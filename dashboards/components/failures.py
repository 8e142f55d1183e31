"""The banners for work that has failed, or that cannot start."""

import streamlit as st

from dashboards.components.text import notice
from dashboards.components.words import say
from pipelines.lake import failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from ulti_core.errors import UltiError

_SHOWN = 3


def draw_failures(folder: DataFolder) -> None:
    try:
        load_settings(folder)
    except UltiError as problem:
        notice(say("common.bad_settings", problem=problem), warning=True)
    for failure in failures.open_failures(folder)[:_SHOWN]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            notice(say("common.failed", work=failure.work, message=failure.message), warning=True)
            # With its time in the key, a click cannot dismiss a later failure that nobody has seen.
            if st.button(say("common.dismiss"), key=f"dismiss {failure.work} {failure.at}"):
                failures.clear(folder, failure.work)
                st.rerun()
