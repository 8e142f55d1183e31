"""The name under which a browser practises and sees its own page."""

from urllib.parse import unquote

import streamlit as st

from dashboards.components import context
from dashboards.components.text import label, section
from dashboards.components.visitor import visitor
from dashboards.components.words import say
from dashboards.records import actions
from pipelines.service.invitations import OWNER, Role, take_name
from pipelines.statistics.people import known_players
from ulti_core.records import limits
from ulti_core.text.words import tidy_name

COOKIE = "ulti_name"


def _name_in_browser() -> str:
    """The name that this browser has chosen, on an unshared dashboard."""
    if "name" in st.query_params:
        st.session_state["own name"] = st.query_params["name"]
    name = st.session_state.get("own name", unquote(str(st.context.cookies.get(COOKIE, ""))))
    return tidy_name("".join(filter(str.isprintable, name)))[: limits.NAME_LENGTH]


def choose_name(usual: str = "") -> str:
    """Return the player's name. The owner gets a box to change it; a nameless visitor is asked, and the page ends."""
    if (who := visitor()) != OWNER:
        if not who.name:
            _ask_visitor()
            raise context.PageEnds
        return who.name
    name = _name_in_browser()

    def take_change() -> None:
        st.session_state["own name"] = st.session_state[key]
        st.query_params.pop("name", None)

    key = f"name box {name}"
    st.text_input(
        say("practice.name"),
        name,
        key=key,
        max_chars=limits.NAME_LENGTH,
        placeholder=usual,
        on_change=take_change,
        width=170,
    )
    return name or usual


def _ask_visitor() -> None:
    folder, who = context.current().warehouse.folder, visitor()
    actions.draw_outcomes()
    section("me.who")
    known = st.pills(say("columns.players"), known_players(folder), format_func=label, key="known name")
    typed = st.text_input(say("practice.name"), key="typed name", max_chars=limits.NAME_LENGTH, width=260)
    actions.button(
        say("me.that_is_me"),
        who.id,
        None,
        lambda _: take_name(folder, who, typed or known or ""),
        role=Role.MEMBER,
        type="primary",
    )
