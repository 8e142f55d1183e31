"""From an outcome to itemised scores."""

from collections.abc import Sequence
from typing import Annotated

from ulti_core.kernel.cards import card_points, has
from ulti_core.kernel.codes import DEFENCE, HUNDREDS, NONE, PARTS, DefenderUlti, Ending, FailedUlti, Part, SilentParti
from ulti_core.kernel.jit import Ints, Struct, compiled, inlined
from ulti_core.kernel.judging import Outcome, judge
from ulti_core.kernel.native import lowest
from ulti_core.kernel.state import Board, Rules, Table, Terms

# The silent bonuses that can stand in for the parti.
BIGGER_PARTIS = HUNDREDS | 1 << Part.HUNDRED | 1 << Part.DURCHMARS


class Item(Struct):
    part: Annotated[int, "i1"]
    silent: bool
    by_defence: bool
    made: bool
    multiplier: Annotated[int, "i1"]  # the highest against either defender
    points: Annotated[int, "i4"]  # the declarer's, from both defenders


class Payment(Struct):
    seats: Annotated[Ints, int, 3]
    made_parts: int
    item_count: int
    items: Annotated[Sequence[Item], Item, PARTS]


@inlined
def loss(rules: Rules, part: int, value: int, multiplier: int) -> int:
    """What a failed part costs against one defender."""
    if part != Part.ULTI or rules.failed_ulti == FailedUlti.SINGLE:
        return value * multiplier
    return value * (multiplier + 1 if rules.failed_ulti == FailedUlti.PLUS_ONE else 2 * multiplier)


@inlined
def concession(rules: Rules, contract: Terms, part: int, multiplier: int) -> tuple[int, int]:
    """What a conceded part costs against one defender, and the multiplier at which it is paid."""
    if contract.parts == 1 << Part.PARTI and rules.conceded_parti != NONE:
        return rules.conceded_parti * contract.factor, 1
    multiplier = 1 if rules.concedes_at_face_value else max(multiplier, 2)
    return loss(rules, part, contract.values[part], multiplier), multiplier


@inlined
def _open_item(score: Payment, part: int, silent: bool, by_defence: bool, made: bool) -> None:
    item = score.items[score.item_count]
    item.part, item.silent, item.by_defence, item.made = part, silent, by_defence, made
    item.multiplier, item.points = 1, 0
    score.item_count += 1


@inlined
def _pay(score: Payment, board: Board, defender: int, amount: int, multiplier: int) -> None:
    """Add what one defender pays the declarer to the open item."""
    if board.hand_game and amount > 0:
        amount *= 2
    item = score.items[score.item_count - 1]
    item.points += amount
    item.multiplier = max(item.multiplier, multiplier)
    score.seats[board.declarer] += amount
    score.seats[defender] -= amount


@compiled
def _settle_part(rules: Rules, board: Board, outcome: Outcome, part: int, score: Payment) -> None:
    contract = rules.contracts[board.contract]
    made, value = has(outcome.made, part), contract.values[part]
    outdone = part == Part.PARTI and (outcome.declarer_silent | outcome.defence_silent) & BIGGER_PARTIS != 0
    _open_item(score, part, False, False, made)
    for defender in range(3):
        if defender == board.declarer:
            continue
        multiplier = 1 << board.levels[part][defender]
        amount = value * multiplier if made else -loss(rules, part, value, multiplier)
        if outcome.conceded:
            cost, multiplier = concession(rules, contract, part, multiplier)
            amount = -cost
        if outdone and rules.silent_parti == SilentParti.REPLACE:
            amount = 0
        if outdone and rules.silent_parti == SilentParti.REPLACE_UNDOUBLED and multiplier == 1:
            amount = 0
        _pay(score, board, defender, amount, multiplier)


@compiled
def _settle_bonus(rules: Rules, board: Board, part: int, by_defence: bool, score: Payment) -> None:
    value = rules.silent[part] * rules.contracts[board.contract].factor
    if part == Part.MARRIAGE:
        value *= board.forties[board.declarer] + board.twenties[board.declarer]
    inherits_stakes = has(BIGGER_PARTIS, part) and rules.silent_parti == SilentParti.REPLACE
    _open_item(score, part, True, by_defence, True)
    for defender in range(3):
        if defender != board.declarer:
            multiplier = 1 << board.levels[Part.PARTI][defender] if inherits_stakes else 1
            _pay(score, board, defender, (-value if by_defence else value) * multiplier, multiplier)


@compiled
def _settle_silent_ulti(rules: Rules, board: Board, outcome: Outcome, score: Payment) -> None:
    won = has(outcome.declarer_silent | outcome.defence_silent, Part.ULTI)
    value = rules.silent[Part.ULTI] if won else -rules.failed_silent_ulti
    if value == 0:
        return
    value *= rules.contracts[board.contract].factor
    by_defence = outcome.seven_seat != board.declarer
    sharing = rules.defender_ulti if by_defence and outcome.seven_seat != DEFENCE else DefenderUlti.SHARED
    _open_item(score, Part.ULTI, True, by_defence, won)
    for defender in range(3):
        if defender != board.declarer and (defender == outcome.seven_seat or sharing == DefenderUlti.SHARED):
            _pay(score, board, defender, -value if by_defence else value, 1)
    if sharing == DefenderUlti.ALONE:
        partner = 3 - board.declarer - outcome.seven_seat
        score.seats[outcome.seven_seat] += value
        score.seats[partner] -= value


@compiled
def settle(rules: Rules, board: Board, outcome: Outcome, score: Payment) -> None:
    score.seats[0] = score.seats[1] = score.seats[2] = score.item_count = 0
    score.made_parts = outcome.made
    parts = board.parts
    while parts:
        _settle_part(rules, board, outcome, lowest(parts), score)
        parts &= parts - 1
    if outcome.seven_seat != NONE:
        _settle_silent_ulti(rules, board, outcome, score)
    bonuses = (outcome.declarer_silent | outcome.defence_silent) & ~(1 << Part.ULTI)
    while bonuses:
        part = lowest(bonuses)
        _settle_bonus(rules, board, part, has(outcome.defence_silent, part), score)
        bonuses &= bonuses - 1


@compiled
def score_deal(rules: Rules, table: Table, score: Payment) -> None:
    """Score a deal that is over."""
    board = table.board
    if board.declarer != NONE:
        settle(rules, board, judge(rules, table), score)
        return
    score.made_parts = score.item_count = 0
    for seat in range(3):
        if board.ending == Ending.RAMSCH:
            score.seats[seat] = -card_points(board.won[seat], rules.full_count)
        else:
            score.seats[seat] = -2 * rules.all_pass_cost if seat == 0 else rules.all_pass_cost
