"""Score how well a sampled hand explains a seat's contract or kontras, as a log-likelihood.

The `Tells` network reads too little into both, so the club bot's own judgement of the hand is added to it.
The weights are tuned so that the sampled hands come out as strong as the real ones.
"""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.bots.club.appraisal import Prospect, worth_of_standing
from ulti_core.bots.club.doubling import Gains, parts_to_double
from ulti_core.bots.network.brain import Brain
from ulti_core.bots.options.tells import strain_of
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import BID_PARTS, Phase, Said
from ulti_core.kernel.jit import Struct, compiled
from ulti_core.kernel.native import copy, local
from ulti_core.kernel.position import play_again, rewind, unsay
from ulti_core.kernel.state import Board, Rules, Seat, Table
from ulti_core.kernel.tricks import first_leader

_CONTRACT_WEIGHT, _KONTRA_WEIGHT = 1.8, 5.0
_DEAREST_FEINT = 8  # during the auction, a bid up to this value gets half the weight
_AMPLE_WORTH, _AMPLE_GAIN = 0.3, 0.1  # as shares of what is at stake; more than that makes a call no likelier


class Moments(Struct):
    boards: Annotated[Sequence[Board], Board, 3]  # for each defender who has doubled, the board at that moment


@compiled
def recall_kontras(rules: Rules, table: Table, moments: Moments) -> None:
    board, past = table.board, local(Table)
    for seat in range(3):
        if has(board.doublers, seat) and seat != board.declarer:
            copy(past, table)
            rewind(rules, past)
            plays = (seat - first_leader(rules, board)) % 3 + (rules.said == Said.AFTER_FIRST_CARD)
            for play in range(0 if rules.said == Said.BEFORE_FIRST_LEAD else min(plays, board.plays)):
                play_again(rules, past, board.cards[play])
            unsay(rules, past.board, past.seats[seat])
            for part in range(BID_PARTS):  # hide later raises, or its kontra might look like an answer to a rekontra
                past.board.levels[part][seat] = min(past.board.levels[part][seat], 1)
            copy(moments.boards[seat], past.board)


@compiled
def contract_fit(rules: Rules, brain: Brain, board: Board, cards: int, talon: int) -> float:
    will_exchange = rules.one_round and not talon and board.call_took_talon[board.declarer] == 1
    prospect = Prospect(cards, strain_of(rules, board, cards), talon, will_exchange)
    worth = worth_of_standing(rules, brain, board, prospect)
    value = rules.contracts[board.contract].total
    may_be_a_feint = board.phase < Phase.TRUMP and value <= _DEAREST_FEINT
    return _CONTRACT_WEIGHT / (1 + may_be_a_feint) * min(max(worth / (2 * value), -1.0), _AMPLE_WORTH)


@compiled
def kontra_fit(rules: Rules, brain: Brain, board: Board, moments: Moments, seat: int, cards: int) -> float:
    """The log-likelihood of a seat's kontras with these cards: lower for each that the club bot would not say."""
    if not has(board.doublers, seat):
        return 0.0
    then, view, gains, parts, fit = moments.boards[seat], local(Seat), local(Gains), 0, 0.0
    view.number, view.hand, view.discarded = seat, cards & ~then.spent[seat], 0
    for call in range(board.kontras):
        parts |= int(board.kontra_seats[call] == seat) << board.kontra_parts[call]
    parts_to_double(rules, brain, then, view, 0, parts, gains)
    for part in range(BID_PARTS):
        if has(parts, part):
            fit += min(max(gains.by_part[part] / rules.contracts[board.contract].values[part], -1.0), _AMPLE_GAIN)
    return _KONTRA_WEIGHT * fit
