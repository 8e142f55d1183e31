"""The pruned search against plain minimax over the game itself."""

from random import Random

import pytest

from tests.helpers import SWEEP_HANDS, memory_of, sweep, verdict_of
from tests.ulti_core.strategies import random_action, random_rules
from ulti_core import Game, review
from ulti_core.analysis.selfplay import Lineup, play
from ulti_core.bots.seating import BOTS, Seating
from ulti_core.errors import UltiError
from ulti_core.game.cards import CARD_NUMBERS
from ulti_core.game.logs import log_at
from ulti_core.kernel.codes import Part
from ulti_core.rules import load_rules
from ulti_core.rules.contracts import parse_parts
from ulti_core.rules.library import SHIPPED, extend
from ulti_core.solver.api import OpenCards


def goals_of(game):
    """The value of a finished game for each goal."""
    score, view = game.score(), game.view()
    mine = [card for _, card in view.plays if game.table.board.won[view.declarer] >> CARD_NUMBERS[card] & 1]
    if game.rules.options.play.card_points == 120:
        points = sum({"A": 11, "T": 10, "K": 4, "O": 3, "U": 2}.get(card[1], 0) for card in mine)
    else:
        points = 10 * sum(card[1] in "AT" for card in mine) + 10 * (view.plays[-1][1] in mine)
    parts = {each.part: each.made for each in score.parts if not each.silent}
    return {"payment": score.seats[view.declarer], "all": score.made, "points": points, **parts}


def minimax(game):
    """For every goal at once: its value, and the payment after each card."""
    if game.is_over:
        return goals_of(game), {}
    memory, branches = memory_of(game), {}
    before, best = memory.copy(), max if game.turn == game.table.board.declarer else min
    for action in game.legal_actions():
        game.apply(action)
        branches[action.value] = minimax(game)[0]
        memory[:] = before
    values = {goal: best(each[goal] for each in branches.values()) for goal in next(iter(branches.values()))}
    return values, {card: each["payment"] for card, each in branches.items()}


def ending(rules, seed):
    """A position a few tricks from the end. Half follow the club bot's play, so that parts are still open."""
    random, game = Random(seed), Game(rules, seed=seed)
    left = random.choice([4, 7, 8, 9, 9, 10, 11])
    bots = Seating(rules, [BOTS["club"].kind] * 3, seed, 0)
    while not game.is_over and game.table.board.plays < 30 - left:
        bots.play(game.table, 1) if seed % 2 else game.apply(random_action(game, random))
    return None if game.is_over or game.table.board.declarer < 0 else game


def compare(game):
    solver, (values, by_card) = OpenCards(game), minimax(game)
    assert solver.can_make() == values.pop("all")
    points = values.pop("points")
    if solver.has_trumps:
        assert solver.card_points() == points
    try:
        assert (solver.payment(), solver.card_values()) == (values["payment"], by_card)
    except UltiError:
        assert game.rules.name == "house"  # its payments may fall as card points rise
    assert solver.parts() == {part: made for part, made in values.items() if part != "payment"}
    return set(solver.parts())


def test_the_solver_equals_minimax_for_every_goal_under_every_shipped_rule_set():
    parts = set()
    for seed in range(330):
        rules = load_rules(SHIPPED[seed // 2 % len(SHIPPED)])
        rules = extend(rules, rules.name, {"ending": {"stop": "never"}}) if seed % 4 == 0 else rules
        if game := ending(rules, seed):
            parts |= compare(game)
    assert {parse_parts(name)[0] for name in parts} == set(Part) - {Part.HUNDRED, Part.MARRIAGE}


def test_the_solver_equals_minimax_under_house_rules():
    games = [game for seed in range(100) if (game := ending(random_rules(Random(seed)), seed))]
    assert len(set().union(*map(compare, games))) > 5


def test_a_sure_hand_makes_everything():
    game = Game(dealt=[f"{SWEEP_HANDS[0]} H7 H8", *SWEEP_HANDS[1:]])
    game.apply("discard H7 H8", "bid 40-100 ulti durchmars", "pass", "pass", "pass", "name_trump B")
    assert (OpenCards(game).payment(), OpenCards(game).card_points()) == (2 * (4 + 4 + 6), 90)


def test_a_review_finds_a_mistake_that_the_player_could_have_known():
    # The 7 is led while a sure silent ulti was there for the taking.
    early = sweep()["play"].replace("BA", "X").replace("B7", "BA").replace("X", "B7")
    found = review((load_rules(), log_at(verdict_of(sweep(play=early)).scored.logs, 0)))
    (mistake,) = found.mistakes
    assert (found.opening_value, found.steps[-1].value) == (8, 4)
    assert (mistake.step.card, mistake.step.loss, mistake.foreseeable) == ("B7", 4, True)


@pytest.mark.parametrize("name", ["rablo", "ulti120", "ultiarena"])
def test_a_reviews_losses_lead_from_the_open_value_to_the_score(name):
    rules = load_rules(name)
    scored, kinds = play(rules, Lineup.of("club"), 3, 0, 3 if name == "ulti120" else 12), set()
    for row, result in enumerate(scored.results):
        if result["declarer"] >= 0 and scored.logs.heads["ending"][row] != 1:
            found = review((rules, log_at(scored.logs, row)), effort=50)
            swings = sum(-step.loss if step.seat == result["declarer"] else step.loss for step in found.steps)
            assert found.opening_value + swings == result["scores"][result["declarer"]]
            kinds |= {each.foreseeable for each in found.mistakes}
    assert False in kinds or name != "rablo"  # some losses show only in hindsight
