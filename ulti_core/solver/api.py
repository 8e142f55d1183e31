"""The solver from Python."""

import threading

from ulti_core.errors import UltiError
from ulti_core.game.cards import CARDS, cards_in
from ulti_core.game.game import Game
from ulti_core.kernel.codes import NONE, Part, Phase
from ulti_core.kernel.state import Table
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.solver.payoffs import Aim
from ulti_core.solver.values import CardValues, Solver, solve_cards, solve_position

_memory = threading.local()


def own_solver() -> Solver:
    """This thread's `Solver`, created on first use."""
    if not hasattr(_memory, "solver"):
        _memory.solver = Solver.new()
    solver: Solver = _memory.solver
    return solver


class OpenCards:
    """Exact answers for a deal in play, if everyone sees all the cards and plays perfectly."""

    def __init__(self, game: Game | tuple[RuleSet, Table]) -> None:
        self._rules, self._table = (game.rules, game.table) if isinstance(game, Game) else game
        board = self._table.board
        if board.declarer == NONE or board.phase not in (Phase.SPEAK, Phase.PLAY) or board.plays == 30:
            raise UltiError("The solver needs a deal that has a declarer and is in play.")
        if board.phase == Phase.SPEAK:
            raise UltiError("Let the seat whose turn it is finish speaking first, with the action 'done'.")

    @property
    def has_trumps(self) -> bool:
        return bool(self._table.board.trump != NONE)

    def _solve(self, aim: Aim, parts: int = 0) -> int:
        value, is_exact = solve_position(own_solver(), self._rules.kernel, self._table, int(aim), parts)
        _require_exact(is_exact)
        return value

    def payment(self) -> int:
        """The declarer's score, with the silent bonuses and the stakes that stand."""
        return self._solve(Aim.PAYMENT)

    def card_points(self) -> int:
        """The most card points that the declarer can end with in tricks, leaving out marriages and the talon."""
        if not self.has_trumps:
            raise UltiError("A game without trumps has no card points.")
        return self._solve(Aim.CARD_POINTS)

    def can_make(self, *parts: Part) -> bool:
        """Whether these parts can be made together; by default, those of the contract."""
        return bool(self._solve(Aim.PARTS, sum(1 << part for part in parts) or int(self._table.board.parts)))

    def parts(self) -> dict[str, bool]:
        """For each part of the contract, whether the declarer can make it by playing for that part alone."""
        return {PART_NAMES[part]: self.can_make(part) for part in Part if self._table.board.parts >> part & 1}

    def card_values(self, part: Part | None = None) -> dict[str, int]:
        """The declarer's score after each legal card. Given a `part`: 1 if it can then be made, else 0."""
        solver, found = own_solver(), CardValues.new()
        aim, parts = (Aim.PAYMENT, 0) if part is None else (Aim.PARTS, 1 << part)
        legal = solve_cards(solver, self._rules.kernel, self._table, int(aim), parts, found)
        _require_exact(solver.payoffs.rising)
        return {CARDS[card]: int(found.values[card]) for card in cards_in(legal)}


def _require_exact(is_exact: bool) -> None:
    if not is_exact:
        raise UltiError("Under these rules more card points can pay less, and the solver cannot be exact for that.")
