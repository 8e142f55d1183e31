"""The built-in bots: by name, as functions of a view, and seated at a table that is stepped from Python."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ulti_core.bots import search
from ulti_core.bots.network.model import brains_for
from ulti_core.bots.table import TO_THE_END, Kind, Players, advance, quick_action, seat_players
from ulti_core.errors import UltiError, nearest, quoted
from ulti_core.game.actions import Action, from_number
from ulti_core.game.position import Position
from ulti_core.game.seeds import derive_seed
from ulti_core.game.view import View
from ulti_core.kernel.codes import Phase
from ulti_core.kernel.live import try_action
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
        Bot("club", "v3", Kind.CLUB, 25_000),
        Bot("search", "v2", Kind.SEARCH, 25),
    )
}


def find_bot(name: str) -> Bot:
    if name.strip().lower() not in BOTS:
        raise UltiError(f"There is no bot {quoted(name)}. Did you mean '{nearest(name, BOTS)}'?")
    return BOTS[name.strip().lower()]


def decide(kind: int, position: Position, seed: int) -> int:
    rules, board, seat = position
    if kind == Kind.SEARCH:
        return search.decide(position, seed)
    return quick_action(rules.kernel, brains_for(rules), board, seat, int(kind), seed)


def bot(name: str, seed: int = 0) -> Callable[[View], Action]:
    """A built-in bot. The same view and seed give the same action, whatever it was asked before."""
    kind, own_seed = find_bot(name).kind, derive_seed(seed)

    def choose(view: View) -> Action:
        if not view.legal_actions:
            raise UltiError(f"It is not the turn of seat {view.seat}.")
        return from_number(view.rules, decide(kind, view.position, own_seed))

    return choose


class Seating:
    def __init__(self, rules: RuleSet, kinds: Sequence[int], seed: int, number: int) -> None:
        self._rules, self._kinds, self._players = rules, kinds, Players.new()
        seat_players(self._players, np.array(kinds, np.int8), seed, number)

    def play(self, table: Table, actions: int = TO_THE_END) -> None:
        """Until the deal is over, an outsider is to act, or this many actions have been taken."""
        rules, board = self._rules, table.board
        while actions and board.phase != Phase.OVER and self._kinds[board.turn] != Kind.OUTSIDER:
            if self._kinds[board.turn] == Kind.SEARCH:
                seed = int(self._players.seats[board.turn].mind.seed)
                fault = try_action(rules.kernel, table, search.decide(Position.at(rules, table), seed))
                assert not fault
                actions -= 1
            else:
                actions = advance(rules.kernel, brains_for(rules), table, self._players, actions)
