"""The club bot's next action. It follows from the seed and the seat's view alone."""

from ulti_core.bots.club.appraisal import own_prospect, worth_of_conceding, worth_of_standing
from ulti_core.bots.club.bidding import choose_offer
from ulti_core.bots.club.cardplay import best_card
from ulti_core.bots.club.doubling import Gains, parts_to_double
from ulti_core.bots.club.mixing import key_of, noise
from ulti_core.bots.club.offers import Offer, best_trump, trumps_worth_naming
from ulti_core.bots.club.robbing import gain_by_robbing
from ulti_core.bots.network.brain import Brain
from ulti_core.kernel.auction import can_be_overcalled
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.jit import Struct, compiled, inlined
from ulti_core.kernel.native import count, local, lowest
from ulti_core.kernel.state import Board, Rules, Seat
from ulti_core.kernel.tricks import first_leader
from ulti_core.kernel.turns import action, can_concede, next_marriage, open_kontras

_ROBBING_MIXING = 0.15  # the temperature, in points
_ROBBING_HUNCH = 3.0  # the extra temperature at a sloppiness of 1


class Mind(Struct):
    seed: int
    sloppiness: float  # 0 for the club bot itself; see `amateur`
    plays_on: bool  # never concede; training needs to see how a hopeless hand would end
    # The last discard and the bid chosen with it, kept to save working the bid out again.
    planned_discard: int
    planned_call: int


@inlined
def call_of(offer: Offer) -> int:
    if offer.contract == NONE:
        return action(Move.PASS, 0)
    return action(Move.BID if offer.takes_talon else Move.BID_WITHOUT_TALON, offer.contract)


@inlined
def weighs_robbing(rules: Rules, board: Board, seat: Seat) -> bool:
    """Whether the seat now chooses between passing and taking the talon, which it can always put back.

    A rival who bid without the seat's own talon is assumed to have looked at it, or such a bid would be a trap.
    """
    holds_the_floor = board.talon_from == seat.number and (board.declarer == seat.number) | (board.declarer == NONE)
    return board.phase == Phase.CALL and not rules.one_round and not holds_the_floor


@inlined
def appeal_of_robbing(rules: Rules, brain: Brain, board: Board, seat: Seat, seed: int) -> float:
    key = key_of(seed, board, seat.hand)
    return gain_by_robbing(rules, brain, board, seat) + _ROBBING_MIXING * (noise(key, 0) - noise(key, 1))


@inlined
def first_step(rules: Rules, board: Board, seat: Seat, offer: Offer) -> int:
    """The first action needed to make an offer: the discard, taking the talon, or the call itself."""
    if board.phase == Phase.DISCARD:
        return action(Move.DISCARD, offer.discard)
    if board.phase == Phase.BID or rules.one_round or offer.contract == NONE:
        return call_of(offer)
    if offer.discard == seat.discarded and rules.bid_without_talon:
        return action(Move.BID_WITHOUT_TALON, offer.contract)
    return action(Move.TAKE_TALON, 0)


@compiled
def _in_auction(rules: Rules, brain: Brain, board: Board, seat: Seat, mind: Mind) -> int:
    planned, mind.planned_discard = mind.planned_discard, 0
    if board.phase == Phase.BID and planned == seat.discarded:
        return mind.planned_call
    if board.phase == Phase.TRUMP:
        suits = trumps_worth_naming(rules, board, seat)
        return action(Move.NAME_TRUMP, lowest(suits) if count(suits) == 1 else best_trump(rules, brain, board, seat)[0])
    if weighs_robbing(rules, board, seat):
        key = key_of(mind.seed, board, seat.hand)
        hunch = mind.sloppiness * _ROBBING_HUNCH * (noise(key, 2) - noise(key, 3))
        robs = can_be_overcalled(rules, board) and appeal_of_robbing(rules, brain, board, seat, mind.seed) + hunch > 0
        return action(Move.TAKE_TALON if robs else Move.PASS, 0)
    offer = local(Offer)
    choose_offer(rules, brain, board, seat, mind.seed, mind.sloppiness, offer)
    if board.phase == Phase.DISCARD:
        mind.planned_discard, mind.planned_call = offer.discard, call_of(offer)
    return first_step(rules, board, seat, offer)


@inlined
def weighs_conceding(rules: Rules, board: Board) -> bool:
    """Whether the bot considers conceding now. A declarer who leads first waits until it has to lead."""
    is_time = board.phase == (Phase.PLAY if board.turn == first_leader(rules, board) else Phase.SPEAK)
    return board.plays == 0 and is_time and can_concede(rules, board)


@compiled
def gain_by_conceding(rules: Rules, brain: Brain, board: Board, seat: Seat) -> float:
    worth = worth_of_standing(rules, brain, board, own_prospect(rules, board, seat, board.trump))
    return worth_of_conceding(rules, board.contract) - worth


@compiled
def _speech(rules: Rules, brain: Brain, board: Board, seat: Seat, seed: int) -> int:
    marriage = next_marriage(rules, board, seat)
    if marriage != NONE:
        return marriage
    parts = open_kontras(rules, board, seat.number)
    wanted = parts_to_double(rules, brain, board, seat, seed, parts, local(Gains)) if parts else 0
    return action(Move.KONTRA, lowest(wanted)) if wanted else action(Move.DONE, 0)


@inlined
def play_or_speak(rules: Rules, brain: Brain, board: Board, seat: Seat, seed: int) -> int:
    if board.phase == Phase.SPEAK:
        return _speech(rules, brain, board, seat, seed)
    return action(Move.PLAY, best_card(rules, brain, board, seat))


@inlined
def decide(rules: Rules, brain: Brain, board: Board, seat: Seat, mind: Mind) -> int:
    if board.phase < Phase.SPEAK:
        return _in_auction(rules, brain, board, seat, mind)
    if weighs_conceding(rules, board) and not mind.plays_on and gain_by_conceding(rules, brain, board, seat) > 0:
        return action(Move.CONCEDE, 0)
    return play_or_speak(rules, brain, board, seat, mind.seed)
