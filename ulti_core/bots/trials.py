"""Try a bid on sampled deals, with club bots in every seat: for advice, and for the forced-bid experiment."""

from typing import Annotated

from ulti_core.bots.club.appraisal import Appraisal, Prospect, appraise, worth_of_play
from ulti_core.bots.club.bidding import Plan, Whim, make_plan
from ulti_core.bots.club.discard import aim_of, best_discard
from ulti_core.bots.table import Players, play_for_score, play_on_quickly, seat_club
from ulti_core.kernel.auction import trump_choices
from ulti_core.kernel.cards import DECK, has, holding
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.dice import Dice, seed_dice, split
from ulti_core.kernel.jit import Array, Ints, Struct, compiled, entry
from ulti_core.kernel.judging import main_parts
from ulti_core.kernel.live import hands_of
from ulti_core.kernel.native import count, local
from ulti_core.kernel.payment import Score
from ulti_core.kernel.position import impose
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import action, apply_action, start


class Question(Struct):
    hand: int  # ten cards, or twelve with the talon
    seat: int  # 0 opens; in 1 or 2 the forehand has called, and for 2 seat 1 has passed
    standing: int  # the forehand's bid, or NONE
    unopposed: bool  # the others pass, whatever they hold


class Option(Struct):
    move: int  # PASS, TAKE_TALON, BID or BID_WITHOUT_TALON
    contract: int
    trump: int
    discard: int


class World(Struct):
    """The cards at the seat's turn."""

    hands: Annotated[Ints, int, 3]  # ten each, but twelve for a forehand that has yet to discard
    regret: float  # how much better than the standing bid the forehand's best bid would have been


class Trial(Struct):
    score: Annotated[int, "i4"]
    declared: bool  # the seat ended as the declarer: of the option's own contract, if it names one
    made: bool


@compiled
def _open(rules: Rules, question: Question, world: World, table: Table) -> None:
    """Bring a table to the forehand's first call."""
    talon = 0 if rules.one_round else DECK ^ world.hands[0] ^ world.hands[1] ^ world.hands[2]
    start(rules, table, (world.hands[0] | talon, world.hands[1], world.hands[2]))
    if talon:
        apply_action(rules, table, action(Move.DISCARD, talon))


@compiled
def _regret(rules: Rules, brains: Array, table: Table, standing: int) -> float:
    board, seat, whim, plan = table.board, table.seats[0], local(Whim), local(Plan)
    whim.is_set = False
    make_plan(rules, brains[0], board, seat, whim, plan)
    best, appraisal, worth = plan.worth, local(Appraisal), -1e9
    if plan.contract == standing:
        return 0.0
    trumps = trump_choices(rules, standing)
    for trump in range(NONE, 4):
        if has(trumps, trump) if trump != NONE else trumps == 0:
            appraise(
                rules,
                brains[0],
                Prospect(seat.hand, trump, seat.discarded, rules.one_round, 0, (0, 0)),
                appraisal,
            )
            worth = max(worth, worth_of_play(rules, brains[0], appraisal, standing))
    return max(best - worth, 1e-6)


@entry
def deal_worlds(rules: Rules, brains: Array, question: Question, seed: int, worlds: Array) -> None:
    dice, table = local(Dice), local(Table)
    for number in range(len(worlds)):
        world, me = worlds[number], question.seat
        seed_dice(dice, seed, number, 0)
        next_hand, last_hand = split(dice, DECK ^ question.hand, 10, 10)
        robbed = count(question.hand) == 12 and (me > 0 or rules.one_round)
        world.hands[me] = split(dice, question.hand, 10, 0)[0] if robbed else question.hand
        world.hands[(me + 1) % 3], world.hands[(me + 2) % 3], world.regret = next_hand, last_hand, 0.0
        if question.standing == NONE:
            continue
        if not robbed and not rules.one_round:
            twelve = DECK ^ world.hands[1] ^ world.hands[2]
            trump = _longest(twelve, trump_choices(rules, question.standing))
            aim = aim_of(rules.contracts[question.standing].parts)
            world.hands[0] = twelve ^ best_discard(rules, brains[0], twelve, trump, aim)
        _open(rules, question, world, table)
        world.regret = _regret(rules, brains, table, question.standing)


