"""What one seat knows, in words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ulti_core.game.actions import Action
from ulti_core.game.cards import CARDS, SUITS, names_in
from ulti_core.game.memory import bytes_of, is_turn_of, record_of
from ulti_core.game.position import Position
from ulti_core.game.referee import referee_for
from ulti_core.kernel.codes import NONE, Part, Phase
from ulti_core.kernel.jit import Array
from ulti_core.kernel.state import Board, Seat
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES


@dataclass(frozen=True)
class View:
    """A copy of the seat's own cards and of what is public. The other seats' hidden cards cannot be reached from it."""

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
    position: Position = field(repr=False, compare=False)  # the same as kernel records, for the built-in bots

    @property
    def trick(self) -> tuple[tuple[int, str], ...]:
        """The cards on the table."""
        return self.plays[len(self.plays) // 3 * 3 :]

    if not TYPE_CHECKING:  # hidden from the type checker, which would otherwise accept any misspelt field

        def __getattr__(self, name):
            """Compute a field when it is first read, and cache it. Most bots read only a few."""
            if name not in _READERS:
                raise AttributeError(f"'View' object has no attribute '{name}'", name=name, obj=self)
            value = self.__dict__[name] = _READERS[name](self)
            return value


def view_from(rules: RuleSet, board: Array, seat: Array) -> View:
    """Make a view from the bytes of a board and a seat. It keeps the arrays, so pass copies."""
    view = object.__new__(View)
    view.__dict__.update(rules=rules, _snapshot=(board, seat))
    return view


def view_of(position: Position) -> View:
    rules, board, seat = position
    return view_from(rules, bytes_of(board).copy(), bytes_of(seat).copy())


def _position(view: View) -> Position:
    board, seat = view.__dict__["_snapshot"]
    return Position(view.rules, record_of(Board, board), record_of(Seat, seat))


def _legal_actions(view: View) -> tuple[Action, ...]:
    board, seat = view.__dict__["_snapshot"]
    return tuple(referee_for(view.rules).legal_actions(board, seat)) if is_turn_of(board, seat) else ()


def _board(view: View) -> Board:
    return view.position.board


def _unless_none(number: int) -> int | None:
    return None if number == NONE else int(number)


def _contract(rules: RuleSet, contract: int) -> str | None:
    return None if contract == NONE else rules.ladder[contract].name


def _pairs(seats: Any, values: Any, count: int) -> Iterator[tuple[int, int]]:
    return zip(seats[:count].tolist(), values[:count].tolist(), strict=True)


def _auction(view: View) -> tuple[tuple[int, str | None], ...]:
    board = _board(view)
    return tuple((call % 3, _contract(view.rules, bid)) for call, bid in enumerate(board.call_contracts[: board.calls]))


def _trump(view: View) -> str | None:
    trump = _board(view).trump
    return None if trump == NONE else SUITS[trump]


def _marriages(view: View) -> tuple[tuple[int, int], ...]:
    forties, twenties = _board(view).forties, _board(view).twenties
    return tuple((seat, value) for seat in range(3) for value in [40] * forties[seat] + [20] * twenties[seat])


def _kontras(view: View) -> tuple[tuple[int, str], ...]:
    board = _board(view)
    said = _pairs(board.kontra_seats, board.kontra_parts, board.kontras)
    return tuple((seat, PART_NAMES[Part(part)]) for seat, part in said)


def _plays(view: View) -> tuple[tuple[int, str], ...]:
    board = _board(view)
    return tuple([(seat, CARDS[card]) for seat, card in _pairs(board.players, board.cards, board.plays)])


def _talons(view: View) -> tuple[tuple[tuple[str, ...], tuple[str, ...]], ...]:
    _, board, seat = view.position
    taken = seat.exchanges + (board.phase == Phase.DISCARD and board.turn == seat.number)
    return tuple((names_in(seat.talons[turn]), names_in(seat.discards[turn])) for turn in range(taken))


_READERS: dict[str, Callable[[View], object]] = {
    "seat": lambda view: int(view.position.seat.number),
    "phase": lambda view: Phase(_board(view).phase).label,
    "turn": lambda view: None if _board(view).phase == Phase.OVER else int(_board(view).turn),
    "hand": lambda view: names_in(view.position.seat.hand),
    "discarded": lambda view: names_in(view.position.seat.discarded),
    "auction": _auction,
    "declarer": lambda view: _unless_none(_board(view).declarer),
    "contract": lambda view: _contract(view.rules, _board(view).contract),
    "trump": _trump,
    "marriages": _marriages,
    "kontras": _kontras,
    "plays": _plays,
    "open_hands": lambda view: {seat: names_in(cards) for seat, cards in enumerate(_board(view).shown) if cards},
    "legal_actions": _legal_actions,
    "talons": _talons,
    "position": _position,
}
