"""Measure what a house rule does: bots play the same deals under each rule set, and each is compared with the first."""

import tomllib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pipelines.lake.columns import SCORES, played_columns
from pipelines.lake.schemas import PAIR_SUMS
from pipelines.lake.words import tell
from pipelines.simulation.pairs import Measure, contract_measures, numbers, paired_sums
from pipelines.simulation.workers import Progress, Workers
from pipelines.statistics.files import no_rows
from pipelines.statistics.queries import Scope, arrow_table, connect
from ulti_core.analysis.fitted import unfamiliar_options
from ulti_core.analysis.selfplay import play_seated
from ulti_core.bots.seating import Bot, find_bot
from ulti_core.bots.table import Kind
from ulti_core.errors import UltiError, quoted
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.codes import Part
from ulti_core.kernel.jit import Array
from ulti_core.kernel.logs import CODE_ZERO, DealColumns
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.rules.library import with_options
from ulti_core.text.words import listed

USUAL_DEALS = 100_000
# The measures over all contracts, in the order in which they are shown. A single contract's are like "ulti share".
MEASURES = ("doubled", "redoubled", "bids", "way_outs", "made", "ev", "spread", "seat_0", "seat_1", "seat_2")
ANY = "any"
DEALS_TO_LEAD = "deals_to_be_ahead"
CONTRACT_MEASURES = {"share": "share", "main_rate": "made", "ev": "ev", "doubled": "doubled"}
_WEAKER = Kind.CASUAL  # "the better player" is a club bot against two of these
_REPLAY_EVERY = 9  # one deal in this many is played again by that table, to measure the better player's edge
_Z_OF_95 = 1.645  # the one-sided normal quantile for a 95% chance of being ahead
_SHARD, _FEWEST_SHARDS = 12_600, 8
_FIGURES = ("base", "value", "change", "change_low", "change_high")
COLUMNS = pa.schema(
    {"rules": pa.string(), "measure": pa.string()}
    | dict.fromkeys(_FIGURES, pa.float64())
    | {"contract": pa.string(), "deals": pa.int64()}
)


