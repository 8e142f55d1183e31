"""Charts of how strong the bots are. Their figures are filtered by the rule set only."""

import polars as pl

from pipelines.figures.plots import Plot, ranking
from pipelines.figures.words import bot_names, say
from pipelines.statistics.reader import Reader, Selection


def _means(reader: Reader, selection: Selection, view: str, mean: str, order: str) -> pl.DataFrame:
    frame = reader.frame(f"FROM {{{view}}} WHERE rules = $rules ORDER BY {order}", rules=selection.rules)
    return frame.rename({mean: "ev", "low": "ev_low", "high": "ev_high"})


def duels(reader: Reader, selection: Selection) -> Plot:
    frame = _means(reader, selection, "duel_stats", "mean", "mean DESC")
    plot = ranking({"": frame}, lambda row: bot_names(say("plots.pairing", **row)), "ev", say("plots.own_points_axis"))
    return plot.of(frame)


def leaks(reader: Reader, selection: Selection, bot: str | None = None) -> Plot:
    """Chart a bot's leak at each kind of decision. The bot defaults to the selection's population."""
    frame = _means(reader, selection, "leak_stats", "gain", "step")
    frame = frame.filter(pl.col("decisions") > 0, bot=bot or selection.population)
    frame = frame.with_columns(
        decision=pl.Series([say(f"decisions.{each}") for each in frame["decision"]], dtype=pl.String)
    )
    return ranking({"": frame}, lambda row: row["decision"], "ev", say("plots.leak_axis")).of(frame)


def card_losses(reader: Reader, selection: Selection) -> Plot:
    frame = _means(reader, selection, "card_loss_stats", "mean", "ALL")
    sides = {say(f"plots.as_{side}"): frame.filter(side=side) for side in ("declarer", "defence")}
    return ranking(sides, lambda row: bot_names(row["population"]), "ev", say("plots.loss_axis")).of(frame)
