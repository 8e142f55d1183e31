"""What a row of a sheet tells of its deal, as a claim that the rules can score."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice, product

import msgspec

from ulti_core.errors import Unreadable, quoted
from ulti_core.kernel.codes import DEFENCE, NONE, Part
from ulti_core.records.model import Bonuses, Claim
from ulti_core.records.sheets.phrases import Seats, UnknownWords, Word, active_seat, clauses, phrases
from ulti_core.records.versions import MOST_MARRIAGES, Levels, calls_for, is_coherent
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES, parse_bid
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import STANDARD, split_words
from ulti_core.text.words import words_in

NOT_TOLD = "?"  # the sheet does not say, so it must be inferred from the points
_MOST_KONTRA_READINGS = 64
# The number of doublings that each call may mean, the likelier first. Clubs differ on the order of two of them.
_LEVELS = {"kontra": [1], "rekontra": [2], "szubkontra": [3], "fedaksari": [6]}
_LEVELS |= {"hirskontra": [4, 5], "mordkontra": [5, 4]}
_COUNTS = {"1": [1, 0], "2": [1, 2], "3": [3]}  # these may count the calls; any other number is a multiplier
_MULTIPLIER = re.compile(r"[x×]? ?(1|2|4|8|16|32|64) ?[x×]?")
_Doubling = tuple[list[int], list[Part], list[int]]  # the levels that a clause may mean, its parts and its callers


class Story(msgspec.Struct, frozen=True, gc=False, cache_hash=True):
    """What a row says of its deal, in standard words and independent of the rules. A cell of "none" is blank here."""

    declarer: str = ""
    contract: str = ""
    kontra: str = ""
    rekontra: str = ""
    szubkontra: str = ""
    failed: str = ""
    silent: str = ""

    @property
    def words(self) -> str:
        """Every filled field but the declarer, as one text."""
        return ", ".join(text for text in msgspec.structs.astuple(self)[1:] if text not in ("", NOT_TOLD))

    @property
    def is_all_pass(self) -> bool:
        return STANDARD.meaning("calls", self.contract) == "all_pass"

    @property
    def names_a_contract(self) -> bool:
        return not self.is_all_pass and all(text not in ("", NOT_TOLD) for text in (self.declarer, self.contract))


NO_STORY = Story()


@lru_cache(maxsize=4096)
def standard_contract(text: str) -> tuple[str, bool]:
    """Parse a contract's text into its standard name, and whether it is a hand game."""
    words = split_words(text, "contracts", "calls") or ()
    try:
        bid = parse_bid(" ".join(word for word in words if word != "hand") if "hand" in words else text)
    except Unreadable as problem:
        raise UnknownWords(problem.message) from None
    return bid.name, "hand" in words


def is_open(story: Story) -> bool:
    return "teritett" in (split_words(story.contract, "contracts") or ())


@lru_cache(maxsize=16384)
def claim_of(story: Story, seats: Seats, rules: RuleSet) -> Claim | None:
    if "revoke" in (STANDARD.meaning("marks", word) for word in words_in(story.words)):
        raise UnknownWords(tell("story.revoke"))
    if not story.names_a_contract:
        return None
    declarer = active_seat(story.declarer, seats)
    name, hand_game = standard_contract(story.contract)
    if (contract := rules.find(name)) is None or (hand_game and not rules.options.auction.hand_game):
        raise UnknownWords(tell("claim.contract_not_allowed", contract=quoted(name), rules=quoted(rules.name)))
    parts = sorted(rules.ladder[contract].values)
    result = STANDARD.meaning("marks", story.failed) or STANDARD.meaning("results", story.failed)
    failures, is_plain = _failures(story, result, parts, seats)
    bonuses = None if story.silent == NOT_TOLD else _bonuses(story.silent, declarer, seats, rules)
    made = [sum(1 << part for part in parts if part not in failed) for failed in failures]
    made = [each for each in made if not bonuses or is_coherent(sum(1 << part for part in parts), each, bonuses)]
    if not made:
        raise Unreadable(tell("story.hundred_without_parti"))
    kontras, are_plain = _kontras(story, parts, declarer, seats)
    conceded = None if result in ("unknown", "failed") else result == "conceded"
    is_plain = (is_plain or len(made) == 1) and are_plain
    return Claim(contract, declarer, hand_game, tuple(made), kontras, bonuses, conceded, is_plain)


def _subsets(parts: list[Part]) -> list[list[Part]]:
    return [list(some) for size in range(len(parts) + 1) for some in combinations(parts, size)]


def _failures(story: Story, result: str | None, parts: list[Part], seats: Seats) -> tuple[list[list[Part]], bool]:
    """Each set of parts that may have failed, and whether the first is the plain meaning."""
    if not story.failed or result in ("all", "conceded"):
        return [parts if result else []], True
    if result == "made":  # people also say "made" of an ulti that lost its parti
        return [[], [Part.PARTI]] if Part.PARTI in parts and len(parts) > 1 else [[]], True
    if result == "failed" and len(parts) == 2 and Part.PARTI in parts:  # an ulti that failed, perhaps with its parti
        return [parts[1:], parts, parts[:1]], True
    if result in ("unknown", "yes", "cross", "failed"):
        return _subsets(parts)[result != "unknown" :], False
    failed: list[Part] = []
    for clause in clauses(story.failed, parts, seats, "results"):
        if "part" not in clause or clause.keys() - {"part", "results"} or "conceded" in clause.get("results", ()):
            raise UnknownWords(tell("contract.not_a_part", text=quoted(story.failed)))
        failed += [] if "made" in clause.get("results", ()) else clause["part"]
    if stray := set(failed) - set(parts):
        raise Unreadable(tell("story.no_such_part", part=PART_NAMES[min(stray)], contract=quoted(story.contract)))
    return [failed], True


