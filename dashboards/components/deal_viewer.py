"""One deal at a card table, step by step."""

from collections.abc import Mapping
from typing import Any

import msgspec
import streamlit as st

from dashboards.components import address, cards, charts
from dashboards.components.tables import draw_rows
from dashboards.components.text import note, notice, section, tiles
from dashboards.components.words import number, say, term
from pipelines.lake.stored import log_of, record_of
from pipelines.statistics.snapshot import Snapshot
from ulti_core.analysis.review import Review, review
from ulti_core.errors import UltiError
from ulti_core.game.cards import SUITS
from ulti_core.game.ledger import Log
from ulti_core.game.stepping import Scene, scenes
from ulti_core.kernel.codes import NONE, Ending
from ulti_core.rules import RuleSet

Deal = Mapping[str, Any]


def draw_deal(warehouse: Snapshot, deal: Deal) -> None:
    rules = warehouse.rule_sets[deal["rules"]]
    names = [deal[f"player_{seat}"] or say("deals.seat", seat=seat) for seat in range(3)]
    _draw_heading(deal, names)
    if deal["message"]:
        notice(deal["message"], warning=True)
    if deal["evidence"] == "play":
        record = record_of(deal, rules)
        _draw_table(rules, deal, names)
        st.download_button(
            say("deals.download"),
            msgspec.json.encode(record) + b"\n",
            f"deal-{deal['deal_id']}.json",
            icon=":material/download:",
        )
    else:
        note(say("deals.no_cards"))
    left, right = st.columns(2)
    with left:
        section("deals.score")
        parts = warehouse.frame(f"FROM {{parts}} WHERE deal_id = {deal['deal_id']}")
        draw_rows(parts.to_dicts(), ("part", "silent", "side", "made", "multiplier", "points"))
    if deal["evidence"] == "play":
        with right:
            _draw_words(record, names)
        _draw_review(rules, log_of(deal), names)


def _draw_heading(deal: Deal, names: list[str]) -> None:
    details = [deal["rules"], deal["population"], deal["day"]]
    if deal["evidence"] != "points" and deal["ending"] != Ending.PLAYED:
        details.insert(0, term(Ending(deal["ending"]).label))
    contract = term(deal["contract"]) if deal["contract"] else "–"
    contract += f", {cards.suit_name(SUITS[deal['trump']])}" if deal["trump"] > 0 else ""
    roles = [
        "" if deal["declarer"] == NONE else term("declaring" if seat == deal["declarer"] else "defending")
        for seat in range(3)
    ]
    tiles(
        [
            (
                say("deals.number", id=deal["deal_id"]),
                contract,
                " · ".join(str(each) for each in details if each),
            ),
            *((names[seat], number(deal[f"score_{seat}"], "+"), roles[seat]) for seat in range(3)),
        ]
    )


def _describe(scene: Scene, names: list[str]) -> str:
    if scene.seat == NONE:
        return say("deals.dealt")
    if scene.card:
        return say("deals.plays", who=names[scene.seat], card=cards.card_name(scene.card))
    return say("deals.bids" if scene.bid else "deals.passes", who=names[scene.seat], bid=term(scene.bid))


def _draw_table(rules: RuleSet, deal: Deal, names: list[str]) -> None:
    story = scenes(rules, log_of(deal))
    last = len(story) - 1
    address.recall("step", int)
    st.session_state["step"] = min(max(st.session_state.get("step", 0), 0), last)

    def move(by: int) -> None:
        st.session_state["step"] = min(max(st.session_state["step"] + by, 0), last)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(say("deals.back"), on_click=move, args=(-1,), icon=":material/arrow_back:", shortcut="Left")
        st.button(
            say("deals.next"),
            on_click=move,
            args=(1,),
            icon=":material/arrow_forward:",
            type="primary",
            shortcut="Right",
        )
        step = st.slider(say("deals.step"), 0, last, key="step", label_visibility="collapsed")
    address.remember("step", step)
    scene, front = story[step], max(deal["declarer"], 0)
    notice(_describe(scene, names))
    seats = [
        (
            f"{names[seat]} · {say('deals.tricks', tricks=scene.tricks[seat])}",
            scene.hands[seat],
            seat == scene.seat,
        )
        for seat in ((front + place) % 3 for place in range(3))
    ]
    trick = [(names[seat], card, seat == scene.winning) for seat, card in scene.trick]
    st.html(cards.card_table(seats, trick, scene.talon))


def _draw_words(record: Mapping[str, Any], names: list[str]) -> None:
    section("deals.said")
    rows = [
        {
            "player": names[call["seat"]],
            "said": term(call["bid"]),
            "discard": cards.hand(call.get("discard", "").split(), True),
        }
        for call in record["auction"]
        if "bid" in call
    ]
    rows += [
        {"player": names[each["seat"]], "said": str(each["value"]), "discard": None} for each in record["marriages"]
    ]
    declarer = next((call["seat"] for call in reversed(record["auction"]) if "bid" in call), None)
    for each in record["kontras"]:
        who = term("defence") if each["seat"] == "defence" else names[each["seat"]]
        rows.append(
            {
                "player": who,
                "said": f"{'re' * (each['seat'] == declarer)}kontra {term(each['part'])}",
                "discard": None,
            }
        )
    draw_rows(rows, ("player", "said", "discard"))


@st.cache_resource(max_entries=64, show_spinner=False, hash_funcs={RuleSet: hash})
def _review(rules: RuleSet, log: Log) -> Review:
    return review(rules, log)


def _draw_review(rules: RuleSet, log: Log, names: list[str]) -> None:
    section("deals.review")
    try:
        with st.spinner(say("common.working")):
            found = _review(rules, log)
    except UltiError as problem:
        note(str(problem))
        return
    labels = [
        say("deals.dealt"),
        *(f"{charts.plain(names[step.seat])}: {cards.card_name(step.card)}" for step in found.steps),
    ]
    values = {
        "x": [play / 3 for play in range(len(labels))],
        "y": [found.opening_value, *(step.value for step in found.steps)],
        "hovertext": labels,
        "hoverinfo": "text+y",
        "mode": "lines+markers",
        "line": {"shape": "hv", "color": charts.COLOURS[0]},
        "marker": {"color": charts.COLOURS[4], "size": [0, *(11 * (step.loss > 0) for step in found.steps)]},
    }
    yaxis = charts.measure_axis("ev", say("deals.value_axis")) | {"rangemode": "tozero"}
    charts.draw("review", [values], 260, xaxis={"title": say("deals.tricks_axis"), "dtick": 1}, yaxis=yaxis)
    rows = [
        {
            "trick": each.step.trick,
            "player": names[each.step.seat],
            "played": cards.hand([each.step.card], True),
            "loss": each.step.loss,
            "better": cards.hand(each.step.better, True),
            "foreseeable": say(
                "deals.foreseeable",
                card=cards.card_name(each.likely_best),
                loss=number(each.expected_loss, ".1f"),
            )
            if each.foreseeable
            else say("deals.hindsight"),
        }
        for each in found.mistakes
    ]
    draw_rows(rows, ("trick", "player", "played", "loss", "better", "foreseeable"))
    if not rows:
        note(say("deals.no_mistakes"))
