"""Who wins, where, and is it more than luck?"""

from dataclasses import replace

import streamlit as st

from dashboards.components import address, context
from dashboards.components.charts import draw_chart, draw_with_table
from dashboards.components.tables import FIGURES, GAINED, deals_link, folded_table, table
from dashboards.components.text import note, notice, section
from dashboards.components.visitor import may
from dashboards.components.words import say
from dashboards.records import actions, names, season, skill
from pipelines.figures import players as figures
from pipelines.service.invitations import Role
from pipelines.statistics.people import People, in_alphabetical_order
from pipelines.statistics.reader import Selection
from ulti_core.bots.seating import BOTS

MOST_MATCHES = 100


def draw_results() -> None:
    section("players.bots_a_deal")
    draw_chart("players", results, behind := deals_link("seat", "player"))
    table(results.table, "players", ("player", "deals", "ev", "ev_interval"), behind)


def draw_roles(player: str) -> None:
    section("players.roles")
    plot = figures.roles(warehouse, replace(selection, player=player))
    if plot.table.is_empty():
        notice(say("players.no_roles"))
        return
    link = deals_link("seat", "role", "doubled", player=player)
    draw_with_table("roles", plot, ("role", "doubled", *FIGURES), link, GAINED)


def draw_matches() -> None:
    section("players.matches")
    latest = warehouse.frame(f"FROM {{match_ids}} ORDER BY match_id DESC LIMIT {MOST_MATCHES}", selection)
    ids = latest["match_id"].to_list()
    if not ids:
        notice(say("players.no_matches"))
        return
    # A match is shown whole, even if the filters cover only a part of it.
    whole = Selection(selection.rules, selection.population, matches=tuple(ids))
    matches = warehouse.frame("FROM {matches} ORDER BY day DESC NULLS LAST, match_id DESC", whole)
    labels = {row["match_id"]: f"{row['match']} · #{row['match_id']}" for row in matches.to_dicts()}
    match = address.choice("match", say("columns.match"), list(labels), None, labels.__getitem__, width=420)
    one = replace(whole, matches=(match,))
    left, right = st.columns([3, 2])
    with left:
        plot = figures.running_totals(warehouse, selection, match)
        draw_chart("totals", plot, lambda row: address.link("deals", deal=row["deal_id"]))
    with right:
        table(
            warehouse.frame("FROM {standings} ORDER BY place NULLS LAST, player COLLATE hu", one),
            "standings",
            ("place", "player", "deals", "total"),
        )
        if is_logged:
            season.draw_payments(warehouse, one)
    folded_table(matches, "matches", ("day", "match", "deals", "players", "leaders", "top_total"))


context.draw_title()
warehouse, selection = context.selected()
is_logged = context.is_logged(selection)
actions.draw_outcomes()
results = figures.results(warehouse, selection)
context.stop_if_empty(results.table, "players.none")
present = in_alphabetical_order(results.table["player"])
if is_logged:
    known, period = People(warehouse.folder, warehouse.scope()), figures.season_of(warehouse, selection)
    if may(Role.ORGANISER):
        names.draw_twins(warehouse, known, present)
    season.draw_league(period)
    if selection.player:
        season.draw_evenings(period, selection.player)
    season.draw_duplicate_tournaments(period)
else:
    draw_results()
draw_matches()
if is_logged:
    skill.draw_skill(warehouse, selection)
section("players.one")
person = next((name for name in results.table["player"] if name.partition(" ")[0] not in BOTS), None)
player = selection.player or address.choice("who", say("common.player"), present, person, str, width=280)
if selection.player:
    note(player)
if is_logged:
    skill.draw_own_skill(warehouse, selection, player)
draw_roles(player)
if is_logged and may(Role.ORGANISER):
    names.draw_names(warehouse, known, present)