def _kontras(story: Story, parts: list[Part], declarer: int, seats: Seats) -> tuple[tuple[str, ...] | None, bool]:
    """Each sequence of calls that the kontra cells may mean (None if untold), and whether the first is plain."""
    cells = dict(enumerate((story.kontra, story.rekontra, story.szubkontra), 1))
    if set(cells.values()) - {""} == {NOT_TOLD}:
        return None, True
    told = [each for level, text in cells.items() for each in _doublings(text.strip(NOT_TOLD), level, parts, seats)]
    among = sorted({part for _, doubled, _ in told for part in doubled}) or parts
    any_of = _subsets(among)[:0:-1]  # the most parts first
    choices = [product(levels, [doubled] if doubled else any_of, [callers]) for levels, doubled, callers in told]
    readings = []
    for reading in islice(product(*choices), _MOST_KONTRA_READINGS):
        stakes: dict[Part, Levels] = {}
        for level, doubled, callers in reading:
            named = [seat for seat in callers if seat != declarer or level == 1]
            for levels in (stakes.setdefault(part, {}) for part in doubled):
                # A call that names no defender raises the stakes against all who have doubled.
                for seat in named if named and DEFENCE not in levels else list(levels) or [DEFENCE]:
                    levels[seat] = max(level, levels.get(seat, 0))
        readings.append("".join(calls_for(part, levels, declarer) for part, levels in stakes.items()))
    return tuple(dict.fromkeys(readings)), len(among) == 1 or all(doubled for _, doubled, _ in told)


def _doublings(text: str, column: int, parts: list[Part], seats: Seats) -> Iterator[_Doubling]:
    levels, doubled = [column], list[Part]()
    for clause in clauses(text, parts, seats, "kontras"):
        if clause.keys() != {"name"}:  # the second name of "betli: Anna, Béla" goes with the first
            levels = max((_LEVELS[word] for word in clause.get("kontras", ())), default=[column])
            doubled = clause.get("part", [])
        for word in clause.get("other", ()):
            if column == 1 and word in _COUNTS:
                levels = _COUNTS[word]
            elif (mark := STANDARD.meaning("marks", word)) in ("yes", "cross", "all"):
                doubled = parts if mark == "all" else doubled
            elif multiplier := _MULTIPLIER.fullmatch(word):
                levels = [int(multiplier[1]).bit_length() - 1]
            else:
                raise UnknownWords(tell("story.not_a_kontra", text=quoted(word)))
        yield levels, doubled, clause.get("name", [])


def _bonuses(text: str, declarer: int, seats: Seats, rules: RuleSet) -> Bonuses:
    silent, seven_seat = rules.options.silent, NONE
    ours = theirs = marriages = 0
    for part, about in _silent_items(text, seats):
        lost = Word("results", "failed") in about
        side = DEFENCE if Word("bonuses", "defence") in about else declarer
        seat = next((word.value for word in about if word.kind == "name"), side)
        if part == Part.HUNDRED and (silent.hundred_40 or silent.hundred_20):
            raise Unreadable(tell("story.two_hundreds"))
        if part == Part.ULTI and seat == DEFENCE and silent.defender_ulti != "shared":
            raise Unreadable(tell("story.whose_ulti"))
        if part != Part.ULTI and lost:
            raise Unreadable(tell("story.only_ulti_fails", part=PART_NAMES[part]))
        part = Part.HUNDRED if part in (Part.HUNDRED_40, Part.HUNDRED_20) and silent.hundred else part
        seven_seat = seat if part == Part.ULTI else seven_seat
        marriages += part == Part.MARRIAGE
        ours |= (not lost and seat == declarer) << part
        theirs |= (not lost and seat != declarer) << part
    return Bonuses(ours, theirs, seven_seat, min(marriages, MOST_MARRIAGES))


def _silent_items(text: str, seats: Seats) -> Iterator[tuple[Part, list[Word]]]:
    """Yield each silent bonus with the words that qualify it. They precede it, except names and a phrase's last."""
    if re.search(r"[-−–](?!\s?\d|\w)", text):  # a minus that may belong to either neighbour
        raise Unreadable(tell("story.not_bonuses", text=quoted(text)))
    for phrase in phrases(re.sub(r"(?<!\w)[-−–](?=\w)", " failed ", text), [], seats, "bonuses", "results"):
        items: list[tuple[Part, list[Word]]] = []
        waiting: list[Word] = []
        for word in phrase:
            if word.kind == "part" or word.value == "marriage":
                items.append((word.value if word.kind == "part" else Part.MARRIAGE, waiting))
                waiting = []
            else:
                (items[-1][1] if word.kind == "name" and items and phrase[0].kind != "name" else waiting).append(word)
        if not items or any(word.kind == "other" for word in phrase):
            raise UnknownWords(tell("story.not_bonuses", text=quoted(text)))
        items[-1][1].extend(waiting)
        yield from items
