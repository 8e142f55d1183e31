"""How the bots that try options fare against others, and whether the club bot's bad habits are gone."""

import time
from random import Random

import numpy as np

from tests.bench.tools import mean_and_interval
from tests.helpers import memory_of
from tests.players import CLUB, careful, doubles_a_sure_durchmars, plain_bidder, play_out, slipping
from ulti_core import Action, Game, bot
from ulti_core.analysis.duel import duel as play_duel
from ulti_core.bots.seating import BOTS, Seating
from ulti_core.game.cores import on_cores
from ulti_core.rules import load_rules

RABLO = load_rules()


def duel(name: str = "expert", opponents: str = "club", deals: int = 5000, rules: str = "rablo", seed: int = 1):
    """One bot against two of another, in each seat in turn."""
    rules, bots, size = (
        load_rules(rules),
        (BOTS[name], BOTS[opponents]),
        min(BOTS[name].shard, BOTS[opponents].shard, 200),
    )
    play_duel(rules, *bots, 0, 0, 1)
    started = time.process_time()
    scores = on_cores(lambda at: play_duel(rules, *bots, seed, at, min(at + size, deals)), range(0, deals, size))
    seconds = (time.process_time() - started) / deals
    print(f"{name} against two {opponents}, {rules.name}: {mean_and_interval(np.vstack(scores).mean(axis=1))} a deal")
    print(f"{seconds:.3f} s of CPU for a deal's three games")


def strangers(name: str = "expert", deals: int = 2500, seed: int = 2):
    """What a bot gains over the club bot in its seat, at tables that do not play as it thinks."""
    tables = {
        "doubles only on certainties": lambda _: careful,
        "never feints": lambda _: plain_bidder,
        "slips one time in twenty": lambda number: slipping(0.05, number),
    }
    for habit, others in tables.items():

        def score(lone, number, seat, others=others):
            players = [lone if each == seat else others(3 * number + each) for each in range(3)]
            return play_out(Game(seed=seed, number=number), players).points()[seat]

        def gain(number, score=score):
            return np.mean([score(bot(name), number, seat) - score(CLUB, number, seat) for seat in range(3)])

        print(f"a table that {habit}: {mean_and_interval(np.array(on_cores(gain, range(deals))))} a deal")


def rekontras(name, number):
    """If a declarer with four trumps may redouble an ulti in this deal of club bots: what this bot's answer gains."""
    game, bots = Game(seed=3, number=number), Seating(RABLO, [BOTS["club"].kind] * 3, 3, number)
    while not game.is_over and game.table.board.plays <= 3:
        view = game.view() if game.table.board.kontras and game.turn == game.table.board.declarer else None
        if view and Action("kontra", "ulti") in view.legal_actions:
            if (game.table.first_hands[view.seat] & game.table.board.trumps).bit_count() != 4:
                return None
            memory, before, decide, scores = memory_of(game), memory_of(game).copy(), bot(name, number), []
            while (action := decide(game.view())).kind == "kontra" and action.value != "ulti":
                game.apply(action)
            if action.kind != "kontra":
                return np.nan
            for said in ["kontra ulti", "done"], ["done"]:
                memory[:] = before
                game.apply(*said)
                bots.play(game.table)
                scores.append(game.points()[view.seat])
            return scores[0] - scores[1]
        bots.play(game.table, 1)
    return None


def bad_habits(hands: int = 300, deals: int = 100_000):
    """Doubling a closed durchmars that cannot be lost, and redoubling an ulti with four trumps."""
    for name in "club", "expert":
        random = Random(1)
        print(
            f"{name} doubles {sum(doubles_a_sure_durchmars(name, random) for _ in range(hands))} of {hands} sure durchmars"
        )
        gains = np.array([each for number in range(deals) if (each := rekontras(name, number)) is not None])
        said = gains[~np.isnan(gains)]
        print(
            f"{name} redoubles {len(said)} of {len(gains)} ultis with four trumps, for {mean_and_interval(said)} each"
        )
