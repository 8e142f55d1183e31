"""Play a deal or a match against two bots."""

from functools import partial
from itertools import islice
from typing import Any

import msgspec
import streamlit as st

from dashboards.components import address, context
from dashboards.components.deal_viewer import draw_score
from dashboards.components.markup import plain_table, tag
from dashboards.components.practice_table import PracticeTable
from dashboards.components.review import Reviewed
from dashboards.components.seating import choose_opponent, choose_player, is_own, sit_down
from dashboards.components.tables import draw_rows
from dashboards.components.text import link, note, notice, section, tiles
from dashboards.components.words import say
from pipelines.figures.words import population_name, term
from pipelines.practice.shelf import Shelf
from pipelines.practice.sitting import Sitting
from pipelines.simulation.reviews import keep_review
from ulti_core.game.logs import new_deal_columns, parts_at
from ulti_core.text.languages import number

LONGEST_MATCH = 96
LOOKED_OVER = 50  # how many of the latest sittings are searched for unfinished ones


def draw_lobby() -> None:
    context.draw_title()
    player = choose_player()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rules = context.choose_rules(width=170)
        opponent = choose_opponent()
        lengths, explained = range(1, LONGEST_MATCH + 1), say("practice.length_help")
        length = address.choice("length", say("practice.length"), lengths, show=str, help=explained, width=170)
        seat = address.switch("start", say("practice.seat"), range(3), lambda each: say(f"seats.{each}"))
    if st.button(say("practice.deal"), type="primary"):
        with st.spinner(say("common.working")):
            sit_down(shelf, Sitting.begin(player, opponent, rules, length, seat))
    rows = [
        {
            "id": each.id,
            "finished_at": each.started_at,
            "player": each.player,
            "rules": each.stored_rules.name,
            "opponents": each.opponent,
            "deal": f"{len(each.deals)} / {each.length}",
        }
        for each in islice(shelf.latest(), LOOKED_OVER)
        if (not each.is_over or each.not_imported) and is_own(each)
    ]
    if rows:
        section("practice.unfinished")
        columns = ("player", "deal", "rules", "opponents", "finished_at")
        draw_rows(rows, columns, lambda row: address.link("practice", table=row["id"]), {"rules": "common.rules"})


def draw_standings(sitting: Sitting) -> None:
    totals = sitting.totals()
    winners = [name for name, total in totals.items() if total == max(totals.values())] if sitting.is_over else []
    tiles(
        (name, number(total, "+" if total else ""), say("practice.winner") if name in winners else "")
        for name, total in totals.items()
    )


def draw_sitting(sitting: Sitting) -> None:
    st.title(say("practice.title"), anchor=False)
    table = PracticeTable(shelf, sitting)
    table.draw()
    sitting = table.sitting
    progress = say("practice.progress", deal=len(sitting.deals), deals=sitting.length) if sitting.length > 1 else ""
    replay = say("practice.replay") if sitting.is_replay else ""
    note(" · ".join(filter(None, (sitting.rules.name, progress, replay))))
    if sitting.length > 1:
        draw_standings(sitting)
    with st.container(horizontal=True):
        if sitting.is_over and st.button(say("practice.again"), type="primary"):
            sit_down(
                shelf, Sitting.begin(sitting.player, sitting.opponent, sitting.rules, sitting.length, sitting.next_seat)
            )
        st.button(say("practice.leave"), on_click=leave)
    if sitting.deal.finished_at:
        draw_aftermath(sitting)
    elif sitting.not_imported:
        shelf.import_finished(sitting.id)
    if len(sitting.deals) > 1:
        draw_sheet(sitting)


def stored_deal(sitting: Sitting, place: int) -> dict[str, Any] | None:
    query = "SELECT deal_id AS deal, rules, population FROM {stored_logs} WHERE record_id = $id LIMIT 1"
    return next(iter(context.current().warehouse.rows(query, id=sitting.record_id(place))), None)


def draw_sheet(sitting: Sitting) -> None:
    """Draw the match's score sheet. Each row links to its deal and review."""
    section("practice.sheet")
    rows = []
    for place, deal in ((place, deal) for place, deal in enumerate(sitting.deals) if deal.finished_at):
        view, scores = sitting.game(deal).view(deal.seat), sitting.scores(deal)
        declarer = "" if view.declarer is None else f" ({sitting.names(deal)[view.declarer]})"
        name = f"{place + 1}. {term(view.contract or '–')}{declarer}"
        if stored := stored_deal(sitting, place):
            name = tag("a", name, href=step_link(stored, 0))
        rows.append([name, *(number(scores[each], "+") for each in sitting.players)])
    st.html(plain_table([say("columns.deal"), *sitting.players], rows, "options sheet"))


def draw_aftermath(sitting: Sitting) -> None:
    game, warehouse = sitting.game(sitting.deal), context.current().warehouse
    scored = new_deal_columns(sitting.rules, 1)
    game.write_to(scored, 0)
    if parts := parts_at(scored, 0):
        draw_score([msgspec.structs.asdict(part) for part in parts], int(scored.results[0]["card_points"]))
    if sitting.not_imported:
        with st.spinner(say("practice.storing")):
            shelf.import_finished(sitting.id)
        st.rerun()  # to open the warehouse again
    stored, to_step = stored_deal(sitting, len(sitting.deals) - 1), None
    if stored:
        to_step = partial(step_link, stored)
        link(say("practice.stored", id=stored["deal"], population=population_name(stored["population"])), to_step(0))
    reviewed = Reviewed(sitting.rules, game.log(), sitting.names(sitting.deal), to_step)
    if stored:
        keep_review(warehouse.folder, stored["deal"], reviewed.losses)
    reviewed.draw_decisions([sitting.deal.seat], sitting.deal.given)
    reviewed.draw_hindsight()


def step_link(stored: dict[str, Any], step: int) -> str:
    return address.link("deals", step=step, **stored, player=None)


def leave() -> None:
    st.session_state["table"] = ""
    address.remember("table", None)


shelf = Shelf(context.current().warehouse.folder)
if (
    st.session_state.get("last page") == "practice"
    and "table" not in st.query_params
    and st.session_state.get("written table")
):
    st.session_state["table"] = ""  # Back has taken it out of the address
address.recall("table", str)
wanted = st.session_state.get("table", "")
found = shelf.find(wanted)
address.remember("table", wanted)
if found and is_own(found):
    draw_sitting(found)
else:
    draw_lobby()
    if wanted:
        notice(say("practice.unknown"), warning=True)