@dataclass(frozen=True)
class Comparison:
    rule_sets: Sequence[RuleSet]
    deals: int
    bot: Bot
    seed: int

    @classmethod
    def of(
        cls,
        rule_sets: Sequence[RuleSet],
        vary: str | None = None,
        deals: int = USUAL_DEALS,
        bots: str = "club",
        seed: int | None = None,
    ) -> "Comparison":
        if vary and len(rule_sets) != 1:
            raise UltiError(tell("compare.needs_two"))
        return cls(_varied(rule_sets[0], vary) if vary else rule_sets, deals, find_bot(bots), seed or 0)

    def __post_init__(self) -> None:
        if len(self.rule_sets) < 2:
            raise UltiError(tell("compare.needs_two"))
        if self.deals < 2:
            raise UltiError(tell("compare.needs_deals"))

    def warnings(self, option_name: Callable[[str], str] = str) -> list[str]:
        """Warn if the rule sets have options unlike those that the bots were fitted on."""
        strange = dict.fromkeys(option for rules in self.rule_sets for option in unfamiliar_options(rules))
        return [tell("compare.unfamiliar", options=listed(map(option_name, strange)))] if strange else []

    def run(self, workers: Workers, progress: Progress = lambda _: None) -> Any:
        """Play the deals, and return an Arrow table with a row for each measure under each rule set but the first."""
        size = min(_SHARD, self.bot.shard, -(-self.deals // _FEWEST_SHARDS))
        shards = [range(start, min(start + size, self.deals)) for start in range(0, self.deals, size)]
        sums: dict[tuple[int, str | None, str], Array] = defaultdict(lambda: np.zeros(len(PAIR_SUMS)))
        for shard, found in workers.run(partial(_play_shard, self), shards):
            for key, more in found.items():
                sums[key] += more
            progress(len(shard))
        changes = _changes(sums)
        rows = (row for place in range(1, len(self.rule_sets)) for row in self._rows(place, changes))
        return pa.Table.from_pylist(list(rows), COLUMNS)

    @cached_property
    def contracts(self) -> dict[str | None, list[str]]:
        """The groups of contracts to report: one for each part, like "any 20-100", then each contract by itself."""
        ladders = [contract for rules in self.rule_sets for contract in rules.ladder]
        parts = sorted({part for contract in ladders for part in contract.bid.parts} - {Part.PARTI})
        kinds: dict[str | None, list[str]] = {
            f"{ANY} {PART_NAMES[part]}": [each.name for each in ladders if part in each.bid.parts] for part in parts
        }
        return {**kinds, **{each.name: [each.name] for each in ladders}}

    def _rows(self, place: int, changes: dict[tuple[int, str | None, str], dict[str, Any]]) -> Iterator[dict[str, Any]]:
        own = {key[1:]: row for key, row in changes.items() if key[0] == place}
        own[None, "spread"] = _square_root(own[None, "square"])
        own[None, DEALS_TO_LEAD] = _deals_to_lead(own[None, "edge"], own[None, "square"])
        names: dict[tuple[str | None, str], str] = {(None, name): name for name in (*MEASURES, DEALS_TO_LEAD)}
        names |= {(each, key): f"{each} {name}" for each in self.contracts for key, name in CONTRACT_MEASURES.items()}
        for key in (key for key in names if key in own):
            yield own[key] | {"rules": self.rule_sets[place].name, "measure": names[key]}


def _varied(rules: RuleSet, sweep: str) -> list[RuleSet]:
    """Expand a sweep like `values.20-100=4,6,8` into the base rule set followed by one variant for each value."""
    option, _, values = (part.strip() for part in sweep.partition("="))
    if not (texts := [text.strip() for text in values.split(",") if text.strip()]):
        raise UltiError(tell("compare.bad_sweep", text=quoted(sweep)))
    return [rules, *(with_options(rules, f"{option}={text}", {option: _value(text)}) for text in dict.fromkeys(texts))]


def _value(text: str) -> object:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _play_shard(comparison: Comparison, shard: range) -> dict[tuple[int, str | None, str], Array]:
    base, *others = (list(_measures(comparison, rules, shard)) for rules in comparison.rule_sets)
    return {(place, *key): sums for place, own in enumerate(others, 1) for key, sums in paired_sums(own, base).items()}


def _measures(comparison: Comparison, rules: RuleSet, shard: range) -> Iterator[Measure]:
    seed, deal_numbers = derive_seed("compare", comparison.seed), np.array(shard)
    scored = play_seated(rules, seed, deal_numbers, np.full((len(shard), 3), comparison.bot.kind, np.int8))
    deals, scores = pa.table(played_columns(rules, scored, len(shard))), scored.results["scores"].astype(float)
    every, declared = np.ones(len(shard), bool), scored.results["declarer"] >= 0
    yield Measure(None, "doubled", every, numbers(pc.not_equal(deals["kontras"], "")))
    yield Measure(None, "redoubled", every, _was_redoubled(scored))
    yield Measure(None, "bids", every, scored.results["bids"])
    yield Measure(None, "way_outs", declared, numbers(deals["way_out"]))
    yield Measure(None, "made", declared, scored.results["main_made"])
    yield Measure(None, "ev", declared, scores[np.arange(len(shard)), scored.results["declarer"]])
    yield Measure(None, "square", every, np.square(scores - scores.mean(axis=1, keepdims=True)).mean(axis=1))
    yield from (Measure(None, f"seat_{seat}", every, numbers(deals[name])) for seat, name in enumerate(SCORES))
    yield _edge(rules, seed, deal_numbers, scores)
    yield from contract_measures(deals, comparison.contracts, only_meant=True)


def _was_redoubled(scored: DealColumns) -> Array:
    offsets, data = scored.logs.kontras
    deal_of_call = np.repeat(np.arange(len(scored.results)), np.diff(offsets) // 2)
    by_declarer = data[: offsets[-1] : 2] - CODE_ZERO == scored.results["declarer"][deal_of_call]
    return np.bincount(deal_of_call[by_declarer], minlength=len(scored.results)) > 0


def _edge(rules: RuleSet, seed: int, deal_numbers: Array, among_equals: Array) -> Measure:
    """Measure the better player's gain over the table's mean. To cancel luck, equal bots' scores are subtracted."""
    is_replayed, values = deal_numbers % _REPLAY_EVERY == 0, np.zeros(len(deal_numbers))
    replayed = deal_numbers[is_replayed]
    own, kinds = (
        (np.arange(len(replayed)), replayed // _REPLAY_EVERY % 3),
        np.full((len(replayed), 3), _WEAKER, np.int8),
    )
    kinds[own] = Kind.CLUB
    gains = play_seated(rules, seed, replayed, kinds).results["scores"] - among_equals[is_replayed]
    values[is_replayed] = gains[own] - gains.mean(axis=1)
    return Measure(None, "edge", is_replayed, values)


def _changes(sums: dict[tuple[int, str | None, str], Array]) -> dict[tuple[int, str | None, str], dict[str, Any]]:
    """Turn paired sums into changes with intervals. It runs the view `bot_differences`, to keep one definition."""
    names = ("rules", "contract", "measure", *PAIR_SUMS)
    rows = [dict(zip(names, (*key, *each.tolist()), strict=True)) for key, each in sums.items()]
    scope = Scope(no_rows, overrides={"pair_sums": "(SELECT *, '' AS population, '' AS baseline FROM sums)"})
    with connect() as connection:
        connection.register("sums", pa.Table.from_pylist(rows))
        found = arrow_table(connection, scope.expand("FROM {bot_differences}")).to_pylist()
    return {(row["rules"], row["contract"], row["measure"]): row for row in found}


def _derived(row: dict[str, Any], base: float | None, value: float | None, slope: float) -> dict[str, Any]:
    """Build the row of a figure derived from the one in `row`, scaling the margin of error by `slope`."""
    if base is None or value is None:
        return row | dict.fromkeys(_FIGURES) | {"base": base, "value": value}
    margin = None if row["change_high"] is None else abs(slope) * (row["change_high"] - row["change"])
    ends = (None, None) if margin is None else (value - base - margin, value - base + margin)
    return row | dict(zip(_FIGURES, (base, value, value - base, *ends), strict=True))


def _square_root(square: dict[str, Any]) -> dict[str, Any]:
    base, value = square["base"] ** 0.5, square["value"] ** 0.5
    return _derived(square, base, value, 1 / (base + value or 1))


def _deals_to_lead(edge: dict[str, Any], square: dict[str, Any]) -> dict[str, Any]:
    """The deals after which the better player is above the table's mean 95% of the time, with the edge's error."""
    base, value = (_Z_OF_95**2 * square[side] / edge[side] ** 2 if edge[side] > 0 else None for side in _FIGURES[:2])
    return _derived(edge, base, value, base / edge["base"] + value / edge["value"] if base and value else 0)
