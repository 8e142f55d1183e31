"""List the ways a deal may have gone (its versions), given what a score sheet says, and weigh how likely each is.

The weights are round figures for club play. They only rank the versions that pay the same points.
"""

from collections.abc import Iterator
from functools import lru_cache
from heapq import nlargest
from itertools import product
from math import prod
from typing import NamedTuple

from ulti_core.game.logs import to_text
from ulti_core.kernel.codes import DEFENCE, HUNDREDS, NONE, Part
from ulti_core.kernel.judging import Outcome
from ulti_core.records.model import NO_BONUSES, Bonuses, Claim
from ulti_core.rules import RuleSet

# The chance that a bid part is made. A schneider and a schwarz are bid before the talon is seen.
_MADE = dict.fromkeys(Part, 0.7) | {Part.SCHNEIDER: 0.2, Part.SCHWARZ: 0.1}
_KONTRA = {True: 0.05, False: 0.4}  # the chance of a kontra, by whether the part is then made
_FURTHER_CALL = 0.1
_ALONE = 0.5  # where a kontra is personal, the weight of the two defenders doubling differently
_CONCEDED = 0.1
_HAND_GAME = 0.2  # the weight of a hand game that the sheet does not mention
_MARRIAGE = 0.4
_OUR_BONUS, _THEIR_BONUS = 0.15, 0.03
_SEVEN_WINS, _SEVEN_LOSES = 0.05, 0.01
_MOST_KONTRAS = 1000  # keep this many of the likeliest combinations; only house rules with a high ceiling have more
MOST_MARRIAGES = 4
_WINS_THE_PARTI = HUNDREDS | 1 << Part.HUNDRED | 1 << Part.SCHNEIDER | 1 << Part.SCHWARZ

Levels = dict[int, int]  # by defender's seat, how many times a part is doubled against that defender


class Version(NamedTuple):
    kontras: str
    outcome: Outcome
    hand_game: bool
    marriages: int


def _version(kontras: str, made: int, bonuses: Bonuses, hand_game: bool, conceded: bool = False) -> Version:
    outcome = Outcome(made, bonuses.ours, bonuses.theirs, bonuses.seven_seat, conceded)
    return Version(kontras, outcome, hand_game, bonuses.marriages)


def told_versions(claim: Claim) -> Iterator[Version]:
    """Yield the versions that add no kontra, bonus or concession to what the sheet says."""
    for kontras, made in product(claim.kontras or [""], claim.made):
        yield _version(kontras, made, claim.bonuses or NO_BONUSES, claim.hand_game, bool(claim.conceded))


def every_version(rules: RuleSet, claim: Claim) -> Iterator[tuple[float, Version]]:
    """Yield every version of a claim with its weight, including illegal ones, which the kernel refuses later."""
    parts = tuple(rules.ladder[claim.contract].values)
    all_parts = sum(1 << part for part in parts)
    bonuses = [(1.0, claim.bonuses)] if claim.bonuses else _any_bonuses(rules, claim.contract, claim.declarer)
    hand_games = [(1.0, claim.hand_game)]
    if rules.options.auction.hand_game and not claim.hand_game and claim.bonuses is None:
        hand_games.append((_HAND_GAME, True))
    for made in claim.made:
        result = prod(_MADE[part] if made >> part & 1 else 1 - _MADE[part] for part in parts)
        kontras = [(1.0, text) for text in claim.kontras or ()] or _any_kontras(rules, claim, made)
        fitting = [each for each in bonuses if claim.bonuses or is_coherent(all_parts, made, each[1])]
        for (doubling, text), (luck, bonus), (daring, hand_game) in product(kontras, fitting, hand_games):
            yield result * doubling * luck * daring, _version(text, made, bonus, hand_game, bool(claim.conceded))
        if claim.conceded is None and not made and claim.bonuses in (None, NO_BONUSES):
            for doubling, text in kontras:
                yield _CONCEDED * doubling, _version(text, 0, NO_BONUSES, claim.hand_game, conceded=True)


def is_coherent(parts: int, made: int, bonuses: Bonuses) -> bool:
    """Whether each 100, schneider and schwarz goes to the side that won the parti."""
    if not parts >> Part.PARTI & 1:
        return True
    return not (bonuses.theirs if made >> Part.PARTI & 1 else bonuses.ours | made) & _WINS_THE_PARTI


