"""The script that every page carries. It has the page drawn again when there are new results."""

from pathlib import Path
from urllib.parse import quote

import streamlit as st

from dashboards.components.own_name import COOKIE
from dashboards.navigation import Page
from dashboards.pad.routes import changes
from pipelines.lake.folder import DataFolder

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def follow_changes(page: Page) -> None:
    """Rerun the page when its data changes, and set the name cookie. Call it before any read, to miss no change."""
    name = st.session_state.get("own name")
    data = {
        "watches": page.follows,
        "seen": changes(DataFolder.default()).get(page.follows),
        "cookie": None if name is None else f"{COOKIE}={quote(name)}",
    }
    st.components.v2.component("live", js=_SCRIPT)(key="live", data=data, on_changed_change=lambda: None)
