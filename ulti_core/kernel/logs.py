"""Deals as arrays: what a replay reads, and what a replay or self-play writes.

The lists of a deal are short ASCII texts, so the same bytes serve the kernel, Parquet and SQL.
A small number is the character `CODE_ZERO + number`, and NONE the one before:

    auction     two a call: seat, plus 4 if it took the talon; contract
    discards    two a call: the cards put down
    marriages   two each: seat; value in tens. ALL_MARRIAGES if they are not listed
    kontras     two each: seat or DEFENCE; part
    play        one a card
"""

from typing import Annotated, NamedTuple

from ulti_core.kernel.codes import NONE, Ending
from ulti_core.kernel.jit import Array, Ints, Struct, compiled, inlined
from ulti_core.kernel.judging import final_haul, main_parts
from ulti_core.kernel.native import highest, lowest
from ulti_core.kernel.payment import Payment
from ulti_core.kernel.state import Board, Rules, Table

CODE_ZERO = ord("0")
TOOK_TALON = 4
NOT_A_CARD = 32  # stands for a discard of the wrong size
ALL_MARRIAGES = "*"


class Texts(NamedTuple):
    """Arrow's layout: text n is `data[offsets[n]:offsets[n + 1]]`."""

    offsets: Array
    data: Array


class Text(NamedTuple):
    data: Array
    start: int
    length: int


class Head(Struct):
    """The fixed-size fields of a log."""

    dealt: Annotated[Ints, "i8", 3]  # zeros if not known
    hands: Annotated[Ints, "i8", 3]  # at the first lead; zeros if not given
    trump: int
    ending: int
    scores_written: int


class Logs(NamedTuple):
    heads: Array
    auction: Texts
    discards: Texts
    marriages: Texts
    kontras: Texts
    play: Texts


class Result(Struct):
    """What a deal came to."""

    scores: Annotated[Ints, "i4", 3]
    winners: Annotated[int, "i4"]
    made_parts: Annotated[int, "i2"]
    contract: Annotated[int, "i1"]
    declarer: Annotated[int, "i1"]
    made: bool
    main_made: bool
    hand_game: bool
    forced: bool
    way_out: Annotated[int, "i1"]  # 1 or 0 where a bot has said, else NONE
    bids: Annotated[int, "i1"]
    robberies: Annotated[int, "i1"]  # how often the talon was taken by choice
    robbers: Annotated[int, "i1"]  # by whom, as bits
    card_points: Annotated[int, "i1"]  # the declarer's, or NONE if play ended early


class DealColumns(NamedTuple):
    """Finished deals: complete logs, results and scored items."""

    logs: Logs
    results: Array
    item_offsets: Array
    items: Array


@inlined
def text_of(texts: Texts, row: int) -> Text:
    return Text(texts.data, texts.offsets[row], texts.offsets[row + 1] - texts.offsets[row])


@inlined
def number_at(text: Text, position: int) -> int:
    return int(text.data[text.start + position]) - CODE_ZERO


@inlined
def _put(texts: Texts, end: int, number: int) -> int:
    texts.data[end] = CODE_ZERO + number
    return end + 1


@compiled
def _write_auction(table: Table, auction: Texts, discards: Texts, row: int) -> None:
    board, start = table.board, auction.offsets[row]
    for call in range(board.calls):
        place, discard = start + 2 * call, table.discards[call]
        _put(auction, place, call % 3 + TOOK_TALON * board.call_took_talon[call])
        _put(auction, place + 1, board.call_contracts[call])
        _put(discards, place, lowest(discard) if discard else NONE)
        _put(discards, place + 1, highest(discard) if discard else NONE)
    auction.offsets[row + 1] = discards.offsets[row + 1] = start + 2 * board.calls


@compiled
def _write_marriages(board: Board, texts: Texts, row: int) -> None:
    end = texts.offsets[row]
    for seat in range(3):
        for marriage in range(board.forties[seat] + board.twenties[seat]):
            end = _put(texts, _put(texts, end, seat), 4 if marriage < board.forties[seat] else 2)
    texts.offsets[row + 1] = end


@compiled
def _write_kontras(board: Board, texts: Texts, row: int) -> None:
    end = texts.offsets[row]
    for call in range(board.kontras):
        end = _put(texts, _put(texts, end, board.kontra_seats[call]), board.kontra_parts[call])
    texts.offsets[row + 1] = end


@compiled
def _write_play(board: Board, texts: Texts, row: int) -> None:
    start = texts.offsets[row]
    for play in range(board.plays):
        _put(texts, start + play, board.cards[play])
    texts.offsets[row + 1] = start + board.plays


@compiled
def _write_result(rules: Rules, table: Table, score: Payment, result: Result) -> None:
    board = table.board
    for seat in range(3):
        result.scores[seat] = score.seats[seat]
    result.winners, result.contract, result.declarer = board.winners, board.contract, board.declarer
    result.made_parts, result.made = score.made_parts, score.made_parts == board.parts != 0
    result.main_made = score.made_parts & main_parts(board.parts) == main_parts(board.parts) != 0
    result.hand_game, result.bids = board.hand_game, board.bids
    result.way_out = NONE
    result.robberies = result.robbers = 0
    for call in range(0 if rules.one_round else 1, board.calls):
        if board.call_took_talon[call] and (call == board.declarer or not rules.one_round):
            result.robberies += 1
            result.robbers |= 1 << call % 3
    # The forehand had to bid something, and this was the least that the ladder offers.
    had_to_open = board.bids == 1 and not rules.one_round and not rules.opener_may_pass
    result.forced = had_to_open and board.rank == rules.contracts[0].rank
    counted = board.ending == Ending.PLAYED and board.plays == 30 and board.trump != NONE
    result.card_points = final_haul(rules, table).points if counted else NONE


@compiled
def write_deal(rules: Rules, table: Table, score: Payment, scored: DealColumns, row: int) -> None:
    """Append a finished deal. Rows are written in order."""
    board, logs = table.board, scored.logs
    head = logs.heads[row]
    for seat in range(3):
        head.dealt[seat], head.hands[seat] = table.dealt[seat], table.first_hands[seat]
    head.trump, head.ending, head.scores_written = board.trump, board.ending, 1
    _write_auction(table, logs.auction, logs.discards, row)
    _write_marriages(board, logs.marriages, row)
    _write_kontras(board, logs.kontras, row)
    _write_play(board, logs.play, row)
    _write_result(rules, table, score, scored.results[row])
    start = scored.item_offsets[row]
    for item in range(score.item_count):
        scored.items[start + item] = score.items[item]
    scored.item_offsets[row + 1] = start + score.item_count
