"""The chart of a study."""

from typing import NamedTuple

import polars as pl

from pipelines.figures.plots import Plot, curves, plain, ranking
from pipelines.figures.words import column_name, say, term
from pipelines.simulation.studies.files import Study
from ulti_core.text.languages import language

FEWEST = 10  # situations; a smaller group is neither judged nor drawn
_MOST_BARS = 30
# The two columns that break each study down. By trumps alone, the hands that are worth a 100 drown among the rest.
_COUNTED = {
    **dict.fromkeys(("ulti", "piros-ulti"), ("trumps", "side_aces")),
    **dict.fromkeys(("40-100", "20-100", "silent-100"), ("top_trumps", "side_aces")),
    "40-100-ulti": ("trumps", "top_trumps"),
    "four-aces": ("side_aces", "trump_ace"),
    "kontra": ("aces", "trumps"),
    **dict.fromkeys(("rekontra-ulti", "lead"), ("trumps", "trump_ace")),
    "talon": ("trumps", "seven"),
    "concede": ("aces", "marriages"),
}


class Breakdown(NamedTuple):
    """How an answer is grouped: `along` one column and `split` by another. The reader may filter by the `others`."""

    along: str | None
    split: str | None
    others: tuple[str, ...]

    @property
    def by(self) -> list[str]:
        return [name for name in (self.along, self.split) if name]


def breakdown_of(study: Study) -> Breakdown:
    # Contracts pay so differently that no answer holds across them, so the reader picks one.
    along = next((name for name in study.by if name != "contract"), study.by[0] if study.by else None)
    along, split = _COUNTED[study.name] if study.is_shipped and study.name in _COUNTED else (along, None)
    return Breakdown(along, split, tuple(name for name in study.by if name not in (along, split)))


def in_words(study: Study, figures: pl.DataFrame) -> pl.DataFrame:
    """A study's results, with each choice named as the reader knows it."""
    names = {choice: study.choice_name(choice, language()) for choice in figures["choice"]}
    return figures.with_columns(pl.col("choice").replace(names), deals="situations")


def study_chart(figures: pl.DataFrame, breakdown: Breakdown) -> Plot:
    """Chart each choice's gain over the first, or the points of an only choice. `figures` come from `in_words`."""
    first, axis = figures["choice"][0], say("plots.own_points_axis")
    if figures["choice"].n_unique() > 1:
        axis = say("plots.gain_axis", first=plain(first))
        gains = {"ev": "gain", "ev_low": "gain_low", "ev_high": "gain_high"}
        figures = figures.filter(pl.col("choice") != first).with_columns(**gains, ev_name=pl.lit(axis))
    along, split, _ = breakdown
    figures = figures.filter(pl.col("situations") >= pl.col("situations").max().clip(upper_bound=FEWEST))
    if along is None:
        return ranking({"": figures}, lambda row: row["choice"], "ev", axis)
    if split and figures[split].n_unique() > figures[along].n_unique():
        along, split = split, along
    series = {}
    for choice in figures.partition_by("choice"):
        for group in choice.sort(split, along).partition_by(split) if split else [choice]:
            among = f"{column_name(split).lower()}: {term(group[split][0])}" if split else ""
            name = group["choice"][0] if not split or len(choice) < len(figures) else ""
            series[", ".join(filter(None, (name, among)))] = group
    if figures[along].dtype.is_integer() and not figures[along].has_nulls():
        return curves(series, along, "ev", xaxis={"dtick": 1}, yaxis={"title": axis})
    series = {name: group.top_k(_MOST_BARS, by="situations").sort(along) for name, group in series.items()}
    return ranking(series, lambda row: "–" if row[along] is None else term(row[along]), "ev", axis)
