"""Whether a review tells skill from luck."""

from collections import defaultdict
from itertools import count
from random import Random

import numpy as np

from tests.bench.tools import mean_and_interval
from tests.players import CLUB, play_out, slipping
from ulti_core import Game, bot
from ulti_core.analysis.coach.judging import judge
from ulti_core.analysis.coach.luck import luck_of
from ulti_core.analysis.coach.review import losses
from ulti_core.analysis.decisions import DECISIONS, decision_at
from ulti_core.bots.options.bench import CLUB_BOTS, Bench, Option
from ulti_core.game.actions import to_number
from ulti_core.game.retracing import Turn, turns

BLUNDER = 4  # points
PLAYERS = {"search": lambda _: bot("search"), "club": lambda _: CLUB, "slips": lambda seed: slipping(0.05, seed)}


def planted(view, random):
    """Any other action than the club bot's, and its kind, if it costs enough at a table of club bots."""
    usual = CLUB(view)
    others = [each for each in view.legal_actions if each != usual]
    kind = random.choice(sorted({each.kind for each in others}))
    slip = random.choice([each for each in others if each.kind == kind][: 12 if kind.startswith("bid") else None])
    decision = "concede" if "concede" in (kind, usual.kind) else decision_at(view.position)
    return slip, usual, f"{decision}, {view.phase}" if decision in ("opening", "overcall") else decision


def costs_enough(view, slip, usual, seed):
    bench = Bench(view.position, seed, CLUB_BOTS)
    better, worse = (Option((to_number(view.rules, each),)) for each in (usual, slip))
    return bench.gains(better, worse, 60).mean() >= BLUNDER / 2 and bench.gains(better, worse, 2000).mean() >= BLUNDER


def blunders(each: int = 40, deals: int = 50):
    """The share of planted blunders that are called mistakes, and that of the search bot's own decisions."""
    found, random = defaultdict(list), Random(1)
    for number in count():
        game = Game(seed=1, number=number)
        while not game.is_over:
            view = game.view()
            if len(view.legal_actions) > 1:
                slip, usual, kind = planted(view, random)
                if len(found[kind]) < each and costs_enough(view, slip, usual, number):
                    found[kind].append(
                        judge(
                            Turn(view.position, to_number(view.rules, slip), 0, True), 0, with_options=False
                        ).is_mistake
                    )
            game.apply(CLUB(view))
        if number > 60 * each or (len(found) >= len(DECISIONS) and min(map(len, found.values())) == each):
            break
    for kind, blamed in sorted(found.items()):
        print(f"{kind}: {sum(blamed)} of {len(blamed)} found")
    games = (play_out(Game(seed=2, number=number), [bot("search")] * 3) for number in range(deals))
    blamed = [each.is_mistake for game in games for each in losses(game).decisions]
    print(f"search: {sum(blamed)} of {len(blamed):,} decisions blamed, {np.mean(blamed):.1%}")


def among_clubs(name, number, rules="rablo"):
    """A deal in which this player has seat `number % 3`."""
    players = [PLAYERS[name](number) if seat == number % 3 else CLUB for seat in range(3)]
    return play_out(Game(rules, seed=3, number=number), players)


def luck(deals: int = 600, rules: str = "rablo"):
    """A player's results among club bots, with and without the luck. Club's own is known to be zero."""
    for name in PLAYERS:
        games = [among_clubs(name, number, rules) for number in range(deals)]
        scores = np.array([game.score().seats[number % 3] for number, game in enumerate(games)])
        lucks = np.array([luck_of(game.rules, game.log())[number % 3] for number, game in enumerate(games)])
        print(
            f"{name}: result {mean_and_interval(scores)}, luck {mean_and_interval(lucks)}, without it {mean_and_interval(scores - lucks)};",
            f"{(scores - lucks).var() / scores.var():.0%} of the variance is left",
        )


def ranking(deals: int = 100, first: int = 0):
    """Points lost a deal, by the review. The slips are one action in twenty."""
    for name in PLAYERS:
        lost = []
        for number in range(first, first + deals):
            game = among_clubs(name, number)
            own = [each for each in turns(game.rules, game.log()) if each.position.seat.number == number % 3]
            choices = [each for each in own if len(each.position.actions()) > 1]
            lost.append(sum(judge(each, 0, with_options=False).unbiased_loss for each in choices))
        print(f"{name}: {mean_and_interval(np.array(lost))}")
