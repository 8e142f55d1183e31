"""What a contract is called: its canonical name, and the ways people spell it."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from ulti_core.errors import Unreadable, quoted
from ulti_core.kernel.codes import Part
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import split_words

# The Hungarian spelling of the words that have accents.
_ACCENTS = {"teritett": "terített", "szintelen": "színtelen", "negyasz": "négy ász", "negytizes": "négy tízes"}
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

PARTS_BY_NAME = {name: part for part, name in PART_NAMES.items()}
_PLAIN_SUITS = ("bells", "leaves", "acorns")


@dataclass(frozen=True)
class Bid:
    """A contract as it is said, before any rule set prices it. An attached parti is not among its parts."""

    parts: frozenset[Part]
    piros: bool = False  # hearts are trumps; in a no-trump game it means rebetli or redurchmars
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


@lru_cache(maxsize=4096)
def parse_bid(text: str) -> Bid:
    """Read a contract in any word order, letter case and common spelling."""
    # Books give two names at once: "piros betli vagy rebetli".
    names = " ".join(split_words(text, "contracts") or ()).split(" or ")
    bids = {_bid_of(name.split(), text) for name in names}
    # The names must agree. In "piros durchmars vagy redurchmars", only the no-trump contract fits both.
    if len({replace(bid, no_trump=True) for bid in bids}) > 1:
        raise Unreadable(tell("contract.unknown", text=quoted(text)))
    return max(bids, key=lambda bid: bid.no_trump)


def _bid_of(words: list[str], text: str) -> Bid:
    parts = frozenset(PARTS_BY_NAME[word] for word in words if word in PARTS_BY_NAME)
    suits = {word for word in words if word in _PLAIN_SUITS}
    if Part.HUNDRED in parts:
        raise Unreadable(tell("contract.which_hundred", text=quoted(text)))
    if "or" in words or not (parts or (words and set(words) <= {"piros", "plain"})):
        raise Unreadable(tell("contract.unknown", text=quoted(text)))
    no_trump = "szintelen" in words or Part.BETLI in parts
    if len(suits) > 1 or (suits and ("piros" in words or no_trump)):
        raise Unreadable(tell("contract.wrong_suit", text=quoted(text)))
    bid = Bid(parts - {Part.PARTI}, piros="piros" in words, face_up="teritett" in words, no_trump=no_trump)
    # Keep a parti that is named where none belongs, so that the bid matches no contract on any ladder.
    return bid if Part.PARTI not in parts or Part.PARTI in bid.paid_parts() else replace(bid, parts=parts)


@lru_cache(maxsize=4096)
def suit_in_bid(text: str) -> str | None:
    """The plain suit named in a bid like "zöld ulti", or None. Trumps need be named only after the auction."""
    return next((word for word in split_words(text, "contracts") or () if word in _PLAIN_SUITS), None)


def resolve_bid(bid: Bid, ladder: Container[Bid]) -> Bid | None:
    """The ladder's contract for a bid, or None. A lone durchmars is no-trump if the ladder has none with trumps."""
    meanings = [bid, replace(bid, no_trump=True)] if bid.parts == {Part.DURCHMARS} else [bid]
    if bid.face_up and bid.parts == {Part.BETLI}:  # "terített piros betli" is the one open betli
        meanings.append(replace(bid, piros=False))
    return next((each for each in meanings if each in ladder), None)


@lru_cache(maxsize=4096)
def parse_parts(text: str) -> tuple[Part, ...]:
    """Read the names of one or more parts. Words like `piros` may come with them."""
    parts = tuple(PARTS_BY_NAME[word] for word in split_words(text, "contracts") or () if word in PARTS_BY_NAME)
    if not parts:
        raise Unreadable(tell("contract.not_a_part", text=quoted(text)))
    return parts


def own_hundred(part: Part, contract: Iterable[Part]) -> Part:
    """Resolve a bare `100` to the contract's 40-100 or 20-100, if it has one. Other parts are unchanged."""
    return min({Part.HUNDRED_40, Part.HUNDRED_20} & set(contract), default=part) if part == Part.HUNDRED else part


def accented(name: str) -> str:
    """A contract or a part as it is written in Hungarian."""
    return " ".join(_ACCENTS.get(word, word) for word in name.split(" "))
