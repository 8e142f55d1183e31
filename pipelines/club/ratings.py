"""Ratings from scores alone: what each player would win a deal against two average members.

A player's score in a deal is taken to be their own rating, less the mean of the two others', plus chance. All ratings
are fitted together, so whoever sits with the strong is not marked down for it. They are shrunk as far as the club's own
results show players to be alike, which keeps a lucky newcomer from the top.

Where the strong sit with the strong, every table looks evenly matched, and shrinking toward the club's mean would be
far too sure of that. So a player is expected to resemble their table mates to some degree (a simultaneous
autoregressive prior). That degree and the spread of skill are both unknown, and the fit is averaged over them by how
well each explains the scores.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from math import ceil
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import linalg, sparse, special
from scipy.sparse import csgraph

from pipelines.club.season import Season
from ulti_core.kernel.jit import Array

_SKILL_RATIOS = np.geomspace(0.004, 1.0, 40)  # candidate ratios of the spread of skill to one deal's luck
_USUAL_SKILL_RATIO = 0.15  # the prior's scale: two points of skill, where a deal swings by thirteen
_RESEMBLANCES = (0.0, 0.4, 0.7, 0.85, 0.93, 0.97)  # candidates for how far a player resembles their table mates
_LARGEST_CLUB = 1000  # players. Above it, skip resemblance: a site seats at random, and fitting would take minutes
_DRAWS, _TREND_DATES = 20_000, 30
ESTABLISHED = 30  # deals, with which a member counts in full
_Z = 1.96
COLUMNS = pa.schema(
    {"rules": pa.string(), "population": pa.string(), "player": pa.string(), "deals": pa.int64()}
    | dict.fromkeys(("rating", "low", "high"), pa.float64())
)


class Gap(NamedTuple):
    """The difference between two members' ratings."""

    points: float  # the first's rating, less the second's
    chance: float  # that the first is the better
    more_deals: int | None  # deals together still needed to make the gap significant; None if there is no gap


@dataclass(frozen=True)
class Ratings:
    """The members' ratings under one rule set, best first. Guests count as opponents, and are not listed."""

    players: list[str]
    deals: Array
    means: Array
    covariance: Array
    margins: Array  # of the 95% intervals
    deal_variance: float  # of one player's score, by chance

    def rows(self) -> list[dict[str, Any]]:
        columns = self.deals, self.means, self.means - self.margins, self.means + self.margins
        rows = zip(self.players, *(each.tolist() for each in columns), strict=True)
        return [dict(zip(("player", "deals", "rating", "low", "high"), row, strict=True)) for row in rows]

    @property
    def contenders(self) -> list[str]:
        """The players with enough deals to be called the best; or everybody, if fewer than two have enough."""
        established = [player for player, deals in zip(self.players, self.deals, strict=True) if deals >= ESTABLISHED]
        return established if len(established) > 1 else self.players

    def chances_of_being_best(self) -> list[float]:
        draws = np.random.default_rng(0).multivariate_normal(self.means, self.covariance, _DRAWS, check_valid="ignore")
        draws[:, ~np.isin(self.players, self.contenders)] = -np.inf
        chances: list[float] = (np.bincount(draws.argmax(axis=1), minlength=len(self.players)) / _DRAWS).tolist()
        return chances

    def gap(self, player: str, other: str) -> Gap:
        one, two = self.players.index(player), self.players.index(other)
        points = float(self.means[one] - self.means[two])
        variance = float(self.covariance[one, one] + self.covariance[two, two] - 2 * self.covariance[one, two])
        if abs(points) < 1e-9 or variance <= 0:
            return Gap(0.0, 0.5, None)
        # In a deal together their scores differ by 1.5 times the gap, with three times a score's variance.
        lacking, a_deal = (_Z / points) ** 2 - 1 / variance, 1.5**2 / (3 * self.deal_variance)
        return Gap(points, float(special.ndtr(points / variance**0.5)), max(ceil(lacking / a_deal), 0))


