"""Sitting down at a practice table, from its own page or from a stored deal."""

import streamlit as st

from dashboards.components import address
from dashboards.components.own_name import choose_name
from dashboards.components.visitor import visitor
from dashboards.components.words import say
from pipelines.practice.shelf import Shelf
from pipelines.practice.sitting import OPPONENTS, Sitting
from pipelines.service.invitations import OWNER


def choose_player() -> str:
    return choose_name(say("practice.guest"))


def is_own(sitting: Sitting) -> bool:
    return visitor() == OWNER or visitor().name == sitting.player


def choose_opponent() -> str:
    return address.choice(
        "against",
        say("practice.opponent"),
        OPPONENTS,
        "club",
        lambda each: say(f"levels.{each}"),
        help=say("practice.opponent_help"),
        width=220,
    )


def sit_down(shelf: Shelf, sitting: Sitting) -> None:
    """Save a sitting and go to its table. The URL has only its id: a stored deal's number would give its cards away."""
    shelf.save(sitting)
    st.switch_page("screens/practice.py", query_params=address.parameters(table=sitting.id))
