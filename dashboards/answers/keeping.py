"""Keep a study for the nights, edit its file, or delete it."""

import streamlit as st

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
    if name not in own_files(folder):
        return
    before = text_of(folder, name)
    with st.expander(say("studies.edit")):
        text = st.text_area(say("studies.file"), before, height=280, key=f"study file {name} {hash(before)}")
        with st.container(horizontal=True):
            actions.button(say("studies.save"), name, before, lambda _: rewrite_study(folder, name, before, text))
            with st.popover(say("studies.delete")):
                actions.button(say("studies.really_delete"), name, before, lambda _: delete_study(folder, name, before))
