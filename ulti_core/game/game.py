"""One deal, played move by move from Python."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ulti_core.errors import IllegalAction, UltiError
from ulti_core.game.actions import Action, one_card
from ulti_core.game.cards import mask_of
from ulti_core.game.logs import Log, ScoredPart, log_at, new_deal_columns, parts_at
from ulti_core.game.memory import TableMemory
from ulti_core.game.referee import referee_for
from ulti_core.game.spelling import Cards, read_cards
from ulti_core.game.view import View, view_from
from ulti_core.game.writing import to_record
from ulti_core.kernel import live, payment
from ulti_core.kernel.codes import NONE, Ending, Fault
from ulti_core.kernel.logs import DealColumns
from ulti_core.kernel.sheet import append_deal
from ulti_core.kernel.state import Table
from ulti_core.rules import DEFAULT_RULES, RuleSet, load_rules

_LISTED_IN_AN_ERROR = 12


@dataclass(frozen=True)
class Score:
    seats: tuple[int, ...]
    made: bool | None  # None if nobody declared
    parts: list[ScoredPart]


class Game:
    """A deal from the first call to the score. An illegal move raises `IllegalAction` and changes nothing."""

    def __init__(
        self,
        rules: str | Path | RuleSet = DEFAULT_RULES,
        *,
        seed: int | None = None,
        number: int = 0,
        dealt: Sequence[Cards] | None = None,
    ) -> None:
        self.rules = load_rules(rules)
        self.table = Table.new()  # the kernel's record, with every hand
        self._memory, self._referee = TableMemory(self.table), referee_for(self.rules)
        if dealt is None:
            seed = secrets.randbits(63) if seed is None else seed % (1 << 63)
            hands: tuple[int, ...] = live.deal_hands(self.rules.kernel, seed, number)
        else:
            hands = tuple(mask_of(hand) if len(set(hand)) == len(hand) else 0 for hand in read_cards(dealt))
        if not self._referee.begin(self._memory.whole, hands):
            raise IllegalAction(Fault.BAD_DEAL.label, "These hands are not a deal under these rules.")

    @property
    def is_over(self) -> bool:
        return self._memory.is_over()

    @property
    def turn(self) -> int:
        """The seat that must act."""
        return self._memory.turn()

    def view(self, seat: int | None = None) -> View:
        """What a seat knows; by default the one whose turn it is."""
        memory = self._memory
        own = memory.seats[memory.turn() if seat is None else seat]
        return view_from(self.rules, memory.board.copy(), own.copy())

    def legal_actions(self) -> list[Action]:
        memory = self._memory
        return self._referee.legal_actions(memory.board, memory.seats[memory.turn()])

    def apply(self, *actions: Action | str) -> None:
        """Make moves, each for the seat whose turn it is."""
        for action in actions:
            if fault := self._referee.try_action(self._memory.whole, action):
                legal = [str(each) for each in self.legal_actions()] or ["nothing, the deal is over"]
                listed = ", ".join(legal[:_LISTED_IN_AN_ERROR]) + (", …" if len(legal) > _LISTED_IN_AN_ERROR else "")
                reason = Fault(fault).label
                raise IllegalAction(reason, f"Seat {self.turn} may not '{action}' ({reason}). Legal: {listed}.")

    def stop(self) -> None:
        """End the deal early because its result is already decided."""
        self._end(Ending.DECIDED, NONE, "Play may not stop here.")

    def give_rest(self, side: Literal["declarer", "defence"]) -> None:
        """Give the remaining tricks to one side, by agreement."""
        ending = {"declarer": Ending.REST_TO_DECLARER, "defence": Ending.REST_TO_DEFENCE}[side]
        self._end(ending, NONE, "The rest may not be given up here.")

    def call_revoke(self, card: str) -> None:
        """End the deal because the seat to play put down a card that it may not play."""
        self._end(Ending.REVOKE, one_card(card), f"{card} cannot be called as a revoke here.")

    def _end(self, ending: Ending, card: int, refusal: str) -> None:
        if not live.try_ending(self.rules.kernel, self.table, int(ending), card):
            raise IllegalAction(Fault.BAD_END.label, refusal)

    def score(self) -> Score:
        scored = self._finished()
        result = scored.results[0]
        made = None if result["declarer"] == NONE else bool(result["made"])
        return Score(tuple(result["scores"].tolist()), made, parts_at(scored, 0))

    def points(self) -> tuple[int, ...]:
        """Each seat's score. This is much quicker than `score`, which also itemises the parts."""
        return tuple(map(int, self._settled().seats))

    def record(self) -> dict[str, Any]:
        """The finished deal as a deal record, with its scores."""
        return to_record(self.rules, self.log()) | {"scores": list(self.score().seats)}

    def log(self) -> Log:
        """The finished deal as a `Log`, the form in which deals are stored."""
        return log_at(self._finished().logs, 0)

    def _finished(self) -> DealColumns:
        scored = new_deal_columns(self.rules, 1)
        self.write_to(scored, 0)
        return scored

    def write_to(self, scored: DealColumns, row: int) -> None:
        append_deal(self.rules.kernel, self.table, self._settled(), scored, row)

    def _settled(self) -> payment.Payment:
        if not self.is_over:
            raise UltiError("The deal is not over yet.")
        return self._referee.score(self._memory.whole)
