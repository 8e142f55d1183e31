"""A bid, trumps and a discard of the user's own, for the Advisor to price."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import streamlit as st

from dashboards.components import address, cards, turn
from dashboards.components.clicks import Clickable
from dashboards.components.markup import tag
from dashboards.components.text import note
from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.game.cards import SUITS


class OwnOption(NamedTuple):
    bid: str | None = None
    discard: str | None = None
    trump: str | None = None


NO_OWN_OPTION = OwnOption()


def choose_own_option(hand: Sequence[str], contracts: Sequence[str]) -> OwnOption:
    if not contracts and len(hand) < 12:
        return NO_OWN_OPTION
    bid = trump = None
    choose = partial(address.optional_choice, width=170, lasting=True)
    is_in_link = any(f"own_{name}" in st.query_params for name in OwnOption._fields)
    with st.expander(say("advisor.own"), expanded=st.session_state.setdefault("came with own option", is_in_link)):
        if contracts:
            with st.container(horizontal=True):
                bid = choose("own_bid", say("columns.contract"), contracts, show=term)
                trump = choose("own_trump", say("columns.trump"), SUITS, show=cards.suit_name)
        return OwnOption(bid, _choose_discard(hand) if len(hand) == 12 else None, trump)


def _choose_discard(hand: Sequence[str]) -> str | None:
    picker = Clickable("own discard", tuple(st.query_params.get("own_discard", "").split()[:2]))
    picker.set(tuple(card for card in picker.state if card in hand))
    picker.take_clicks(lambda picked, click: turn.pick(picked, click.argument))
    note(say("advisor.own_discard"))
    buttons = (cards.card_button(card, "pick", card in picker.state) for card in cards.in_order(hand))
    picker.draw(tag("div", *buttons, kind="hand"))
    discard = " ".join(picker.state) if len(set(picker.state)) == 2 else None
    address.remember("own_discard", discard)
    return discard
