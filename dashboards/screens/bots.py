"""How strong are the bots?"""

import polars as pl

from dashboards.components import address, context
from dashboards.components.charts import draw_chart, draw_with_table
from dashboards.components.tables import download, draw_rows, table
from dashboards.components.text import note, notice, section, verdict
from dashboards.components.words import say
from pipelines.figures import bots, changes, contracts
from pipelines.figures.words import percent, points, term
from ulti_core.text.languages import number

_COMMONEST = 10
_MEASURES = ("share", "main_rate", "doubled", "ev")


def draw_differences() -> None:
    """The commonest contracts, as two bots play them on the same deals."""
    note(say("bots.differences_note"))
    figures = warehouse.frame("FROM {bot_differences} WHERE rules = $rules", rules=rules)
    whole = figures.filter(pl.col("contract").is_null(), measure="doubled").sort("deals", "baseline", descending=True)
    pairs = {say("bots.pair", bot=row["population"], baseline=row["baseline"]): row for row in whole.to_dicts()}
    if not pairs:
        context.end_page(say("bots.no_differences", rules=rules))
    pair = pairs[address.choice("pair", say("bots.compare"), list(pairs), None, str, width=320)]
    names = {"bot": pair["population"], "baseline": pair["baseline"]}
    doubled = {"value": percent(pair["value"]), "base": percent(pair["base"])}
    note(say("bots.same_deals", deals=number(pair["deals"]), **names, **doubled))
    figures = figures.filter(population=pair["population"], baseline=pair["baseline"]).drop_nulls("contract")
    rows = figures.filter(measure="ev").sort("deals", "contract", descending=True).head(_COMMONEST)
    by_measure = figures.rows_by_key(["contract", "measure"], named=True, unique=True)

    def compared(contract: str, measure: str) -> str:
        row, show = by_measure[contract, measure], points if measure == "ev" else percent
        return f"{show(row['base'])} → {show(row['value'])}{' *' if changes.is_clear(row) else ''}"

    cells = [row | {name: compared(row["contract"], name) for name in _MEASURES} for row in rows.to_dicts()]
    draw_rows(cells, ("contract", "deals", *_MEASURES), labels={name: f"bots.{name}" for name in _MEASURES})
    note(say("bots.arrow", **names))
    download(figures.sort("contract", "measure"), "bot_differences")


def draw_answer() -> None:
    """Draw the answer: how much stronger `expert` is than `club`, and how far a common contract varies by bot."""
    duels = [row for row in bots.duels(warehouse, selection).table.to_dicts() if row["opponents"].startswith("club ")]
    expert = next((row for row in duels if row["bot"].startswith("expert ")), None)
    sentences = [say("bots.strength", points=expert["ev"]) if expert else say("bots.strength_unknown")]
    if found := contracts.bots_under(warehouse, rules):
        known = contracts.headlines_in_full(warehouse, found[0]).drop_nulls("bots_ev_low")
        for row in known.filter(~pl.col("contract").str.contains("parti")).top_k(1, by="deals").to_dicts():
            sentences.append(
                say("bots.trust", contract=term(row["contract"]), low=row["bots_ev_low"], high=row["bots_ev_high"])
            )
    verdict(" ".join(sentences), bool(expert))
    note(say("bots.who"))


def draw_duels() -> None:
    section("bots.duels")
    if (plot := bots.duels(warehouse, selection)).table.is_empty():
        notice(say("bots.no_duels"))
        return
    draw_with_table("duels", plot, ("bot", "opponents", "deals", "ev", "ev_interval"))


def draw_leaks() -> None:
    note(say("bots.leaks_note"))
    measured = warehouse.frame("SELECT DISTINCT bot FROM {leak_stats} WHERE rules = $rules ORDER BY ALL", rules=rules)
    context.stop_if_empty(measured, "bots.no_leaks")
    bot = address.choice("bot", say("columns.bot"), measured["bot"].to_list(), selection.population, str, width=280)
    if not bot.startswith(("club ", "random ")):
        note(say("bots.club_plays_on", bot=bot))
    draw_chart("leaks", plot := bots.leaks(warehouse, selection, bot))
    table(
        plot.table, "leaks", ("decision", "deals", "decisions", "ev", "ev_interval"), labels={"ev": "plots.leak_axis"}
    )


def draw_losses() -> None:
    note(say("bots.losses_note"))
    plot = bots.card_losses(warehouse, selection)
    context.stop_if_empty(plot.table, "bots.no_losses")
    draw_chart("losses", plot)
    table(
        plot.table,
        "losses",
        ("population", "side", "deals", "ev", "ev_interval"),
        lambda row: address.link("deals", of="solved", population=row["population"]),
        {"ev": "plots.loss_axis"},
    )


context.draw_title()
warehouse, selection = context.selected()
rules = selection.rules
draw_answer()
draw_duels()
section("bots.more")
details = {"differences": draw_differences, "leaks": draw_leaks, "losses": draw_losses}
if chosen := address.tabs("more", list(details), "bots", "differences"):
    details[chosen]()
