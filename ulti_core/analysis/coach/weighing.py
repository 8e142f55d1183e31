"""Choose among options on one sample of deals, and measure them on another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ulti_core.analysis.coach.choices import Choice, stand_in
from ulti_core.analysis.coach.refusals import Refusal
from ulti_core.bots.options.bench import PEOPLE, Bench, Option, at_worse_table
from ulti_core.bots.options.menu import DONE
from ulti_core.bots.options.open_cards import SOLVER_WEIGHT, open_card_scores
from ulti_core.bots.options.race import is_worth_trying
from ulti_core.bots.options.sampling import World
from ulti_core.game.cards import cards_in
from ulti_core.game.position import Position
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.codes import NONE, Move, Part, Phase, Said
from ulti_core.kernel.jit import Array
from ulti_core.kernel.state import Table
from ulti_core.kernel.tricks import legal_cards
from ulti_core.kernel.turns import action, split_action

FEWEST_DEALS = 50
_Z = 2.0  # for 95%, from a few dozen blocks or more
_LONGEST_BLOCK, _LEAST_BLOCKS = 24, 24  # neighbouring deals are alike, so errors are taken over blocks of them
_RACED_FROM = 9  # with fewer choices than this, all are played on one sample instead of raced
_PRIOR_DEALS = 100  # the weight of the club bot's estimate, in deals
_PRICE_OF_A_SAMPLE = 0.1  # in points; a trial's price is this divided by the final sample's size
_FEWER_IN_A_RACE, _FEWER_AT_A_GLANCE = 3, 10  # a race and a first look get this many times fewer deals
_ENTRANTS, _VARIANTS_OF_FIRST, _VARIANTS = 60, 20, 5  # in all, under the likeliest heading, and under each other
_PLAYABLE_VARIANTS, _BLOCKING_TEST_DEALS, _NO_HOPE = 12, 96, 0.15
_BY_WORTH, _FEWER_FOR_PLAYABLE = 3, 16  # bids shown as what the cards can play, and how many times fewer deals they get
_PILOT_SPEECHES = 3
_SOLVED_ONE_IN, _NODES_A_DEAL = 6, 300
_HALF_TRUSTED = 12  # with only so many deals solved, the solver has half its usual weight


class Estimate(NamedTuple):
    mean: float
    margin: float  # half the width of its 95% interval


class Sample(NamedTuple):
    """Some choices, each played on the same deals."""

    choices: list[Choice]
    worlds: Array
    trials: Array
    tried: list[Option]  # how each was played
    terms: list[Array]  # each has a row of scores for each choice; the rows' means add up to its points

    def points(self, choice: Choice, over: Choice | None = None) -> Estimate:
        rows = [
            term[self.choices.index(choice)] - (term[self.choices.index(over)] if over else 0) for term in self.terms
        ]
        return Estimate(sum(float(row.mean()) for row in rows), sum(map(margin_of, rows)))

    def trials_of(self, choice: Choice) -> Array:
        trials: Array = self.trials[self.choices.index(choice)]
        return trials

    def best_first(self) -> list[Choice]:
        means = sum(term.mean(axis=1) for term in self.terms)
        return [self.choices[place] for place in np.argsort(np.negative(means), kind="stable")]


class ForkedBench(Bench):
    """A bench over several positions with the same hidden cards. An option's first action and trumps pick one."""

    def __init__(self, positions: dict[tuple[int, int], Position]) -> None:
        first = next(iter(positions.values()))
        super().__init__(first, seed_of(first), PEOPLE)
        self.positions = positions

    def _start_of(self, option: Option) -> tuple[Position, Option]:
        """The position that an option leads to, and the rest of the option from there."""
        return self.positions[option.actions[0], option.trump], option._replace(actions=option.actions[1:])

    def play(self, options: Sequence[Option], worlds: Array) -> Array:
        starts = map(self._start_of, options)
        return np.vstack([Bench(position, 0, PEOPLE).play([rest], worlds) for position, rest in starts])

    def finish(self, option: Option, world: World) -> Table:
        position, rest = self._start_of(option)
        return Bench(position, 0, PEOPLE).finish(rest, world)


