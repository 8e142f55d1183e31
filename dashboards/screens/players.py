"""Who wins, where, and is it more than luck?"""

from dataclasses import replace

import polars as pl
import streamlit as st

from dashboards.components import address, charts, context
from dashboards.components.tables import FIGURES, THIN, Row, deals_link, folded_table, table
from dashboards.components.text import link, note, notice, section, title
from dashboards.components.words import say, term
from dashboards.records import actions, names, season, skill
from pipelines.statistics.people import People, in_alphabetical_order
from pipelines.statistics.snapshot import Selection
from ulti_core.bots.seating import BOTS
from ulti_core.records.model import LOGS

MOST_PLAYERS, MOST_MATCHES, MOST_LINKS = 20, 100, 3
GAINED = {"success_rate": "columns.gained"}


def luck_of(row: Row) -> str:
    if row["deals"] < THIN or row["ev_low"] <= 0 <= row["ev_high"]:
        return say("players.luck")
    return say("players.better" if row["ev"] > 0 else "players.worse")


def draw_players() -> None:
    section("players.a_deal" if is_logged else "players.bots_a_deal", thin=THIN)
    shown = players.top_k(MOST_PLAYERS, by="deals").sort("ev", descending=True)
    behind = deals_link("seat", "player")
    charts.ranking("players", {"": shown}, lambda row: row["player"], "ev", [behind], say("common.own_points_axis"))
    verdicts = pl.Series("luck", [luck_of(row) for row in players.to_dicts()])
    columns = ["player", "deals", "ev", "ev_interval"] + ["luck"] * is_logged
    table(players.with_columns(verdicts) if is_logged else players, "players", columns, behind)


def draw_roles(player: str) -> None:
    section("players.roles")
    roles = warehouse.figures("seat", ["role", "doubled"], selection, "role <> 'other'", player=player)
    if roles.is_empty():
        notice(say("players.no_roles"))
        return
    kinds, parts = {False: "undoubled", True: "doubled", None: "untold"}, roles.partition_by("doubled", as_dict=True)
    series = {say(f"players.{name}"): parts[doubled,] for doubled, name in kinds.items() if (doubled,) in parts}
    behind = deals_link("seat", "role", "doubled", player=player)
    charts.ranking("roles", series, lambda row: term(row["role"]), "ev", [behind] * 3, say("common.own_points_axis"))
    folded_table(roles, "roles", ("role", "doubled", *FIGURES), behind, GAINED)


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
    one = replace(
        whole,
        matches=(address.choice("match", say("columns.match"), list(labels), None, labels.__getitem__, width=420),),
    )
    totals = warehouse.frame("FROM {running_totals} ORDER BY player COLLATE hu, player, deal", one)
    traces, links = [], []
    for place, ((player,), own) in enumerate(totals.group_by("player", maintain_order=True)):
        style = {
            "line": {"color": charts.COLOURS[place % 6]},
            "marker": {"symbol": charts.SYMBOLS[place % 6], "size": 8},
        }
        traces.append(
            {
                "name": charts.plain(player),
                "x": own["deal"].to_list(),
                "y": own["total"].to_list(),
                "mode": "lines+markers",
                **style,
            }
        )
        links.append([address.link("deals", deal=deal) for deal in own["deal_id"]])
    left, right = st.columns([3, 2])
    with left:
        charts.draw(
            "totals",
            traces,
            340,
            links,
            xaxis={"title": say("columns.deal"), "dtick": 1 + len(totals) // 60},
            yaxis=charts.measure_axis("ev", say("columns.total")),
        )
    with right:
        table(
            warehouse.frame("FROM {standings} ORDER BY place NULLS LAST, player COLLATE hu", one),
            "standings",
            ("place", "player", "deals", "total"),
        )
        if is_logged:
            season.draw_payments(warehouse, one)
    folded_table(matches, "matches", ("day", "match", "deals", "players", "leaders", "top_total"))


def draw_ways_to_people() -> None:
    """From the bots or the samples, to the club's own records and the user's practice."""
    logged = context.current().populations.filter("is_logged").unique("population", maintain_order=True, keep="first")
    own = logged.filter(~pl.col("population").str.starts_with(f"{LOGS}: samples")).sort("population")
    if selection.population not in own["population"]:
        for row in (own if len(own) or is_logged else logged).head(MOST_LINKS).to_dicts():
            words = say("players.to_club" if row["population"] == LOGS else "players.to_logs", logs=row["population"])
            link(words, address.link("players", rules=row["rules"], population=row["population"], player=None))


title("players")
warehouse, selection = context.selected()
is_logged = selection.population in context.current().populations.filter("is_logged")["population"]
actions.draw_outcomes()
draw_ways_to_people()
# A chosen player is looked at more closely, and the others' rows stay whole.
everyone = replace(selection, player=None)
players = warehouse.figures("seat", ["player"], everyone, "player IS NOT NULL").sort("ev", descending=True)
context.stop_if_empty(players, "players.none")
if is_logged:
    known, present = People(warehouse.folder, warehouse.scope()), in_alphabetical_order(players["player"])
    names.draw_twins(warehouse, known, present)
    season.draw_league(warehouse, selection)
draw_matches()
draw_players()
if is_logged:
    skill.draw_skill(warehouse, selection)
section("players.one")
offered = players["player"].to_list()
person = next((name for name in offered if name.partition(" ")[0] not in BOTS), None)
player = selection.player or address.choice(
    "who", say("common.player"), in_alphabetical_order(offered), person or offered[0], str, width=280
)
if selection.player:
    note(player)
if is_logged:
    skill.draw_own_skill(warehouse, selection, player)
draw_roles(player)
if is_logged:
    names.draw_names(warehouse, known, present)
