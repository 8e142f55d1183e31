"""Fit the model by self-play, round by round. The same seed gives the same model.

The trainer's weights chase the best answer to the model, and the model follows them slowly. So self-play settles
where a model that jumped to its last answer would go round in circles.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ulti_core.analysis.fitted import FITTED_ON, PRICE_RANGE, SCALED_PRICES
from ulti_core.bots.network import model
from ulti_core.bots.network.lanes import WIDTH
from ulti_core.bots.network.layout import ROWS
from ulti_core.game.seeds import derive_seed
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet
from ulti_core.rules.library import extend, shipped
from ulti_core.solver.values import Solver
from ulti_core.training.descent import Trainer
from ulti_core.training.practice import BIDS, CALLS, CARDS, practise, spar

ROUNDS = {90: 15, 120: 4}  # of the shipped models, by card points
_RULE_SETS = 40  # in a step
_SHARES = {BIDS: 1.0, CALLS: 1.9, CARDS: 1.3}  # each subject's deals, as a multiple of `Course.deals`
_FIRST_RATE, _LAST_RATE = 0.35, 0.02
_MEMORY = 0.97  # how much of its past gradients a row keeps from step to step
_SLOWEST_PULL = 0.03  # the least share of the way that the model moves toward the trainer in a step


@dataclass(frozen=True)
class Course:
    card_points: int
    seed: int
    rounds: int
    steps: int = 50  # in a round; after each, the model moves
    deals: int = 12_000  # in a step
    sparring_deals: int = 20_000


class Round(NamedTuple):
    number: int
    gain: float  # points a deal over the previous round's model
    margin: float  # half the width of its 95% interval
    weights: Array


def _rule_sets(card_points: int, random: Random) -> Iterator[RuleSet]:
    """Yield rule sets to train on: mostly shipped ones, some varied so that the model follows house rules.

    `analysis.fitted` tells users when they go beyond these, so keep it in step.
    """
    while True:
        rules = shipped(random.choice(FITTED_ON[card_points]))
        if random.random() < 0.85:
            yield rules
            continue
        values = rules.tables()["values"]
        changes: dict[str, Any] = {
            "values": {
                key: max(1, round(values[key] * random.uniform(*PRICE_RANGE)))
                for key in random.sample(SCALED_PRICES, 4)
            },
            "play": {"must_beat": rules.options.play.must_beat != (random.random() < 0.25)},
            "kontra": {"ceiling": random.choice([1, 4, 4])},
            "silent": dict.fromkeys(random.sample(["durchmars", "four_aces", "four_tens"], 1), 2),
        }
        if random.random() < 0.3:
            all_pass = random.choice(["ramsch", "forehand_pays"])
            changes["auction"] = {"opener_may_pass": True, "all_pass": all_pass, "all_pass_cost": random.randrange(3)}
        if random.random() < 0.15 and not rules.options.contracts.ladder:
            style = "robbing" if card_points == 120 else "one_round"
            changes["auction"] = {"style": style, "hand_game": False}
        if card_points == 120 and random.random() < 0.3:
            changes["contracts"] = {"no_trump": True}
        yield extend(rules, "house", changes)


def fit(course: Course) -> Iterator[Round]:
    trainer, solver, brains = Trainer.new(), Solver.new(), model.new_brains(2)
    trained = np.frombuffer(trainer, np.float32, ROWS * WIDTH).reshape(ROWS, WIDTH)  # type: ignore[call-overload]
    weights, squares = np.zeros_like(trained), np.asarray(trainer.squares)
    rule_sets, last_step = _rule_sets(course.card_points, Random(course.seed)), course.rounds * course.steps

    def study(subject: int, lessons: list[tuple[RuleSet, int]]) -> None:
        deals = round(course.deals * _SHARES[subject] / _RULE_SETS)
        for rules, seed in lessons:
            practise(rules.kernel, brains, trainer, solver, subject, derive_seed(seed, subject), deals)

    with ThreadPoolExecutor(len(_SHARES)) as pool:
        for step in range(1, last_step + 1):
            trainer.rate = _FIRST_RATE + (_LAST_RATE - _FIRST_RATE) * step / last_step
            lessons = [(next(rule_sets), derive_seed(course.seed, step, each)) for each in range(_RULE_SETS)]
            list(pool.map(study, _SHARES, [lessons] * len(_SHARES)))
            squares[squares > 1] = np.maximum(1, _MEMORY * squares[squares > 1])
            weights += np.float32(max(_SLOWEST_PULL, 8 / (step + 7))) * (trained - weights)
            model.set_weights(brains, 0, weights)
            if step % course.steps == 0:
                gains = np.zeros(course.sparring_deals)
                main_rules = shipped("ulti120" if course.card_points == 120 else "rablo")
                spar(main_rules.kernel, brains, derive_seed(course.seed, step), gains)
                model.set_weights(brains, 1, weights)
                margin = 1.96 * gains.std() / len(gains) ** 0.5
                yield Round(step // course.steps, float(gains.mean()), float(margin), weights.copy())
