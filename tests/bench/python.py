import time
from random import Random

from pipelines.simulation.duels import run_duel
from pipelines.simulation.workers import Workers
from tests.bench.tools import scratch_folder
from ulti_core import Game
from ulti_core.analysis.duel import OwnBot
from ulti_core.bots.seating import BOTS
from ulti_core.rules import load_rules


def highest_card(view):
    """The example of docs/bots.md."""
    actions = view.legal_actions
    for kind in ("announce", "pass", "done"):
        for action in actions:
            if action.kind == kind:
                return action
    cards = [action for action in actions if action.kind == "play"]
    if cards:
        return max(cards, key=lambda action: "789UOKTA".index(action.value[1]))
    return actions[0]


def random_moves(deals):
    random, moves = Random(1), 0
    for seed in range(deals):
        game = Game("rablo", seed=seed)
        while not game.is_over:
            game.apply(random.choice(game.legal_actions()))
            moves += 1
        game.score()
    return moves


def duels_of(decide):
    def play(deals):
        with scratch_folder() as folder:
            return run_duel(folder, load_rules(), (OwnBot("own", decide), BOTS["club"]), deals, 1, Workers(1)).deals

    return play


def rate(work, deals):
    """What `work` counts, a second of CPU. A run of one deal is the start-up, and is subtracted."""

    def timed(size):
        started = time.process_time()
        done = work(size)
        return time.process_time() - started, done

    (idle, few), (seconds, many) = (min(timed(size) for _ in range(3)) for size in (1, deals))
    return (many - few) / (seconds - idle)
