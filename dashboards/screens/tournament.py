"""Run a tournament: enter the players, draw each round, and follow the standings."""

from datetime import datetime
from functools import partial
from typing import Literal

import polars as pl
import streamlit as st

from dashboards.components import address, cards, context
from dashboards.components.tables import draw_rows, table
from dashboards.components.text import label, link, note, notice, section, verdict
from dashboards.components.visitor import heavy_work, may
from dashboards.components.words import say
from dashboards.records import actions
from pipelines.club import boards, tournaments
from pipelines.club.draw import names_in, repeated_meetings
from pipelines.club.tournament_record import Ranking, Tournament
from pipelines.figures.words import term
from pipelines.lake.rule_sets import to_stored
from pipelines.lake.settings import load_settings
from pipelines.service.invitations import Role
from ulti_core.text.languages import language, number
from ulti_core.text.words import tidy_name

NEW = "new"
RANKINGS: tuple[Ranking, ...] = ("total", "places", "matchpoints")
SEATINGS: tuple[Literal["draw", "standings"], ...] = ("draw", "standings")


def draw_new() -> None:
    settings, library = load_settings(folder, with_nights=False), context.rule_library()
    left, right = st.columns(2)
    typed = left.text_area(say("tournament.players"), height=330, key="entrants")
    with right:
        name = tidy_name(st.text_input(say("tournament.name"), say("tournament.usual_name"), max_chars=40))
        with st.container(horizontal=True):
            day = st.date_input(say("columns.day"), datetime.now(settings.zone).date(), format="YYYY-MM-DD")
            names = library.names()
            rules = st.selectbox(
                say("common.rules"), names, names.index(settings.inbox.rules) if settings.inbox.rules in names else 0
            )
            rounds = st.number_input(say("tournament.rounds"), 1, tournaments.MOST_ROUNDS, 3)
            deals = st.number_input(say("tournament.deals"), 1, 60, 12)
        ranking = st.radio(
            say("season.by"),
            RANKINGS,
            format_func={each: say(f"tournament.by_{each}") for each in RANKINGS}.__getitem__,
        )
        seating = st.radio(
            say("tournament.seating"),
            SEATINGS,
            format_func={each: say(f"tournament.seat_by_{each}") for each in SEATINGS}.__getitem__,
        )
        seed = st.number_input(say("tournament.seed"), 0, 10**12, None) if ranking == "matchpoints" else None
    name = name or say("tournament.usual_name")

    def create(tournament_id: str) -> None:
        made = Tournament(
            id=tournament_id, name=name, day=day.isoformat(), stored_rules=to_stored(library.named(rules)),
            planned_rounds=rounds, deals=deals, ranking=ranking, seating=seating, players=names_in(typed),
        )  # fmt: skip
        made.seed = made.seed if seed is None else seed
        tournaments.create(folder, made)

    actions.button(say("tournament.create"), NEW, None, create, partial(address.remember, "tournament"), type="primary")


def draw_standings(tournament: Tournament, is_over: bool) -> None:
    rows = tournaments.standings(folder, tournament)
    if leaders := [row["player"] for row in rows if row["place"] == 1]:
        key = "tournament.won" if is_over else "tournament.leads"
        verdict(say(key, player=", ".join(leaders), leaders=len(leaders)))
    link(say("tournament.wall"), f"wall/{tournament.id}?lang={language()}")
    if rows:
        note(say(f"pad.ranked_by_{tournament.ranking}"))
        deciding = {"places": ["mean_place"], "matchpoints": ["matchpoints"]}.get(tournament.ranking, [])
        columns = ["place", "player", *deciding, "total", "deals"]
        table(pl.DataFrame(rows, infer_schema_length=None).select(columns), "standings", columns)


