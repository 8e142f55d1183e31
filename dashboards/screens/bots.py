"""How strong are the bots?"""

import polars as pl

from dashboards.components import address, charts, context
from dashboards.components.tables import download, draw_rows, table
from dashboards.components.text import note, notice, section, title
from dashboards.components.words import number, percent, points, say

_COMMONEST = 10
_MEASURES = ("share", "main_rate", "doubled", "ev")


def draw_bars(key: str, series: dict[str, pl.DataFrame], label: str, axis: str) -> None:
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "showlegend": len(series) > 1,
            "y": [charts.plain(each) for each in frame[label]],
            "x": frame["ev"].to_list(),
            "marker": {"color": charts.COLOURS[place]},
            "error_x": {
                "array": (frame["ev_high"] - frame["ev"]).to_list(),
                "color": charts.GREY,
                "width": 0,
            },
            "hovertext": [f"{points(row['ev'])}, n = {number(row['deals'])}" for row in frame.to_dicts()],
            "hoverinfo": "text",
        }
        for place, (name, frame) in enumerate(series.items())
    ]
    height = 110 + 34 * sum(map(len, series.values()))
    charts.draw(
        key,
        traces,
        height,
        xaxis=charts.measure_axis("ev", say(axis)),
        yaxis={"autorange": "reversed", "type": "category"},
    )


def figures_of(view: str, mean: str, order: str) -> pl.DataFrame:
    frame = warehouse.frame(f"FROM {{{view}}} WHERE rules = $rules ORDER BY {order}", rules=rules)
    return frame.rename({mean: "ev", "low": "ev_low", "high": "ev_high"})


def draw_differences() -> None:
    """The commonest contracts, as two bots play them on the same deals."""
    section("bots.differences")
    figures = warehouse.frame("FROM {bot_differences} WHERE rules = $rules", rules=rules)
    whole = figures.filter(pl.col("contract").is_null(), measure="doubled").sort("deals", "baseline", descending=True)
    pairs = {say("bots.pair", bot=row["population"], baseline=row["baseline"]): row for row in whole.to_dicts()}
    if not pairs:
        notice(say("bots.no_differences", rules=rules))
        return
    pair = pairs[address.choice("pair", say("bots.compare"), list(pairs), None, str, width=320)]
    names = {"bot": pair["population"], "baseline": pair["baseline"]}
    doubled = {"value": percent(pair["value"]), "base": percent(pair["base"])}
    note(say("bots.same_deals", deals=number(pair["deals"]), **names, **doubled))
    figures = figures.filter(population=pair["population"], baseline=pair["baseline"]).drop_nulls("contract")
    rows = figures.filter(measure="ev").sort("deals", "contract", descending=True).head(_COMMONEST)
    by_measure = figures.rows_by_key(["contract", "measure"], named=True, unique=True)

    def compared(contract: str, measure: str) -> str:
        row, show = by_measure[contract, measure], points if measure == "ev" else percent
        is_clear = row["change_low"] is not None and not row["change_low"] <= 0 <= row["change_high"]
        return f"{show(row['base'])} → {show(row['value'])}{' *' if is_clear else ''}"

    cells = [row | {name: compared(row["contract"], name) for name in _MEASURES} for row in rows.to_dicts()]
    draw_rows(cells, ("contract", "deals", *_MEASURES), labels={name: f"bots.{name}" for name in _MEASURES})
    note(say("bots.arrow", **names))
    download(figures.sort("contract", "measure"), "bot_differences")


title("bots")
warehouse, selection = context.current().warehouse, context.current().selection
# Duels and leaks store no deals, so the sidebar may not have their rule sets.
measured = warehouse.frame("SELECT rules FROM {leaks} UNION SELECT rules FROM {duels} ORDER BY ALL")["rules"].to_list()
rules = measured[0] if selection is None and measured else context.selected()[1].rules
if others := [each for each in measured if each != rules]:
    rules = address.choice("under", say("common.rules"), [rules, *others], None, str, width=280)
if selection and (selection.first_day or selection.last_day or selection.player):
    notice(say("bots.unfiltered"))

draw_differences()

section("bots.leaks")
leaks = figures_of("leak_stats", "gain", "bot DESC, step")
if leaks.is_empty():
    notice(say("bots.no_leaks"))
else:
    leaks = leaks.with_columns(pl.Series("decision", [say(f"decisions.{each}") for each in leaks["decision"]]))
    bot = address.choice(
        "bot",
        say("columns.bot"),
        leaks["bot"].unique(maintain_order=True).to_list(),
        selection and selection.population,
        str,
        width=280,
    )
    own = leaks.filter(pl.col("decisions") > 0, bot=bot)
    if not str(bot).startswith(("club ", "random ")):
        note(say("bots.club_plays_on", bot=bot))
    draw_bars("leaks", {"": own}, "decision", "bots.leak_axis")
    table(own, "leaks", ("decision", "deals", "decisions", "ev", "ev_interval"), labels={"ev": "bots.leak_axis"})

section("bots.duels")
duels = figures_of("duel_stats", "mean", "mean DESC")
if duels.is_empty():
    notice(say("bots.no_duels"))
else:
    pairings = [say("bots.pairing", bot=row["bot"], opponents=row["opponents"]) for row in duels.to_dicts()]
    draw_bars("duels", {"": duels.with_columns(pairing=pl.Series(pairings))}, "pairing", "common.own_points_axis")
    table(duels, "duels", ("bot", "opponents", "deals", "ev", "ev_interval"))

section("bots.losses")
losses = figures_of("card_loss_stats", "mean", "ALL")
if losses.is_empty():
    notice(say("bots.no_losses"))
else:
    sides = {say(f"bots.as_{side}"): losses.filter(side=side) for side in ("declarer", "defence")}
    draw_bars("losses", sides, "population", "bots.loss_axis")
    table(
        losses,
        "losses",
        ("population", "side", "deals", "ev", "ev_interval"),
        lambda row: address.link("deals", of="solved", population=row["population"]),
        {"ev": "bots.loss_axis"},
    )
