"""Keep a study for the nights, edit its file, or delete it."""

import streamlit as st

from dashboards.components.text import note, notice
from dashboards.components.words import say
from dashboards.records import actions
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from pipelines.simulation.studies.files import Study, own_files, save_study
from pipelines.simulation.studies.keeping import delete_study, rewrite_study, text_of


def draw_keep(folder: DataFolder, study: Study) -> None:
    def keep(_: str) -> str:
        return tell("study.kept", name=save_study(folder, study).name)

    actions.button(say("studies.keep"), study.name, study.as_toml(), keep)


def draw_editor(folder: DataFolder, name: str) -> None:
    """Draw the editor of a study's file. Unsaved text survives when another screen changes the file."""
    if name not in own_files(folder):
        return
    now, key, begun = text_of(folder, name), f"study file {name}", st.session_state.setdefault("studies begun", {})
    if st.session_state.get(key) in (None, begun.get(name), now):
        st.session_state[key] = begun[name] = now
    before = begun[name]

    def save(_: str) -> str:
        begun[name] = now  # if this is refused, the page shows the newer file, and a second try replaces that
        st.session_state["study overtaken"] = name if before != now else None
        return rewrite_study(folder, name, before, text)

    with st.expander(say("studies.edit")):
        with st.container():
            if st.session_state.get("study overtaken") == name:
                note(say("studies.newer"))
                st.code(now, "toml", wrap_lines=True)
        text = st.text_area(say("studies.file"), height=280, key=key)
        with st.container(horizontal=True):
            actions.button(say("studies.save"), name, None, save)
            with st.popover(say("studies.delete")):
                actions.button(say("studies.really_delete"), name, now, lambda _: delete_study(folder, name, now))


def draw_orphaned_edits(folder: DataFolder) -> None:
    for name, before in st.session_state.get("studies begun", {}).items():
        if name not in own_files(folder) and (text := st.session_state.get(f"study file {name}", before)) != before:
            notice(say("studies.gone", name=name), warning=True)
            st.code(text, "toml", wrap_lines=True)
