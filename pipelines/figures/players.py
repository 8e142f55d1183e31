"""Charts of people: their results, ratings and skill."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from pipelines.club import ratings as rating
from pipelines.club.season import Season
from pipelines.figures.plots import Plot, line_style, measure_axis, plain, ranking, whiskers
from pipelines.figures.words import column_name, say, term
from pipelines.statistics.reader import Reader, Selection

MOST_PLAYERS, _MOST_RATED, _MOST_LINES = 20, 40, 5


def season_of(reader: Reader, selection: Selection) -> Season:
    return Season(reader, selection.first_day, selection.last_day, selection.population, selection.rules)


def results(reader: Reader, selection: Selection) -> Plot:
    """Each player's mean points a deal."""
    everyone = replace(selection, player=None)
    frame = reader.figures("seat", ["player"], everyone, "player IS NOT NULL").sort("ev", descending=True)
    shown = frame.top_k(MOST_PLAYERS, by="deals").sort("ev", descending=True)
    return ranking({"": shown}, lambda row: row["player"], "ev", say("plots.own_points_axis")).of(frame)


def roles(reader: Reader, selection: Selection) -> Plot:
    """The chosen player's mean as declarer and as defender, with and without a kontra."""
    frame = reader.figures("seat", ["role", "doubled"], selection, "role <> 'other'", player=selection.player)
    kinds, parts = {False: "undoubled", True: "doubled", None: "untold"}, frame.partition_by("doubled", as_dict=True)
    series = {say(f"plots.{name}"): parts[doubled,] for doubled, name in kinds.items() if (doubled,) in parts}
    return ranking(series, lambda row: term(row["role"]), "ev", say("plots.own_points_axis")).of(frame)


def running_totals(reader: Reader, selection: Selection, match: int = 1) -> Plot:
    """Chart each player's running total in a match. It is shown whole, even if the selection covers only a part."""
    whole = Selection(selection.rules, selection.population, matches=(int(match),))
    frame = reader.frame("FROM {running_totals} ORDER BY player COLLATE hu, player, deal", whole)
    players = frame.partition_by("player")
    traces = [
        {"name": plain(own["player"][0]), "x": own["deal"].to_list(), "y": own["total"].to_list()} | line_style(place)
        for place, own in enumerate(players)
    ]
    axes = {
        "xaxis": {"title": column_name("deal"), "dtick": 1 + len(frame) // 60},
        "yaxis": measure_axis("ev", column_name("total")),
    }
    return Plot(traces, 340, axes, [own.to_dicts() for own in players], frame)


def ratings(reader: Reader, selection: Selection) -> Plot:
    frame = pl.DataFrame(
        rating.ratings_table(rating.ratings_by_rules(season_of(reader, selection)), selection.population)
    )
    shown = frame.top_k(_MOST_RATED, by="deals").sort("rating", descending=True)
    shown = shown.with_columns(ev="rating", ev_low="low", ev_high="high", ev_name=pl.lit(column_name("rating")))
    return ranking({"": shown}, lambda row: row["player"], "ev", say("plots.rating_axis")).of(frame)


def rating_trend(reader: Reader, selection: Selection, players: Sequence[str] = ()) -> Plot:
    """The ratings as the season went on: of these players, or of the best few."""
    stages = rating.trend(season_of(reader, selection))
    schema = {"day": pl.Date, "player": pl.String, "rating": pl.Float64, "low": pl.Float64, "high": pl.Float64}
    frame = pl.DataFrame([row | {"day": day} for day, each in stages.items() for row in each.rows()], schema)
    best = frame.filter(pl.col("day") == pl.max("day"))["player"][:_MOST_LINES]
    traces = []
    for place, player in enumerate(players or best):
        own, style = frame.filter(player=player), line_style(place)
        line = {"name": plain(player), "x": own["day"].to_list(), "y": own["rating"].to_list(), "showlegend": True}
        if len(players) in (1, 2):  # more intervals would hide each other
            line["error_y"] = whiskers(own["rating"], own["low"], own["high"], style["line"]["color"])
        traces.append(line | style | {"hovertemplate": "%{x|%Y-%m-%d}: %{y:+.2f}"})
    axes = {"xaxis": {"tickformat": "%Y-%m-%d"}, "yaxis": measure_axis("ev", column_name("rating"))}
    return Plot(traces, 340, axes, table=frame)


def skill_trend(reader: Reader, selection: Selection) -> Plot:
    """What the chosen player's decisions lose a deal, week by week."""
    query = "FROM {skill_trend} WHERE reviewer = current_bot('club') AND player = $player ORDER BY week"
    weeks = reader.frame(query, replace(selection, player=None), player=selection.player)
    trace = line_style(0) | {
        "x": weeks["week"].to_list(),
        "y": weeks["loss"].to_list(),
        "error_y": whiskers(weeks["loss"], weeks["loss_low"], weeks["loss_high"]),
        "text": [say("plots.deals", count=deals) for deals in weeks["deals"]],
        "hovertemplate": "%{x|%Y-%m-%d}: %{y:.2f}<br>%{text}<extra></extra>",
    }
    axes = {"xaxis": {"tickformat": "%Y-%m-%d"}, "yaxis": {"title": column_name("lost"), "rangemode": "tozero"}}
    return Plot([trace], 280, axes, table=weeks)
