"""Tell whether two lists of scores are one evening. A row of a sheet has no identity but its place among the others."""

from difflib import SequenceMatcher
from typing import NamedTuple

_RICHNESS = {"points": 0, "outcome": 1, "play": 2}
_ENOUGH_ROWS = 3  # fewer can agree by chance


class Row(NamedTuple):
    key: int  # the position of a new row, the deal id of a stored one
    payments: str  # by player
    story: str  # what the sheet says happened
    version_key: int
    evidence: str


class Link(NamedTuple):
    position: int
    deal_id: int
    replaces: bool


class Comparison(NamedTuple):
    links: list[Link]
    doubtful: bool  # they may be one evening, but some rows are kept from both


def compare(new: list[Row], old: list[Row], same_file: bool, dated: bool) -> Comparison:
    """Compare the rows of a new file with those stored from another, for the same players and date."""
    matcher = SequenceMatcher(None, [row.payments for row in old], [row.payments for row in new], autojunk=False)
    steps = matcher.get_opcodes()
    pairs = {
        wanted: [
            pair
            for step, old_start, old_stop, new_start, new_stop in steps
            if step == wanted
            for pair in zip(new[new_start:new_stop], old[old_start:old_stop], strict=False)
        ]
        for wanted in ("equal", "replace")
    }
    agreeing = sum(_agree(*pair) for pair in pairs["equal"])
    shorter = min(len(new), len(old))
    is_start = all(_agree(*pair) for pair in zip(new, old, strict=False))
    # Without a date, one short sheet is the start of another only if it has the same name or length.
    extends = is_start and (dated or same_file or shorter >= _ENOUGH_ROWS or len(new) == len(old))
    mostly_same = agreeing >= _ENOUGH_ROWS and 3 * agreeing >= 2 * shorter
    corrects = same_file and dated and (shorter < _ENOUGH_ROWS or 2 * agreeing >= shorter)
    if not (extends or mostly_same or corrects):
        return Comparison([], same_file or (dated and agreeing >= _ENOUGH_ROWS))
    revises = same_file and "play" not in (new[0].evidence, old[0].evidence)
    links = [
        Link(row.key, stored.key, row.version_key != stored.version_key if revises else _is_richer(row, stored))
        for row, stored in pairs["equal"] + pairs["replace"] * revises
    ]
    return Comparison(links, len(links) < (len(old) if revises and len(new) >= len(old) else shorter))


def _agree(row: Row, stored: Row) -> bool:
    stories_fit = row.story == stored.story or "points" in (row.evidence, stored.evidence)
    return row.payments == stored.payments and stories_fit


def _is_richer(row: Row, stored: Row) -> bool:
    return _RICHNESS[row.evidence] > _RICHNESS[stored.evidence]
