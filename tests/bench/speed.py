import json
import time
from collections import defaultdict
from functools import partial

from pipelines.simulation.self_play import Order, simulate
from pipelines.simulation.workers import Workers
from tests.bench.tools import best_seconds, scratch_folder, share, yardstick
from tests.helpers import CASES, write_records
from tests.players import CLUB
from ulti_core import Game, advise, bot, review
from ulti_core.analysis.coach.review import losses
from ulti_core.analysis.positions import GOALS, solve_file
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.game.cards import SUITS, spell
from ulti_core.rules import RuleLibrary, load_rules

SOLVE_MS_OF_PEER_TIMES = 1.7


def selfplay_rate(folder, bots, deals, workers):
    """Deals a second, warm, from dealing to the published batch."""

    def seconds(size):
        return best_seconds(partial(simulate, folder, [Order(load_rules(), Lineup.of(bots), size)], Workers(workers)))

    start_up = seconds(1)
    return deals / (seconds(deals) - start_up)


def selfplay():
    """On one worker and on two; and the search bot's time."""
    reading, rules = yardstick(), load_rules()
    with scratch_folder() as folder:
        for bots, deals in ("random", 1_500_000), ("club", 400_000), ("expert", 1_200):
            one, two = (selfplay_rate(folder, bots, deals, workers) for workers in (1, 2))
            print(
                f"{bots}: {one:,.0f} deals/s on one worker{share(one, reading)}; two workers give {two / one:.2f} times that"
            )
    play(rules, Lineup.of("search"), 0, 0, 1)
    started = time.process_time()
    play(rules, Lineup.of("search"), 1, 0, 100)
    print(f"search: {(time.process_time() - started) / 100:.3f} s of CPU a deal")


def own_positions(each=200):
    """For each goal, hands on which the club bot bid it."""
    rules = load_rules()
    scored, positions = play(rules, Lineup.of("club"), 1, 0, 30_000), defaultdict(list)
    for head, result in zip(scored.logs.heads, scored.results, strict=True):
        name, trump = rules.ladder[result["contract"]].name, None if head["trump"] < 0 else SUITS[head["trump"]]
        goal = (
            "betli"
            if "betli" in name
            else ("durchmars_trump" if trump else "durchmars_nt")
            if "durch" in name
            else "ulti"
            if "ulti" in name
            else "card_points"
        )
        hands = [spell(head["hands"][(result["declarer"] + place) % 3]) for place in range(3)]
        positions[goal].append({"goal": goal, "trump": trump, "hands": hands})
    return [position for goal in GOALS for position in positions[goal][:each]]


def solver(outside: bool = False):
    """Mean CPU time a position, each from a blank memory. The `outside` positions come with a peer's times."""
    reading, asked = outside and yardstick(), own_positions()
    if outside:
        asked = [json.loads(line) for line in (CASES / "solved.jsonl").read_text().splitlines()]
    with scratch_folder() as folder:
        path = write_records(folder.root / "positions.jsonl", *asked)
        answers = list(solve_file(path, load_rules(), RuleLibrary()))
    for goal in GOALS:
        pairs = [
            (position, answer) for position, answer in zip(asked, answers, strict=True) if position["goal"] == goal
        ]
        ours, versus = sum(answer["ms"] for _, answer in pairs), ""
        if reading:
            theirs = sum(position["peer_ms"] for position, _ in pairs) * reading["solve_ms"] / SOLVE_MS_OF_PEER_TIMES
            versus = f", {theirs / ours:.0f} times as fast as the peer, {sum(p['value'] != a['value'] for p, a in pairs)} wrong"
        print(f"{goal}: {ours / len(pairs):.3f} ms{versus}")


def cpu_seconds(work, *arguments):
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def coach(deals: int = 20, rules: str = "rablo"):
    """CPU time, warm: advice at every decision of the club bot's deals, their reviews, and the bots' answers."""
    times = defaultdict(list)
    for number in range(-1, deals):
        game = Game(rules, seed=1, number=number + 1)
        while not game.is_over:
            times["advice"].append(cpu_seconds(advise, game.view()))
            game.apply(CLUB(game.view()))
        times["review"].append(cpu_seconds(review, game))
        times["review to be stored"].append(cpu_seconds(losses, game))
        game, search = Game(rules, seed=1, number=number + 1), bot("search")
        while not game.is_over:
            times["two search bots' answer"].append(cpu_seconds(play_until, game, search, number % 3))
            game.apply(*[] if game.is_over else [CLUB(game.view())])
        if number < 0:
            times.clear()
    for name, each in times.items():
        print(f"{name}: {sum(each) / len(each):.2f} s on average, {max(each):.2f} s at the most, of {len(each):,}")


def play_until(game, opponent, seat):
    while not game.is_over and game.turn != seat:
        game.apply(opponent(game.view()))
