"""Choose the rule set and population to show by default."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ulti_core.records import LOGS

Stored = Mapping[str, Any]  # a row of the query `populations`
OF_SAMPLES = f"{LOGS}: samples by "  # begins the population of the samples: bots with the names of people
STRONG_BOTS = ("club", "expert", "search")  # those whose figures are worth comparing, the weakest first
ENOUGH_DEALS = 5_000  # for the ten commonest contracts to have some dozens each
_LEAST_SHARE_OF_SEARCH = 0.2  # of expert's deals: search plays little better, so must not be far less precise


def latest_version(bot: str, populations: Iterable[str]) -> str | None:
    """Of the populations in which this bot has every seat, the one of its highest version."""
    versions = {int(found[1]): each for each in populations if (found := re.fullmatch(rf"{bot} v(\d+)", each))}
    return versions[max(versions)] if versions else None


def strongest_with_enough(deals: Mapping[str, int]) -> str | None:
    """The strongest bot with enough deals, or failing that `club`, if it has any. `deals` is by population."""
    club, expert, search = (latest_version(bot, deals) for bot in STRONG_BOTS)
    by_expert = deals[expert] if expert else 0
    if search and deals[search] >= max(ENOUGH_DEALS, _LEAST_SHARE_OF_SEARCH * by_expert):
        return search
    return expert if by_expert >= ENOUGH_DEALS else club


def usual_rules(stored: Sequence[Stored], of_people: bool) -> str:
    """For a question about people, the rule set that the club plays most. Otherwise `rablo`, if it has deals."""
    is_first = _closeness_to_club if of_people else lambda row: row["rules"] == "rablo"
    return str(max(stored, key=lambda row: (is_first(row), row["deals"]))["rules"]) if stored else "rablo"


def usual_population(stored: Sequence[Stored], of_people: bool) -> str:
    """Among the rows of one rule set: the club's own records for a question about people, and otherwise strong bots."""
    people: str = max(stored, key=lambda row: (_closeness_to_club(row), row["deals"]))["population"]
    bots = strongest_with_enough({row["population"]: row["deals"] for row in stored})
    return people if not bots or (of_people and any(row["is_logged"] for row in stored)) else bots


def _closeness_to_club(row: Stored) -> int:
    """Rank a population: 3 for the club's own records, 2 for other logs, 1 for the samples and 0 for bots."""
    population = row["population"]
    return int(row["is_logged"]) * (3 if population == LOGS else 1 if population.startswith(OF_SAMPLES) else 2)
