"""From the stakes that a sheet notes to the calls that lead to them."""

import re
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

from ulti_core.errors import Unreadable, quoted
from ulti_core.game.ledger import to_text
from ulti_core.kernel.codes import DEFENCE, Part
from ulti_core.records.sheets.phrases import Seats, clauses, mark_of
from ulti_core.text.languages import tell

# How often the stakes are doubled, the likelier first. Tables differ on the order of two of them.
_LEVELS = {
    "kontra": (1,),
    "rekontra": (2,),
    "szubkontra": (3,),
    "hirskontra": (4, 5),
    "mordkontra": (5, 4),
    "fedaksari": (6,),
}
_NUMBERS = {"1": (1, 0), "2": (1, 2), "3": (3,)}  # these may count the calls; any other is a multiplier
_MULTIPLIER = re.compile(r"[x×]? ?(1|2|4|8|16|32|64) ?[x×]?")


class _Doubling(NamedTuple):
    levels: tuple[int, ...]
    parts: list[Part]  # empty if it does not say
    seats: list[int]


def kontra_texts(cells: tuple[str, ...], parts: list[Part], declarer: int, seats: Seats) -> Iterator[tuple[str, bool]]:
    """Each reading of the cells for kontra, rekontra and szubkontra, and whether they name its parts."""
    doublings = [each for level, text in enumerate(cells, 1) for each in _doublings(text, level, parts, seats)]
    named = sorted({part for each in doublings for part in each.parts})
    are_named = len(named or parts) == 1 or all(each.parts for each in doublings)
    among = named or parts
    subsets = [list(some) for size in range(len(among), 0, -1) for some in combinations(among, size)]
    choices = [list(product(each.levels, [each.parts] if each.parts else subsets, [each.seats])) for each in doublings]
    for reading in product(*choices):
        stakes: dict[Part, dict[int, int]] = {}
        for level, doubled, callers in reading:
            for part in doubled:
                _raise(stakes.setdefault(part, {}), level, [seat for seat in callers if seat != declarer or level == 1])
        yield (
            "".join(to_text(seat, part) for part, each in stakes.items() for seat in _calls(each, declarer)),
            are_named,
        )


def _doublings(text: str, column_level: int, parts: list[Part], seats: Seats) -> Iterator[_Doubling]:
    last = _Doubling((column_level,), [], [])
    for clause in clauses(text, parts, seats, "kontras"):
        levels = max((_LEVELS[word] for word in clause.get("kontras", ())), default=(column_level,))
        doubled = clause.get("part", [])
        for word in clause.get("other", ()):
            if column_level == 1 and word in _NUMBERS:
                levels = _NUMBERS[word]
            elif mark_of(word) in ("yes", "cross", "all"):
                doubled = parts if mark_of(word) == "all" else doubled
            elif multiplier := _MULTIPLIER.fullmatch(word):
                levels = (int(multiplier[1]).bit_length() - 1,)
            else:
                raise Unreadable(tell("story.not_a_kontra", text=quoted(word)))
        if clause.keys() == {"name"}:  # the second name of "betli: Anna, Béla"
            levels, doubled = last.levels, last.parts
        last = _Doubling(levels, doubled, clause.get("name", []))
        yield last


def _raise(stakes: dict[int, int], level: int, defenders: list[int]) -> None:
    """Raise the level on one part against some defenders, or else against all who have doubled it."""
    for seat in defenders if defenders and DEFENCE not in stakes else list(stakes) or [DEFENCE]:
        stakes[seat] = max(level, stakes.get(seat, 0))


def _calls(stakes: dict[int, int], declarer: int) -> Iterator[int]:
    """Who says each kontra. Each level implies those below it."""
    for top in sorted(set(stakes.values()), reverse=True):
        seats = [seat for seat, level in stakes.items() if level == top]
        # Where kontra binds both, naming both is one call.
        callers = [DEFENCE] if len(seats) == 2 and declarer not in seats else seats
        for level in range(top):
            yield from [declarer] if level % 2 else callers
