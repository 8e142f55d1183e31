"""Replay a log move by move, and stop at its first fault."""

from typing import Annotated

from ulti_core.kernel.announcements import countable_marriages, doubled_defenders, implied_marriages, say_kontra
from ulti_core.kernel.auction import (
    auction_is_over,
    call_fault,
    declarer_exchanges_last,
    forehand_size,
    is_deal,
    is_opening,
    lay_out,
    make_call,
    may_discard,
    put_down,
    set_trump,
    take_talon,
    trump_choices,
)
from ulti_core.kernel.cards import DECK, has
from ulti_core.kernel.codes import DEFENCE, NONE, Ending, Fault, Said
from ulti_core.kernel.endings import (
    call_revoke,
    finish,
    may_call_revoke,
    may_concede,
    may_give_rest,
    may_stop,
    must_stop,
    played_out,
)
from ulti_core.kernel.jit import Array, Ints, Struct, compiled, entry, inlined
from ulti_core.kernel.logs import (
    ALL_MARRIAGES,
    CODE_ZERO,
    TOOK_TALON,
    DealColumns,
    Head,
    Logs,
    Text,
    number_at,
    text_of,
    write_deal,
)
from ulti_core.kernel.native import count, local, lowest
from ulti_core.kernel.needs import lacks_cards_for, nameable_trumps
from ulti_core.kernel.payment import Payment, score_deal
from ulti_core.kernel.state import Board, Rules, Table
from ulti_core.kernel.tricks import legal_cards, play_card, prepare_play, why_not

_ALL_MARRIAGES = ord(ALL_MARRIAGES) - CODE_ZERO


class Finding(Struct):
    fault: int
    entry: int  # which call, marriage, kontra or card is at fault, from 0; NONE if no single one is
    legal: int  # the cards that could have been played instead
    scores: Annotated[Ints, int, 3]


@inlined
def _discard_at(discards: Text, call: int) -> int:
    first, second = number_at(discards, 2 * call), number_at(discards, 2 * call + 1)
    return 0 if first == NONE else 1 << first | 1 << second


@compiled
def _exchange(rules: Rules, table: Table, seat: int, discard: int) -> int:
    """Take the talon and put two cards down. With only the final hands known, no card moves."""
    if table.dealt[0] == 0:
        table.board.talon_from = seat
        return Fault.NONE if discard == 0 or may_discard(rules, DECK, discard) else Fault.BAD_DISCARD
    take_talon(table, seat)
    if not may_discard(rules, table.seats[seat].hand, discard):
        return Fault.BAD_DISCARD
    put_down(table, seat, discard)
    return Fault.NONE


@compiled
def _replay_call(rules: Rules, table: Table, contract: int, takes_talon: bool, discard: int, knows_hand: bool) -> int:
    board = table.board
    seat = board.calls % 3
    fault = call_fault(rules, board, contract, takes_talon)
    if fault:
        return fault
    if contract == NONE:
        takes_talon = is_opening(rules, board)
    if contract != NONE and board.calls > 0 and count(table.seats[0].hand) > 10:
        return Fault.BAD_DISCARD  # the forehand passed, and the log does not say what it put down
    if discard and not takes_talon:
        return Fault.BAD_DISCARD
    if takes_talon and not rules.one_round and (contract != NONE or discard):
        fault = _exchange(rules, table, seat, discard)
    if not fault and contract != NONE and knows_hand:
        fault = Fault.CONTRACT_NOT_ALLOWED * lacks_cards_for(rules, board, table.seats[seat], contract, takes_talon)
    if not fault:
        make_call(rules, table, contract, takes_talon, discard)
    return fault


