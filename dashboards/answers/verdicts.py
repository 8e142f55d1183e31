"""Decide which advice a study's figures support. The sentences and the bid chart only put these verdicts into words."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import ge
from typing import Any, NamedTuple

import polars as pl

from pipelines.figures.studies import FEWEST
from pipelines.figures.words import Row

HOLDING = ("trumps", "trump_ace", "trump_ten", "side_aces")
TOPS = ("neither", "ten", "ace", "both")  # of the trump ace and ten, the weakest first
SIDE_SUITS = 3
_LOW_TRUMPS = 6  # the cards of a suit below its ten
# A holding is often too rare to judge alone, so it is also pooled with those that differ only in tops, or in length.
_POOLS = (("trumps", "side_aces"), ("trump_ace", "trump_ten", "side_aces"))

Choices = tuple[str, ...]
Group = tuple[Any, ...]
Pairs = Callable[[Sequence[str]], pl.DataFrame]  # a study's `results.pairs`, by these columns


def is_clear_gain(row: Row) -> bool:
    return row["situations"] >= FEWEST and row["gain_low"] is not None and bool(row["gain_low"] > 0)


def is_clear_loss(row: Row) -> bool:
    return row["situations"] >= FEWEST and row["gain_high"] is not None and bool(row["gain_high"] < 0)


def beaten(rows: Iterable[Row]) -> set[str]:
    """The choices that clearly lose to another on the same situations."""
    return {
        row["rival"] if is_clear_gain(row) else row["choice"]
        for row in rows
        if is_clear_gain(row) or is_clear_loss(row)
    }


def grouped(rows: Iterable[Row], by: Sequence[str]) -> dict[Group, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in by)].append(row)
    return dict(groups)


class Holding(NamedTuple):
    trumps: int
    top: int  # its place in `TOPS`
    side_aces: int

    @classmethod
    def of(cls, row: Row) -> "Holding":
        return cls(row["trumps"], 2 * row["trump_ace"] + row["trump_ten"], row["side_aces"])

    @property
    def can_exist(self) -> bool:
        return self.trumps <= _LOW_TRUMPS + self.top.bit_count()

    def covers(self, other: "Holding") -> bool:
        """Whether it is at least as strong in every way."""
        return all(map(ge, self, other))


class BidThreshold(NamedTuple):
    """The holdings with which a bid beats all earlier choices. More trumps, tops or side aces never hurt it."""

    choice: str
    needs: list[Holding]  # the weakest holdings with which it pays
    losers: list[Holding]
    hopeless_tops: set[int]  # the tops with which it was never made, however long the trumps
    lengths: list[int]  # the numbers of trumps that came up often enough to list

    def pays(self, holding: Holding) -> bool:
        return any(map(holding.covers, self.needs))

    def loses(self, holding: Holding) -> bool:
        is_weak = holding.top in self.hopeless_tops or any(loser.covers(holding) for loser in self.losers)
        return is_weak and not self.pays(holding)


def judge_bids(pairs: Pairs, finer: Sequence[str] = ()) -> list[BidThreshold]:
    """Find the threshold of each choice but the first. `finer` names the study's columns beyond the holding."""
    rows = pairs(HOLDING).to_dicts()
    if not rows:
        return []
    pools = {by: grouped(pairs(by).to_dicts(), ("choice", "rival", *by)) for by in _POOLS}
    parts = [row for column in finer for row in pairs((*HOLDING, column)).to_dicts()]

    def gains(row: Row) -> bool:
        """Whether a row clearly gains, or is in a pool that clearly gains and has at least half of the pool's gain."""
        around = (pools[by][row["choice"], row["rival"], *(row[name] for name in by)][0] for by in _POOLS)
        return is_clear_gain(row) or (
            row["situations"] >= FEWEST
            and any(is_clear_gain(pool) and row["gain"] >= pool["gain"] / 2 for pool in around)
        )

    def judge(choice: str) -> BidThreshold:
        own = [row for row in rows if row["choice"] == choice]
        losers = [Holding.of(row) for row in own if is_clear_loss(row)]
        # Advice for a holding is advice for every stronger one, so none of those may lose, even in part.
        doubtful = losers + [Holding.of(row) for row in parts if row["choice"] == choice and is_clear_loss(row)]
        paying = [Holding.of(group[0]) for group in grouped(own, HOLDING).values() if all(map(gains, group))]
        safe = [each for each in paying if not any(other.covers(each) for other in doubtful)]
        needs = [each for each in safe if not any(each.covers(other) for other in safe if other != each)]
        hopeless = {each.top for each in losers} - {Holding.of(row).top for row in own if row["main_rate"]}
        lengths = {row["trumps"] for row in own if row["situations"] >= FEWEST}
        return BidThreshold(choice, sorted(needs), losers, hopeless, sorted(lengths))

    return [judge(choice) for choice in dict.fromkeys(row["choice"] for row in rows)]


OPEN: Choices = ()  # the group is too rare, or the first choice is among the best but not alone
MIXED: Choices = ("",)  # what is best on average clearly loses in a part of the group


def judge_groups(pairs: Pairs, by: Sequence[str], finer: Sequence[str], favoured: str | None) -> dict[Group, Choices]:
    """The best choices of each group. `favoured` is one that only gains as the columns of `by` grow."""
    groups = grouped(pairs(by).to_dicts(), by)
    parts = grouped((row for column in finer for row in pairs((*by, column)).to_dicts()), by)
    lost = {group: beaten(rows + parts.get(group, [])) for group, rows in groups.items()}
    verdicts = {}
    for group, rows in groups.items():
        choices = dict.fromkeys(row[side] for row in rows for side in ("rival", "choice"))
        best = tuple(choice for choice in choices if choice not in beaten(rows))
        safe = tuple(choice for choice in best if choice not in lost[group])
        verdicts[group] = OPEN if rows[0]["rival"] in best and len(best) > 1 else safe or MIXED
    return {group: _in_line(group, verdicts, lost[group], favoured) for group in verdicts} if favoured else verdicts


def _in_line(group: Group, verdicts: Mapping[Group, Choices], lost: set[str], favoured: str) -> Choices:
    """Align a group's verdict with those of weaker and stronger hands, since the extremes are too rare to judge."""
    own = verdicts[group]
    weaker = {verdict for other, verdict in verdicts.items() if all(map(ge, group, other))}
    stronger = {verdict for other, verdict in verdicts.items() if all(map(ge, other, group))}
    if (favoured,) in weaker and favoured not in lost:
        return (favoured,)
    if MIXED in weaker and own != OPEN:
        return MIXED
    against = sorted(each for each in stronger - {OPEN, MIXED, (favoured,)} if lost.isdisjoint(each))
    return against[0] if own == OPEN and against and MIXED not in weaker else own
