"""What one seat knows, in words."""

from dataclasses import dataclass, field

from ulti_core.game.actions import Action, from_number
from ulti_core.game.cards import CARDS, SUITS, names_in
from ulti_core.game.position import Position
from ulti_core.kernel.codes import NONE, Part, Phase
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES


@dataclass(frozen=True)
class View:
    """A copy of the seat's own cards and of what is public. Nothing else can be reached from it."""

    rules: RuleSet
    seat: int
    phase: str  # call, discard, bid, trump, speak, play or over
    turn: int | None
    hand: tuple[str, ...]
    discarded: tuple[str, ...]  # this seat's latest discard
    auction: tuple[tuple[int, str | None], ...]  # seat and contract; None is a pass
    declarer: int | None  # during the auction, the highest bidder so far
    contract: str | None
    trump: str | None
    marriages: tuple[tuple[int, int], ...]  # seat, and 20 or 40
    kontras: tuple[tuple[int, str], ...]  # seat and part
    plays: tuple[tuple[int, str], ...]  # seat and card
    open_hands: dict[int, tuple[str, ...]]
    legal_actions: tuple[Action, ...]  # empty unless it is this seat's turn
    talons: tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]  # what this seat took and put down, each time
    position: Position = field(repr=False, compare=False)  # all the above as the built-in bots read it

    @property
    def trick(self) -> tuple[tuple[int, str], ...]:
        """The cards on the table."""
        return self.plays[len(self.plays) // 3 * 3 :]


def legal_actions(position: Position) -> list[Action]:
    return [from_number(position.rules, number) for number in position.actions()]


def view_of(position: Position) -> View:
    rules, board, seat = position

    def name_of(contract: int) -> str | None:
        return None if contract == NONE else rules.ladder[contract].name

    return View(
        rules=rules,
        seat=int(seat.number),
        phase=Phase(board.phase).label,
        turn=None if board.phase == Phase.OVER else int(board.turn),
        hand=names_in(seat.hand),
        discarded=names_in(seat.discarded),
        auction=tuple((call % 3, name_of(board.call_contracts[call])) for call in range(board.calls)),
        declarer=None if board.declarer == NONE else int(board.declarer),
        contract=name_of(board.contract),
        trump=None if board.trump == NONE else SUITS[board.trump],
        marriages=tuple(
            (holder, value)
            for holder in range(3)
            for value in [40] * board.forties[holder] + [20] * board.twenties[holder]
        ),
        kontras=tuple(
            (int(board.kontra_seats[call]), PART_NAMES[Part(board.kontra_parts[call])]) for call in range(board.kontras)
        ),
        plays=tuple((int(board.players[play]), CARDS[board.cards[play]]) for play in range(board.plays)),
        open_hands={holder: names_in(board.shown[holder]) for holder in range(3) if board.shown[holder]},
        legal_actions=tuple(legal_actions(position)),
        talons=tuple(
            (names_in(seat.talons[turn]), names_in(seat.discards[turn]))
            for turn in range(seat.exchanges + (board.phase == Phase.DISCARD and board.turn == seat.number))
        ),
        position=position,
    )
