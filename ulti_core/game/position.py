"""What one seat knows, as kernel records."""

from typing import Any, NamedTuple

import numpy as np

from ulti_core.kernel.live import MAX_ACTIONS, list_actions
from ulti_core.kernel.state import Board, Seat, Table
from ulti_core.rules import RuleSet


class Position(NamedTuple):
    """A copy of the board and of one seat. The other seats' hidden cards cannot be reached from it."""

    rules: RuleSet
    board: Board
    seat: Seat

    @classmethod
    def at(cls, rules: RuleSet, table: Table, seat: int | None = None) -> "Position":
        """Copy a seat's position from a table; by default, that of the seat whose turn it is."""
        return cls(rules, _copied(table.board), _copied(table.seats[table.board.turn if seat is None else seat]))

    def copy(self) -> "Position":
        return Position(self.rules, _copied(self.board), _copied(self.seat))

    def actions(self) -> list[int]:
        """The numbers of the legal actions; empty unless it is this seat's turn."""
        numbers = np.empty(MAX_ACTIONS, np.int64)
        is_turn = self.board.turn == self.seat.number
        found = list_actions(self.rules.kernel, self.board, self.seat, numbers) if is_turn else 0
        return list(numbers[:found].tolist())


def _copied(record: Any) -> Any:
    return np.frombuffer(bytearray(record.tobytes()), record.dtype)[0]
