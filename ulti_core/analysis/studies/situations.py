"""Situations: the bots play a numbered deal, and stop at each decision of one kind."""

from typing import Annotated

from ulti_core.analysis.studies.narrowing import StudyChoice, fill_line, is_legal, trump_under
from ulti_core.bots.club.player import weighs_conceding
from ulti_core.bots.options.trials import Line, bid_out
from ulti_core.bots.table import Kind, Players, play_on_quickly, seat_all
from ulti_core.kernel.cards import DECK, has
from ulti_core.kernel.codes import NONE, Phase
from ulti_core.kernel.dice import Dice, roll, seed_dice, split
from ulti_core.kernel.jit import Array, Code, Ints, Struct, compiled, entry, inlined
from ulti_core.kernel.live import DEALING
from ulti_core.kernel.native import count, local
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.tricks import legal_cards
from ulti_core.kernel.turns import open_kontras, start

MOST_STEPS = 256  # situations in one deal; the longest auction has fewer calls


class StudiedDecision(Code):
    """The kinds of decision in `decisions.DECISIONS`, as codes."""

    OPENING = 0
    CALL = 1
    OVERCALL = 2
    CONCEDE = 3
    KONTRA = 4
    REKONTRA = 5
    LEAD = 6
    CARD = 7


class Afterwards(Code):
    """How the auction goes on after the choice."""

    BOTS = 0
    PASS = 1  # the seat bids no more
    ALL_PASS = 2


class Setting(Struct):
    seed: int
    kind: int  # of the bots
    decision: int
    afterwards: int
    hand: int  # cards that the deciding seat is dealt, and keeps
    odds: Annotated[Ints, int, 3]  # each seat's relative odds of being dealt them
    imposed: StudyChoice  # the forehand's bid, which everyone passes; or with move NONE, a real auction
    in_view: StudyChoice  # the bid whose suit counts as trumps until some are named


class Situation(Struct):
    """One decision in a deal: where to find it again (`deal` and `step`), and what its seat knows."""

    deal: int
    hand: Annotated[int, "u4"]
    discarded: Annotated[int, "u4"]
    step: Annotated[int, "u1"]
    seat: Annotated[int, "i1"]
    declarer: Annotated[int, "i1"]
    contract: Annotated[int, "i1"]
    trump: Annotated[int, "i1"]
    bids: Annotated[int, "i1"]
    plays: Annotated[int, "i1"]
    led: Annotated[int, "i1"]
    doubled: bool
    had_talon: bool


class Walk(Struct):
    """A deal that is being played forward from one situation to the next."""

    table: Table
    players: Players
    deal: int
    holder: int  # the seat that was dealt `Setting.hand`, or NONE
    step: int  # the latest situation, from 0
    is_seen: bool  # the present decision has already been counted as a situation


@compiled
def _deal(rules: Rules, setting: Setting, walk: Walk) -> None:
    """Deal the cards so that one seat gets `setting.hand`. Each such deal is as likely as in a fair shuffle."""
    dice, odds, hand = local(Dice), setting.odds, setting.hand
    seed_dice(dice, setting.seed, walk.deal, DEALING)
    draw = roll(dice, odds[0] + odds[1] + odds[2])
    holder = (draw >= odds[0]) + (draw >= odds[0] + odds[1])
    given = hand * (holder == 0), hand * (holder == 1), hand * (holder == 2)
    second, third = split(dice, DECK ^ hand, 10 - count(given[1]), 10 - count(given[2]))
    first = DECK ^ hand ^ second ^ third
    if rules.one_round:
        first = split(dice, first, 10 - count(given[0]), 0)[0]
    start(rules, walk.table, (first | given[0], second | given[1], third | given[2]))
    walk.holder = holder if hand else NONE


@compiled
def begin_walk(rules: Rules, brains: Array, setting: Setting, deal: int, walk: Walk) -> None:
    walk.deal, walk.step, walk.is_seen = deal, NONE, False
    _deal(rules, setting, walk)
    # Most deals are skipped, so the club bot plays up to the decision, and an expert only from there on.
    seat_all(walk.players, min(setting.kind, Kind.CLUB), setting.seed, deal)
    if setting.imposed.move == NONE:
        return
    line, table = local(Line), walk.table
    if is_legal(rules, table.board, table.seats[0], setting.imposed):
        fill_line(rules, brains[0], table.board, table.seats[0], 0, walk.players.seats[0], setting.imposed, line)
        line.unopposed = True
        bid_out(rules, brains, table, walk.players, line)
    else:  # the bid cannot be made, as when it would put down cards that the seat must keep
        table.board.phase = Phase.OVER


