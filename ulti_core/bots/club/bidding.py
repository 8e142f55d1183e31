"""The best contract, trumps and discard for a hand."""

from typing import Annotated

from ulti_core.bots.brain import Brain
from ulti_core.bots.club.appraisal import (
    Appraisal,
    Prospect,
    appraise,
    impossible_parts,
    worth_of_conceding,
    worth_of_play,
)
from ulti_core.bots.club.discard import best_discard
from ulti_core.bots.club.traits import known_talon, rivals_of
from ulti_core.kernel.auction import rank_of
from ulti_core.kernel.cards import ACES, HEARTS, has, holding
from ulti_core.kernel.codes import BID_PARTS, HUNDREDS, NONE, PARTS, Part, Phase
from ulti_core.kernel.jit import Floats, Struct, compiled, inlined
from ulti_core.kernel.native import count, local, lowest
from ulti_core.kernel.state import Board, Contract, Rules, Seat

NO_TRUMP = 4  # as a bit beside the four suits
EVERY_STRAIN = 0b11111
_SHORTEST_TRUMPS = 3


class Whim(Struct):
    """A liking for some parts, in units of their value. It is zero except to explore while fitting."""

    is_set: bool
    for_part: Annotated[Floats, float, PARTS]


class Plan(Struct):
    worth: float  # from each defender
    contract: int
    trump: int
    discard: int
    takes_talon: bool


class Mind(Struct):
    """What a club bot keeps from one action to the next."""

    whim: Whim
    plan: Plan
    planned_hand: int  # the ten cards that the plan leaves; 0 if there is no plan


@inlined
def fits(rules: Rules, terms: Contract, trump: int) -> bool:
    return (terms.no_trump == (trump == NONE)) & (terms.hearts == ((trump == HEARTS) & rules.hearts_are_bid))


@inlined
def _liking(whim: Whim, terms: Contract) -> float:
    liking = whim.for_part[BID_PARTS] * terms.total * terms.face_up
    for part in range(BID_PARTS):
        liking += whim.for_part[part] * terms.values[part]
    return liking


@compiled
def _consider(rules: Rules, brain: Brain, board: Board, whim: Whim, prospect: Prospect, plan: Plan) -> None:
    """Improve the plan if some bid on this prospect is better. After the auction, only the contract counts."""
    appraisal = local(Appraisal)
    appraise(rules, brain, prospect, appraisal)
    takes_talon, is_final = prospect.talon != 0 or prospect.will_exchange, board.phase >= Phase.TRUMP
    for contract in range(board.contract if is_final else 0, board.contract + 1 if is_final else rules.contract_count):
        terms = rules.contracts[contract]
        if not (fits(rules, terms, prospect.trump) & (is_final | (rank_of(rules, contract, takes_talon) > board.rank))):
            continue
        # A part that cannot be made is bid only as the cheapest way out.
        if (
            terms.parts & appraisal.hopeless
            and plan.worth > -0.5 * terms.total
            and not (whim.is_set and not terms.parts & appraisal.impossible)
        ):
            continue
        worth = worth_of_play(rules, brain, appraisal, contract)
        if whim.is_set:
            worth += _liking(whim, terms)
        elif rules.may_concede:
            worth = max(worth, worth_of_conceding(rules, contract))
        if worth > plan.worth:
            plan.worth, plan.contract, plan.trump = worth, contract, prospect.trump
            plan.discard, plan.takes_talon = prospect.talon, takes_talon


@inlined
def _likely_strains(rules: Rules, hand: int) -> int:
    """The long suits, and no trumps."""
    longest = _SHORTEST_TRUMPS
    for suit in range(int(rules.hearts_are_bid), 4):
        longest = max(longest, count(holding(hand, suit)))
    strains = 1 << NO_TRUMP | (count(holding(hand, HEARTS)) >= _SHORTEST_TRUMPS and rules.hearts_are_bid) << HEARTS
    for suit in range(4):
        strains |= (count(holding(hand, suit)) >= min(longest, _SHORTEST_TRUMPS + 1)) << suit
    return strains


@inlined
def aims_for(hand: int, trump: int) -> int:
    """The parts for which a discard of their own is worth a look."""
    strong = count(hand & ACES) >= 2
    if trump == NONE:
        return 1 << Part.BETLI | strong << Part.DURCHMARS
    possible = (HUNDREDS | 1 << Part.ULTI) & ~impossible_parts(hand, trump, 0)
    return 1 << Part.PARTI | possible | (strong and has(holding(hand, trump), 7)) << Part.DURCHMARS


@compiled
def _search(rules: Rules, brain: Brain, board: Board, seat: Seat, whim: Whim, strains: int, plan: Plan) -> None:
    rivals, number = rivals_of(rules, board, seat.number), seat.number
    while strains:
        trump = NONE if lowest(strains) == NO_TRUMP else lowest(strains)
        strains &= strains - 1
        if count(seat.hand) == 12:
            aims, first, previous = aims_for(seat.hand, trump), 0, 0
            while aims:
                discard = best_discard(rules, brain, seat.hand, trump, lowest(aims))
                aims &= aims - 1
                if discard != first and discard != previous:
                    _consider(
                        rules,
                        brain,
                        board,
                        whim,
                        Prospect(seat.hand ^ discard, trump, discard, False, number, rivals),
                        plan,
                    )
                first, previous = first or discard, discard
            continue
        talon = known_talon(board, number, seat.discarded)
        undecided = rules.one_round and board.phase == Phase.CALL
        exchanges = rules.one_round and not talon and (undecided or board.call_took_talon[number] == 1)
        for way in range(2 if undecided and rules.bid_without_talon else 1):
            _consider(
                rules,
                brain,
                board,
                whim,
                Prospect(seat.hand, trump, talon, exchanges and way == 0, number, rivals),
                plan,
            )


@compiled
def make_plan(rules: Rules, brain: Brain, board: Board, seat: Seat, whim: Whim, plan: Plan) -> None:
    """The best bid that the seat can make, with contract NONE if there is none; or how best to play the one it won."""
    plan.worth, plan.contract = -1e9, NONE
    strains = _likely_strains(rules, seat.hand)
    if board.phase > Phase.TRUMP:
        strains = 1 << (NO_TRUMP if board.trump == NONE else board.trump)
    while plan.contract == NONE:
        _search(rules, brain, board, seat, whim, strains, plan)
        if strains == EVERY_STRAIN:
            return
        strains = EVERY_STRAIN


@compiled
def update_plan(rules: Rules, brain: Brain, board: Board, seat: Seat, mind: Mind) -> None:
    """Keep the plan that was made with the discard if it still holds; else think again."""
    plan = mind.plan
    if mind.planned_hand == seat.hand and plan.discard == seat.discarded:
        if board.phase == Phase.BID and rules.contracts[plan.contract].rank > board.rank:
            return
        if plan.contract == board.contract and board.phase >= Phase.TRUMP and board.trump in (NONE, plan.trump):
            return
    make_plan(rules, brain, board, seat, mind.whim, plan)
    mind.planned_hand = seat.hand ^ plan.discard if board.phase == Phase.DISCARD else 0