@compiled
def _longest(hand: int, suits: int) -> int:
    """The longest of some suits, and of equals the one with higher cards; NONE if there are none."""
    best, strongest = NONE, -1
    for suit in range(4):
        strength = 256 * count(holding(hand, suit)) + holding(hand, suit)
        if has(suits, suit) and strength > strongest:
            best, strongest = suit, strength
    return best


@compiled
def _take_option(rules: Rules, question: Question, option: Option, table: Table) -> None:
    board = table.board
    if question.seat > 0:
        apply_action(rules, table, action(Move.BID, question.standing))
    if question.seat > 1:
        apply_action(rules, table, action(Move.PASS, 0))
    if option.discard and not rules.one_round:
        if board.phase == Phase.CALL:
            apply_action(rules, table, action(Move.TAKE_TALON, 0))
        apply_action(rules, table, action(Move.DISCARD, option.discard))
    apply_action(rules, table, action(option.move, max(option.contract, 0)))
    # In a single round, twelve cards mean that the auction has been won.
    while (question.unopposed or (option.discard and rules.one_round)) and board.phase == Phase.CALL:
        apply_action(rules, table, action(Move.PASS, 0))


@entry
def try_option(rules: Rules, brains: Array, question: Question, option: Option, worlds: Array, trials: Array) -> None:
    """The others may overcall, and the seat's later decisions are the club bot's."""
    table, players, score = local(Table), local(Players), local(Score)
    board = table.board
    for number in range(len(worlds)):
        seat_club(players)
        _open(rules, question, worlds[number], table)
        _take_option(rules, question, option, table)
        bids = board.bids
        while board.phase < Phase.SPEAK:
            stands = option.contract != NONE and board.bids == bids
            if stands and board.phase == Phase.TRUMP:
                apply_action(rules, table, action(Move.NAME_TRUMP, option.trump))
            elif stands and board.phase == Phase.DISCARD and option.discard and rules.one_round:
                apply_action(rules, table, action(Move.DISCARD, option.discard))
            else:
                play_on_quickly(rules, brains, table, players, 1)
        play_for_score(rules, brains, table, players, score)
        trial = trials[number]
        trial.score, trial.made = score.seats[question.seat], score.made_parts == board.parts
        trial.declared = board.declarer == question.seat and (option.contract == NONE or board.bids == bids)


@entry
def appraise_options(rules: Rules, brains: Array, question: Question, options: Array, worths: Array) -> None:
    """The club bot's own quick estimate of each bid."""
    appraisal = local(Appraisal)
    for number in range(len(options)):
        option = options[number]
        exchanges = rules.one_round and option.move == Move.BID and not option.discard
        prospect = Prospect(
            question.hand ^ option.discard, option.trump, option.discard, exchanges, question.seat, (0, 0)
        )
        if rules.one_round and option.discard:
            prospect = Prospect(prospect.hand, option.trump, 0, True, question.seat, (0, 0))
        appraise(rules, brains[0], prospect, appraisal)
        worths[number] = worth_of_play(rules, brains[0], appraisal, option.contract)


class ForcedBid(Struct):
    hand: Annotated[int, "u4"]
    discard: Annotated[int, "u4"]
    declarer_score: Annotated[int, "i4"]
    trump: Annotated[int, "i1"]
    made: bool
    main_made: bool


@entry
def force_bids(rules: Rules, brains: Array, seed: int, first_number: int, contract: int, results: Array) -> None:
    """The forehand must play this contract in its longest suit, whatever it holds, and nobody may overcall."""
    table, players, score = local(Table), local(Players), local(Score)
    parts = rules.contracts[contract].parts
    main = main_parts(parts)
    for number in range(len(results)):
        own, second, third = hands_of(rules, seed, first_number + number)
        twelve = DECK ^ second ^ third
        trump = _longest(own, trump_choices(rules, contract))
        discard = best_discard(rules, brains[0], twelve, trump, aim_of(parts))
        impose(rules, table, (twelve ^ discard, second, third), 0, contract, trump)
        seat_club(players)
        play_for_score(rules, brains, table, players, score)
        result = results[number]
        result.hand, result.discard, result.trump, result.declarer_score = (
            twelve ^ discard,
            discard,
            trump,
            score.seats[0],
        )
        result.made, result.main_made = score.made_parts == parts, score.made_parts & main == main
