"""Whether the coach's reasons, drills and levels hold."""

import time
from collections import Counter
from itertools import count, islice

import numpy as np

from tests.players import play_out
from ulti_core import Game, bot, load_rules
from ulti_core.analysis.coach.choices import every_choice
from ulti_core.analysis.coach.judging import judge
from ulti_core.analysis.coach.levels import level_of
from ulti_core.analysis.coach.puzzles import EFFORT, THEMES, find_puzzles, solve
from ulti_core.analysis.coach.reasons import Contrast
from ulti_core.analysis.coach.review import losses
from ulti_core.analysis.coach.weighing import bench_for, measure
from ulti_core.analysis.duel import duel
from ulti_core.bots.options.bench import PEOPLE, Bench
from ulti_core.bots.seating import BOTS
from ulti_core.game.actions import from_number
from ulti_core.game.retracing import turns
from ulti_core.game.view import view_of

LEVELS = ("beginner", "casual", "regular", "club")


def mixed_deal(seed, number):
    """Three of the four levels, in turn."""
    names = [LEVELS[(number + seat * (1 + number // 4 % 2 * 2)) % 4] for seat in range(3)]
    return names, play_out(Game(seed=seed, number=number), [bot(name, number) for name in names])


def mistakes(seed):
    for number in count():
        _, game = mixed_deal(seed, number)
        played = turns(game.rules, game.log())
        for each in losses(game).decisions:
            if each.is_mistake and (decision := judge(played[each.move], each.move)).is_mistake:
                yield played[each.move].position, decision


def claims_hold(position, decision):
    """Each claim that one sample makes, and whether a fresh one bears it out."""
    by_actions = {}
    for choice in every_choice(position):
        by_actions.setdefault(tuple(str(from_number(position.rules, each)) for each in choice.option.actions), choice)
    pair = [by_actions.get(each.actions) for each in (decision.better, *(o for o in decision.options if o.is_own))]
    if None in pair or pair[0] == pair[1]:
        return []
    first, fresh = (
        Contrast(bench, measure(bench, pair, deals), *pair)
        for bench, deals in ((bench_for(position), 1000), (Bench(position, 77, PEOPLE), 3000))
    )
    evidence = {claim[:2]: claim.evidence.mean() for claim in fresh.claims()}
    held = [evidence.get(claim[:2], 0) > 0 for claim in first.clear_claims()[:2]]
    if lie := first.lie:
        same = (each for each in fresh.lies if (each.key, *each[2:]) == (lie.key, *lie[2:]))
        held.append(any(fresh.lift(each).mean() > 0 for each in same))
    return held


def reasons(count: int = 200, shown: int = 0, seed: int = 5):
    """How many mistakes get a reason, and how many of the claims hold on a fresh sample."""
    found = list(islice(mistakes(seed), count))
    for position, decision in found[:: count // shown] if shown else ():
        view = view_of(position)
        print(
            " ".join(view.hand), f"| seat {view.seat}, {view.contract} {view.trump} by {view.declarer} |", *view.trick
        )
        print(f"  {decision.chosen} -> {', '.join(decision.better.actions)} ({decision.loss:.1f}):", *decision.why)
    empty = sum(each.why[0].startswith(("It is close", "No one part")) for _, each in found)
    held = [each for position, decision in found for each in claims_hold(position, decision)]
    print(f"{count - empty} of {count} mistakes have a reason; {sum(held)} of {len(held)} claims hold")


def drills(wanted: int = 200, seed: int = 6):
    """How many answers hold at ten times the effort."""
    rules, began = load_rules(), time.process_time()
    found = (each for number in count() for each in find_puzzles(rules, seed, number, frozenset(THEMES)))
    puzzles = list(islice(found, wanted))
    print(f"{(time.process_time() - began) / len(puzzles):.2f} s a drill:", dict(Counter(each for each, _ in puzzles)))
    held = 0
    for _, puzzle in puzzles:
        asked = solve(rules, puzzle)
        bench = Bench(asked.view.position, 77, PEOPLE)
        choices = {}
        for choice in every_choice(asked.view.position):
            actions = tuple(str(from_number(rules, each)) for each in choice.option.actions)
            choices.setdefault((actions, "HBLA"[choice.option.trump]), choice)
            choices.setdefault((actions, None), choice)
        offered = {
            choices.get((each.actions, each.trump)) or choices[each.actions, None]: each for each in asked.options
        }
        held += asked.is_right(offered[measure(bench, list(offered), 10 * EFFORT).best_first()[0]])
    print(f"{held} of {len(puzzles)} answers hold")


def levels(deals: int = 1500, seed: int = 9):
    """What each level loses against two club bots, a review's time, and how often 40 deals tell the level."""
    mistakes, spent, dice = {name: [] for name in LEVELS}, 0.0, np.random.default_rng(seed)
    losses(mixed_deal(seed, deals)[1])
    for number in range(deals):
        names, game = mixed_deal(seed, number)
        began = time.process_time()
        decisions = losses(game).decisions
        spent += time.process_time() - began
        for seat, name in enumerate(names):
            own = [each.is_mistake for each in decisions if each.seat == seat]
            mistakes[name].append((sum(own), len(own)))
    print(f"a review takes {spent / deals:.2f} s of CPU")
    for name, counts in mistakes.items():
        told = np.mean([level_of(*each, 40) == name for each in dice.choice(counts, (2000, 40)).sum(axis=1)])
        points = duel(load_rules(), BOTS[name], BOTS["club"], seed, 0, 20_000).mean()
        share = np.divide(*np.sum(counts, axis=0))
        print(f"{name}: {points:+.1f} points, {share:.1%} of decisions are mistakes, recognised {told:.0%} of the time")
