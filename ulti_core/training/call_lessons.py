"""Train robbing and doubling by playing each both ways on one deal, and train the reading of others' calls."""

from ulti_core.bots.club.doubling import Gains, doubling_features, is_first_raise, parts_to_double, settled_parts
from ulti_core.bots.club.offers import POINTS_A_UNIT
from ulti_core.bots.club.robbing import gain_of, robbing_features
from ulti_core.bots.club.traits import standing_value
from ulti_core.bots.network.brain import Features, logistic, output, row_of, summed
from ulti_core.bots.network.lanes import plus, spread
from ulti_core.bots.network.layout import Doubling, Robbing, Tells
from ulti_core.bots.options.knowledge import TALON, Knowledge, Placing, exchange_two, work_out
from ulti_core.bots.options.sampling import marriage_fit, placed_features
from ulti_core.bots.options.tells import conduct_features
from ulti_core.bots.table import Players, play_for_score
from ulti_core.kernel.cards import has
from ulti_core.kernel.codes import BID_PARTS, Move
from ulti_core.kernel.dice import Dice, roll
from ulti_core.kernel.jit import Array, compiled
from ulti_core.kernel.native import copy, local
from ulti_core.kernel.payment import Payment
from ulti_core.kernel.state import Rules, Table
from ulti_core.kernel.turns import action, apply_action, open_kontras
from ulti_core.training.descent import Trainer, push_features, push_output, teach_amount

_DOUBLING_WEIGHT = 0.2


@compiled
def _score_after(rules: Rules, brains: Array, table: Table, players: Players, kontras: int, last: int) -> int:
    """The score of the seat to act, if it doubles these parts and then takes this action."""
    branch, others, score = local(Table), local(Players), local(Payment)
    copy(branch, table)
    copy(others, players)
    for part in range(BID_PARTS):
        if has(kontras, part):
            apply_action(rules, branch, action(Move.KONTRA, part))
    apply_action(rules, branch, last)
    play_for_score(rules, brains, branch, others, score)
    return score.seats[table.board.turn]


@compiled
def learn_robbing(rules: Rules, brains: Array, trainer: Trainer, table: Table, players: Players) -> None:
    board, features, stake = table.board, local(Features), standing_value(rules, table.board)
    gain = _score_after(rules, brains, table, players, 0, action(Move.TAKE_TALON, 0))
    gain -= _score_after(rules, brains, table, players, 0, action(Move.PASS, 0))
    robbing_features(rules, board, table.seats[board.turn], features)
    sums = summed(trainer.brain, features)
    # High auctions have wild results; scaling by the stake keeps them from drowning the rest.
    error = (gain - gain_of(trainer.brain, sums, features, stake)) / POINTS_A_UNIT / (2 + (stake / 5) ** 2)
    gradient = push_output(trainer, sums, row_of(features, Robbing.gain), error)
    by_stake = push_output(trainer, sums, row_of(features, Robbing.gain_by_stake), error * stake / POINTS_A_UNIT)
    push_features(trainer, features, plus(gradient, by_stake))


@compiled
def learn_doubling(rules: Rules, brains: Array, trainer: Trainer, table: Table, players: Players) -> None:
    """Train `Doubling`: play out the bot's kontras, then again with each part added or dropped, and compare."""
    board, seat, features = table.board, table.seats[table.board.turn], local(Features)
    parts, (won, lost), done = open_kontras(rules, board, seat.number), settled_parts(board, seat), action(Move.DONE, 0)
    wanted = parts_to_double(rules, brains[0], board, seat, players.seats[seat.number].mind.seed, parts, local(Gains))
    usual = _score_after(rules, brains, table, players, wanted, done)
    doubling_features(rules, brains[0], board, seat, features)
    sums, gradient = summed(trainer.brain, features), spread(0.0)
    for part in range(BID_PARTS):
        if has(parts & ~(won | lost), part) and is_first_raise(board, seat, part):
            change = _score_after(rules, brains, table, players, wanted ^ 1 << part, done) - usual
            value = rules.contracts[board.contract].values[part]
            gain = (-change if has(wanted, part) else change) / value
            # A small part gets less weight: its kontra also changes the play of the large parts, which is noise.
            weight = _DOUBLING_WEIGHT * min(1.0, 3 * value / standing_value(rules, board))
            weight /= 1 + (seat.number == board.declarer)
            gradient = plus(gradient, teach_amount(trainer, sums, row_of(features, Doubling.gain, part), gain, weight))
    push_features(trainer, features, gradient)


@compiled
def _told(rules: Rules, trainer: Trainer, table: Table, known: Knowledge, placing: Placing, error: float) -> float:
    """The log-likelihood of the others' calls under a placing of the cards. A nonzero `error` also trains on it."""
    board, features, fit = table.board, local(Features), 0.0
    for seat in range(min(board.calls, 3)):
        if seat != board.turn:
            conduct_features(rules, board, seat, features)
            placed_features(rules, board, known, placing, seat, features)
            sums, row = summed(trainer.brain, features), row_of(features, Tells.fit)
            hand = placing.places[seat] | board.spent[seat]
            fit += output(trainer.brain, sums, row) + marriage_fit(rules, board, seat, hand)
            if error:
                push_features(trainer, features, push_output(trainer, sums, row, error))
    return fit


@compiled
def learn_tells(rules: Rules, trainer: Trainer, table: Table, dice: Dice) -> None:
    """Train `Tells` to tell the true deal from one a few swaps away, so that its fits are log-likelihoods."""
    known, true, false = local(Knowledge), local(Placing), local(Placing)
    work_out(rules, table.board, table.seats[table.board.turn], known)
    for seat in range(3):
        true.places[seat] = table.seats[seat].hand & known.hidden
    true.places[TALON] = table.talon & known.hidden
    copy(false, true)
    for _ in range(1 << roll(dice, 3)):
        exchange_two(known, dice, false)
    error = 1 - logistic(
        _told(rules, trainer, table, known, true, 0.0) - _told(rules, trainer, table, known, false, 0.0)
    )
    if error > 1e-3:
        _told(rules, trainer, table, known, true, error)
        _told(rules, trainer, table, known, false, -error)
