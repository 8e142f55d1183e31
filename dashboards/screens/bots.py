"""How strong are the bots?"""

import polars as pl

from dashboards.components import address, charts, context
from dashboards.components.tables import table
from dashboards.components.text import notice, section, title
from dashboards.components.words import number, points, say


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


title("bots")
warehouse, selection = context.selected()

section("bots.duels")
duels = warehouse.frame("FROM {duel_stats} WHERE rules = $rules ORDER BY mean DESC", rules=selection.rules)
duels = duels.rename({"mean": "ev", "low": "ev_low", "high": "ev_high"})
if duels.is_empty():
    notice(say("bots.no_duels"))
else:
    pairings = [say("bots.pairing", bot=row["bot"], opponents=row["opponents"]) for row in duels.to_dicts()]
    draw_bars("duels", {"": duels.with_columns(pairing=pl.Series(pairings))}, "pairing", "common.own_points_axis")
    table(duels, "duels", ("bot", "opponents", "deals", "ev", "ev_interval"))

section("bots.losses")
losses = warehouse.frame("FROM {card_loss_stats} WHERE rules = $rules ORDER BY ALL", rules=selection.rules)
losses = losses.rename({"mean": "ev", "low": "ev_low", "high": "ev_high"})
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
