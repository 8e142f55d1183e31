"""Replay a stored deal action by action, with what each player knew at the time."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import NamedTuple

from ulti_core.game.cards import mask_of
from ulti_core.game.logs import Log, LoggedCall, calls_in, pairs_in
from ulti_core.game.position import Position
from ulti_core.game.stepping import legal_plays
from ulti_core.kernel import live
from ulti_core.kernel.cards import DECK
from ulti_core.kernel.codes import DEFENCE, NONE, Ending, Move, Phase
from ulti_core.kernel.state import Table
from ulti_core.kernel.turns import action
from ulti_core.rules import RuleSet


class Turn(NamedTuple):
    position: Position
    action: int
    step: int  # the number of calls and cards before it, which is its index in the deal's `scenes`
    is_known: bool  # the log tells both what the seat held and what it chose


def call_action(call: LoggedCall, has_discarded: bool) -> int:
    """The next action that a logged call needs: a pass, taking the talon or the bid, but never the discard."""
    if call.contract == NONE:
        return action(Move.PASS, 0)
    if not call.took_talon:
        return action(Move.BID_WITHOUT_TALON, call.contract)
    return action(Move.BID, call.contract) if has_discarded else action(Move.TAKE_TALON, 0)


def take_kontra(unsaid: list[tuple[int, int]], position: Position) -> int | None:
    """Remove from `unsaid` the first kontra that the seat may say now, and return its action; None if there is none."""
    legal, number = position.actions(), position.seat.number
    for caller, part in unsaid:
        is_own = caller == number or (caller == DEFENCE and number != position.board.declarer)
        if is_own and action(Move.KONTRA, part) in legal:
            unsaid.remove((caller, part))
            return action(Move.KONTRA, part)
    return None


def turns(rules: RuleSet, log: Log) -> list[Turn]:
    """List a deal's turns, up to its end or early stop. If the log has only the final hands, talons are blanked."""
    found = list(_Script(rules, log).turns())
    if log.dealt[0]:
        return found
    return [_without_talons(turn, found[place + 1 :]) for place, turn in enumerate(found)]


class _Script:
    """Feeds a log's actions to the kernel. If the dealt hands are unknown, every exchange uses the final talon."""

    def __init__(self, rules: RuleSet, log: Log) -> None:
        self._rules, self._log = rules, log
        self._calls, self._cards, self._kontras = calls_in(log), legal_plays(log), pairs_in(log.kontras)
        self._marriages, self._talon = pairs_in(log.marriages), DECK ^ sum(log.hands)

    def turns(self) -> Iterator[Turn]:
        rules, table, (first, second, third) = self._rules, Table.new(), self._log.dealt
        if not first:
            first, second, third = self._log.hands
            first |= 0 if rules.kernel.one_round else self._talon
        kernel = copy(rules.kernel)
        kernel.bids_need_cards &= bool(self._log.dealt[0])  # a made-up hand need not hold the cards for its bid
        live.begin(kernel, table, (first, second, third))
        board, has_nameless_kontra = table.board, any(seat == DEFENCE for seat, _ in self._kontras)
        while board.phase != Phase.OVER:
            position = Position.at(rules, table)
            chosen = self._next_action(position)
            if chosen is None or live.try_action(kernel, table, chosen):
                return
            before = position.board
            is_guess = has_nameless_kontra and before.phase == Phase.SPEAK and before.turn != before.declarer
            yield Turn(position, chosen, int(before.calls + before.plays), not is_guess)

    def _next_action(self, position: Position) -> int | None:
        rules, board, _ = position
        if board.phase == Phase.DISCARD:
            call = self._calls[board.declarer if rules.kernel.one_round else board.calls]
            return action(Move.DISCARD, mask_of(call.discard) if self._log.dealt[0] else self._talon)
        if board.phase < Phase.TRUMP:
            return call_action(self._calls[board.calls], board.phase == Phase.BID or rules.kernel.one_round)
        if board.phase == Phase.TRUMP and self._log.trump != NONE:
            return action(Move.NAME_TRUMP, self._log.trump)
        if board.phase == Phase.SPEAK and (word := self._next_word(position)) is not None:
            return word
        if self._log.ending == Ending.CONCEDED and board.turn == board.declarer and not self._kontras:
            return action(Move.CONCEDE, 0)
        if board.phase == Phase.SPEAK:
            # If the deal ended within the first trick, this seat may never have had its turn to speak.
            was_heard = len(self._cards) > board.plays or self._kontras or self._log.ending == Ending.CONCEDED
            return action(Move.DONE, 0) if was_heard or board.plays == 3 else None
        return action(Move.PLAY, self._cards[board.plays]) if board.plays < len(self._cards) else None

    def _next_word(self, position: Position) -> int | None:
        _, board, seat = position
        for value, said in (40, board.forties), (20, board.twenties):
            if said[seat.number] < self._marriages.count((seat.number, value // 10)):
                return action(Move.ANNOUNCE, value)
        return take_kontra(self._kontras, position)


def _without_talons(turn: Turn, later: Iterable[Turn]) -> Turn:
    """Blank the made-up talons in a turn, and mark it unknown if its hand is made up. Only the last discard is real."""
    _, board, seat = turn.position
    exchangers = {each.position.seat.number for each in later if each.position.board.phase == Phase.DISCARD}
    has_talon = board.phase == Phase.DISCARD or board.talon_from == seat.number
    seat.talons[:] = seat.discards[:] = [0] * len(seat.talons)
    if board.talon_from == seat.number and board.phase != Phase.DISCARD:
        seat.discards[seat.exchanges - 1] = seat.discarded
    else:
        seat.discarded = 0
    is_invented = seat.number in exchangers or (has_talon and bool(exchangers))
    return turn._replace(is_known=turn.is_known and not is_invented)
