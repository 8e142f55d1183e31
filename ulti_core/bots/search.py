"""The `search` bot. It starts from what `club` thinks, and tries the options that are close on sampled deals."""

from ulti_core.bots.options.bench import Bench, Heat, Option
from ulti_core.bots.options.estimates import Estimates
from ulti_core.bots.options.menu import (
    CONCEDE,
    PASS,
    TAKE_TALON,
    arguments_of,
    candidates_of,
    estimates_of,
    options_of,
    speech,
)
from ulti_core.bots.options.open_cards import SOLVER_WEIGHT, open_card_scores
from ulti_core.game.cards import cards_in
from ulti_core.game.position import Position
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.codes import NONE, Move, Phase
from ulti_core.kernel.turns import action

# The effort is in counts, never by the clock, so that a decision repeats.
_HEATS = Heat(10, 72), Heat(5, 168), Heat(3, 288)
_DISCARDS = 8
_PRIOR_DEALS = 200  # what an estimate of the club bot is worth
_CLOSE, _CLOSE_BY_STAKE = 2.5, 0.15  # points behind the best estimate, within which an option is tried
_CARD_DEALS, _SOLVED_ONE_IN, _NODES = 288, 3, 60_000


def decide(position: Position, seed: int) -> int:
    _, board, seat = position
    moment = (int(each) for each in (seat.hand, board.calls, board.phase, board.played, board.kontras))
    bench, estimates = Bench(position, derive_seed(seed, *moment)), estimates_of(position, seed)
    options = _options(position, seed, estimates)
    best = max(options.values())
    stake = 0 if board.phase < Phase.TRUMP or board.contract == NONE else position.rules.ladder[board.contract].total
    close = {
        each: value
        for each, value in options.items()
        if best - value <= _CLOSE + _CLOSE_BY_STAKE * max(abs(best), stake)
    }
    chosen = bench.race(close, _HEATS, _PRIOR_DEALS)[0].actions[0]
    return _best_card(bench, int(estimates.cards)) if board.phase == Phase.PLAY and chosen != CONCEDE else chosen


def _options(position: Position, seed: int, estimates: Estimates) -> dict[Option, float]:
    board, legal = position.board, position.actions()
    if board.phase == Phase.TRUMP:
        suits = arguments_of(legal, Move.NAME_TRUMP)
        return {Option((action(Move.NAME_TRUMP, suit),)): estimates.by_trump[suit] for suit in suits}
    if estimates.robs_or_passes:
        return {Option((PASS,)): 0.0} | ({Option((TAKE_TALON,)): estimates.robbing} if TAKE_TALON in legal else {})
    if board.phase < Phase.TRUMP:
        return options_of(candidates_of(position, seed, _DISCARDS, every_bid=False))
    if estimates.conceding:
        return {Option((CONCEDE,)): estimates.conceding, Option((estimates.playing_on,)): 0.0}
    if board.phase == Phase.PLAY or arguments_of(legal, Move.ANNOUNCE):
        return {Option((estimates.playing_on,)): 0.0}
    gains = {part: float(estimates.kontras.by_part[part]) for part in arguments_of(legal, Move.KONTRA)}
    wanted = {part for part, gain in gains.items() if gain > 0}
    return {speech(sorted(wanted)): 0.0} | {speech(sorted(wanted ^ {part})): -abs(gain) for part, gain in gains.items()}


def _best_card(bench: Bench, on_offer: int) -> int:
    cards = cards_in(on_offer)
    options = [Option((action(Move.PLAY, card),)) for card in cards]
    if len(options) == 1:
        return options[0].actions[0]
    worlds = bench.draw(_CARD_DEALS)
    values = (1 - SOLVER_WEIGHT) * bench.play(options, worlds)["score"].mean(axis=1)
    if bench.position.board.declarer != NONE:
        values += SOLVER_WEIGHT * open_card_scores(bench.position, cards, worlds[::_SOLVED_ONE_IN], _NODES).mean(axis=1)
    return options[int(values.argmax())].actions[0]
