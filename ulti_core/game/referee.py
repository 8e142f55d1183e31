"""Fast calls into the kernel for what is needed at every move: listing actions, applying them and scoring."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from ulti_core.game.actions import Action, from_number, read_action, text_of
from ulti_core.game.memory import bytes_of, direct
from ulti_core.kernel import live
from ulti_core.kernel.jit import Array
from ulti_core.kernel.payment import Payment
from ulti_core.kernel.state import Board, Seat, Table
from ulti_core.rules import RuleSet

_SPELLINGS = 4096  # size of the cache of parsed action texts; more than there are actions


class _Actions(dict[int, Action]):
    """A cache of actions by number. A dict look-up takes half as long as a call to a cached function."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules = rules

    def __missing__(self, number: int) -> Action:
        return self.setdefault(number, from_number(self._rules, number))


class Referee:
    """Calls the kernel under one rule set, on the bytes of records. It caches actions' texts and numbers."""

    def __init__(self, rules: RuleSet) -> None:
        self._rules, self._kernel = rules, bytes_of(rules.kernel)
        self._list = direct(live.list_actions, rules.kernel, Board.new(), Seat.new(), np.empty(1, np.int64))
        self._try = direct(live.try_action, rules.kernel, Table.new(), 0)
        self._begin = direct(live.begin, rules.kernel, Table.new(), (0, 0, 0))
        self._action = _Actions(rules).__getitem__
        self._number = lru_cache(_SPELLINGS)(partial(read_action, rules))

    def __reduce__(self) -> tuple[Any, ...]:
        return referee_for, (self._rules,)

    def begin(self, table: Array, hands: tuple[int, ...]) -> bool:
        """Start a deal with these hands, and return whether they are a valid deal."""
        return len(hands) == 3 and bool(self._begin(self._kernel, table, hands))

    def legal_actions(self, board: Array, seat: Array) -> list[Action]:
        """List the legal actions of a seat, which must be the one whose turn it is."""
        numbers = np.empty(live.MAX_ACTIONS, np.int64)
        found = self._list(self._kernel, board, seat, numbers)
        return list(map(self._action, numbers[:found].tolist()))

    def try_action(self, table: Array, action: Action | str) -> int:
        """Carry out an action, or return its fault and change nothing."""
        fault: int = self._try(self._kernel, table, self._number(text_of(action)))
        return fault

    def score(self, table: Array) -> Payment:
        score = Payment.new()
        self._fill_score(self._kernel, table, bytes_of(score))
        return score

    @cached_property
    def _fill_score(self) -> Callable[..., None]:
        """The kernel's scoring function, compiled on first use: that is slow, and many games are never scored."""
        return direct(live.fill_score, self._rules.kernel, Table.new(), Payment.new())


@lru_cache(64)
def referee_for(rules: RuleSet) -> Referee:
    return Referee(rules)
