"""A deal with built-in bots in some of its seats, stepped from Python."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ulti_core.bots.model import brains_for
from ulti_core.bots.search.player import Thinker
from ulti_core.bots.search.table import advance_with_search
from ulti_core.bots.table import TO_THE_END, Kind, Players, advance, seat_players
from ulti_core.errors import UltiError, nearest, quoted
from ulti_core.kernel.state import Table
from ulti_core.rules import RuleSet


class Bot(NamedTuple):
    """A built-in bot. Its version changes whenever its behaviour does."""

    name: str
    version: str
    kind: Kind
    shard: int  # how many deals make a convenient piece of work

    @property
    def label(self) -> str:
        return f"{self.name} {self.version}"


BOTS = {
    bot.name: bot
    for bot in (
        Bot("random", "v1", Kind.RANDOM, 50_000),
        Bot("club", "v2", Kind.CLUB, 25_000),
        Bot("search", "v1", Kind.SEARCH, 25),
    )
}


class Effort(NamedTuple):
    """See `search.player.Effort`."""

    samples: int = 300
    stride: int = 3
    nodes: int = 60_000
    solver_weight: float = 0.4


_memory = threading.local()


def find_bot(name: str) -> Bot:
    if name.strip().lower() not in BOTS:
        raise UltiError(f"There is no bot {quoted(name)}. Did you mean '{nearest(name, BOTS)}'?")
    return BOTS[name.strip().lower()]


def thinker(effort: Effort = Effort()) -> Thinker:  # noqa: B008
    """This thread's working memory for search."""
    if not hasattr(_memory, "thinker"):
        _memory.thinker = Thinker.new()
    own: Thinker = _memory.thinker
    own.effort.samples, own.effort.stride, own.effort.nodes, own.effort.solver_weight = effort
    return own


class Seating:
    def __init__(self, rules: RuleSet, kinds: Sequence[int], seed: int, number: int) -> None:
        self._rules, self._players, self._searches = rules, Players.new(), Kind.SEARCH in kinds
        seat_players(self._players, np.array(kinds, np.int8), seed, number)

    def play(self, table: Table, actions: int = TO_THE_END) -> None:
        """Until the deal is over, an outsider is to act, or this many actions have been taken."""
        arguments = self._rules.kernel, brains_for(self._rules), table, self._players
        if self._searches:
            advance_with_search(*arguments, thinker(), actions)
        else:
            advance(*arguments, actions)
