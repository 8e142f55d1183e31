"""Sitting down at a practice table, from its own page or from a stored deal."""

import streamlit as st

from dashboards.components import address
from dashboards.components.words import say
from pipelines.practice.shelf import Shelf
from pipelines.practice.sitting import OPPONENTS, Sitting
from ulti_core.text.words import tidy_name


def choose_player(shelf: Shelf) -> str:
    latest = next(shelf.latest(), None)
    usual = latest.player if latest else say("practice.guest")
    name = address.text("name", say("practice.name"), usual, max_chars=40, width=170)[:40]
    return tidy_name("".join(filter(str.isprintable, name))) or say("practice.guest")


def choose_opponent() -> str:
    return address.switch("against", say("practice.opponent"), OPPONENTS, str, help=say("practice.opponent_help"))


def sit_down(shelf: Shelf, sitting: Sitting) -> None:
    """The address names the sitting alone: the number of a stored deal would give its cards away."""
    shelf.save(sitting)
    st.switch_page("screens/practice.py", query_params=address.parameters(table=sitting.id))