@compiled
def _replay_auction(rules: Rules, table: Table, calls: Text, discards: Text, finding: Finding) -> int:
    board, last_bid = table.board, calls.length // 2 - 1
    while last_bid > 0 and number_at(calls, 2 * last_bid + 1) == NONE:
        last_bid -= 1
    for call in range(calls.length // 2):
        finding.entry = call
        caller, contract = number_at(calls, 2 * call), number_at(calls, 2 * call + 1)
        if caller % TOOK_TALON == DEFENCE:
            return Fault.BAD_AUCTION
        while board.calls % 3 != caller % TOOK_TALON:
            if _replay_call(rules, table, NONE, False, 0, False):
                return Fault.BAD_AUCTION
        knows_hand = table.dealt[0] != 0 or call == last_bid
        fault = _replay_call(rules, table, contract, caller >= TOOK_TALON, _discard_at(discards, call), knows_hand)
        if fault:
            return fault
    finding.entry = NONE
    while not auction_is_over(rules, board):
        if _replay_call(rules, table, NONE, False, 0, False):
            return Fault.BAD_AUCTION
    return Fault.NONE


@compiled
def _replay_last_exchange(rules: Rules, table: Table, head: Head) -> int:
    """Make the exchange that follows a one-round auction, and compare the hands with those given."""
    board = table.board
    discard = 0
    for call in range(board.calls):
        if rules.one_round and call != board.declarer:
            if table.discards[call]:
                return Fault.BAD_DISCARD
        elif board.call_took_talon[call]:
            discard = table.discards[call]
    if declarer_exchanges_last(rules, board) and _exchange(rules, table, board.declarer, discard):
        return Fault.BAD_DISCARD
    if board.talon_from != NONE and not may_discard(rules, discard or table.talon, table.talon):
        return Fault.BAD_DISCARD
    for seat in range(3):
        if head.hands[0] and head.hands[seat] != table.seats[seat].hand:
            return Fault.BAD_DEAL
    return Fault.NONE


@compiled
def _replay_trump(rules: Rules, table: Table, head: Head) -> int:
    board = table.board
    choices, trump = trump_choices(rules, board.contract), head.trump
    if trump == NONE and count(choices) == 1:
        trump = lowest(choices)
    if trump == NONE and choices and head.ending != Ending.CONCEDED:
        return Fault.BAD_TRUMP
    if trump != NONE and not (choices and has(nameable_trumps(rules, board, table.seats[board.declarer]), trump)):
        return Fault.BAD_TRUMP
    set_trump(rules, board, trump)
    return Fault.NONE


@compiled
def _replay_marriages(rules: Rules, table: Table, listed: Text, finding: Finding) -> int:
    board = table.board
    everything = listed.length == 1 and number_at(listed, 0) == _ALL_MARRIAGES
    for marriage in range(listed.length // 2):
        finding.entry = marriage
        if number_at(listed, 2 * marriage) == DEFENCE:
            return Fault.BAD_MARRIAGE
    for seat in range(3):
        hand = table.seats[seat].hand
        all_forties, all_twenties = countable_marriages(rules, board, seat, hand)
        forties, twenties = (all_forties, all_twenties) if everything else (0, 0)
        for marriage in range(listed.length // 2):
            if number_at(listed, 2 * marriage) == seat:
                finding.entry, tens = marriage, number_at(listed, 2 * marriage + 1)
                forties += tens == 4
                twenties += tens == 2
                if tens not in (2, 4) or forties > all_forties or twenties > all_twenties:
                    return Fault.BAD_MARRIAGE
        implied_forties, implied_twenties = implied_marriages(board, seat, hand)
        forties, twenties = max(forties, implied_forties), max(twenties, implied_twenties)
        if forties < board.forties[seat] or twenties < board.twenties[seat]:
            finding.entry = NONE
            return Fault.BAD_MARRIAGE  # withheld, where marriages are automatic
        board.forties[seat], board.twenties[seat] = forties, twenties
    return Fault.NONE


@compiled
def replay_kontras(rules: Rules, board: Board, calls: Text, finding: Finding) -> int:
    for call in range(calls.length // 2):
        finding.entry = call
        seat, part = number_at(calls, 2 * call), number_at(calls, 2 * call + 1)
        if not 0 <= seat <= DEFENCE or not doubled_defenders(rules, board, seat, part):
            return Fault.BAD_KONTRA
        say_kontra(rules, board, seat, part)
    return Fault.NONE


@compiled
def _replay_play(rules: Rules, table: Table, play: Text, ending: int, finding: Finding) -> int:
    board = table.board
    if play.length and board.declarer == NONE and not rules.ramsch:
        finding.entry = NONE
        return Fault.BAD_END
    for position in range(play.length):
        finding.entry = position
        card, seat = number_at(play, position), table.seats[board.turn]
        finding.legal = legal_cards(rules, board, seat)
        if not has(finding.legal, card):
            called = ending == Ending.REVOKE and position == play.length - 1 and has(seat.hand, card)
            if not called or not may_call_revoke(rules, board):
                return why_not(rules, board, seat, card)
            call_revoke(table, card)
        elif must_stop(rules, board):
            return Fault.BAD_END
        else:
            play_card(rules, table, card)
    finding.entry = NONE
    return Fault.NONE


@compiled
def _replay_ending(rules: Rules, table: Table, head: Head) -> int:
    board, ending = table.board, head.ending
    if ending == Ending.REVOKE:
        allowed = board.offender != NONE
    elif ending == Ending.CONCEDED:
        allowed = may_concede(rules, board)
    elif ending == Ending.REST_TO_DECLARER or ending == Ending.REST_TO_DEFENCE:
        allowed = may_give_rest(rules, board)
    elif board.plays == 30:
        allowed, ending = True, played_out(board)
    elif board.declarer == NONE and not rules.ramsch:
        allowed, ending = True, Ending.ALL_PASS
    elif may_stop(rules, table, head.scores_written != 0):
        allowed, ending = True, Ending.DECIDED
    else:
        return Fault.INCOMPLETE
    if not allowed:
        return Fault.BAD_END
    finish(board, ending)
    return Fault.NONE


@compiled
def _unheard_kontra(rules: Rules, board: Board) -> int:
    """The first kontra that its caller had no turn for, in a deal that stopped by rule at trick one."""
    if board.plays == 3 and must_stop(rules, board) and rules.said != Said.BEFORE_FIRST_LEAD:
        for call in range(board.kontras):
            seat = board.kontra_seats[call]
            if seat == board.declarer == board.players[0]:
                return call
            if seat == board.players[2] and rules.said == Said.AFTER_FIRST_CARD:
                return call
    return NONE


@compiled
def replay_bidding(rules: Rules, logs: Logs, row: int, table: Table, finding: Finding) -> int:
    """Deal a log's cards and go through its auction, up to the naming of trumps. Returns the first fault."""
    head = logs.heads[row]
    finding.entry = NONE
    dealt = head.dealt[0], head.dealt[1], head.dealt[2]
    hands = head.hands[0], head.hands[1], head.hands[2]
    if not (is_deal(dealt, forehand_size(rules)) if dealt[0] else is_deal(hands, 10)):
        return Fault.BAD_DEAL
    lay_out(table, dealt if dealt[0] else hands)
    for seat in range(3):
        table.dealt[seat] = dealt[seat]
    return (
        _replay_auction(rules, table, text_of(logs.auction, row), text_of(logs.discards, row), finding)
        or (0 if rules.one_round else _replay_last_exchange(rules, table, head))
        or _replay_trump(rules, table, head)
        or (_replay_last_exchange(rules, table, head) if rules.one_round else 0)
    )


@compiled
def replay(rules: Rules, logs: Logs, row: int, table: Table, finding: Finding) -> int:
    """Return a log's first fault, leaving the table as it stood then."""
    head, board = logs.heads[row], table.board
    fault = replay_bidding(rules, logs, row, table, finding)
    if fault:
        return fault
    prepare_play(rules, table)
    fault = (
        _replay_marriages(rules, table, text_of(logs.marriages, row), finding)
        or replay_kontras(rules, board, text_of(logs.kontras, row), finding)
        or _replay_play(rules, table, text_of(logs.play, row), head.ending, finding)
        or _replay_ending(rules, table, head)
    )
    if fault:
        return fault
    finding.entry = _unheard_kontra(rules, board)
    return Fault.NONE if finding.entry == NONE else Fault.BAD_KONTRA


@entry
def replay_logs(rules: Rules, logs: Logs, findings: Array, scored: DealColumns, table: Table) -> int:
    """Judge every log, append the legal ones to `scored` if it has room, and return how many are."""
    score = local(Payment)
    legal = 0
    for row in range(len(findings)):
        finding = findings[row]
        finding.fault = replay(rules, logs, row, table, finding)
        if finding.fault == Fault.NONE:
            score_deal(rules, table, score)
            for seat in range(3):
                finding.scores[seat] = score.seats[seat]
            if legal < len(scored.results):
                write_deal(rules, table, score, scored, legal)
            legal += 1
    return legal
