"""Compare a club's or a player's contracts with the bots', and split the difference into bidding and play.

Where a deal has cards, club bots play it twice more: in the contract that the people reached, and from the start. The
people's score, less the first, is put down to their play. The first, less the second, is put down to their bidding.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from pipelines.lake.columns import LOG_COLUMNS, SCORES, stored_logs
from pipelines.statistics.populations import strongest_with_enough
from pipelines.statistics.queries import arrow_table, connect
from pipelines.statistics.reader import Reader, Selection
from ulti_core.analysis.second_opinion import Opinion, second_opinions
from ulti_core.game.cores import on_cores

DEFENDING, ALL = "defending", "all"  # in place of a contract
_PIECE = 500  # deals
_FIGURES = """
    SELECT contract, rank, deals, share, main_rate, doubled, ev FROM {contract_stats}
    LEFT JOIN (
        SELECT contract, sum(deals * doubled::INTEGER) / sum(deals) FILTER (doubled IS NOT NULL) AS doubled
        FROM {outcome_counts} GROUP BY ALL
    ) USING (contract)
"""
_CARDED = f"""
    SELECT contract, declarer, main_made, {", ".join([*SCORES, *LOG_COLUMNS])},
        coalesce(list_position([player_0, player_1, player_2], $player::VARCHAR) - 1, declarer) AS seat
    FROM {{stored_logs}}
    WHERE evidence = 'play' AND declarer >= 0
"""
_GAINS = ", ".join(
    f"avg({name}) AS {name}, mean_low(sum({name}), sum({name} ** 2), count({name})) AS {name}_low, "
    f"mean_high(sum({name}), sum({name} ** 2), count({name})) AS {name}_high"
    for name in ("bidding", "play")
)
_MEANS = f"""
    SELECT coalesce(contract, '{ALL}') AS contract, count(*) AS replayed, avg(made::INTEGER) AS replayed_rate,
        avg(bots_made) AS same_cards_rate, count(bidding) AS rebid, {_GAINS}
    FROM replays GROUP BY ROLLUP (contract) HAVING count(*) > 0
"""


def bots_for(reader: Reader, rules: str) -> str | None:
    """The population of bots to compare people with, if any have played under these rules."""
    deals = reader.rows("FROM {populations} WHERE rules = $rules", rules=rules)
    return strongest_with_enough({row["population"]: row["deals"] for row in deals})


def bidding_and_play(reader: Reader, selection: Selection) -> pl.DataFrame:
    """The comparison: a row for each contract, one for a player's defence, and one for all. Ways out count too."""
    own = reader.frame(_FIGURES, replace(selection, as_declarer=True))
    bots = reader.frame(_FIGURES, Selection(selection.rules, bots_for(reader, selection.rules) or ""))
    if selection.player:  # who has one seat in three
        sat = reader.frame("SELECT coalesce(sum(deals), 0)::BIGINT FROM {contract_stats}", selection).item()
        own, bots = own.with_columns(share=pl.col("deals") / sat), bots.with_columns(pl.col("share") / 3)
    bots = bots.select("contract", pl.col("share", "main_rate", "doubled", "ev").name.prefix("bots_"))
    figures = own.join(bots, on="contract", how="left")
    together = figures.join(_gains(reader, selection), on="contract", how="full", coalesce=True)
    return together.sort(pl.col("contract") == ALL, "rank", "contract", nulls_last=True).drop("rank")


def _gains(reader: Reader, selection: Selection) -> pl.DataFrame:
    """Mean points a deal gained over the bots by bidding and by play: a club's declarers', or one player's own."""
    deals = reader.table(_CARDED, selection, player=selection.player)
    pieces = [stored_logs(deals.slice(start, _PIECE)) for start in range(0, len(deals), _PIECE)]
    found = on_cores(lambda logs: second_opinions(reader.rule_sets[selection.rules], logs), pieces)
    opinions, played = np.concatenate([np.zeros(0, Opinion.dtype), *found]), pl.DataFrame(deals)
    own = np.arange(len(played)), played["seat"].to_numpy()
    # For a club, compare with whichever bot declares: fixing the seat would pick one whose cards suited it that time.
    rebid = opinions["points_if_rebid"][own] if selection.player else opinions["declarers_points_if_rebid"]
    declared = pl.col("seat") == pl.col("declarer")
    replays = played.select(
        contract=pl.when(declared).then("contract").otherwise(pl.lit(DEFENDING)),
        made=pl.when(declared).then("main_made"),
        bots_made=pl.when(declared).then(pl.Series(opinions["made"])),
        play=played.select(SCORES).to_numpy()[own] - opinions["points"][own],
        bidding=pl.Series(opinions["points"][own] - rebid, nan_to_null=True),
    ).filter(~np.isnan(opinions["made"]))
    with connect() as connection:
        return pl.DataFrame(arrow_table(connection.register("replays", replays.to_arrow()), _MEANS))
