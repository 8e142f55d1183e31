"""Play deals with the teacher's model, and give the pupil its lessons from them."""

from ulti_core.bots.club.cardplay import Appeal, choices
from ulti_core.bots.club.player import may_choose_to_pass, way_to_bid
from ulti_core.bots.club.traits import rivals_of
from ulti_core.bots.table import Players, play_for_score, play_on_quickly, seat_club
from ulti_core.kernel.codes import NONE, PARTS, Ending, Move, Phase
from ulti_core.kernel.dice import Dice, any_of, chance, roll, seed_dice
from ulti_core.kernel.jit import Array, compiled, entry
from ulti_core.kernel.live import hands_of
from ulti_core.kernel.native import local
from ulti_core.kernel.payment import Score
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import action, apply_action, play_on, start
from ulti_core.solver.values import Solver
from ulti_core.training.auction_lessons import (
    Moments,
    learn_call,
    learn_hand,
    learn_kontras,
    learn_tells,
    watch_speech,
)
from ulti_core.training.card_lessons import learn_card, pay_by_play, pay_by_solver
from ulti_core.training.descent import Pupil

_SCHOOL = 4  # the purpose of the school's dice
_STRONGEST_WHIM = 1.3
# One in so many.
_IDLE_BIDS, _IDLE_DISCARDS, _IDLE_CARDS = 8, 6, 40
_SOLVER_FROM = 12  # cards played; earlier positions take it too long


@compiled
def _sit_down(rules: Rules, seed: int, number: int, table: Table, players: Players, dice: Dice, whims: bool) -> None:
    start(rules, table, hands_of(rules, seed, number))
    seed_dice(dice, seed, number, _SCHOOL)
    seat_club(players)
    for seat in range(3 * whims):
        whim, strength = players.seats[seat].mind.whim, _STRONGEST_WHIM * chance(dice)
        whim.is_set = True
        for part in range(PARTS):
            whim.for_part[part] = strength * (2 * chance(dice) - 1)


@compiled
def _explore(rules: Rules, brains: Array, table: Table, players: Players, dice: Dice) -> None:
    """One action, now and then a needless bid or a discard with one card changed."""
    board, seat = table.board, table.seats[table.board.turn]
    if may_choose_to_pass(rules, board) and roll(dice, _IDLE_BIDS * (1 + board.bids) // 2) == 0:
        bid = way_to_bid(rules, brains[0], board, seat, players.seats[seat.number].mind)[0]
        if bid != NONE:
            apply_action(rules, table, bid)
            return
    if board.phase == Phase.DISCARD and roll(dice, _IDLE_DISCARDS) == 0:
        cards = seat.hand & ~rules.barred_discards
        first = 1 << any_of(dice, cards)
        apply_action(rules, table, action(Move.DISCARD, first | 1 << any_of(dice, cards ^ first)))
        return
    play_on_quickly(rules, brains, table, players, 1)


@entry
def study_auctions(rules: Rules, brains: Array, pupil: Pupil, seed: int, deals: int, rate: float) -> None:
    """Two deals in three have whims, and teach what hands make. The others are played in earnest."""
    table, players, dice, moments = local(Table), local(Players), local(Dice), local(Moments)
    board = table.board
    for number in range(deals):
        whims = number % 3 > 0
        _sit_down(rules, seed, number, table, players, dice, whims)
        rivals, moments.count = (0, 0), 0
        while board.phase < Phase.SPEAK:
            bids, said = board.bids, rivals_of(rules, board, board.turn)
            if whims:
                _explore(rules, brains, table, players, dice)
            else:
                if may_choose_to_pass(rules, board):
                    learn_call(rules, brains, pupil, table, players, rate)
                play_on_quickly(rules, brains, table, players, 1)
            rivals = said if board.bids > bids else rivals
        # Defenders learn mostly from earnest bids, or they would trust none.
        teaches_defence = board.declarer != NONE and (not whims or number % 15 == 1)
        while board.phase != Phase.OVER:
            if teaches_defence and board.phase == Phase.SPEAK:
                watch_speech(rules, table, dice, moments)
            if teaches_defence and board.phase == Phase.PLAY and board.plays <= 3 and board.plays == number // 3 % 4:
                learn_tells(rules, pupil, table, dice, rate)
                learn_tells(rules, pupil, table, dice, rate)
            play_on_quickly(rules, brains, table, players, 1 if board.plays <= 3 else -1)
        if board.declarer != NONE and board.ending != Ending.CONCEDED:
            learn_hand(rules, pupil, table, rivals, rate)
            learn_kontras(rules, pupil, table, moments, rate)


@entry
def study_cards(
    rules: Rules,
    brains: Array,
    pupil: Pupil,
    solver: Solver,
    seed: int,
    deals: int,
    rate: float,
    solver_share: float,
) -> None:
    """Half the deals have whims, so that rare contracts are played too."""
    table, players, dice, pay = local(Table), local(Players), local(Dice), local(Appeal)
    board = table.board
    for number in range(deals):
        _sit_down(rules, seed, number, table, players, dice, number % 2 == 1)
        while board.phase != Phase.OVER:
            cards = choices(rules, board, table.seats[board.turn]) if board.phase == Phase.PLAY else 0
            if cards & cards - 1:
                easy = board.plays >= _SOLVER_FROM or board.trump == NONE
                is_open = board.shown[0] and board.shown[1]
                if board.declarer != NONE and easy and (is_open or chance(dice) < solver_share):
                    pay_by_solver(rules, solver, table, cards, pay)
                else:
                    pay_by_play(rules, brains, table, players, cards, pay)
                learn_card(rules, pupil, table, cards, pay, rate)
            if cards and roll(dice, _IDLE_CARDS) == 0:
                play_on(rules, table, any_of(dice, cards))
            else:
                play_on_quickly(rules, brains, table, players, 1)


@entry
def spar(rules: Rules, brains: Array, seed: int, gains: Array) -> None:
    """What brain 1 gains in each deal over brain 0, alone against two of that, averaged over the seats."""
    table, players, score = local(Table), local(Players), local(Score)
    for number in range(len(gains)):
        gains[number] = 0.0
        for lone in range(4):
            start(rules, table, hands_of(rules, seed, number))
            seat_club(players)
            if lone < 3:
                players.seats[lone].brain = 1
            play_for_score(rules, brains, table, players, score)
            # The fourth table takes off what a ramsch costs everyone.
            gains[number] += (
                score.seats[lone] if lone < 3 else -(score.seats[0] + score.seats[1] + score.seats[2])
            ) / 3
