"""The league table, a player's evenings, the money, and duplicate tournaments."""

import polars as pl
import streamlit as st

from dashboards.components import address
from dashboards.components.tables import draw_rows, table
from dashboards.components.text import note, section
from dashboards.components.words import say
from pipelines.statistics.snapshot import Selection, Snapshot

_OF_DAYS = "WHERE is_between(day, $since::DATE, $until::DATE)"


def _ask(warehouse: Snapshot, query: str, selection: Selection, **values: object) -> pl.DataFrame:
    """An evening is in the season whole or not at all, with everyone who played it."""
    everyone = Selection(selection.rules, selection.population)
    return warehouse.frame(query, everyone, since=selection.first_day, until=selection.last_day, **values)


def _with_money(frame: pl.DataFrame, *columns: str) -> list[str]:
    return [name for name in columns if name not in ("stake", "money") or frame["money"].is_not_null().any()]


def draw_league(warehouse: Snapshot, selection: Selection) -> None:
    league = _ask(warehouse, "FROM {season_league} ORDER BY place NULLS LAST, total DESC, player COLLATE hu", selection)
    if league.is_empty():
        return
    section("season.league")
    columns = _with_money(
        league, "place", "player", "total", "money", "evenings", "days", "deals", "firsts", "seconds", "thirds"
    )
    with st.container(key="league"):
        table(
            league.drop("rules", "population"),
            "league",
            columns,
            lambda row: address.link("players", player=row["player"]),
        )
    if selection.player:
        section("season.evenings")
        note(selection.player)
        query = "FROM {season_evenings} WHERE player = $player ORDER BY day DESC NULLS LAST, evening_id DESC"
        own = _ask(warehouse, query, selection, player=selection.player)
        columns = _with_money(own, "day", "place", "total", "money", "stake", "deals", "match")
        table(own, "evenings", columns, lambda row: address.link("players", match=row["match_id"]))
    _draw_tournament(warehouse, selection)


def _draw_tournament(warehouse: Snapshot, selection: Selection) -> None:
    query = f"FROM {{tournament_standings}} {_OF_DAYS} ORDER BY day DESC, place NULLS LAST, player COLLATE hu"
    standings = _ask(warehouse, query, selection)
    if standings.is_empty():
        return
    section("season.tournament")
    days = standings["day"].unique(maintain_order=True).to_list()
    day = address.choice("tournament", say("columns.day"), days, None, lambda each: str(each or "–"), width=200)
    is_that_day = pl.col("day").eq_missing(day)
    table(standings.filter(is_that_day), "tournament", ("place", "player", "gain", "matchpoints", "total", "boards"))
    with st.expander(say("season.boards")):
        query = f"FROM {{board_results}} {_OF_DAYS} ORDER BY length(board), board, seat, score DESC"
        boards = _ask(warehouse, query, selection).filter(is_that_day)
        columns = ("board", "seat", "player", "score", "gain", "matchpoints")
        table(boards, "boards", columns, lambda row: address.link("deals", deal=row["deal_id"]))


def draw_payments(warehouse: Snapshot, match: Selection) -> None:
    payments = warehouse.frame("FROM {settlements} ORDER BY day, amount DESC", match)
    draw_rows(payments.to_dicts(), ["day"] * (payments["day"].n_unique() > 1) + ["payer", "payee", "amount"])
