"""Train card play: try every card on offer, and move the choice toward those that scored best."""

from ulti_core.bots.club.cardplay import CardScores, card_features, outlook_of, rate_cards, situation_features
from ulti_core.bots.network.brain import Features, rough_exp, row_of, summed
from ulti_core.bots.network.lanes import plus, spread
from ulti_core.bots.network.layout import Cards
from ulti_core.bots.table import Players, play_for_score
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import NONE
from ulti_core.kernel.jit import Array, compiled
from ulti_core.kernel.native import copy, local
from ulti_core.kernel.payment import Payment
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import play_on
from ulti_core.solver.payoffs import Aim
from ulti_core.solver.values import CardValues, Solver, prepare, value_cards
from ulti_core.training.descent import Trainer, push_features, push_output

# A card that is this much worse, in units of the contract's value, is played e times less often.
TEMPERATURE = 0.04
_RAMSCH_STAKE = 30


@compiled
def pay_by_play(rules: Rules, brains: Array, table: Table, players: Players, cards: int, pay: CardScores) -> None:
    """Store in `pay` each card's score for its player, scaled by the stake, if the bots play on from it."""
    board, branch, score = table.board, local(Table), local(Payment)
    stake = _RAMSCH_STAKE if board.declarer == NONE else rules.contracts[board.contract].total + 1
    for card in range(32):
        if has(cards, card):
            copy(branch, table)
            play_on(rules, branch, card)
            play_for_score(rules, brains, branch, players, score)
            pay.by_card[card] = score.seats[board.turn] / stake / (2 if board.turn == board.declarer else 1)


@compiled
def pay_by_solver(rules: Rules, solver: Solver, table: Table, cards: int, pay: CardScores) -> None:
    """Like `pay_by_play`, but everyone plays on perfectly with open cards."""
    board, found = table.board, local(CardValues)
    prepare(solver, rules, table, Aim.PAYMENT, 0)
    value_cards(solver, table, cards, found)
    stake = 2 * (rules.contracts[board.contract].total + 1) * (1 if board.turn == board.declarer else -1)
    for card in range(32):
        if has(cards, card):
            pay.by_card[card] = found.values[card] / stake


@compiled
def learn_card(rules: Rules, trainer: Trainer, table: Table, cards: int, pay: CardScores) -> None:
    """Take a policy-gradient step for the softmax choice of a card, with an entropy bonus of `TEMPERATURE`."""
    board, seat = table.board, table.seats[table.board.turn]
    appeal, shares = local(CardScores), local(CardScores)
    best = rate_cards(rules, trainer.brain, board, seat, cards, appeal)
    top = appeal.by_card[best]
    whole = mean = 0.0
    for card in range(32):
        if has(cards, card):
            shares.by_card[card] = rough_exp(appeal.by_card[card] - top)
            pay.by_card[card] -= TEMPERATURE * (appeal.by_card[card] - top)
            whole += shares.by_card[card]
            mean += shares.by_card[card] * pay.by_card[card]
    situation, own, outlook = local(Features), local(Features), outlook_of(board, seat)
    situation_features(rules, board, seat, outlook, situation)
    common, common_gradient = summed(trainer.brain, situation), spread(0.0)
    for card in range(32):
        if has(cards, card):
            own.first_row, own.count = situation.first_row, 0
            card_features(rules, board, seat, outlook, card, own)
            error = shares.by_card[card] / whole * (pay.by_card[card] - mean / whole)
            gradient = push_output(
                trainer, plus(common, summed(trainer.brain, own)), row_of(own, Cards.appeal), 4 * error
            )
            push_features(trainer, own, gradient)
            common_gradient = plus(common_gradient, gradient)
    push_features(trainer, situation, common_gradient)