def calls_for(part: Part, levels: Levels, declarer: int) -> str:
    """Encode the kontras and rekontras that bring a part to these levels, in the order in which they are said."""
    calls = []
    for level in range(max(levels.values(), default=0)):
        seats = [seat for seat, top in levels.items() if top > level]
        # A kontra by both defenders is written as one call by the defence.
        calls += [declarer] if level % 2 else [DEFENCE] if len(seats) == 2 and declarer not in seats else seats
    if len(tops := set(levels.values()) - {0}) > 1 and min(tops) % 2:
        # A rekontra answers every kontra said so far, so an unanswered kontra must come after it.
        high = {seat: top for seat, top in levels.items() if top == max(tops)}
        low = {seat: top for seat, top in levels.items() if top < max(tops)}
        return calls_for(part, high, declarer) + calls_for(part, low, declarer)
    return "".join(to_text(seat, part) for seat in calls)


def _any_kontras(rules: RuleSet, claim: Claim, made: int) -> list[tuple[float, str]]:
    contract, binds = rules.ladder[claim.contract], rules.options.kontra.binds
    is_personal = binds == "caller" or (binds == "both_with_trumps" and contract.bid.no_trump)
    found = [(1.0, "")]
    for part in contract.values:
        calls = _any_calls(part, bool(made >> part & 1), claim.declarer, rules.options.kontra.ceiling, is_personal)
        found = [(weight * chance, text + more) for (weight, text), (chance, more) in product(found, calls)]
        found = nlargest(_MOST_KONTRAS, found) if len(found) > _MOST_KONTRAS else found
    return found


@lru_cache(maxsize=1024)
def _any_calls(part: Part, is_made: bool, declarer: int, ceiling: int, is_personal: bool) -> list[tuple[float, str]]:
    defenders, calls = [seat for seat in range(3) if seat != declarer], []
    for one, other in product(range(ceiling.bit_length()), repeat=2):
        if is_personal or one == other:
            top = max(one, other)
            weight = _KONTRA[is_made] * _FURTHER_CALL ** (top - 1) if top else 1 - _KONTRA[is_made]
            levels = dict(zip(defenders, (one, other), strict=True))
            calls.append((weight * (1 if one == other else _ALONE), calls_for(part, levels, declarer)))
    return calls


@lru_cache(maxsize=1024)
def _any_bonuses(rules: RuleSet, position: int, declarer: int) -> list[tuple[float, Bonuses]]:
    contract, silent = rules.ladder[position], rules.options.silent
    offered = {part for part in Part if rules.kernel.silent[part] and not contract.bid.no_trump} - set(contract.values)
    if contract.bid.parts & {Part.HUNDRED_40, Part.HUNDRED_20}:
        offered -= {Part.HUNDRED_40, Part.HUNDRED_20}
    if Part.PARTI not in contract.values:
        offered -= {Part.HUNDRED}
    defenders = [DEFENCE] if silent.defender_ulti == "shared" else [seat for seat in range(3) if seat != declarer]
    found = [(1.0, NO_BONUSES)]
    for part in sorted(offered):
        bit = 1 << part
        if part == Part.MARRIAGE:
            ways = [(_MARRIAGE**count, Bonuses(bit, 0, NONE, count)) for count in range(1, MOST_MARRIAGES + 1)]
        elif part == Part.ULTI:
            ways = [
                (_SEVEN_WINS, Bonuses(bit, 0, declarer)),
                *((_SEVEN_WINS / 2, Bonuses(0, bit, at)) for at in defenders),
            ]
            ways += [(_SEVEN_LOSES, Bonuses(0, 0, seat)) for seat in (declarer, *defenders) if silent.failed_ulti]
        else:
            ways = [(_OUR_BONUS, Bonuses(bit)), (_THEIR_BONUS, Bonuses(0, bit))]
        if silent.declarer_only:
            ways = [(chance, way) for chance, way in ways if not way.theirs and way.seven_seat in (NONE, declarer)]
        found += [(weight * chance, _both(so_far, way)) for (weight, so_far), (chance, way) in product(found, ways)]
    return [each for each in found if ((each[1].ours | each[1].theirs) & HUNDREDS).bit_count() < 2]


def _both(one: Bonuses, other: Bonuses) -> Bonuses:
    seven_seat = max(one.seven_seat, other.seven_seat)
    return Bonuses(one.ours | other.ours, one.theirs | other.theirs, seven_seat, one.marriages + other.marriages)
