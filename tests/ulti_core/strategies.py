"""Random rule sets and random games."""

from random import Random

from hypothesis import strategies as st
from msgspec import inspect

from ulti_core import Game
from ulti_core.errors import RulesError
from ulti_core.rules import load_rules
from ulti_core.rules.library import SHIPPED, extend
from ulti_core.rules.options import Options
from ulti_core.text.tables import bare_type


def values_of(kind):
    if isinstance(kind, inspect.IntType):
        return range(kind.ge, 9)
    return kind.values if isinstance(kind, inspect.LiteralType) else (True, False)


SETTINGS = [
    (section.name, option.encode_name, values_of(bare_type(option.type)))
    for section in inspect.type_info(Options).fields
    for option in section.type.fields
    if option.name != "ladder"
]


def random_rules(random):
    rules = load_rules(random.choice(SHIPPED))
    for section, key, values in random.sample(SETTINGS, random.randrange(14)):
        try:
            rules = extend(rules, "house", {section: {key: random.choice(values)}})
        except RulesError:  # it conflicts with another option
            continue
    return rules


seeds = st.integers(0, 2**32)
rule_sets = seeds.map(lambda seed: random_rules(Random(seed)))


def random_action(game, random):
    """Each kind is as likely, but passing more so and conceding less, so that games reach their play."""
    actions = game.legal_actions()
    kinds = sorted({action.kind for action in actions})
    (kind,) = random.choices(kinds, [{"pass": 5, "concede": 0.05}.get(kind, 1) for kind in kinds])
    of_kind = [action for action in actions if action.kind == kind]
    return random.choice(of_kind[:8] if kind.startswith("bid") and random.random() < 0.6 else of_kind)


def random_game(rules, seed, watch=lambda game: None):
    game, random = Game(rules, seed=seed), Random(seed)
    for _ in range(1000):
        if game.is_over:
            return game
        watch(game)
        game.apply(random_action(game, random))
    raise AssertionError("the game does not end")