@inlined
def _cards_of(board: Board, seat: Seat, decision: int) -> int:
    """The cards that describe a seat: its hand, plus any that it has played unless the decision is `card`."""
    return seat.hand | board.spent[seat.number] * (decision != StudiedDecision.CARD)


@inlined
def _is_at(rules: Rules, board: Board, seat: Seat, decision: int) -> bool:
    if decision == StudiedDecision.OPENING:
        return board.calls == 0
    if decision == StudiedDecision.CALL:
        return board.phase == Phase.CALL
    if decision == StudiedDecision.OVERCALL:
        return board.phase == Phase.DISCARD and board.calls > 0
    if decision == StudiedDecision.CONCEDE:
        return weighs_conceding(rules, board)
    if decision == StudiedDecision.LEAD:
        return board.phase == Phase.PLAY and board.plays == 0
    if decision == StudiedDecision.CARD:
        return board.phase == Phase.PLAY and board.plays > 0 and count(legal_cards(rules, board, seat)) > 1
    is_declarer = seat.number == board.declarer
    has_the_word = (
        is_declarer if decision == StudiedDecision.REKONTRA else not (is_declarer or has(board.has_spoken, seat.number))
    )
    return board.phase == Phase.SPEAK and has_the_word and open_kontras(rules, board, seat.number) != 0


@inlined
def _has_no_more(setting: Setting, walk: Walk) -> bool:
    board, decision = walk.table.board, setting.decision
    if walk.holder != NONE and setting.hand & ~_cards_of(board, walk.table.seats[walk.holder], decision):
        return True
    if decision == StudiedDecision.OPENING:
        return walk.step == 0
    if decision == StudiedDecision.CALL or decision == StudiedDecision.OVERCALL:
        return board.phase >= Phase.SPEAK
    if decision == StudiedDecision.CONCEDE or decision == StudiedDecision.LEAD:
        return board.phase == Phase.OVER or board.plays > 0 or walk.step == 0
    is_all_said = board.plays >= 3 and board.phase == Phase.PLAY
    return board.phase == Phase.OVER or (is_all_said and decision != StudiedDecision.CARD)


@compiled
def walk_on(rules: Rules, brains: Array, setting: Setting, walk: Walk) -> bool:
    """Play on to the deal's next situation. Returns False if there is none."""
    table, board = walk.table, walk.table.board
    while not _has_no_more(setting, walk):
        turn, was_speaking = board.turn, board.phase == Phase.SPEAK
        may_decide = not walk.is_seen and (walk.holder == NONE or walk.holder == turn)
        if may_decide and _is_at(rules, board, table.seats[turn], setting.decision):
            walk.step, walk.is_seen = walk.step + 1, True
            return True
        play_on_quickly(rules, brains, table, walk.players, 1)
        # All that a seat says at once is one decision.
        walk.is_seen = walk.is_seen and was_speaking and board.phase == Phase.SPEAK and board.turn == turn
    return False


@inlined
def _describe(rules: Rules, board: Board, seat: Seat, setting: Setting, found: Situation) -> None:
    """Fill in a `Situation` from the seat's view alone, so that a study's condition cannot see hidden cards."""
    hand = _cards_of(board, seat, setting.decision)
    found.hand, found.discarded, found.trump = hand, seat.discarded, trump_under(rules, board, setting.in_view, hand)
    found.seat, found.declarer, found.contract, found.bids = seat.number, board.declarer, board.contract, board.bids
    has_lead = board.trick != 0 or (board.plays > 0 and board.phase == Phase.SPEAK)
    found.plays, found.led = board.plays, board.led if has_lead else NONE
    found.doubled, found.had_talon = board.kontras > 0, board.exchanged[seat.number] > 0


@entry
def find_situations(rules: Rules, brains: Array, setting: Setting, choices: Array, deals: Array, found: Array) -> int:
    """Fill `found` with the situations in which every choice is legal. Returns their number, even if it overflows."""
    walk, length = local(Walk), 0
    for deal in deals:
        begin_walk(rules, brains, setting, deal, walk)
        while walk_on(rules, brains, setting, walk):
            board = walk.table.board
            seat, are_legal = walk.table.seats[board.turn], True
            for place in range(len(choices)):
                are_legal = are_legal and is_legal(rules, board, seat, choices[place])
            if are_legal and length < len(found):
                found[length].deal, found[length].step = deal, walk.step
                _describe(rules, board, seat, setting, found[length])
            length += are_legal
    return length
