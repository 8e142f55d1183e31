"""Try options from Python, on sampled deals. Leaks, advice and reviews all use this."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ulti_core.bots.network.model import brains_for
from ulti_core.bots.options.race import SPREAD_DEALS, is_worth_trying
from ulti_core.bots.options.sampling import World, draw_worlds
from ulti_core.bots.options.trials import MOST_ACTIONS, Line, Trial, finish_line, try_lines
from ulti_core.bots.table import Kind
from ulti_core.errors import UltiError
from ulti_core.game.cores import on_cores
from ulti_core.game.position import Position
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Array
from ulti_core.kernel.state import Table
from ulti_core.text.languages import tell

_TRIALS_A_THREAD = 200  # the fewest trials worth starting a thread for
_FIRST_HEAT = 24  # the deals in a race's first heat


class Option(NamedTuple):
    """The actions of one way to take a decision. The bots make all later decisions."""

    actions: tuple[int, ...]
    trump: int = NONE  # to be named if the bid stands; NONE leaves that to the bot
    unopposed: bool = False  # the others pass, whatever they hold
    stays: bool = False  # the seat does not raise this bid if the others let it pass
    must_stand: bool = False  # skip the deals in which it is overcalled; in the rest the seat never concedes


class Company(NamedTuple):
    """What the trials assume about the players at the table."""

    kind: Kind  # the bots that play on
    trust_in_calls: float  # 1 reads calls as the club bot means them, and 0 reads nothing into them
    trust_in_plays: float
    wary: bool = False  # also score against players who double only when sure, and take the worse result


CLUB_BOTS, RANDOM_BOTS = Company(Kind.CLUB, 1.0, 1.0), Company(Kind.RANDOM, 0.0, 0.0)
ANYONE = Company(Kind.CLUB, 0.85, 0.6)
PEOPLE = ANYONE._replace(wary=True)


def at_worse_table(trials: Array) -> Array:
    """Each option's scores against the bots or against careful doublers, whichever have the lower total."""
    bots, careful = trials["score"], trials["careful_score"]
    return np.where(careful.sum(axis=-1, keepdims=True) < bots.sum(axis=-1, keepdims=True), careful, bots)


class Bench:
    def __init__(self, position: Position, seed: int, company: Company = ANYONE, cores: int = 1) -> None:
        self.position, self._seed, self._company, self._draws = position, seed, company, 0
        self._view = position.rules.kernel, brains_for(position.rules), position.board, position.seat
        self._cores = cores

    def draw(self, deals: int) -> Array:
        """Sample worlds that fit all that the seat knows. Each call gives a fresh sample."""
        worlds, self._draws = np.zeros(deals, World.dtype), self._draws + 1
        trust = self._company.trust_in_calls, self._company.trust_in_plays
        if not draw_worlds(*self._view, trust, derive_seed(self._seed, self._draws), worlds):
            raise UltiError(tell("refusals.no_deal_fits"))
        return worlds

    def play(self, options: Sequence[Option], worlds: Array) -> Array:
        """Play each option in each world. Returns `Trial`s, with a row for each option."""
        lines = self._lines(options)

        def play_in(some: Array) -> Array:
            trials = np.zeros((len(lines), len(some)), Trial.dtype)
            try_lines(*self._view, int(self._company.kind), some, lines, trials)
            return trials

        if (cores := min(self._cores, len(lines) * len(worlds) // _TRIALS_A_THREAD)) < 2:
            return play_in(worlds)
        return np.hstack(on_cores(play_in, np.array_split(worlds, cores), cores), dtype=Trial.dtype)

    def finish(self, option: Option, world: World) -> Table:
        """Play an option out in one world, and return the final table."""
        table = Table.new()
        finish_line(*self._view, int(self._company.kind), world, self._lines([option])[0], table)
        return table

    def _lines(self, options: Sequence[Option]) -> Array:
        wary = self._company.wary
        rows = [(*each.actions, *[NONE] * (MOST_ACTIONS - len(each.actions)), *each[1:], wary) for each in options]
        return np.array(rows, np.int64).ravel().view(Line.dtype)

    def gains(self, option: Option, usual: Option, deals: int) -> Array:
        """How many points `option` scores over `usual` in each deal of a fresh sample."""
        scores = at_worse_table(self.play([option, usual], self.draw(deals)))
        gains: Array = scores[0] - scores[1]
        return gains

    def race(self, options: dict[Option, float], price: float, most_deals: int, prior_deals: int) -> list[Option]:
        """Rank the options, best first. `options` gives each a prior estimate, weighted as `prior_deals` deals.

        They are played in growing heats, and drop out as they do in a bot's race, where a trial costs `price` points.
        """
        runners, priors = list(options), np.array(list(options.values()))
        trials, left, dropped = np.zeros((len(runners), 0), Trial.dtype), np.arange(len(runners)), list[int]()
        while len(left) > 1 and (deals := trials.shape[1]) < most_deals:
            heat = min(max(_FIRST_HEAT, deals), most_deals - deals)
            trials = np.hstack([trials, self.play([runners[each] for each in left], self.draw(heat))])
            scores, deals = at_worse_table(trials), deals + heat
            means = (scores.sum(axis=1) + prior_deals * priors[left]) / (deals + prior_deals)
            order = np.argsort(-means, kind="stable")
            squares = np.square(scores - scores[order[0]], dtype=float).sum(axis=1)
            variances = (squares + SPREAD_DEALS * (1 + scores.var(axis=1).mean())) / (deals + SPREAD_DEALS)
            stays = is_worth_trying(means.max() - means, variances, deals + prior_deals, price)[order]
            stays[0], dropped = True, [*left[order][1:][~stays[1:]], *dropped]
            trials, left = trials[order][stays], left[order][stays]
        return [runners[each] for each in (*left, *dropped)]
