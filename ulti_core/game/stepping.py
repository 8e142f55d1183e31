"""Go through a recorded deal again, a card at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from ulti_core.game.cards import CARDS, mask_of, names_in
from ulti_core.game.logs import Log, calls_in, from_text, pack_logs, replay
from ulti_core.kernel.cards import DECK
from ulti_core.kernel.codes import NONE, Ending, Fault
from ulti_core.kernel.position import step_forward, take_back_cards
from ulti_core.kernel.state import Table
from ulti_core.rules import RuleSet


def legal_plays(log: Log) -> list[int]:
    """The cards played, without the illegal last card if the deal ended in a revoke."""
    return from_text(log.play[:-1] if log.ending == Ending.REVOKE else log.play)


def _at_first_lead(rules: RuleSet, log: Log) -> tuple[Fault, Table]:
    table = Table.new()
    ending = log.ending if log.ending <= Ending.REVOKE else Ending.PLAYED
    fault = replay(rules, pack_logs([log._replace(head=(*log.head[:7], ending, 1))]), table=table)["fault"][0]
    take_back_cards(rules.kernel, table)
    return Fault(fault), table


def table_after(rules: RuleSet, log: Log) -> tuple[Fault, Table]:
    """Replay a log, and return its fault and the table. If it is legal so far, the table stands after its last card."""
    fault, table = _at_first_lead(rules, log)
    for card in legal_plays(log) if fault in (Fault.NONE, Fault.INCOMPLETE) else ():
        step_forward(rules.kernel, table, card)
    return fault, table


def steps(rules: RuleSet, log: Log) -> Iterator[tuple[Table, int | None]]:
    """Yield (table, next card) through a legal log, and finally (table, None). The same table is updated in place."""
    _, table = _at_first_lead(rules, log)
    for card in legal_plays(log):
        yield table, card
        step_forward(rules.kernel, table, card)
    yield table, None


class Scene(NamedTuple):
    """A deal as an onlooker sees it, just after a call or a card."""

    seat: int  # who has just acted; NONE at the start
    bid: str | None
    card: str | None
    hands: list[tuple[str, ...]]
    talon: tuple[str, ...]
    trick: tuple[tuple[int, str], ...] = ()
    winning: int = NONE
    tricks: tuple[int, ...] = (0, 0, 0)


def scenes(rules: RuleSet, log: Log) -> list[Scene]:
    """The deal's scenes: the start, then one per call and card. Without known discards, the auction has final hands."""
    hands = list(log.dealt if log.dealt[0] else log.hands)

    def scene(seat: int, bid: str | None = None, card: str | None = None, gone: int = 0) -> Scene:
        return Scene(seat, bid, card, list(map(names_in, hands)), names_in(DECK ^ sum(hands) ^ gone))

    story = [scene(NONE)]
    for call in calls_in(log):
        if call.discard and log.dealt[0] and not rules.kernel.one_round:
            hands[call.seat] = (hands[call.seat] | DECK ^ sum(hands)) ^ mask_of(call.discard)
        story.append(scene(call.seat, None if call.contract == NONE else rules.ladder[call.contract].name))
    for table, card in steps(rules, log):
        board, hands = table.board, [int(seat.hand) for seat in table.seats]
        plays = [(int(board.players[play]), CARDS[board.cards[play]]) for play in range(board.plays)]
        tricks = tuple(int(cards).bit_count() // 3 for cards in board.won)
        if plays:
            played = scene(plays[-1][0], None, plays[-1][1], int(board.played))
            trick = tuple(plays[(len(plays) - 1) // 3 * 3 :])
            story.append(played._replace(trick=trick, winning=int(board.best_seat), tricks=tricks))
        if card is None and log.ending == Ending.REVOKE:
            story.append(story[-1]._replace(seat=int(board.turn), card=CARDS[from_text(log.play)[-1]]))
    return story
