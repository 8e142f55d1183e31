"""What a row of a sheet tells of its deal, and the ways in which the deal can then have gone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice

import msgspec

from ulti_core.errors import Unreadable, quoted
from ulti_core.kernel.codes import DEFENCE, NONE, Part
from ulti_core.kernel.judging import Outcome
from ulti_core.records.model import Claim, Version
from ulti_core.records.sheets.kontras import kontra_texts
from ulti_core.records.sheets.phrases import Seats, Word, active_seat, clauses, mark_of, phrases
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES, parse_bid
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import STANDARD, split_words

NOT_TOLD = "?"  # under `failed`: the points must show it
_MOST_KONTRA_READINGS = 64
_MOST_MARRIAGES = 4


class Story(msgspec.Struct, frozen=True, gc=False, cache_hash=True):
    """In standard words, and the same under any rules. A cell that says "none" is blank here."""

    declarer: str = ""
    contract: str = ""
    kontra: str = ""
    rekontra: str = ""
    szubkontra: str = ""
    failed: str = ""
    silent: str = ""

    @property
    def names_a_contract(self) -> bool:
        nobody_bid = STANDARD.meaning("calls", self.contract) == "all_pass"
        return not nobody_bid and all(text not in ("", NOT_TOLD) for text in (self.declarer, self.contract))


NO_STORY = Story()


@lru_cache(maxsize=4096)
def standard_contract(text: str) -> tuple[str, bool]:
    """A contract's own name, and whether it is a hand game."""
    words = split_words(text, "contracts", "calls") or ()
    return parse_bid(
        " ".join(word for word in words if word != "hand") if "hand" in words else text
    ).name, "hand" in words


@lru_cache(maxsize=16384)
def claim_of(story: Story, seats: Seats, rules: RuleSet) -> Claim | None:
    if not story.names_a_contract:
        return None
    declarer = active_seat(story.declarer, seats)
    name, hand_game = standard_contract(story.contract)
    contract = rules.find(name)
    parts = parse_bid(name).paid_parts(rules.options.contracts.attached_parti)
    conceded = STANDARD.meaning("results", story.failed) == "conceded"
    failures, is_plain = ([parts], True) if conceded else _failures(story, parts, seats)
    ours, theirs, seven_seat, marriages = _bonuses(story.silent, declarer, seats, rules)
    outcomes = [
        Outcome(sum(1 << part for part in parts if part not in failed), ours, theirs, seven_seat, conceded)
        for failed in failures
        if not (ours >> Part.HUNDRED & 1 and Part.PARTI in failed)
        and not (theirs >> Part.HUNDRED & 1 and Part.PARTI in parts and Part.PARTI not in failed)
    ]
    if not outcomes:
        raise Unreadable(tell("story.hundred_without_parti"))
    cells = (story.kontra, story.rekontra, story.szubkontra)
    kontras = dict(islice(kontra_texts(cells, parts, declarer, seats), _MOST_KONTRA_READINGS))
    versions = tuple(Version(text, outcome) for text in kontras for outcome in outcomes)
    is_plain = (is_plain or len(outcomes) == 1) and (len(kontras) == 1 or all(kontras.values()))
    return Claim(
        NONE if contract is None else contract, story.contract, declarer, hand_game, marriages, versions, is_plain
    )


def _failures(story: Story, parts: list[Part], seats: Seats) -> tuple[list[list[Part]], bool]:
    """Each set of parts that may have failed, and whether the first is the plain meaning."""
    subsets = [list(some) for size in range(len(parts) + 1) for some in combinations(parts, size)]
    word = mark_of(story.failed) or STANDARD.meaning("results", story.failed)
    if not story.failed or word == "all":
        return [parts if word else []], True
    if word == "made":  # which people say of an ulti that lost its parti, too
        return [[], [Part.PARTI]] if Part.PARTI in parts and len(parts) > 1 else [[]], True
    if word == "failed" and len(parts) == 2 and Part.PARTI in parts:  # an ulti that failed, perhaps with its parti
        return [parts[1:], parts, parts[:1]], True
    if word in ("unknown", "yes", "cross", "failed"):
        return subsets if word == "unknown" else subsets[1:], False
    failed: list[Part] = []
    for clause in clauses(story.failed, parts, seats, "results"):
        if "part" not in clause or clause.keys() - {"part", "results"} or "conceded" in clause.get("results", ()):
            raise Unreadable(tell("contract.not_a_part", text=quoted(story.failed)))
        failed += [] if "made" in clause.get("results", ()) else clause["part"]
    if stray := set(failed) - set(parts):
        raise Unreadable(tell("story.no_such_part", part=PART_NAMES[min(stray)], contract=quoted(story.contract)))
    return [failed], True


def _bonuses(text: str, declarer: int, seats: Seats, rules: RuleSet) -> tuple[int, int, int, int]:
    """The declarer's and the defenders' silent bonuses, who played the last 7, and the marriages paid."""
    silent = rules.options.silent
    ours = theirs = marriages = 0
    seven_seat = NONE
    for part, about in _silent_items(text, seats):
        lost = Word("results", "failed") in about
        named = [word.value for word in about if word.kind == "name"]
        seat = named[0] if named else DEFENCE if Word("bonuses", "defence") in about else declarer
        if part == Part.HUNDRED and (silent.hundred_40 or silent.hundred_20):
            raise Unreadable(tell("story.two_hundreds"))
        if part in (Part.HUNDRED_40, Part.HUNDRED_20) and silent.hundred:
            part = Part.HUNDRED
        if part == Part.ULTI and seat == DEFENCE and silent.defender_ulti != "shared":
            raise Unreadable(tell("story.whose_ulti"))
        if part == Part.ULTI:
            seven_seat = seat
        elif lost:
            raise Unreadable(tell("story.only_ulti_fails", part=PART_NAMES[part]))
        marriages += part == Part.MARRIAGE
        ours |= (not lost and seat == declarer) << part
        theirs |= (not lost and seat != declarer) << part
    return ours, theirs, seven_seat, min(marriages, _MOST_MARRIAGES)


def _silent_items(text: str, seats: Seats) -> Iterator[tuple[Part, list[Word]]]:
    """Each bonus, with the words about it. Those stand before it, but for a name and for the last of a phrase."""
    not_a_list = Unreadable(tell("story.not_bonuses", text=quoted(text)))
    if re.search(r"[-−–](?!\s?\d|\w)", text):  # a minus that may belong to either neighbour
        raise not_a_list
    for phrase in phrases(re.sub(r"(?<!\w)[-−–](?=\w)", " failed ", text), [], seats, "bonuses", "results"):
        items: list[tuple[Part, list[Word]]] = []
        waiting: list[Word] = []
        for word in phrase:
            if word.kind == "part" or word.value == "marriage":
                items.append((word.value if word.kind == "part" else Part.MARRIAGE, waiting))
                waiting = []
            elif word.kind == "other":
                raise not_a_list
            else:
                (items[-1][1] if word.kind == "name" and items and phrase[0].kind != "name" else waiting).append(word)
        if not items:
            raise not_a_list
        items[-1][1].extend(waiting)
        yield from items
