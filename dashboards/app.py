"""The dashboard's entry script: language, filters and the pages."""

import logging
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from dashboards.components import address, context
from dashboards.components.banners import draw_banners
from dashboards.components.cards import stylesheet
from dashboards.components.live import follow_changes
from dashboards.components.text import link, notice
from dashboards.components.visitor import may, require
from dashboards.components.words import say
from dashboards.navigation import PAGES
from dashboards.records import actions, backups
from pipelines.lake.folder import DataFolder
from pipelines.ledger.tables import DamagedLedger
from ulti_core.errors import UltiError
from ulti_core.text.languages import LANGUAGES, speak

st.set_page_config(
    page_title="Ulti Analytics", page_icon=Path(__file__).parent / "components/suits/A.svg", layout="wide"
)
st.html(stylesheet())
with st.sidebar:
    preferred = "hu" if (st.context.locale or "").startswith("hu") else "en"
    speak(address.choice(
        "lang", "Language / Nyelv", list(LANGUAGES), preferred, LANGUAGES.__getitem__, st.segmented_control,
        required=True, label_visibility="collapsed",
    ))  # fmt: skip
st.html(f'<style>:root {{ --choose-files: "{say("data.choose_files")}" }}</style>')


def navigate() -> StreamlitPage:
    """Build the menu and return the chosen page. No page has an icon: Streamlit would fetch it from Google."""
    groups: dict[str, list[StreamlitPage]] = {}
    for each in PAGES.values():
        script, is_open = f"screens/{each.name}.py", may(each.role)
        listed = st.Page(script, title=say(f"{each.name}.title"), visibility="visible" if is_open else "hidden")
        groups.setdefault(say(f"groups.{each.group}"), []).append(listed)
    return st.navigation(groups, expanded=True)


def draw_page() -> None:
    script = navigate()
    page = PAGES[script.url_path or next(iter(PAGES))]
    st.session_state["last page"], st.session_state["this page"] = st.session_state.get("this page"), page.name
    with st.container(key="script"):
        follow_changes(page)
    require(page.role)
    try:
        with st.sidebar:
            context.draw_filters(page)
        draw_banners()
        script.run()
    except DamagedLedger as damage:
        notice(damage.message, warning=True)
        if page.name == "data":
            actions.draw_outcomes()
            backups.draw_restore(DataFolder.default())
        else:
            link(say("backup.restore"), address.link("data", task="backup"))


try:
    try:
        draw_page()
    except UltiError as problem:
        notice(problem.message, warning=True)
    except context.PageEnds:
        pass
    actions.carry_out_clicks()
except Exception:
    logging.getLogger(__name__).exception("A page failed")
    notice(say("common.error"), warning=True)
