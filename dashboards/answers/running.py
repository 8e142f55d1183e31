"""The button that runs a study."""

import streamlit as st

from dashboards.components import context
from dashboards.components.text import notice
from dashboards.components.visitor import heavy_work, may
from dashboards.components.words import say
from pipelines.service.invitations import Role
from pipelines.simulation.studies.files import Study
from pipelines.simulation.studies.running import run_study
from pipelines.simulation.workers import Workers
from ulti_core.errors import UltiError


def offer_to_run(study: Study, stored: int, place: int) -> None:
    if not may(Role.ORGANISER):
        return
    more = study.definition.situations
    label = say("answers.run_more" if stored else "answers.run", situations=more)
    if shortfall := st.session_state.pop(f"study shortfall {place}", ""):
        notice(shortfall)
    if not st.button(label, key=f"run study {place}", type="secondary" if stored else "primary"):
        return
    bar, played = st.progress(0.0, say("common.working")), 0
    total = more * (1 if study.compares_rules else len(study.rules))

    def advance(situations: int) -> None:
        nonlocal played
        played = min(played + situations, total)
        bar.progress(played / total, say("answers.progress", played=played, total=total))

    try:
        folder = context.current().warehouse.folder
        with heavy_work():
            report = run_study(
                folder, study.changed(situations=stored + more), Workers.on_this_machine(folder), advance
            )
    except UltiError as problem:
        bar.empty()
        notice(problem.message, warning=True)
    else:
        st.session_state[f"study shortfall {place}"] = report.shortfall
        st.rerun()
