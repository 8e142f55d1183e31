"""The banners above a page: what is not stored, damaged, failed, missed or still being prepared."""

from datetime import UTC, datetime, timedelta

import streamlit as st

from dashboards.components import context
from dashboards.components.text import notice
from dashboards.components.visitor import may
from dashboards.components.words import say
from pipelines.figures.words import population_name
from pipelines.lake import failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.preparing import pending
from pipelines.lake.settings import load_settings
from pipelines.service.invitations import Role
from pipelines.simulation import calendar
from pipelines.simulation.checking import mistake_in_settings
from ulti_core.errors import UltiError
from ulti_core.text.languages import language, speak

_MOST_FAILURES = 3
_TIME_FOR_A_NIGHT = timedelta(hours=1)


def draw_banners() -> None:
    """Draw the banners that every page has."""
    warehouse, selection = context.current().warehouse, context.current().selection
    for key, name in context.current().lacking.items():
        notice(say(f"common.no_such_{key}", asked=name[:80], shown=population_name(str(getattr(selection, key)))))
    if warehouse.damaged:
        notice(say("common.damaged", batches=", ".join(warehouse.damaged)), warning=True)
    if may(Role.ORGANISER):
        _draw_failures(warehouse.folder)
    if steps := pending(warehouse.folder):
        _draw_preparations(steps, language())


def _draw_failures(folder: DataFolder) -> None:
    if problem := mistake_in_settings(folder):
        notice(say("common.bad_settings", problem=problem), warning=True)
    for failure in failures.open_failures(folder)[:_MOST_FAILURES]:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            work, message = failure.in_words()
            notice(say("common.failed", work=work, message=message), warning=True)
            # With its time in the key, a click cannot dismiss a later failure that nobody has seen.
            if st.button(say("common.dismiss"), key=f"dismiss {failure.work} {failure.at}"):
                failures.clear(folder, failure.work)
                st.rerun()


@st.fragment(run_every=2)
def _draw_preparations(steps: list[str], chosen: str) -> None:
    """Say what `ulti up` is still preparing, and draw the page again as each thing arrives."""
    speak(chosen)  # a fragment reruns without the page's script, which sets the language
    if pending(DataFolder.default()) != steps:
        st.rerun()
    notice(say("preparing.notice", steps=", ".join(say(f"preparing.{step}") for step in steps)))


def draw_missed_nights(folder: DataFolder) -> None:
    try:
        nightly = load_settings(folder).nightly
    except UltiError:  # broken settings have their own banner
        return
    missed = calendar.missed_nights(folder, nightly, datetime.now(UTC) - _TIME_FOR_A_NIGHT)
    if missed and nightly.enabled:
        notice(say("data.missed", nights=", ".join(map(str, missed))), warning=True)
