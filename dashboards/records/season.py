"""The league table, a player's evenings, the money, duplicate tournaments, and the season as a file."""

from collections.abc import Callable
from typing import cast

import polars as pl
import streamlit as st

from dashboards.components import address
from dashboards.components.tables import draw_rows, table
from dashboards.components.text import section, verdict
from dashboards.components.visitor import heavy_work, visitor
from dashboards.components.words import say
from pipelines.club.season import Season
from pipelines.club.tournament_record import Ranking
from pipelines.figures import report
from pipelines.statistics.reader import Reader, Selection
from ulti_core.text.languages import language, speaking

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_PODIUM = ("firsts", "seconds", "thirds")
_LEAGUE = ("place", "player", "mean_place", "total", "money", "evenings", "days", "deals", *_PODIUM)


def _with_money(frame: pl.DataFrame, *columns: str) -> list[str]:
    return [name for name in columns if name not in ("stake", "money") or frame["money"].is_not_null().any()]


def _ranking(key: str, names: list[str]) -> Ranking | None:
    """Draw the choice of a ranking. The first is the default, and `gain` is what a `Season` knows as None."""
    chosen = address.switch(key, say("season.by"), names, lambda each: say(f"season.by_{each}"), follows=True)
    return None if chosen == "gain" else cast(Ranking, chosen)


def draw_league(season: Season) -> None:
    top = st.container()
    by = _ranking("by", ["total", "places"])
    league = pl.DataFrame(season.league(by))
    if league.is_empty():
        return
    with top:
        if len(leaders := league.filter(place=1)):
            names = ", ".join(leaders["player"])
            verdict(
                say(f"season.leads_by_{by}", **leaders.row(0, named=True) | {"player": names, "leaders": len(leaders)})
            )
    columns = _with_money(league, *(name for name in _LEAGUE if name != "mean_place" or by == "places"))
    with st.container(key="league"):
        shown = league.drop("rules", "population")
        table(shown, "league", columns, lambda row: address.link("players", player=row["player"]))
    with st.container(horizontal=True):
        _offer_file(say("season.report"), "season.html", "text/html", lambda: report.page(season))
        _offer_file(say("season.workbook"), "league.xlsx", _WORKBOOK, lambda: report.workbook(season))


def _offer_file(label: str, name: str, kind: str, make: Callable[[], str | bytes]) -> None:
    chosen, who = language(), visitor()

    def content() -> str | bytes:  # it is made in another thread, on the click
        with speaking(chosen), heavy_work(who):
            return make()

    st.download_button(label, content, name, kind, on_click="ignore", icon=":material/download:")


def draw_evenings(season: Season, player: str) -> None:
    section("season.evenings", player=player)
    own = pl.DataFrame(season.evenings(player)).reverse()
    columns = _with_money(own, "day", "place", "total", "money", "stake", "deals", "match")
    labels = {"stake": "season.highest_stake"}  # it may have been changed during the evening
    table(own, "evenings", columns, lambda row: address.link("players", match=row["match_id"]), labels)


def draw_duplicate_tournaments(season: Season) -> None:
    if not len(season.boards()):
        return
    section("season.tournament")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        days = season.boards()["day"].unique().to_pylist()[::-1]
        day = address.choice("tournament", say("columns.day"), days, None, lambda each: str(each or "–"), width=200)
        is_by_percentage = str(day) in season.drawn_duplicates()
        rankings = ["matchpoints", "gain"] if is_by_percentage else ["gain", "matchpoints"]
        standings = pl.DataFrame(season.boards(_ranking("boards_by", [*rankings, "total"])))
    is_that_day = pl.col("day").eq_missing(day)
    table(standings.filter(is_that_day), "tournament", ("place", "player", "gain", "matchpoints", "total", "boards"))
    with st.expander(say("season.boards")):
        columns = ("board", "seat", "player", "score", "gain", "matchpoints")
        boards = pl.DataFrame(season.board_results()).filter(is_that_day)
        table(boards, "boards", columns, lambda row: address.link("deals", deal=row["deal_id"]))


def draw_payments(reader: Reader, match: Selection) -> None:
    payments = reader.frame("FROM {settlements} ORDER BY day, amount DESC", match)
    draw_rows(payments.to_dicts(), [*(["day"] if payments["day"].n_unique() > 1 else []), "payer", "payee", "amount"])
