"""Which bot's figures to show, unless the reader chooses."""

import re
from collections.abc import Iterable, Mapping

ENOUGH_DEALS = 5_000  # for the ten commonest contracts to have some dozens each
_LEAST_SHARE_OF_SEARCH = 0.2  # of the expert's deals; it plays little better, so it must not be far less precise


def latest_version(bot: str, populations: Iterable[str]) -> str | None:
    """Of the populations in which this bot has every seat, the one of its highest version."""
    versions = {int(found[1]): each for each in populations if (found := re.fullmatch(rf"{bot} v(\d+)", each))}
    return versions[max(versions)] if versions else None


def strongest_with_enough(deals: Mapping[str, int]) -> str | None:
    """`deals` is by population."""
    club, expert, search = (latest_version(bot, deals) for bot in ("club", "expert", "search"))
    by_expert = deals[expert] if expert else 0
    if search and deals[search] >= max(ENOUGH_DEALS, _LEAST_SHARE_OF_SEARCH * by_expert):
        return search
    return expert if by_expert >= ENOUGH_DEALS else club
