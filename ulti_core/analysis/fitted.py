"""Which rules the bots were fitted on. They play others legally, but may not see what those reward."""

from typing import Any

from ulti_core.rules import RuleSet
from ulti_core.rules.library import shipped

# The rule sets used in training, by card points. Each is drawn in proportion to how often it is listed.
FITTED_ON = {90: [*["rablo"] * 12, *["ultiarena"] * 3, "basic", "basic", "basic-expert"], 120: ["ulti120"]}
SCALED_PRICES = ("parti", "40-100", "20-100", "ulti", "negyasz", "durchmars", "betli", "schneider", "schwarz")
PRICE_RANGE = 0.5, 1.8  # training also scales those prices by factors in this range,
VARIED = {  # and tries these values of other options
    "play.must_beat": (True, False),
    "kontra.ceiling": (1, 4),
    "silent.durchmars": (2,),
    "silent.four_aces": (2,),
    "silent.four_tens": (2,),
    "auction.opener_may_pass": (True,),
    "auction.all_pass": ("ramsch", "forehand_pays"),
    "auction.all_pass_cost": (0, 1, 2),
    "auction.style": ("robbing", "one_round"),
    "auction.hand_game": (False,),
    "contracts.no_trump": (True,),
}
_NOT_FOR_BOTS = ("ending.give_rest", "ending.revoke", "ending.stop")  # these change no bot's decision


def unfamiliar_options(rules: RuleSet) -> list[str]:
    """The options, such as `kontra.ceiling`, whose values the bots never met while they were fitted."""
    course = [shipped(name).flat_options() for name in set(FITTED_ON[rules.options.play.card_points])]

    def is_familiar(key: str, value: object) -> bool:
        seen: list[Any] = [*(options[key] for options in course), *VARIED.get(key, ())]
        is_scaled = key in [f"values.{name}" for name in SCALED_PRICES]
        if is_scaled and isinstance(value, int) and (prices := list(filter(None, seen))):
            return bool(round(min(prices) * PRICE_RANGE[0]) <= value <= round(max(prices) * PRICE_RANGE[1]))
        return value in seen or key in _NOT_FOR_BOTS

    return [key for key, value in rules.flat_options().items() if not is_familiar(key, value)]
