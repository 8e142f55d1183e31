"""Whether to bid at all. The network's value is what bidding gains over passing, both played to the end."""

from typing import Annotated

from ulti_core.bots.brain import (
    CALL_NETS,
    CALL_ROWS,
    Brain,
    Features,
    begin,
    note,
    note_shared,
    output,
    summed,
)
from ulti_core.bots.club.traits import CONTRACT_KINDS, kind_on_board, last_bid_kind, note_bidders, rivals_of
from ulti_core.kernel.cards import HEARTS, holding
from ulti_core.kernel.codes import NONE, Part
from ulti_core.kernel.jit import Floats, Struct, compiled, inlined
from ulti_core.kernel.judging import main_parts
from ulti_core.kernel.native import count, local, lowest
from ulti_core.kernel.state import Board, Rules, Seat

PRICES = 10
POINTS_A_UNIT = 10.0
_OFFERS = (
    1 << Part.PARTI
    | 1 << Part.HUNDRED_40
    | 1 << Part.HUNDRED_20
    | 1 << Part.ULTI
    | 1 << Part.DURCHMARS
    | 1 << Part.BETLI
)


class Prices(Struct):
    """The value is a sum of the network's outputs, each weighed by one of these. So it follows the tariff."""

    weights: Annotated[Floats, float, PRICES]


@inlined
def _six_bits(parts: int) -> int:
    return parts & 0b1111 | parts >> Part.DURCHMARS << 4


@compiled
def call_features(rules: Rules, board: Board, seat: Seat, worth: float, features: Features, prices: Prices) -> None:
    """`worth` is that of the seat's best bid, where it can be known before deciding; else 0."""
    hand = seat.hand
    begin(features, CALL_NETS + CALL_ROWS * (worth != 0), PRICES)
    longest = 1
    for suit in (2, 3):
        if (count(holding(hand, suit)), holding(hand, suit)) > (
            count(holding(hand, longest)),
            holding(hand, longest),
        ):
            longest = suit
    for suit in range(4):
        note_shared(features, holding(hand, suit) + (256 if suit == HEARTS else 512 if suit == longest else 0))
    features.next_row += 768

    plain = hearts = cheapest = 0
    for part in range(PRICES):
        prices.weights[part] = 0.0
    for contract in range(rules.contract_count - 1, -1, -1):
        terms = rules.contracts[contract]
        named = main_parts(terms.parts)
        if terms.rank > board.rank:
            cheapest = terms.total
        if named & named - 1 == 0 and named & _OFFERS and not terms.face_up:
            prices.weights[lowest(_six_bits(named))] = terms.total / terms.factor / POINTS_A_UNIT
            plain |= named * (terms.rank > board.rank and terms.factor == 1)
            hearts |= named * (terms.rank > board.rank and terms.factor == 2)
    note(features, _six_bits(plain), 64)
    note(features, _six_bits(hearts), 64)
    standing = 0 if board.contract == NONE else rules.contracts[board.contract].total
    prices.weights[6], prices.weights[7] = standing / POINTS_A_UNIT, cheapest / POINTS_A_UNIT
    prices.weights[8], prices.weights[9] = 1.0, worth / POINTS_A_UNIT

    in_hearts = board.contract != NONE and rules.contracts[board.contract].factor == 2
    note(
        features,
        0 if board.contract == NONE else 1 + kind_on_board(rules, board) + CONTRACT_KINDS * in_hearts,
        97,
    )
    note_bidders(features, rivals_of(rules, board, seat.number), NONE)
    note(features, last_bid_kind(rules, board, seat.number), 8)
    note(features, min(board.passes, 2) + 3 * min(board.bids, 3) + 12 * seat.number, 36)
    note(features, rules.may_concede + 2 * rules.failed_ulti + 6 * (rules.top_level > 0), 12)
    note(features, 6 if rules.ramsch else min(rules.all_pass_cost, 5) * rules.opener_may_pass, 7)
    note(features, int(min(max(worth + 6.0, 0.0), 15.0)), 16)


@inlined
def priced(brain: Brain, features: Features, prices: Prices) -> float:
    sums, value = summed(brain, features), 0.0
    for price in range(PRICES):
        value += prices.weights[price] * output(brain, sums, features.outputs + price)
    return value


@compiled
def gain_over_passing(rules: Rules, brain: Brain, board: Board, seat: Seat, worth: float) -> float:
    features, prices = local(Features), local(Prices)
    call_features(rules, board, seat, worth, features, prices)
    return POINTS_A_UNIT * priced(brain, features, prices)
