"""A member's own page."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

import polars as pl
import streamlit as st

from dashboards.components import address, context
from dashboards.components.own_name import choose_name
from dashboards.components.tables import draw_rows
from dashboards.components.text import link, note, section, tiles, verdict
from dashboards.components.words import say
from dashboards.records.season import draw_evenings
from dashboards.records.skill import level_in_words
from pipelines.club.ratings import ratings_by_rules
from pipelines.club.season import Season
from pipelines.figures.players import season_of
from pipelines.figures.words import amount
from pipelines.statistics.populations import OF_SAMPLES
from ulti_core.errors import UltiError
from ulti_core.text.languages import number

DEALS_SHOWN, PAYMENTS_SHOWN = 3, 8
OWN_DEALS = """
    SELECT rules, population, deal_id, began AS day, contract, score AS points FROM {named_seatings}
    WHERE player = $player AND has_played AND is_between(began, $since::DATE, $until::DATE)
"""
REVIEWED = f"""
    SELECT coalesce(sum(mistakes), 0)::BIGINT AS mistakes, coalesce(sum(decisions), 0)::BIGINT AS decisions,
        count(*) AS deals
    FROM {{reviewed_deals}}
    WHERE lower(player) = lower($player) AND reviewer = current_bot('club')
        AND NOT starts_with(population, '{OF_SAMPLES}')
"""
PRACTICE = """
    SELECT rules, population, count(*) AS deals, avg(score) AS ev FROM {named_seatings}
    WHERE lower(player) = lower($player) AND population LIKE 'logs: practice against %' GROUP BY ALL ORDER BY ALL
"""


def draw_money(season: Season) -> None:
    """The player's latest payments. A debt is a debt under any rules, so these are of every rule set."""
    everyones = replace(season, rules=None).payments().to_pylist()
    if payments := [row for row in everyones if player in (row["payer"], row["payee"])]:
        section("me.money")
        payments.sort(key=lambda row: (row["day"] or date.min, row["evening_id"]), reverse=True)
        draw_rows(payments[:PAYMENTS_SHOWN], ("day", "payer", "payee", "amount", "rules"))


def draw_season(season: Season) -> None:
    own = next((row for row in season.league().to_pylist() if row["player"] == player), None)
    if own is None:
        verdict(say("me.no_evenings", player=player), is_decided=False)
        draw_money(season)
        return
    verdict(say("me.summary" if own["place"] else "me.guest_summary", **own))
    context.draw_scope()
    rated = [row for found in ratings_by_rules(season).values() for row in found.rows() if row["player"] == player]
    figures = [(say("columns.rating"), number(row["rating"], "+z.1f"), say("me.a_deal", **row)) for row in rated]
    figures.append((say("columns.firsts"), f"{own['firsts']} / {own['evenings']}", ""))
    tiles(
        figures if own["money"] is None else [*figures, (say("columns.money"), amount(own["money"]), say("me.balance"))]
    )
    draw_money(season)
    deals = pl.DataFrame(season.table(OWN_DEALS, "points DESC, deal_id DESC", player=player))
    extremes = {"best": deals.filter(pl.col("points") > 0), "worst": deals.filter(pl.col("points") < 0).reverse()}
    for column, (key, rows) in zip(st.columns(2), extremes.items(), strict=True):
        with column:
            section(f"me.{key}")
            draw_rows(
                rows.head(DEALS_SHOWN).to_dicts(),
                ("day", "contract", "points"),
                lambda row: address.link("deals", deal=row["deal_id"]),
            )
    draw_evenings(season, player)


def draw_practice() -> None:
    section("me.practice")
    rows = warehouse.rows(PRACTICE, player=player)
    draw_rows(
        rows,
        ("population", "rules", "deals", "ev"),
        lambda row: address.link("players", player=player, rules=row["rules"], population=row["population"]),
    )
    if not rows:
        note(say("me.no_practice"))
    (reviewed,) = warehouse.rows(REVIEWED, player=player)
    verdict(level_in_words(**reviewed), is_decided=False)
    note(say("me.level_note"))
    link(say("practice.title"), address.link("practice"))
    link(say("themes.own"), address.link("drills", theme="own"))


context.draw_title(with_scope=False)
warehouse, selection = context.current().warehouse, context.current().selection
if player := choose_name():
    with suppress(UltiError):  # a newcomer is in no record yet
        player = Season(warehouse).find_player(player)
    if selection:
        draw_season(season_of(warehouse, selection))
    draw_practice()
else:
    note(say("me.who_note"))
