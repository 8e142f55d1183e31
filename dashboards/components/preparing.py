"""While `ulti up` is still preparing things: say which, and draw the page again as each arrives."""

import streamlit as st

from dashboards.components.text import notice
from dashboards.components.words import say
from pipelines.lake.folder import DataFolder
from pipelines.lake.preparing import pending
from ulti_core.text.languages import language, speak


def draw_preparations() -> None:
    if steps := pending(DataFolder.default()):
        _watch(steps, language())


@st.fragment(run_every=2)
def _watch(steps: list[str], chosen: str) -> None:
    speak(chosen)  # a fragment reruns without the page's script, which sets the language
    if pending(DataFolder.default()) != steps:
        st.rerun()
    notice(say("preparing.notice", steps=", ".join(say(f"preparing.{step}") for step in steps)))
