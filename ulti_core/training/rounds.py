"""The fit, round by round, until a round gains nothing. The same seed gives the same model."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Any, NamedTuple

import numpy as np

from ulti_core.analysis.selfplay import derive_seed
from ulti_core.bots import model
from ulti_core.bots.brain import ROWS
from ulti_core.kernel.jit import Array
from ulti_core.rules import RuleSet
from ulti_core.rules.library import extend, shipped
from ulti_core.solver.values import Solver
from ulti_core.training.descent import Pupil
from ulti_core.training.school import spar, study_auctions, study_cards

_TERMS = 10  # times in a round that the pupil becomes the teacher
_CLASSES = 20  # rule sets in a term
_FIRST_RATE, _RATE_DECAY = 0.6, 0.7
_MEMORY = 0.5  # how much of its past gradients a row keeps from term to term
_TARIFF = ("parti", "40-100", "20-100", "ulti", "negyasz", "durchmars", "betli", "schneider", "schwarz")


@dataclass(frozen=True)
class Course:
    card_points: int
    seed: int = 0
    deals: int = 1_200_000  # a round, for the auction; card play gets a fifth as many
    sparring_deals: int = 50_000
    solver_share: float = 0.15


class Round(NamedTuple):
    number: int
    gain: float  # points a deal over the previous round's model
    margin: float  # of its 95% interval
    weights: Array


def _rule_sets(card_points: int, random: Random) -> Iterator[RuleSet]:
    """Mostly the shipped sets, and some with other tariffs and customs, so that the model follows house rules."""
    names = ["ulti120"] if card_points == 120 else [*["rablo"] * 5, "basic", "basic-expert", "ultiarena", "ultiarena"]
    while True:
        rules = shipped(random.choice(names))
        if random.random() < 0.75:
            yield rules
            continue
        values = rules.tables()["values"]
        changes: dict[str, Any] = {
            "values": {key: max(1, round(values[key] * random.uniform(0.5, 1.8))) for key in random.sample(_TARIFF, 4)},
            "play": {"must_beat": rules.options.play.must_beat != (random.random() < 0.25)},
            "kontra": {"ceiling": random.choice([1, 4, 4])},
            "silent": dict.fromkeys(random.sample(["durchmars", "four_aces", "four_tens"], 1), 2),
        }
        if random.random() < 0.3:
            all_pass = random.choice(["ramsch", "forehand_pays"])
            changes["auction"] = {
                "opener_may_pass": True,
                "all_pass": all_pass,
                "all_pass_cost": random.randrange(3),
            }
        if random.random() < 0.15 and not rules.options.contracts.ladder:
            style = "robbing" if card_points == 120 else "one_round"
            changes["auction"] = {"style": style, "hand_game": False}
        if card_points == 120 and random.random() < 0.3:
            changes["contracts"] = {"no_trump": True}
        yield extend(rules, "house", changes)


def fit(course: Course) -> Iterator[Round]:
    """Yield each round. The last is the first whose gain, and the one before, cannot be told from zero."""
    pupil, solver, brains = Pupil.new(), Solver.new(), model.new_brains(2)
    learned = np.frombuffer(pupil, np.float32)[:-ROWS].reshape(ROWS, -1)  # type: ignore[call-overload]
    previous = np.zeros_like(learned)
    rule_sets, idle_rounds = _rule_sets(course.card_points, Random(course.seed)), 0
    deals = course.deals // _TERMS // _CLASSES
    main_rules = shipped("ulti120" if course.card_points == 120 else "rablo")

    def auctions(classes: list[tuple[RuleSet, int]], rate: float) -> None:
        for rules, seed in classes:
            study_auctions(rules.kernel, brains, pupil, seed, deals, rate)

    def cards(classes: list[tuple[RuleSet, int]], rate: float) -> None:
        for rules, seed in classes:
            study_cards(rules.kernel, brains, pupil, solver, seed + 1, deals // 5, rate, course.solver_share)

    # The two studies touch different rows, so they can run side by side and still repeat exactly.
    with ThreadPoolExecutor(2) as pool:
        for number in count(1):
            for term in range(_TERMS):
                rate = _FIRST_RATE * _RATE_DECAY ** (number - 1 + term / _TERMS)
                classes = [(next(rule_sets), derive_seed(course.seed, number, term, each)) for each in range(_CLASSES)]
                model.set_weights(brains, 0, learned)
                for study in [pool.submit(study, classes, rate) for study in (auctions, cards)]:
                    study.result()
                squares = np.asarray(pupil.squares)
                squares[squares > 1] = np.maximum(1, _MEMORY * squares[squares > 1])
            model.set_weights(brains, 0, previous)
            gains, previous = np.zeros(course.sparring_deals), model.from_bytes(*model.to_bytes(learned))
            model.set_weights(brains, 1, previous)
            spar(main_rules.kernel, brains, derive_seed(course.seed, number), gains)
            gain, margin = float(gains.mean()), float(1.96 * gains.std() / len(gains) ** 0.5)
            yield Round(number, gain, margin, learned.copy())
            idle_rounds = idle_rounds + 1 if gain < margin else 0
            if idle_rounds == 2:
                return
