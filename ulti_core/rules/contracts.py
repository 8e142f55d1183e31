"""What a contract is called: its canonical name, and the ways people spell it."""

import re
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import lru_cache

from ulti_core.errors import Unreadable, quoted
from ulti_core.kernel.codes import Part
from ulti_core.text.words import fold

# In the order of a contract's name.
PART_NAMES = {
    Part.PARTI: "parti",
    Part.HUNDRED_40: "40-100",
    Part.HUNDRED_20: "20-100",
    Part.ULTI: "ulti",
    Part.FOUR_ACES: "negyasz",
    Part.FOUR_TENS: "negytizes",
    Part.DURCHMARS: "durchmars",
    Part.BETLI: "betli",
    Part.SCHNEIDER: "schneider",
    Part.SCHWARZ: "schwarz",
    Part.DOUBLE_ULTI: "dupla-ulti",
    Part.HUNDRED: "100",
    Part.MARRIAGE: "marriage",
}

# Matched against folded text with spaces and punctuation taken out, first pattern first.
_WORDS: dict[Part | str, str] = {
    Part.DOUBLE_ULTI: "(?:dupla|double)ulti(?:mo)?",
    Part.HUNDRED_40: "(?:40|negyven)(?:100|szaz)",
    Part.HUNDRED_20: "(?:20|husz)(?:100|szaz)",
    Part.HUNDRED: "100|szaz|hundred",
    Part.ULTI: "ulti(?:mo)?",
    Part.FOUR_ACES: "(?:negy|4|four)(?:asz|aces)",
    Part.FOUR_TENS: "(?:negy|4|four)(?:tizes|tens|10es)",
    Part.DURCHMARS: "durch?marsch|durch?mars|durch|duri",
    Part.BETLI: "betli",
    Part.SCHNEIDER: "schneider",
    Part.SCHWARZ: "schwarz",
    "no_trump": "szintelen|szinnelkuli?|notrumps?",
    Part.PARTI: "parti|passz|(?:szin)?jatek",
    "piros": "piros|hearts|red(?!ur)",
    "re": "re(?=betli|dur)",
    "face_up": "teritett|open",
    "plain_suit": "tok|zold|makk|bells|leaves|acorns",  # which is named only after the auction
}
_WORD = re.compile("|".join(f"({pattern})" for pattern in _WORDS.values()))
_MEANINGS = list(_WORDS)


@dataclass(frozen=True)
class Bid:
    """A contract as it is said, before any rule set prices it. An attached parti is not among its parts."""

    parts: frozenset[Part]
    piros: bool = False  # without trumps: rebetli or redurchmars
    face_up: bool = False
    no_trump: bool = False

    def paid_parts(self, attached_parti: bool = True) -> list[Part]:
        attaches = attached_parti and not self.parts & {Part.HUNDRED_40, Part.HUNDRED_20, Part.DURCHMARS, Part.BETLI}
        return sorted(self.parts | {Part.PARTI} if attaches or not self.parts else self.parts)

    @property
    def name(self) -> str:
        words = [PART_NAMES[part] for part in sorted(self.parts)] or ["parti"]
        if self.no_trump and self.piros and not self.face_up and len(words) == 1:
            return "re" + words[0]
        if self.no_trump and Part.BETLI not in self.parts:
            words.insert(0, "szintelen")
        if self.face_up:
            words.insert(words.index("durchmars") if "durchmars" in words and not self.no_trump else 0, "teritett")
        return " ".join(["piros"] * self.piros + words)


def _words(text: str, what: str) -> list[Part | str]:
    letters = re.sub(r"[\W_]", "", fold(text[:200]))
    matches = list(_WORD.finditer(letters))
    if not matches or len(text) > 200 or sum(len(match[0]) for match in matches) != len(letters):
        raise Unreadable(f"{quoted(text)} is not {what}")
    return [_MEANINGS[(match.lastindex or 0) - 1] for match in matches]


@lru_cache(maxsize=4096)
def parse_bid(text: str) -> Bid:
    """Read a contract in any word order, letter case and common spelling."""
    words = _words(text, "a contract")
    parts = frozenset(word for word in words if isinstance(word, Part))
    if Part.HUNDRED in parts:
        raise Unreadable(f"{quoted(text)} does not say whether it is a 40-100 or a 20-100")
    if not parts and words != ["piros"]:
        raise Unreadable(f"{quoted(text)} is not a contract")
    if "plain_suit" in words and ("piros" in words or Part.BETLI in parts):
        raise Unreadable(f"{quoted(text)} names a suit that cannot be its trumps")
    bid = Bid(
        parts - {Part.PARTI},
        piros="piros" in words or "re" in words,
        face_up="face_up" in words,
        no_trump="no_trump" in words or "re" in words or Part.BETLI in parts,
    )
    # A parti that is named where none belongs makes a contract that no ladder has.
    return bid if Part.PARTI not in parts or Part.PARTI in bid.paid_parts() else replace(bid, parts=parts)


def resolve_bid(bid: Bid, ladder: Container[Bid]) -> Bid | None:
    """The contract that a bid means on a ladder. Without a lone trump durchmars, it is the no-trump one."""
    if bid in ladder:
        return bid
    without_trumps = replace(bid, no_trump=True)
    return without_trumps if bid.parts == {Part.DURCHMARS} and without_trumps in ladder else None


@lru_cache(maxsize=4096)
def parse_parts(text: str) -> tuple[Part, ...]:
    """Read the names of one or more parts. Words like `piros` may come with them."""
    parts = tuple(word for word in _words(text, "a part of a contract") if isinstance(word, Part))
    if not parts:
        raise Unreadable(f"{quoted(text)} is not a part of a contract")
    return parts
