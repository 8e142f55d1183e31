"""Measure what a bot loses at each decision against the best option found: a one-step best response.

At each decision of the bot's own deals, every option is raced on deals that fit what the seat knows. The winner
is then compared with the bot's choice on a fresh sample, since a winner looks better than it is.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from ulti_core.analysis.decisions import DECISIONS, decision_at
from ulti_core.analysis.duel import OwnBot, ask
from ulti_core.bots.options.bench import CLUB_BOTS, RANDOM_BOTS, Bench, Option
from ulti_core.bots.options.menu import CONCEDE, DONE, candidates_of, options_of, speeches
from ulti_core.bots.seating import Bot, decide
from ulti_core.bots.table import Kind
from ulti_core.game.actions import from_number
from ulti_core.game.game import Game
from ulti_core.game.position import Position
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.codes import Move, Phase
from ulti_core.kernel.jit import Array
from ulti_core.kernel.turns import split_action
from ulti_core.rules import RuleSet

LEAK = np.dtype([("decisions", np.int32), ("gain", np.float64)])
_PRICE, _MOST_DEALS, _CONTRACT_DEALS = 0.0001, 768, 192  # of a race
_SCORING_DEALS = 240
# The club bot's estimates only help the first heats: they are worth a few deals, and no option starts far behind.
_PRIOR_DEALS, _FURTHEST_BEHIND = 24, 3.0
_HEAD_START = 6.0  # points for the bot's own choice in that prior, so that another option must win clearly


def leaks(rules: RuleSet, bot: Bot | OwnBot, seed: int, start: int, stop: int) -> Array:
    """A `LEAK` for each of these deals and each kind of decision, added up over the three seats."""
    found = np.zeros((stop - start, len(DECISIONS)), LEAK)
    company = RANDOM_BOTS if bot.kind == Kind.RANDOM else CLUB_BOTS
    for row, number in enumerate(range(start, stop)):
        for step, (position, own) in enumerate(_decisions(rules, bot, seed, number)):
            bench = Bench(position, derive_seed(seed, number, step), company)
            for kind, options in _options(bench, own):
                if len(options) > 1:
                    best = bench.race(options, _PRICE, _MOST_DEALS, _PRIOR_DEALS)[0]
                    leak = found[row, DECISIONS.index(kind)]
                    leak["decisions"] += 1
                    leak["gain"] += 0 if best == own else bench.gains(best, own, _SCORING_DEALS).mean()
    return found


def _decisions(rules: RuleSet, bot: Bot | OwnBot, seed: int, number: int) -> Iterator[tuple[Position, Option]]:
    """Yield the decisions of a deal that the bot plays in all seats. A discard with its bid, or a speech, is one."""
    game, own_seed = Game(rules, seed=seed, number=number), derive_seed(seed, number)
    while not game.is_over:
        position, actions = Position.at(rules, game.table), list[int]()
        while (
            not actions
            or game.table.board.phase == Phase.BID
            or split_action(actions[-1])[0] in (Move.ANNOUNCE, Move.KONTRA)
        ):
            if isinstance(bot, OwnBot):
                actions.append(ask(bot, game, number))
            else:
                actions.append(decide(bot.kind, Position.at(rules, game.table), own_seed))
                game.apply(from_number(rules, actions[-1]))
        yield position, Option(tuple(actions))


def _options(bench: Bench, own: Option) -> Iterator[tuple[str, dict[Option, float]]]:
    """The kinds of decision that a position holds, each with its options. The bot's own comes first."""
    rules, board, seat = bench.position
    legal = bench.position.actions()

    def beside_own(options: Iterable[Option]) -> dict[Option, float]:
        return {own: 0.0} | {each: -_HEAD_START for each in options if each != own}

    singles = [Option((each,)) for each in legal if each != CONCEDE]
    if own.actions[-1] == CONCEDE:
        yield "concede", beside_own([Option((DONE,))] if board.phase == Phase.SPEAK else singles)
    elif board.phase == Phase.DISCARD and not rules.kernel.one_round:
        yield decision_at(bench.position), _bids(bench, own)
    elif board.phase == Phase.SPEAK:
        marriages = tuple(each for each in own.actions if split_action(each)[0] == Move.ANNOUNCE)
        yield "rekontra" if seat.number == board.declarer else "kontra", beside_own(speeches(legal, marriages))
    else:
        yield decision_at(bench.position), beside_own(singles)
    is_last_chance = board.phase == Phase.PLAY or (rules.kernel.forehand_leads and seat.number != 0)
    if CONCEDE in legal and own.actions[-1] != CONCEDE and is_last_chance:
        yield "concede", beside_own([Option((CONCEDE,))])


def _bids(bench: Bench, own: Option) -> dict[Option, float]:
    """The options for a discard and bid: race each contract, then give all discards for the best two and its own."""
    estimates = options_of(candidates_of(bench.position, 0))
    best = max(estimates.values())
    by_call: dict[int, dict[Option, float]] = {}
    for option, estimate in estimates.items():
        by_call.setdefault(option.actions[-1], {})[option] = max(estimate - best, -_FURTHEST_BEHIND)
    likeliest = dict(each for options in by_call.values() for each in list(options.items())[:2])
    winners = bench.race(likeliest, _PRICE, _CONTRACT_DEALS, _PRIOR_DEALS)
    calls = [*list(dict.fromkeys(each.actions[-1] for each in winners))[:2], own.actions[-1]]
    options = {each: estimate for call in calls for each, estimate in by_call[call].items()}
    return {own: 0.0} | options | dict.fromkeys(winners[:4], 0.0) | {own: _HEAD_START}