def fit(tables: Any) -> Ratings:
    """Fit the ratings. `tables` has rows of `season_tables`, with an `is_guest_N` flag for each seat."""
    named = np.column_stack([tables[f"player_{seat}"].to_numpy() for seat in range(3)])
    names, seats = np.unique(named.astype(str), return_inverse=True)
    seats, deals = seats.reshape(-1, 3), tables["deals"].to_numpy()
    is_member = np.ones(len(names), bool)
    is_member[seats[np.column_stack([tables[f"is_guest_{seat}"].to_numpy() for seat in range(3)])]] = False

    # Only the differences within a table carry information, so centre each deal's scores on their mean.
    totals = np.column_stack([tables[f"total_{seat}"].to_numpy() for seat in range(3)])
    evidence = np.bincount(seats.ravel(), (totals - totals.mean(axis=1, keepdims=True)).ravel())
    weights = deals[:, None, None] * 1.5 * (np.eye(3) - 1 / 3)
    pairs = np.repeat(seats, 3, axis=1).ravel(), np.tile(seats, 3).ravel()
    information = sparse.coo_array((weights.ravel(), pairs)).toarray()
    squares, freedom = tables["squares"].to_numpy().sum() / 1.5, 2 * deals.sum()
    resemblances = _RESEMBLANCES if len(names) <= _LARGEST_CLUB else _RESEMBLANCES[:1]
    played = np.bincount(seats.ravel(), np.repeat(deals, 3)).astype(int)
    # Weight "the average member" by deals played, so that an unknown newcomer does not make every rating uncertain.
    share = played.clip(max=ESTABLISHED) * is_member
    fits = [_ridge_fits(information, evidence, squares, freedom, each, share) for each in resemblances]

    beliefs = special.softmax([each.log_odds for each in fits])
    means: Any = sum(belief @ each.means for belief, each in zip(beliefs, fits, strict=True))
    covariance: Any = sum(
        (each.axes * ((belief * each.variances) @ each.shrinkage)) @ each.axes.T
        + (belief * (each.means - means).T) @ (each.means - means)
        for belief, each in zip(beliefs, fits, strict=True)
    )
    order = np.argsort(-means.round(9), kind="stable")
    return Ratings(
        names[is_member][order].tolist(),
        played[is_member][order],
        means[order],
        covariance[np.ix_(order, order)],
        special.stdtrit(freedom, 0.975) * np.sqrt(covariance.diagonal()[order]),
        float((beliefs * [each.variances for each in fits]).sum()),
    )


class _Fits(NamedTuple):
    """Ridge fits, with a row for each of `_SKILL_RATIOS`. Ratings are relative to the members' weighted mean."""

    log_odds: Array
    means: Array
    variances: Array  # of one score
    shrinkage: Array  # along each of the `axes`, which the ratings' covariance is diagonal in
    axes: Array


def _ridge_fits(
    information: Array, evidence: Array, squares: float, freedom: int, resemblance: float, share: Array
) -> _Fits:
    own = np.diag(information)
    mates = (np.diag(own) - information) / own[:, None]  # each player's table mates, by their share of the deals
    # No score compares groups who never meet, so keep resemblance from widening the prior gap between such groups.
    _, group = csgraph.connected_components(information != 0)
    together = (group[:, None] == group) * own
    mates -= together / together.sum(axis=1, keepdims=True)
    prior = linalg.inv(np.eye(len(own)) - resemblance * mates)
    prior /= np.sqrt(prior.var(axis=0).sum())
    strengths, turned = linalg.eigh(prior.T @ information @ prior)
    axes, ratios = prior @ turned, _SKILL_RATIOS[:, None]
    along, shrinkage = axes.T @ evidence, 1 / (strengths.clip(0) + ratios**-2.0)
    unexplained = (squares - shrinkage @ along**2).clip(1e-12)
    likelihood = 0.5 * np.log(shrinkage / ratios**2).sum(axis=1) - freedom / 2 * np.log(unexplained)
    half_cauchy = np.log(_SKILL_RATIOS / (1 + (_SKILL_RATIOS / _USUAL_SKILL_RATIO) ** 2))
    axes = axes[share > 0] - share @ axes / max(share.sum(), 1)
    return _Fits(likelihood + half_cauchy, (shrinkage * along) @ axes.T, unexplained / freedom, shrinkage, axes)


def _tables_by_rules(season: Season) -> Iterator[tuple[str, Any]]:
    guests = ", ".join(f"is_guest(player_{seat}) AS is_guest_{seat}" for seat in range(3))
    tables = season.table(f"SELECT *, {guests} FROM {{season_tables}}")
    for rules in tables["rules"].unique().to_pylist():
        yield rules, tables.filter(pc.field("rules") == rules)


def ratings_by_rules(season: Season) -> dict[str, Ratings]:
    return {rules: found for rules, tables in _tables_by_rules(season) if (found := fit(tables)).players}


def ratings_table(by_rules: dict[str, Ratings], population: str) -> Any:
    rows = [row | {"rules": rules, "population": population} for rules, each in by_rules.items() for row in each.rows()]
    return pa.Table.from_pylist(rows, COLUMNS)


def trend(season: Season) -> dict[date, Ratings]:
    """The ratings as they stood after some of the season's dates. The season must be of one rule set."""
    for _, tables in _tables_by_rules(season):
        days = tables["day"].drop_null().unique().sort().to_pylist()
        shown = days[:: -ceil(len(days) / _TREND_DATES) or 1][::-1]
        return {day: fit(tables.filter(pc.field("day").is_null() | (pc.field("day") <= day))) for day in shown}
    return {}
