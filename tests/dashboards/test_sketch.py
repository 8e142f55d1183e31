"""A position that is clicked together is the one that the seat has at a real table."""

import random

import msgspec
import pytest

from dashboards.components.sketch import Sketch
from ulti_core import Game, bot
from ulti_core.analysis.coach.fields import write_position
from ulti_core.rules import load_rules

UNSAID = ("pass", "done", "take_talon", "discard")


def follow(game, seat, decide):
    """Enter only what the page offers. Yields the sketch at each of the seat's choices."""
    sketch = Sketch(seat=seat, hand=" ".join(game.view(seat).hand))
    while not game.is_over:
        real, action = game.view(seat), decide(game.view())
        if action.kind == "concede":
            return
        for card in set(real.hand) - set(sketch.hand.split()):
            sketch = sketch.toggled(card)
        for holder, hand in real.open_hands.items():
            for card in set(hand) - set(sketch.open_hands.get(holder, "").split()) if holder != seat else ():
                sketch = sketch.toggled_open(holder, card)
        if game.turn == seat and real.legal_actions != (("done", ""),):
            yield sketch
            sketch = sketch.after(seat, action)
        elif action.kind not in UNSAID:
            view = sketch.view(game.rules) if sketch.auction else None
            assert action in sketch.others_moves(game.rules, view)[game.turn], (sketch, action)
            sketch = sketch.after(game.turn, action)
        game.apply(action)


@pytest.mark.parametrize("rules", ["rablo", "basic", "ulti120", "ultiarena"])
def test_any_decision_of_a_deal_can_be_entered(rules, deals=2):
    club, decisions = bot("club"), 0
    for seed in range(deals):
        game, chance = Game(load_rules(rules), seed=seed), random.Random(seed)

        def decide(view, chance=chance):
            return chance.choice(view.legal_actions) if view.phase == "speak" or chance.random() < 0.05 else club(view)

        for sketch in follow(game, seed % 3, decide):
            view, real = sketch.view(game.rules), game.view()
            assert (view.legal_actions, view.talons) == (real.legal_actions, real.talons), sketch
            assert (view.auction, view.plays, view.kontras) == (real.auction, real.plays, real.kontras), sketch
            assert msgspec.json.decode(msgspec.json.encode(sketch), type=Sketch) == sketch
            assert msgspec.convert(write_position(real), Sketch, str_keys=True).view(game.rules).hand == real.hand
            decisions += 1
    assert decisions > 5 * deals