def margin_of(values: Array) -> float:
    """Half the width of the 95% interval of a sample's mean."""
    size = min(max(len(values) // _LEAST_BLOCKS, 1), _LONGEST_BLOCK)
    blocks = values[: len(values) // size * size].reshape(-1, size).mean(axis=1)
    return float(_Z * blocks.std(ddof=1) / len(blocks) ** 0.5) if len(blocks) > 1 else 0.0


def require_samples(deals: int) -> None:
    if deals < FEWEST_DEALS:
        raise Refusal("too_few_samples", least=FEWEST_DEALS)


def seed_of(position: Position) -> int:
    """A seed derived from the position, so that the same position always gets the same deals."""
    _, board, seat = position
    return derive_seed("coach", *map(int, (seat.hand, board.calls, board.phase, board.played, board.kontras)))


def bench_for(position: Position, cores: int = 1) -> Bench:
    return Bench(position, seed_of(position), PEOPLE, cores)


def by_heading(choices: list[Choice]) -> list[list[Choice]]:
    groups: dict[int, list[Choice]] = {}
    for choice in choices:
        groups.setdefault(choice.heading, []).append(choice)
    return list(groups.values())


def _richest(choices: list[Choice]) -> list[list[Choice]]:
    """Group the bids that are not ruled out by heading, ordered by the club bot's expected score if they stand."""
    return by_heading(
        sorted((each for each in choices if each.is_bid and not each.ruled_out), key=lambda each: -each.worth)
    )


def playable(bench: Bench, choices: list[Choice], shown: list[Choice], deals: int) -> list[Choice]:
    """For the most valuable bids and those shown, the variant that scores best if the bid is left to be played."""
    headings = {each.heading for each in shown}
    groups = [
        group[:_PLAYABLE_VARIANTS]
        for place, group in enumerate(_richest(choices))
        if place < _BY_WORTH or group[0].heading in headings
    ]
    worlds = bench.draw(max(deals // _FEWER_FOR_PLAYABLE, 8) if groups else 0)

    def best_of(group: list[Choice]) -> Choice:
        return group[int(_unopposed(bench, group, worlds)["undoubled_score"].sum(axis=1).argmax())]

    return list(map(best_of, groups))


def _unopposed(bench: Bench, bids: list[Choice], worlds: Array) -> Array:
    return bench.play([each.option._replace(unopposed=True, must_stand=True) for each in bids], worlds)


def split_blocking(bench: Bench, best_first: list[Choice], sound: int = 1) -> tuple[list[Choice], list[Choice]]:
    """Split a ranking into the blocking bids ahead of its first `sound` other headings, and the rest.

    Such a bid adds a hopeless part to a contract that wins all the same, only to be out of the others' reach.
    """
    blocking = list[Choice]()
    for place, (leader, *_) in enumerate(by_heading(best_first)):
        if place - len(blocking) < sound and _blocks(bench, leader):
            blocking.append(leader)
    rest = [each for each in best_first if each.heading not in {leader.heading for leader in blocking}]
    return (blocking, rest) if rest else ([], best_first)


def _blocks(bench: Bench, choice: Choice) -> bool:
    if not choice.is_bid or bench.position.board.phase >= Phase.TRUMP:
        return False
    if len(parts := bench.position.rules.ladder[choice.contract].values.keys() - {Part.PARTI}) < 2:
        return False
    (trials,) = _unopposed(bench, [choice], bench.draw(_BLOCKING_TEST_DEALS))
    has_hopeless_part = any((trials["made_parts"] >> part & 1).mean() < _NO_HOPE for part in parts)
    return has_hopeless_part and trials["undoubled_score"].mean() > 0


def ranked(bench: Bench, choices: list[Choice], deals: int) -> list[Choice]:
    """Rank the choices, best first. Of many bids and discards, only those that the club bot likes are tried."""
    if len({_as_tried(bench.position, each.option) for each in choices}) == 1:
        return choices
    if bench.position.board.phase >= Phase.TRUMP or len(choices) < _RACED_FROM:
        return _few_ranked(bench, choices, deals)
    first, *others = by_heading(sorted(choices, key=lambda each: -each.prior))
    entrants = [*first[:_VARIANTS_OF_FIRST], *(each for group in others for each in group[:_VARIANTS])][:_ENTRANTS]
    by_option = {each.option: each for each in (*entrants, *(group[0] for group in _richest(choices)[:_BY_WORTH]))}
    priors = {option: each.prior for option, each in by_option.items()}
    survivors = bench.race(priors, _PRICE_OF_A_SAMPLE / deals, deals // _FEWER_IN_A_RACE, _PRIOR_DEALS)
    return list(dict.fromkeys([*map(by_option.__getitem__, survivors), *sorted(choices, key=lambda each: -each.prior)]))


def _few_ranked(bench: Bench, choices: list[Choice], deals: int) -> list[Choice]:
    """Rank a few choices on a small sample, then measure those that are still in doubt on a larger one."""
    glance = measure(bench, choices, few := max(deals // _FEWER_AT_A_GLANCE, FEWEST_DEALS))
    leader, *others = glance.best_first()

    def is_in_doubt(choice: Choice) -> bool:
        gap, margin = glance.points(leader, over=choice)
        return bool(margin and is_worth_trying(gap, few * (margin / _Z) ** 2, few, _PRICE_OF_A_SAMPLE / deals))

    close = [each for each in choices if each == leader or is_in_doubt(each)]
    best = measure(bench, close, deals // 2).best_first() if len(close) > 1 else close
    return best + [each for each in others if each not in close]


def measure(bench: Bench, choices: list[Choice], deals: int) -> Sample:
    """Play every choice on the same fresh deals. Cards that are as good as each other are played only once."""
    options = [each.raised or _as_tried(bench.position, each.option) for each in choices]
    worlds = bench.draw(deals)
    distinct = list(dict.fromkeys(options))
    whole = _with_a_good_card(bench, distinct, deals)
    trials = bench.play(whole, worlds)
    for choice in choices:
        if choice.raised:
            # The seat gets to raise only in the deals in which the others pass.
            row = trials[distinct.index(choice.raised)]
            plain = bench.play([choice.option._replace(stays=True)], worlds)[0]
            row["stood"] = False
            row[~plain["stood"]] = plain[~plain["stood"]]
    terms = [at_worse_table(trials).astype(float)]
    if bench.position.board.phase == Phase.PLAY and bench.position.board.declarer != NONE:
        terms = _blended(bench.position, distinct, worlds, terms[0])
    rows = [distinct.index(each) for each in options]
    return Sample(choices, worlds, trials[rows], [whole[row] for row in rows], [term[rows] for term in terms])


def _as_tried(position: Position, option: Option) -> Option:
    move, card = split_action(option.actions[0])
    return Option((action(Move.PLAY, stand_in(position, card)),)) if move == Move.PLAY else option


def _with_a_good_card(bench: Bench, options: list[Option], deals: int) -> list[Option]:
    """Where kontras go with a card, add the same good card to each option, so that only the words differ."""
    rules, board, seat = bench.position
    if board.phase != Phase.SPEAK or rules.kernel.said != Said.WITH_FIRST_CARD or board.plays >= 3:
        return options

    def followed_by(option: Option, card: int) -> Option:
        return option if option.actions[-1] != DONE else Option((*option.actions, action(Move.PLAY, card)))

    cards = cards_in(legal_cards(rules.kernel, board, seat))
    pilots = [followed_by(each, card) for card in cards for each in options[:_PILOT_SPEECHES]]
    scores = at_worse_table(bench.play(pilots, bench.draw(deals // _PILOT_SPEECHES)))
    best = cards[scores.reshape(len(cards), -1).sum(axis=1).argmax()]
    return [followed_by(each, best) for each in options]


def _blended(position: Position, options: list[Option], worlds: Array, played: Array) -> list[Array]:
    """Blend the solver's values into each card's gap from the best card. The best keeps its play-out score."""
    moves = [split_action(each.actions[0]) for each in options]
    rows = [row for row, (move, _) in enumerate(moves) if move == Move.PLAY]
    if len(rows) < 2:
        return [played]
    cards, nodes = [moves[row][1] for row in rows], _NODES_A_DEAL * len(worlds)
    solved = open_card_scores(position, cards, worlds[::_SOLVED_ONE_IN], nodes)
    best, count = played[rows].mean(axis=1).argmax(), solved.shape[1]
    weight, gaps = SOLVER_WEIGHT * (count - 1) / (count + _HALF_TRUSTED), np.zeros((len(options), count))
    played[rows] += weight * (played[rows[best]] - played[rows])
    gaps[rows] = weight * (solved - solved[best])
    return [played, gaps]
