"""The kinds of decision by which leaks and losses are reported."""

from ulti_core.bots.options.menu import arguments_of
from ulti_core.game.position import Position
from ulti_core.kernel.codes import Move, Phase
from ulti_core.kernel.tricks import first_leader

DECISIONS = ("opening", "call", "overcall", "concede", "kontra", "rekontra", "lead", "card")


def decision_at(position: Position) -> str:
    """The kind of decision, of `DECISIONS`. Trumps count with their bid, and marriages with the kontra or card."""
    rules, board, seat = position
    if board.phase == Phase.CALL:
        return "call"
    if board.phase < Phase.SPEAK:
        is_opening = board.calls == 0 or (board.phase == Phase.TRUMP and board.bids == 1 and board.declarer == 0)
        return "opening" if is_opening and not rules.kernel.one_round else "overcall"
    if arguments_of(position.actions(), Move.KONTRA):
        return "rekontra" if seat.number == board.declarer else "kontra"
    return "lead" if board.plays == 0 and seat.number == first_leader(rules.kernel, board) else "card"
