"""Play training deals with the slowly updated copy of the model, and train on the decisions in them."""

from ulti_core.bots.club.cardplay import CardScores, choices
from ulti_core.bots.club.player import weighs_conceding, weighs_robbing
from ulti_core.bots.club.traits import standing_value
from ulti_core.bots.table import Kind, Players, play_for_score, play_on_quickly, seat_all
from ulti_core.kernel.auction import can_be_overcalled
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.dice import Dice, any_of, chance, roll, seed_dice
from ulti_core.kernel.jit import Array, compiled, entry, inlined
from ulti_core.kernel.live import hands_of
from ulti_core.kernel.native import local
from ulti_core.kernel.payment import Payment
from ulti_core.kernel.state import Board, Rules, Table
from ulti_core.kernel.turns import action, apply_action, open_kontras, open_marriages, play_on, start
from ulti_core.solver.values import Solver
from ulti_core.training.bid_lessons import learn_bids
from ulti_core.training.call_lessons import learn_doubling, learn_robbing, learn_tells
from ulti_core.training.card_lessons import learn_card, pay_by_play, pay_by_solver
from ulti_core.training.descent import Trainer
from ulti_core.training.exploration import explore, has_offers

_PRACTICE = 4  # the stream number that keeps these dice apart from the deal's others
_IDLE_KONTRAS, _IDLE_CARDS = 40, 40  # one kontra and one card in this many are chosen at random
_ALWAYS_STUDIED = 14  # contracts of at least this value are always trained on
_SOLVER_FROM = 12  # cards played; earlier positions, and the game of 120, take it too long
_SOLVER_SHARE = 0.15


@compiled
def _sit_down(rules: Rules, seed: int, number: int, table: Table, players: Players, dice: Dice) -> None:
    start(rules, table, hands_of(rules, seed, number))
    seed_dice(dice, seed, number, _PRACTICE)
    seat_all(players, Kind.CLUB, seed, number)


@inlined
def _is_worth_study(rules: Rules, board: Board, dice: Dice, least: float) -> bool:
    """Decide at random whether to train on this deal. High contracts are rare and costly, so they are favoured."""
    return board.contract == NONE or chance(dice) < least + standing_value(rules, board) / _ALWAYS_STUDIED


@compiled
def _practise_bids(rules: Rules, brains: Array, trainer: Trainer, table: Table, players: Players, dice: Dice) -> None:
    board = table.board
    while board.phase < Phase.SPEAK:
        # Raising one's own bid comes up in every deal, and is seldom in doubt.
        is_routine = board.phase == Phase.CALL and not rules.one_round and roll(dice, 4) > 0
        if has_offers(rules, board, table.seats[board.turn]) and not is_routine:
            learn_bids(rules, brains, trainer, table, players, dice)
        explore(rules, brains, table, players, dice, 0.0)


@compiled
def _practise_calls(rules: Rules, brains: Array, trainer: Trainer, table: Table, players: Players, dice: Dice) -> None:
    board = table.board
    while board.phase < Phase.SPEAK:
        if board.calls and roll(dice, 3) == 0:
            learn_tells(rules, trainer, table, dice)
        if (
            weighs_robbing(rules, board, table.seats[board.turn])
            and can_be_overcalled(rules, board)
            and _is_worth_study(rules, board, dice, 0.1)
        ):
            learn_robbing(rules, brains, trainer, table, players)
        explore(rules, brains, table, players, dice, 0.0)
    if not _is_worth_study(rules, board, dice, 0.3):
        return
    while board.phase != Phase.OVER and (board.plays < 4 or board.phase == Phase.SPEAK):
        seat = table.seats[board.turn]
        parts = open_kontras(rules, board, seat.number) if board.phase == Phase.SPEAK else 0
        if roll(dice, 2) == 0:
            learn_tells(rules, trainer, table, dice)
        if parts and open_marriages(rules, board, seat) == (0, 0) and not weighs_conceding(rules, board):
            if board.kontras == 0 or board.kontra_seats[board.kontras - 1] != seat.number:
                learn_doubling(rules, brains, trainer, table, players)
            if roll(dice, _IDLE_KONTRAS) == 0:
                apply_action(rules, table, action(Move.KONTRA, any_of(dice, parts)))
        play_on_quickly(rules, brains, table, players, 1)


@compiled
def _practise_cards(
    rules: Rules, brains: Array, trainer: Trainer, solver: Solver, table: Table, players: Players, dice: Dice
) -> None:
    """Train card play on one deal. One deal in four has daring bids, so that rare contracts are played too."""
    board, pay, daring = table.board, local(CardScores), 0.5 * (roll(dice, 4) == 0)
    while board.phase < Phase.SPEAK:
        explore(rules, brains, table, players, dice, daring)
    if not _is_worth_study(rules, board, dice, 0.3):
        return
    while board.phase != Phase.OVER:
        cards = choices(rules, board, table.seats[board.turn]) if board.phase == Phase.PLAY else 0
        if cards & cards - 1:
            is_easy = (board.plays >= _SOLVER_FROM and not rules.full_count) or board.trump == NONE
            is_open = board.shown[0] and board.shown[1]
            if board.declarer != NONE and is_easy and (is_open or chance(dice) < _SOLVER_SHARE):
                pay_by_solver(rules, solver, table, cards, pay)
            else:
                pay_by_play(rules, brains, table, players, cards, pay)
            learn_card(rules, trainer, table, cards, pay)
        if cards and roll(dice, _IDLE_CARDS) == 0:
            play_on(rules, table, any_of(dice, cards))
        else:
            play_on_quickly(rules, brains, table, players, 1)


BIDS, CALLS, CARDS = range(3)


@entry
def practise(
    rules: Rules, brains: Array, trainer: Trainer, solver: Solver, subject: int, seed: int, deals: int
) -> None:
    """Train one subject on some deals. Subjects share no networks, so they can run in parallel and still repeat."""
    table, players, dice = local(Table), local(Players), local(Dice)
    for number in range(deals):
        _sit_down(rules, seed, number, table, players, dice)
        if subject == BIDS:
            _practise_bids(rules, brains, trainer, table, players, dice)
        elif subject == CALLS:
            _practise_calls(rules, brains, trainer, table, players, dice)
        else:
            _practise_cards(rules, brains, trainer, solver, table, players, dice)


@entry
def spar(rules: Rules, brains: Array, seed: int, gains: Array) -> None:
    """Fill `gains` with brain 0's score in each deal against two of brain 1, averaged over the three seats."""
    table, players, score = local(Table), local(Players), local(Payment)
    for number in range(len(gains)):
        gains[number] = 0.0
        for lone in range(4):
            start(rules, table, hands_of(rules, seed, number))
            seat_all(players, Kind.CLUB, seed, number)
            for seat in range(3):
                players.seats[seat].brain = seat != lone
            play_for_score(rules, brains, table, players, score)
            # The fourth table, all brain 1, is a baseline: it takes off what a ramsch costs everyone.
            gains[number] += (
                score.seats[lone] if lone < 3 else -(score.seats[0] + score.seats[1] + score.seats[2])
            ) / 3
