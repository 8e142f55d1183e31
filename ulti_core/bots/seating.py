"""The built-in bots: by name, as functions of a view, and seated at a table that is stepped from Python."""

from collections.abc import Callable, Container, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from ulti_core.bots import search
from ulti_core.bots.network.model import brains_for
from ulti_core.bots.table import TO_THE_END, Kind, Players, advance, quick_action, seat_players
from ulti_core.errors import UltiError, nearest, quoted
from ulti_core.game.actions import Action, from_number
from ulti_core.game.memory import TableMemory, bytes_of, direct
from ulti_core.game.position import Position
from ulti_core.game.seeds import derive_seed
from ulti_core.game.view import View
from ulti_core.kernel.jit import Array
from ulti_core.kernel.live import try_action
from ulti_core.kernel.state import Board, Seat, Table
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell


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
        Bot("beginner", "v1", Kind.BEGINNER, 25_000),
        Bot("casual", "v1", Kind.CASUAL, 25_000),
        Bot("regular", "v1", Kind.REGULAR, 25_000),
        Bot("club", "v3", Kind.CLUB, 25_000),
        Bot("expert", "v1", Kind.EXPERT, 50),
        Bot("search", "v3", Kind.SEARCH, 5),
    )
}


def find_bot(name: str) -> Bot:
    if name.strip().lower() not in BOTS:
        raise UltiError(tell("lineup.no_bot", name=quoted(name), meant=nearest(name, BOTS)))
    return BOTS[name.strip().lower()]


def brains_at(rules: RuleSet, kinds: Container[int]) -> Array:
    """The model for a table with bots of these kinds. The expert is compiled only if it is among them."""
    return search.brains_with_expert(rules) if Kind.EXPERT in kinds else brains_for(rules)


@lru_cache(64)
def _quick_action_under(rules: RuleSet, kind: int) -> Callable[[Array, Array, int, int], int]:
    """A fast call of `quick_action` under these rules, which takes a board and a seat as bytes."""
    brains = brains_at(rules, [kind])
    code = direct(quick_action, rules.kernel, brains, Board.new(), Seat.new(), 0, 0)
    return partial(code, bytes_of(rules.kernel), brains)


def decide(kind: int, position: Position, seed: int) -> int:
    rules, board, seat = position
    if kind == Kind.SEARCH:
        return search.decide(position, seed)
    return _quick_action_under(rules, kind)(bytes_of(board), bytes_of(seat), kind, seed)


def bot(name: str, seed: int = 0) -> Callable[[View], Action]:
    """A built-in bot as a function of a view. The same view and seed always give the same action."""
    kind, own_seed = find_bot(name).kind, derive_seed(seed)

    def choose(view: View) -> Action:
        if not view.legal_actions:
            raise UltiError(f"It is not the turn of seat {view.seat}.")
        return from_number(view.rules, decide(kind, view.position, own_seed))

    return choose


@lru_cache(64)
def _advance_under(rules: RuleSet, kinds: tuple[int, ...]) -> Callable[[Array, Array, int], int]:
    """A fast call of `advance` on the bytes of a table and its players. It runs after every outsider's move."""
    brains = brains_at(rules, kinds)
    return partial(direct(advance, rules.kernel, brains, Table.new(), Players.new(), 0), bytes_of(rules.kernel), brains)


class Seating:
    def __init__(self, rules: RuleSet, kinds: Sequence[int], seed: int, number: int) -> None:
        self._rules, self._kinds, self._players = rules, tuple(kinds), Players.new()
        seat_players(self._players, np.array(kinds, np.int8), seed, number)
        self._players_memory = bytes_of(self._players)
        self._memory: TableMemory | None = None  # of the table last played at

    def play(self, table: Table, actions: int = TO_THE_END) -> None:
        """Let the bots act until the deal is over, an outsider is to act, or `actions` actions are taken."""
        if self._memory is None or self._memory.table is not table:
            self._memory = TableMemory(table)
        rules, memory = self._rules, self._memory
        while actions and not memory.is_over() and (kind := self._kinds[memory.turn()]) != Kind.OUTSIDER:
            if kind == Kind.SEARCH:
                seed = int(self._players.seats[memory.turn()].mind.seed)
                fault = try_action(rules.kernel, table, search.decide(Position.at(rules, table), seed))
                assert not fault
                actions -= 1
            else:
                actions = _advance_under(rules, self._kinds)(memory.whole, self._players_memory, actions)
