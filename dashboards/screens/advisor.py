"""What should I bid with these cards?"""

from dataclasses import asdict
from typing import Literal

import polars as pl
import streamlit as st

from dashboards.components import address, cards, charts, context
from dashboards.components.tables import Row, download, draw_rows, interval
from dashboards.components.text import note, notice, tiles, title
from dashboards.components.words import number, percent, points, say, term
from ulti_core.analysis import advice
from ulti_core.errors import Unreadable
from ulti_core.game.cards import CARDS, RANKS, SUITS
from ulti_core.game.spelling import read_cards
from ulti_core.rules import RuleLibrary, RuleSet

EXAMPLE = "HA HK HO H9 H7 BA BT B8 LA L9 AU A8"


def held() -> list[str]:
    return [CARDS[card] for card in read_cards([st.session_state["cards"]])[0]]


def toggle(card: str, hand: list[str]) -> None:
    st.session_state["cards"] = " ".join(each for each in reversed(CARDS) if (each in hand) != (each == card))


def set_cards(text: str) -> None:
    st.session_state["cards"] = text


def draw_picker(hand: list[str]) -> None:
    for suit in SUITS:
        with st.container(horizontal=True, gap="xxsmall"):
            for card in (suit + rank for rank in reversed(RANKS)):
                kind: Literal["primary", "secondary"] = "primary" if card in hand else "secondary"
                st.button(cards.corner(card), key=f"pick_{card}", type=kind, on_click=toggle, args=(card, hand))


@st.cache_resource(max_entries=64, show_spinner=False, hash_funcs={RuleSet: hash})
def ask(hand: str, rules: RuleSet, over: str | None, bidder_is_next: bool) -> advice.Answer:
    return advice.advise(hand, rules, over, bidder_is_next)


def label_of(row: Row) -> str:
    details = [cards.suit_name(row["trump"])] if row["trump"] and not row["contract"].startswith("piros") else []
    return ", ".join(
        [term(row["contract"]), *details, *[say("advisor.no_talon")] * (row["action"] == "bid_without_talon")]
    )


def draw_answer(answer: advice.Answer) -> None:
    frame = pl.DataFrame([asdict(each) for each in answer.options], schema_overrides={"success_rate": pl.Float64})
    bounds = context.current().warehouse.frame(
        "FROM {rate_intervals}", rates=frame["success_rate"].to_list(), counts=frame["declared_samples"].to_list()
    )
    frame = frame.hstack(bounds).with_columns(deals="samples")
    best = frame.row(0, named=True)
    tiles(
        [
            (say("advisor.best"), label_of(best), ""),
            *[(say("columns.discard"), cards.hand((best["discard"] or "").split()), "")] * bool(best["discard"]),
            (say("advisor.points"), points(best["ev"]), interval(best["ev_low"], best["ev_high"], points)),
            *[(say("advisor.made"), percent(best["success_rate"]), f"n = {number(best['declared_samples'])}")]
            * (best["success_rate"] is not None),
        ]
    )
    charts.ranking("advice", {"": frame}, label_of, "ev", axis_title=say("common.own_points_axis"))
    rows = [
        row | {"option": label_of(row), "discard": cards.hand((row["discard"] or "").split(), small=True)}
        for row in frame.to_dicts()
    ]
    draw_rows(
        rows,
        (
            "option",
            "discard",
            "ev",
            "ev_interval",
            "declares",
            "declared_samples",
            "success_rate",
            "success_interval",
        ),
    )
    download(frame.drop("deals"), "advice")
    note(say("advisor.explained", bots=advice.ASSUMED_BOTS, samples=number(best["samples"])))


title("advisor")
warehouse, selection = context.current().warehouse, context.current().selection
library = RuleLibrary(warehouse.folder.rules)
known = dict.fromkeys(library.names(), library.named) | dict.fromkeys(
    context.current().populations["rules"], warehouse.rule_sets.__getitem__
)
address.recall("cards", str)
st.session_state.setdefault("cards", EXAMPLE)
picker, form = st.columns(2)
with form:
    address.remember(
        "cards",
        st.text_input(say("advisor.cards"), key="cards", max_chars=400, help=say("advisor.cards_help")),
    )
    name = address.choice("under", say("common.rules"), list(known), selection.rules if selection else "rablo", str)
    rules = known[name](name)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        over = address.optional_choice(
            "over",
            say("advisor.over"),
            [each.name for each in rules.ladder],
            "advisor.no_bid",
            show=term,
            width=220,
        )
        bidder = address.switch("bidder", say("advisor.bidder"), ["previous", "next"], disabled=not over)
    st.button(say("advisor.clear"), on_click=set_cards, args=("",), type="tertiary", icon=":material/close:")
try:
    hand, problem = held(), None
except Unreadable as error:
    hand, problem = [], str(error)
with picker:
    draw_picker(hand)
if problem or len(hand) not in (10, 12):
    notice(problem or say("advisor.count", cards=len(hand)), warning=bool(problem))
elif len(hand) == 10 and not over and rules.options.auction.style == "robbing":
    notice(say("advisor.needs_bid"))
else:
    with st.spinner(say("common.working")):
        answer = ask(" ".join(sorted(hand)), rules, over, bidder == "next")
    draw_answer(answer)
