"""A stored deal: at the card table, with its score and its review."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import streamlit as st

from dashboards.components import address, cards
from dashboards.components.review import Reviewed
from dashboards.components.stepper import Stepper
from dashboards.components.tables import draw_rows
from dashboards.components.text import note, notice, section, tiles
from dashboards.components.words import say, stored_message
from pipelines.figures.words import population_name, term
from pipelines.lake.json_lines import json_line
from pipelines.lake.stored import log_of
from pipelines.statistics.snapshot import Snapshot
from ulti_core.game.cards import SUITS
from ulti_core.kernel.codes import NONE, Ending
from ulti_core.text.languages import number

Deal = Mapping[str, Any]


def draw_deal(warehouse: Snapshot, deal: Deal) -> None:
    names = [deal[f"player_{seat}"] or say("deals.seat", seat=seat) for seat in range(3)]
    _draw_heading(deal, names)
    if deal["message"]:
        notice(stored_message(deal), warning=True)
    if deal["evidence"] != "play":
        _draw_row_of_sheet(warehouse, deal)
        return
    rules, log = warehouse.rule_sets[deal["rules"]], log_of(deal)
    stepper, line = Stepper(rules, log, names), json_line(deal, warehouse.rule_sets)
    step = stepper.choose_step()
    table, next_decisions = st.columns([3, 2])
    with table:
        stepper.draw_table(step, max(deal["declarer"], 0))
        with st.container(horizontal=True):
            stepper.offer_to_take_up(step)
            name = f"deal-{deal['deal_id']}.json"
            st.download_button(say("deals.download"), line, name, icon=":material/download:")
    left, right = st.columns(2)
    with left:
        _draw_score(warehouse, deal)
    with right:
        _draw_words(msgspec.json.decode(line), names)
    reviewed = Reviewed(rules, log, names, lambda step: address.link_here("deals", deal=deal["deal_id"], step=step))
    with next_decisions:
        reviewed.draw_step(step)
    reviewed.draw_decisions()
    reviewed.draw_hindsight()


def _draw_row_of_sheet(warehouse: Snapshot, deal: Deal) -> None:
    note(say("deals.no_cards"))
    if deal["words"]:
        note(say("deals.words", words=deal["words"]))
    if deal["is_inferred"]:
        note(say("deals.estimated" if deal["is_estimate"] else "deals.inferred"))
    elif deal["contract"]:
        _draw_score(warehouse, deal)


def _draw_score(warehouse: Snapshot, deal: Deal) -> None:
    draw_score(warehouse.rows(f"FROM {{parts}} WHERE deal_id = {deal['deal_id']}"), deal["card_points"])


def draw_score(parts: Sequence[Mapping[str, Any]], card_points: int | None) -> None:
    section("deals.score")
    draw_rows(parts, ("part", "silent", "side", "made", "multiplier", "points"))
    if card_points not in (None, NONE):
        note(say("deals.card_points", points=card_points))


def _draw_heading(deal: Deal, names: list[str]) -> None:
    details = [deal["rules"], population_name(deal["population"]), deal["day"]]
    if deal["evidence"] != "points" and deal["ending"] != Ending.PLAYED:
        details.insert(0, term(Ending(deal["ending"]).label))
    contract = term(deal["contract"]) if deal["contract"] else deal.get("words") or "–"
    contract += f", {cards.suit_name(SUITS[deal['trump']])}" if deal["trump"] > 0 else ""
    roles = [
        "" if deal["declarer"] == NONE else term("declaring" if seat == deal["declarer"] else "defending")
        for seat in range(3)
    ]
    dealers = deal.get("dealer_score")
    tiles(
        [
            (say("deals.number", id=deal["deal_id"]), contract, " · ".join(str(each) for each in details if each)),
            *((names[seat], number(deal[f"score_{seat}"], "+"), roles[seat]) for seat in range(3)),
            *([(deal.get("dealer") or "?", number(dealers, "+"), say("deals.dealer"))] if dealers else []),
        ]
    )


def _draw_words(record: Mapping[str, Any], names: list[str]) -> None:
    section("deals.said")
    bids = [call for call in record["auction"] if "bid" in call]
    declarer = bids[-1]["seat"] if bids else None
    said: list[tuple[str, str, str | None]] = [
        (names[call["seat"]], term(call["bid"]), cards.hand(call.get("discard", "").split())) for call in bids
    ]
    said += [(names[each["seat"]], str(each["value"]), None) for each in record["marriages"]]
    for each in record["kontras"]:
        who = term("defence") if each["seat"] == "defence" else names[each["seat"]]
        call = "rekontra" if each["seat"] == declarer else "kontra"
        said.append((who, f"{call} {term(each['part'])}", None))
    columns = ("player", "said", "discard")
    draw_rows([dict(zip(columns, each, strict=True)) for each in said], columns)
