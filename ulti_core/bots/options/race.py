"""Race options on sampled deals, for as long as another deal is worth its price."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from ulti_core.bots.options.sampling import Sampler, World, lay_world, next_world
from ulti_core.bots.options.trials import Line, Trial, try_line, would_repeat
from ulti_core.bots.table import Kind
from ulti_core.kernel.jit import Array, Struct, compiled, inlined
from ulti_core.kernel.native import copy, local
from ulti_core.kernel.state import Rules, Table

MOST_RUNNERS = 96
SPREAD_DEALS = 6  # the weight, in deals, of the prior guess at the scores' spread
_CLEARLY_BEHIND, _LEVEL = 4.0, 0.3  # standard errors
_WORTH_OF_A_DEAL = 0.233  # from Chick and Frazier's boundary, "Sequential sampling with economics of selection" (2012)


class Runner(Struct):
    line: Line
    estimate: float  # the club bot's, which the trials outweigh as they grow many
    bonus: float  # points added for what the trials cannot show
    score: int  # in the latest deal
    total: float
    squares: float  # the sum of its squared differences from the leader in each deal
    mean: float


class Race(Struct):
    prior_deals: int  # the weight of each estimate, in deals
    deals: int
    count: int
    runners: Annotated[Sequence[Runner], Runner, MOST_RUNNERS]  # those that are left, with the leader first


@inlined
def is_worth_trying(gap: Any, variance: Any, deals: int, price: float) -> Any:
    """Whether to go on with an option that is so many points behind the leader, if a trial costs `price` points.

    `variance` is that of their difference in one deal. It pays to go on while the order may still change, and by more
    than it costs to find that out. So a close and dear decision gets many deals, and a plain or cheap one few.
    """
    error = np.sqrt(variance / deals)
    doubt, worth = _CLEARLY_BEHIND * error, _WORTH_OF_A_DEAL * variance / (price * deals * deals)
    return np.maximum(gap, _LEVEL * error) * (doubt + worth) < doubt * worth


@compiled
def thin_out(race: Race, price: float) -> None:
    """Put the leader first, and drop the runners that are not worth trying further."""
    runners, deals, best, leader = race.runners, race.deals + race.prior_deals, 0, local(Runner)
    for place in range(race.count):
        runner = runners[place]
        runner.mean = (runner.total + race.prior_deals * runner.estimate) / deals + runner.bonus
        best = place if runner.mean > runners[best].mean else best
    copy(leader, runners[best])
    runners[best], left = runners[0], 1  # type: ignore[index]
    copy(runners[0], leader)
    for place in range(1, race.count):
        runner = runners[place]
        variance = (runner.squares + leader.squares) / (race.deals + SPREAD_DEALS)
        if is_worth_trying(leader.mean - runner.mean, variance, deals, price):
            runners[left], left = runner, left + 1  # type: ignore[index]
    race.count = left


@compiled
def run_race(rules: Rules, brains: Array, sampler: Sampler, price: float, most_deals: int, race: Race) -> None:
    start, world, trial = local(Table), local(World), local(Trial)
    copy(start, sampler.table)
    while race.count > 1 and race.deals < most_deals and next_world(sampler, rules, brains[0], world):
        is_repeated = race.deals > 0 and would_repeat(world, start)
        lay_world(world, start)
        for place in range(race.count):
            runner = race.runners[place]
            if not is_repeated:
                try_line(rules, brains, start, Kind.CLUB, world.luck, runner.line, trial)
                runner.score = trial.score
            runner.total += runner.score
            runner.squares += (runner.score - race.runners[0].score) ** 2
        race.deals += 1
        if race.deals % 2 == 0:
            thin_out(race, price)
