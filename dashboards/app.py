"""The dashboard's entry script: language, filters and the pages."""

import logging
from itertools import groupby
from pathlib import Path

import streamlit as st

from dashboards.components import address, context
from dashboards.components.cards import stylesheet
from dashboards.components.preparing import draw_preparations
from dashboards.components.text import link, notice
from dashboards.components.words import say
from dashboards.navigation import PAGES
from dashboards.records import actions, backups
from pipelines.lake.folder import DataFolder
from pipelines.ledger.tables import DamagedLedger
from ulti_core.errors import UltiError
from ulti_core.text.languages import LANGUAGES, speak, spoken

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
# The pages have no icons, because Streamlit would fetch each from Google as the tab's icon.
groups = {
    say(f"groups.{group}"): [st.Page(f"screens/{each.name}.py", title=say(f"{each.name}.title")) for each in pages]
    for group, pages in groupby(PAGES.values(), lambda each: each.group)
}
page = st.navigation(groups, expanded=True)


def draw_page() -> None:
    try:
        with st.sidebar:
            context.draw_filters(PAGES[page.url_path or next(iter(PAGES))])
        context.draw_alarms()
        draw_preparations()
        page.run()
    except DamagedLedger as damage:
        notice(spoken(damage.message), warning=True)
        if page.url_path == "data":
            actions.draw_outcomes()
            backups.draw_restore(DataFolder.default())
        else:
            link(say("backup.restore"), address.link("data", task="backup"))
    except UltiError as problem:
        notice(spoken(problem.message), warning=True)


try:
    draw_page()
    actions.carry_out_clicks()
except Exception:
    logging.getLogger(__name__).exception("A page failed")
    notice(say("common.error"), warning=True)