def draw_controls(tournament: Tournament) -> None:
    target, coming = (tournament.id, tournament.version), len(tournament.rounds) + 1
    if tournament.ranking == "matchpoints":
        link(say("tournament.print"), f"boards/{tournament.id}?lang={language()}")
    with st.container(horizontal=True):
        # The second half of a slow double tap must not draw another round, so that needs this one to have begun.
        has_begun = not kept or any(each.deals or each.state != "playing" for each in kept[-1])
        words = say(
            "tournament.draw" if coming <= tournament.planned_rounds else "tournament.draw_extra", number=coming
        )
        actions.button(
            words,
            *target,
            lambda _: tournaments.draw_next_round(folder, tournament),
            type="primary",
            disabled=not has_begun,
        )
        with st.popover(say("tournament.take_back" if kept else "tournament.delete")):
            actions.button(say("tournament.sure"), *target, lambda _: tournaments.take_back_round(folder, tournament))
    with st.expander(say("tournament.who_is_here", count=len(tournament.present))):
        arrivals = st.text_area(say("tournament.arrivals"), key=f"arrivals {target}")
        gone = st.pills(
            say("tournament.gone"),
            tournament.players,
            selection_mode="multi",
            default=tournament.gone,
            format_func=label,
            key=f"gone {target}",
        )
        actions.button(
            say("tournament.save"), *target, lambda _: tournaments.set_players(folder, tournament, arrivals, gone)
        )


def draw_rounds(tournament: Tournament) -> None:
    if tournament.seating == "draw" and (repeats := repeated_meetings(tournament.rounds)):
        note(say("tournament.repeats", count=repeats, players=len(tournament.present), rounds=len(tournament.rounds)))
    for round_ in reversed(range(len(kept))):
        section("pad.round", number=round_ + 1)
        rows = [
            {"table": place + 1, "players": players, "id": tournament.score_id(round_, place)}
            | {"deals": say(f"pad.{progress.state}", deals=progress.deals, due=tournament.deals)}
            for place, (players, progress) in enumerate(zip(tournament.rounds[round_], kept[round_], strict=True))
        ]
        draw_rows(rows, ("table", "players", "deals"), lambda row: f"pad/{row['id']}?lang={language()}")


@st.cache_data(max_entries=64, show_spinner=False)
def bots_results(_tournament: Tournament, tournament_id: str, numbers: list[int]) -> list[boards.BotsResult]:
    with heavy_work():
        return boards.played_by_bots(_tournament, numbers)


def draw_boards(tournament: Tournament) -> None:
    """Draw a chosen board's hands and results. Only the rounds that every table has finished are offered."""
    ended = [round_ for round_, tables in enumerate(kept) if all(each.is_settled for each in tables)]
    if not (numbers := [number for round_ in ended for number in tournament.boards(round_)]):
        return
    section("tournament.boards")
    chosen = address.choice("board", say("columns.board"), numbers, None, str, width=160)
    dealt, (bots,) = boards.board(tournament, chosen), bots_results(tournament, tournament.id, [chosen])
    results = tournaments.board_results(folder, tournament, chosen)
    note(
        say("tournament.bots_bid", contract=term(bots.contract), number=bots.declarer + 1)
        if bots.declarer is not None
        else say("tournament.bots_passed")
    )
    rows = [
        {
            "player": say("pad.place_forehand" if place == dealt.forehand else "pad.place", number=place + 1),
            "hand": cards.hand(cards.in_order(dealt.hands[place])),
            "bot": number(bots.scores[place], "+"),
            "scores": ", ".join(
                f"{row['player']} {number(row['score'], '+')}" for row in results if row["seat"] == place
            ),
        }
        for place in range(3)
    ]
    draw_rows(rows, ("player", "bot", "scores", "hand"))


context.draw_title()
actions.draw_outcomes()
folder = context.current().warehouse.folder
known = tournaments.tournaments(folder)
labels = {key: f"{each.day} {each.name}" for key, each in known.items()}
if may(Role.ORGANISER):
    labels[NEW] = say("tournament.new")
if not labels:
    notice(say("tournament.none"))
    raise context.PageEnds
chosen_id = address.choice("tournament", say("tournament.title"), list(labels), None, labels.__getitem__, width=420)
if chosen_id == NEW:
    draw_new()
else:
    shown = known[chosen_id]
    kept = tournaments.progress(folder, shown)
    is_settled = all(each.is_settled for tables in kept for each in tables)
    with st.container():
        draw_standings(shown, is_over=len(kept) >= shown.planned_rounds and is_settled)
    if may(Role.ORGANISER):
        draw_controls(shown)
    draw_rounds(shown)
    draw_boards(shown)
