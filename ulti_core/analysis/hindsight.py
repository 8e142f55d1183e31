"""Where a deal was won or lost, if everyone had seen all the cards."""

from dataclasses import dataclass

from ulti_core.errors import UltiError
from ulti_core.game.cards import CARDS
from ulti_core.game.logs import Log
from ulti_core.game.stepping import steps
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.state import Table
from ulti_core.rules import RuleSet
from ulti_core.solver.api import OpenCards


@dataclass(frozen=True)
class Step:
    """One card. Values are the declarer's score with open cards and perfect play from there on."""

    number: int  # from 1
    seat: int
    card: str
    value: int
    loss: int  # what the card cost its side, in hindsight
    better: tuple[str, ...]  # the cards that would have lost nothing

    @property
    def trick(self) -> int:
        return (self.number + 2) // 3


def first_position(rules: RuleSet, log: Log) -> OpenCards:
    table, _ = next(steps(rules, log))
    if table.board.declarer == NONE:
        raise UltiError("Nobody declared in this deal, so there are no two sides to solve for.")
    if table.board.trump == NONE and not rules.ladder[table.board.contract].bid.no_trump:
        raise UltiError("This deal was conceded before trumps were named.")
    return OpenCards((rules, table))


def open_card_steps(rules: RuleSet, log: Log) -> list[Step]:
    return [_step(rules, table, card) for table, card in steps(rules, log) if card is not None]


def _step(rules: RuleSet, table: Table, card: int) -> Step:
    values, board = OpenCards((rules, table)).card_values(), table.board
    best, value = (max if board.turn == board.declarer else min)(values.values()), values[CARDS[card]]
    better = tuple(name for name, each in values.items() if each == best != value)
    return Step(int(board.plays) + 1, int(board.turn), CARDS[card], value, abs(best - value), better)
