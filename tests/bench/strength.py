from collections import defaultdict
from functools import partial
from itertools import product

import numpy as np

from pipelines.simulation.self_play import Order, simulate
from pipelines.simulation.workers import Workers
from pipelines.statistics.sql_command import run_query
from tests.bench.habits import sure_hands
from tests.bench.speed import own_positions
from tests.bench.tools import scratch_folder
from tests.helpers import memory_of
from ulti_core import Game
from ulti_core.analysis.hindsight import open_card_steps
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.bots.network.model import brains_for
from ulti_core.bots.seating import BOTS, Seating
from ulti_core.game.cards import CARD_NUMBERS
from ulti_core.game.cores import on_cores
from ulti_core.game.logs import log_at
from ulti_core.kernel.codes import Part, Phase
from ulti_core.rules import load_rules
from ulti_core.rules.library import extend
from ulti_core.solver.api import OpenCards

RABLO, CLUB, SEARCH = load_rules(), BOTS["club"].kind, BOTS["search"].kind


def against_perfect(position, seed, search_declares, resourceful):
    """Whether the part is made. Among equally good cards, the perfect side plays the club bot's, or else the first."""
    rules, part = (
        extend(RABLO, "plain", {"kontra": {"ceiling": 1}, "ending": {"concede": False}}),
        Part[position["goal"].upper()],
    )
    talon = " ".join(card for card in CARD_NUMBERS if card not in " ".join(position["hands"]).split())
    game = Game(rules, dealt=[f"{position['hands'][0]} {talon}", *position["hands"][1:]])
    game.apply(
        f"discard {talon}", f"bid {'piros ' * (position['trump'] == 'H')}{position['goal']}", "pass", "pass", "pass"
    )
    game.apply(*[f"name_trump {position['trump']}"] * (game.view().phase == "trump"))
    bots = Seating(rules, [SEARCH if (seat == 0) == search_declares else CLUB for seat in range(3)], seed, 0)
    memory, can_be_made = memory_of(game), None
    while not game.is_over:
        in_play, is_perfect, before = (
            game.table.board.phase == Phase.PLAY,
            (game.turn == 0) != search_declares,
            memory.copy(),
        )
        if in_play and can_be_made is None and (can_be_made := OpenCards(game).can_make(part)) != search_declares:
            return None
        values = OpenCards(game).card_values(part) if in_play and is_perfect else None
        best = values and (max if game.turn == 0 else min)(values, key=values.get)
        bots.play(game.table, 1)
        if values and not (resourceful and values[game.view(0).plays[-1][1]] == values[best]):
            memory[:] = before
            game.apply(f"play {best}")
    return next(each.made for each in game.score().parts if each.part == position["goal"])


def perfect(seeds: int = 3):
    """The search bot against players who see every card. It plays each position with several seeds."""
    for resourceful, (goal, declares) in product((True, False), [("ulti", True), ("ulti", False), ("betli", False)]):
        trial = partial(against_perfect, search_declares=declares, resourceful=resourceful)
        tasks = product([each for each in own_positions() if each["goal"] == goal], range(seeds))
        results = on_cores(lambda task, trial=trial: trial(*task), list(tasks))
        wins = [made == declares for made in results if made is not None]
        ties = "as the club bot would" if resourceful else "by the first card"
        print(
            f"ties {ties}: {'makes' if declares else 'beats'} {sum(wins)} of {len(wins)} {goal}s, {np.mean(wins):.1%}"
        )


def bidding(deals: int = 1_000_000):
    """Are sure hands bid, does each contract pay when it is meant, and is each kontra right?"""
    found = np.zeros(2, np.int64)
    sure_hands(RABLO.kernel, brains_for(RABLO), deals, found)
    print(f"a durchmars is bid with {found[1]:,} of {found[0]:,} hands that cannot lose a trick")
    with scratch_folder() as folder:
        simulate(folder, [Order(RABLO, Lineup.of("club"), deals, 1)], Workers())
        for query in (
            "SELECT contract, count(*), round(avg(declarer_score), 2) AS ev FROM deals WHERE NOT way_out GROUP BY ALL ORDER BY ev LIMIT 5",
            "SELECT way_out, count(*), round(avg(declarer_score), 2) FROM deals GROUP BY ALL",
            "SELECT call, sum(deals), round(sum(successes) / sum(deals), 3) AS right FROM kontra_stats GROUP BY ALL",
            "SELECT countif(contract IS NOT NULL AND NOT took_talon) AS bids_without_the_talon FROM bids",
        ):
            with run_query(folder, query) as result:
                print(result.fetchall())


def losses(bots: str = "club", deals: int = 4000):
    """Where a bot's cards give away the most, by the solver: points a deal for each kind of decision."""
    scored, lost = play(RABLO, Lineup.of(bots), 1, 0, deals), defaultdict(float)
    reviews = on_cores(lambda row: open_card_steps(RABLO, log_at(scored.logs, row)), range(deals))
    for result, steps in zip(scored.results, reviews, strict=True):
        game = "no trumps" if RABLO.ladder[result["contract"]].bid.no_trump else "trumps"
        for step in steps:
            role = "declarer" if step.seat == result["declarer"] else "defender"
            lost[game, role, "lead" if step.number % 3 == 1 else "reply"] += step.loss / deals
    for kind, points in sorted(lost.items(), key=lambda each: -each[1]):
        print(f"{', '.join(kind)}: {points:.2f}")
    print(f"all: {sum(lost.values()):.2f}")
