"""The figures of the contracts, and their charts."""

from dataclasses import replace

import polars as pl

from pipelines.figures.plots import COLOURS, Plot, curves, made_ranking, ranking
from pipelines.figures.words import Row, column_name, say, term
from pipelines.statistics.populations import STRONG_BOTS, latest_version
from pipelines.statistics.reader import Reader, Selection

WELL_KNOWN = 12  # how many of the commonest contracts are shown, besides _ALWAYS_SHOWN
_ALWAYS_SHOWN = ("parti", "ulti", "betli", "40-100", "20-100", "durchmars", "szintelen durchmars")
_ENOUGH_TO_COMPARE = 200  # deals of a contract, by one bot
_FEW_DAYS = 8


def contract_name(row: Row) -> str:
    return term(row["contract"])


def part_name(row: Row) -> str:
    name = say("plots.silent", part=term(row["part"])) if row["silent"] else term(row["part"])
    return say("plots.by_defence", part=name) if row["side"] == "defence" else name


def bots_under(reader: Reader, rules: str) -> list[Selection]:
    """The latest version of each strong bot that has played under these rules, the weakest first."""
    stored = [row["population"] for row in reader.rows("FROM {populations} WHERE rules = $rules", rules=rules)]
    return [Selection(rules, name) for bot in STRONG_BOTS if (name := latest_version(bot, stored))]


def headlines(reader: Reader, selection: Selection, every: bool = False) -> pl.DataFrame:
    """The rows of `contract_headlines` in ladder order: the common and the basic contracts, or with `every` all."""
    frame = reader.frame("FROM {contract_headlines} ORDER BY rank, contract", replace(selection, as_declarer=True))
    is_common = pl.col("deals").rank("ordinal", descending=True) <= WELL_KNOWN
    return frame if every else frame.filter(is_common | pl.col("contract").is_in(_ALWAYS_SHOWN))


def headlines_in_full(reader: Reader, selection: Selection, every: bool = False) -> pl.DataFrame:
    """`headlines`, plus the rate of each part, and the range of each contract's earnings and rate among our bots."""
    frame = headlines(reader, selection, every)
    parts = reader.frame("FROM {headline_parts} ORDER BY part_code DESC", replace(selection, as_declarer=True))
    parts = parts.group_by("contract", "is_meant").agg(parts=pl.col("part"), part_rates=pl.col("rate"))
    view = "contract_headlines" if frame["is_meant"].all() else "contract_stats"  # count the bots' bids the same way
    query = f"SELECT contract, deals, main_rate, ev FROM {{{view}}}"
    bots = [reader.frame(query, each) for each in bots_under(reader, selection.rules)]
    by_bot = pl.concat([frame.select("contract", "deals", "main_rate", "ev").clear(), *bots])
    ranges = (
        by_bot.filter(pl.col("deals") >= _ENOUGH_TO_COMPARE)
        .group_by("contract")
        .agg(
            bots=pl.len(),
            bots_ev_low=pl.min("ev"),
            bots_ev_high=pl.max("ev"),
            bots_rate_low=pl.min("main_rate"),
            bots_rate_high=pl.max("main_rate"),
        )
        .filter(pl.col("bots") > 1)
    )
    frame = frame.join(parts, ["contract", "is_meant"], "left", maintain_order="left")
    return frame.join(ranges.drop("bots"), "contract", "left", maintain_order="left")


def earnings(reader: Reader, selection: Selection, every: bool = False) -> Plot:
    frame = headlines(reader, selection, every)
    return ranking({"": frame}, contract_name, "ev").of(frame)


def rates(reader: Reader, selection: Selection, every: bool = False) -> Plot:
    frame = headlines(reader, selection, every)
    return ranking({"": frame}, contract_name, "main").of(frame)


def ways_out(reader: Reader, selection: Selection) -> Plot:
    frame = reader.frame("FROM {way_out_stats} WHERE way_out ORDER BY rank, contract", selection)
    return ranking({"": frame.top_k(WELL_KNOWN, by="deals").sort("rank")}, contract_name, "ev").of(frame)


