"""Whether advice can be trusted."""

from collections import defaultdict
from functools import cache
from random import Random

import numpy as np

from tests.bench.tools import mean_and_interval
from tests.players import CLUB, careful, impossible_parts, play_out, sure_hand
from ulti_core import Game, advise
from ulti_core.analysis.coach.answers import SELDOM
from ulti_core.analysis.coach.hands import advise_hand
from ulti_core.bots.seating import BOTS, Seating
from ulti_core.game.cards import CARDS
from ulti_core.kernel.codes import Phase
from ulti_core.rules import load_rules

RABLO = load_rules()


def openings(hands: int = 300, sure: int = 100, seed: int = 1):
    """Openings for any hands, and for those that cannot lose a trick; the latter also with ten cards, over a parti."""
    impossible, seldom, unexplained = 0, 0, 0
    for number in range(hands):
        view = Game(seed=seed, number=number).view()
        options = advise(view).options
        impossible += sum(bool(impossible_parts(view.hand, each)) for each in options)
        seldom += sum(each.declares < SELDOM for each in options)
        unexplained += sum(each.declares < SELDOM and each.then is None for each in options)
    print(f"{hands} hands: {impossible} options with an impossible part")
    print(f"{seldom} bids seldom stand; after {unexplained} of them the seat never declares, and is told to defend")
    random, found = Random(seed), defaultdict(list)
    for _ in range(sure):
        hand, spare, worth = sure_hand(random)
        for name, answer in ("opening", advise_hand(hand + spare, RABLO)), ("ten", advise_hand(hand, RABLO, "parti")):
            best = answer.options[0]
            stands_at = answer.playable[0].if_it_stands
            found[name].append((best.ev / worth, stands_at / worth, "teritett" in (best.then or best.contract)))
    for name, each in found.items():
        shares, standing, is_open = np.array(each).T
        print(
            f"{sure} sure hands, {name}: {is_open.sum():.0f} told to play it open; at 97% of their sure worth are",
            f"{(standing >= 0.97).sum()} if the bid stands, and {(shares >= 0.97).sum()} with overcalls (the least at {shares.min():.1%})",
        )


def follower(deals: int = 400, samples: int = 400, table: str = "club", rules: str = "rablo", seed: int = 1):
    """One who takes the advice at every decision, in each seat of each deal, against two `club` or `careful` bots."""

    def advised(view):
        return view.legal_actions[0] if len(view.legal_actions) == 1 else advise(view, samples=samples).best

    def score(number, lone):
        players = [advised if seat == lone else {"club": CLUB, "careful": careful}[table] for seat in range(3)]
        return play_out(Game(rules, seed=seed, number=number), players).score().seats[lone]

    scores = np.array([[score(number, lone) for lone in range(3)] for number in range(deals)])
    print(f"against {table}: {mean_and_interval(scores.mean(axis=1))} points a deal")


def made_at_a_table(hand, option, random):
    """Each part's result, when an advised opening is bid against fresh hands. None if it is overcalled."""
    others = random.sample([card for card in CARDS if card not in hand], 20)
    game = Game(RABLO, dealt=[hand, others[:10], others[10:]])
    bots, board = Seating(RABLO, [BOTS["club"].kind] * 3, random.getrandbits(60), 0), game.table.board
    game.apply(*option.actions)
    while board.phase == Phase.CALL and board.turn != 0:
        bots.play(game.table, 1)
    if board.phase != Phase.CALL or board.bids > 1:
        return None
    game.apply("pass")
    game.apply(*[f"name_trump {option.trump}"] * bool(board.phase == Phase.TRUMP))
    bots.play(game.table)
    return {each.part: each.made for each in game.score().parts if not each.silent}


def calibration(hands: int = 4500, samples: int = 200, tables: int = 20):
    """Each part's predicted chance against that achieved, by tenths. A hand gives a tenth one bid at the most."""
    results = defaultdict(list)
    for number in range(hands):
        view, random = Game(seed=1, number=number).view(), Random(number)
        played = cache(lambda place: [made_at_a_table(view.hand, options[place], random) for _ in range(tables)])  # noqa: B023
        options = advise(view, samples=samples).options
        chances = [(place, *each) for place, option in enumerate(options) for each in option.parts.items()]
        for tenth, (place, part, chance) in {min(int(10 * each[2]), 9): each for each in reversed(chances)}.items():
            if made := [each[part] for each in played(place) if each]:
                results[tenth].append((chance, np.mean(made)))
    for tenth, each in sorted(results.items()):
        predicted, made = 100 * np.array(each).T
        print(
            f"{tenth}0%: {len(each):,} hands, predicted {predicted.mean():.1f}%, achieved {mean_and_interval(made - predicted)} points more"
        )
