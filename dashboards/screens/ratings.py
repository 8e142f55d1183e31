"""Who is our best player, and how sure is that?"""

from functools import partial

import polars as pl
import streamlit as st

from dashboards.components import address, context
from dashboards.components.charts import draw_chart
from dashboards.components.tables import folded_table, table
from dashboards.components.text import method, note, section, verdict
from dashboards.components.words import say
from pipelines.club.ratings import ratings_by_rules
from pipelines.figures import players
from pipelines.figures.verdicts import LIKELY, head_to_head, how_far_apart, who_is_best


def draw_two_members() -> None:
    section("ratings.two")
    with st.container(horizontal=True):
        choose = partial(address.choice, follows=True, width=220)
        one = choose("one", say("ratings.one"), found.players, found.contenders[0], str)
        others = [name for name in found.players if name != one]
        rival = next((each for each in found.contenders if each != one), None)
        other = choose("other", say("ratings.other"), others, rival, str)
    verdict(
        f"{how_far_apart(found, season, one, other)} {head_to_head(season, one, other)}",
        found.gap(one, other).more_deals == 0,
    )
    if (trend := players.rating_trend(warehouse, selection, [one, other])).table["day"].n_unique() > 1:
        section("ratings.trend")
        draw_chart("trend", trend)
    section("ratings.against_each", player=one)
    rivals = pl.DataFrame(season.head_to_head()).filter(player=one)
    table(rivals, "head_to_head", ("opponent", "evenings", "ahead", "behind", "deals", "total", "opponent_total"))


context.draw_title()
warehouse, selection = context.selected()
season = players.season_of(warehouse, selection)
if not (by_rules := ratings_by_rules(season)):
    context.end_page(say("ratings.none"))
found = by_rules[selection.rules]
chances = found.chances_of_being_best()
verdict(who_is_best(found), max(chances) >= LIKELY)
note(say("ratings.meaning"))
draw_chart("ratings", plot := players.ratings(warehouse, selection))
method(say("ratings.method"))
folded_table(
    plot.table.with_columns(chance_best=pl.Series(chances)),
    "ratings",
    ("player", "rating", "low", "high", "chance_best", "deals"),
)
if len(found.players) > 1:
    draw_two_members()