def without_silent_rates(parts: pl.DataFrame) -> pl.DataFrame:
    """Blank the success rates of silent bonuses, which are counted only when they are scored."""
    return parts.with_columns(pl.when(~pl.col("silent")).then(pl.col("success_rate", "success_low", "success_high")))


def parts(reader: Reader, selection: Selection, measure: str = "ev") -> Plot:
    """What each part earns; or with the measure `success`, how often it is made."""
    query = "SELECT * EXCLUDE (in_any_suit) FROM {parts_by_suit} ORDER BY silent, in_any_suit DESC, part, side, hearts"
    frame = without_silent_rates(reader.frame(query, replace(selection, as_declarer=True)))
    shown = frame if measure == "ev" else frame.filter(silent=False)
    series = {say("plots.other_suits"): shown.filter(hearts=False), say("plots.hearts"): shown.filter(hearts=True)}
    return ranking(series, part_name, "ev" if measure == "ev" else "success").of(frame)


def payments(reader: Reader, selection: Selection, contract: str = "ulti") -> Plot:
    """How often a contract paid each amount."""
    frame = reader.figures("payment", ["payment"], replace(selection, as_declarer=True), contract=contract)
    bars = {
        "type": "bar",
        "x": frame["payment"].to_list(),
        "y": (frame["deals"] / frame["deals"].sum()).to_list(),
        "hovertext": [say("plots.deals", count=deals) for deals in frame["deals"]],
        "marker": {"color": [COLOURS[int(payment <= 0)] for payment in frame["payment"]]},
    }
    axes = {"xaxis": {"title": column_name("payment")}, "yaxis": {"title": column_name("share"), "tickformat": ".0%"}}
    return Plot([bars], 340, axes, [frame.to_dicts()], frame.select("payment", "deals"))


def by_day(reader: Reader, selection: Selection, contract: str = "ulti") -> Plot:
    chosen = replace(selection, as_declarer=True)
    frame = reader.figures("contract", ["day"], chosen, "day IS NOT NULL", contract=contract)
    days = {"type": "category"} if len(frame) < _FEW_DAYS else {}
    return curves({term(contract): frame}, "day", "ev", xaxis=days, yaxis={"rangemode": "tozero"}).of(frame)


def by_strength(reader: Reader, selection: Selection) -> Plot:
    """Chart how often each bot, and open-card play, makes each contract in full, parti included. All bids count."""
    if not (bots := bots_under(reader, selection.rules)):
        return Plot([], 0)
    series = {each.population: reader.frame("FROM {contract_stats} ORDER BY rank, contract", each) for each in bots}
    series[say("plots.open_cards", bots=bots[0].population)] = reader.frame("FROM {open_card_stats}", bots[0])
    whole = say("plots.whole")  # the solver does not tell the named part from its parti
    common = headlines(reader, bots[0])["contract"].to_list()
    shown = {
        name: frame.filter(pl.col("contract").is_in(common))
        .drop("break_even", "main_rate", strict=False)
        .with_columns(rate_name=pl.lit(whole))
        for name, frame in series.items()
    }
    named = (frame.with_columns(played_by=pl.lit(name)) for name, frame in series.items())
    together = pl.concat(named, how="diagonal_relaxed").sort("contract")
    return ranking(shown, contract_name, "success", whole).of(together)


def leads(reader: Reader, selection: Selection, contract: str = "ulti", measure: str = "ev") -> Plot:
    """What a contract earns by its first card; or with the measure `success`, how often it is made."""
    frame = reader.figures("main_lead", ["lead"], selection, contract=contract).sort("deals", descending=True)

    def lead_name(row: Row) -> str:
        return term(row["lead"])

    return ranking({"": frame}, lead_name, "ev").of(frame) if measure == "ev" else made_ranking(frame, lead_name)
