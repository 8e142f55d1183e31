"""Parse a study's choice: an action, a class of actions, or several of them separated by commas."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_, invert
from typing import NamedTuple

from ulti_core.analysis.studies.narrowing import NAMED_PARTS
from ulti_core.errors import Unreadable, nearest, quoted
from ulti_core.game.cards import SUIT_NAMES
from ulti_core.game.spelling import parse_suit, read_cards
from ulti_core.kernel.auction import trump_choices
from ulti_core.kernel.cards import ACES, DECK, KINGS, OVERS, SEVENS, TENS, UNDERS, suit_cards
from ulti_core.kernel.codes import NONE, Move, Part
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES, parse_parts, suit_in_bid
from ulti_core.text.languages import tell
from ulti_core.text.words import fold

OWN_CHOICE = "bot"
_EIGHTS, _NINES = SEVENS << 1, SEVENS << 2


class CardClass(NamedTuple):
    as_trumps: int = DECK
    as_side: int = DECK

    def __and__(self, other: "CardClass") -> "CardClass":
        return CardClass(self.as_trumps & other.as_trumps, self.as_side & other.as_side)

    def __invert__(self) -> "CardClass":
        return CardClass(DECK ^ self.as_trumps, DECK ^ self.as_side)

    @classmethod
    def of(cls, cards: int) -> "CardClass":
        return cls(cards, cards)


_ANY_CARD = CardClass()
_BY_RANK = {
    "ace": ACES,
    "ten": TENS,
    "king": KINGS,
    "over": OVERS,
    "under": UNDERS,
    "nine": _NINES,
    "eight": _EIGHTS,
    "seven": SEVENS,
    "high": ACES | TENS,
    "court": KINGS | OVERS | UNDERS,
    "low": _NINES | _EIGHTS | SEVENS,
}
CLASSES = {
    "trump": CardClass(DECK, 0),
    "side": CardClass(0, DECK),
    **{word: CardClass.of(cards) for word, cards in _BY_RANK.items()},
    **{name: CardClass.of(suit_cards(suit)) for suit, name in enumerate(SUIT_NAMES)},
}
_SAME_AS = {"plain": "side", "7": "seven", "8": "eight", "9": "nine", "10": "ten"}
_FILLERS = ("a", "an", "the", "any", "on", "card", "cards", "suit")
SPREADS = {"one suit": 1, "two suits": 2}

# The words that a choice may start with, at each kind of decision.
ACTIONS = {
    "opening": ("bid", "discard", "pass", "name_trump", "bid_without_talon"),
    "call": ("pass", "take_talon", "bid", "bid_without_talon", "name_trump"),
    "overcall": ("bid", "discard", "name_trump"),
    "concede": ("concede", "play", "done"),
    "kontra": ("done", "kontra"),
    "rekontra": ("done", "kontra"),
    "lead": ("play", "concede"),
    "card": ("play",),
}
_ALIASES = {"rekontra": "kontra", "lead": "play", "take": "take_talon", "rob": "take_talon"}


@dataclass(frozen=True)
class Narrowing:
    """A parsed choice: the Python form of `narrowing.StudyChoice`, which explains the fields."""

    move: int = NONE
    contract: int = NONE
    trump: int = NONE
    parts: int = 0
    first: CardClass = _ANY_CARD
    second: CardClass = _ANY_CARD
    suits: int = 0


UNNARROWED = Narrowing()


def read_choice(rules: RuleSet, decision: str, text: str) -> Narrowing:
    found, kinds = UNNARROWED, list[str]()
    if fold(text) == OWN_CHOICE:
        return found
    for step in text.split(","):
        word, _, value = " ".join(step.split()).partition(" ")
        kinds.append(_kind_of(word, decision))
        found = _with_step(rules, found, kinds[-1], value)
    others = [kind for kind in kinds if kind not in ("discard", "name_trump")]
    if len(others) > 1 and set(others) != {"kontra"}:
        raise Unreadable(tell("choice.both", one=others[0], other=others[1]))
    if found.trump != NONE and not trump_choices(rules.kernel, found.contract) >> found.trump & 1:
        raise Unreadable(tell("choice.needs_suit", suit=SUIT_NAMES[found.trump]))
    return found


def _kind_of(word: str, decision: str) -> str:
    kind, allowed = _ALIASES.get(fold(word), fold(word)), ACTIONS[decision]
    if kind == "pass" and "kontra" in allowed:
        return "done"
    if kind not in allowed:
        guess = nearest(word, (*allowed, OWN_CHOICE))
        raise Unreadable(tell("choice.no_action", word=quoted(word), decision=decision, meant=guess))
    return kind


def _with_step(rules: RuleSet, found: Narrowing, kind: str, value: str) -> Narrowing:
    move = Move[kind.upper()]
    match move:
        case Move.BID | Move.BID_WITHOUT_TALON:
            contract, suit = read_contract(rules, value), suit_in_bid(value)
            return replace(found, move=move, contract=contract, trump=parse_suit(suit) if suit else found.trump)
        case Move.NAME_TRUMP:
            return replace(found, trump=parse_suit(value))
        case Move.KONTRA:
            return replace(found, move=move, parts=found.parts | (_read_parts(value) if value else NAMED_PARTS))
        case Move.DISCARD:
            return replace(_with_discard(found, value), move=move if found.move == NONE else found.move)
        case Move.PLAY:
            cards = _read_classes(value)
            if len(cards) > 1:
                raise Unreadable(tell("choice.many_cards", text=quoted(value)))
            return replace(found, move=Move.DONE if cards[0] == _ANY_CARD else move, first=cards[0])
    if value and not (move == Move.TAKE_TALON and fold(value) in ("talon", "the talon")):
        raise Unreadable(tell("choice.no_value", word=kind))
    return replace(found, move=move)


def read_contract(rules: RuleSet, text: str) -> int:
    with suppress(Unreadable):
        if (contract := rules.find(text)) is not None:
            return contract
    guess = nearest(text, (each.name for each in rules.ladder))
    raise Unreadable(tell("choice.no_contract", text=quoted(text), rules=rules.name, meant=guess))


def _read_parts(text: str) -> int:
    with suppress(Unreadable):
        if max(parts := parse_parts(text)) < Part.HUNDRED:
            return sum(1 << part for part in set(parts))
    guess = nearest(text, (name for part, name in PART_NAMES.items() if part < Part.HUNDRED))
    raise Unreadable(tell("choice.no_part", text=quoted(text), meant=guess))


def _with_discard(found: Narrowing, value: str) -> Narrowing:
    if fold(value) in SPREADS:
        return replace(found, suits=SPREADS[fold(value)])
    word, _, rest = value.partition(" ")
    if fold(word) in ("no", "two"):
        both = _read_class(rest) if fold(word) == "two" else reduce(and_, map(invert, _read_classes(rest)))
        return replace(found, first=found.first & both, second=found.second & both)
    classes = _read_classes(value)
    if len(classes) > 2:
        raise Unreadable(tell("choice.two_cards"))
    for cards in classes:  # the two cards swap places each time, so each class narrows a different one
        found = replace(found, first=found.second & cards, second=found.first)
    return found


def _read_classes(text: str) -> list[CardClass]:
    """Parse the text as one class of cards, or else as a list of cards, with a class for each."""
    try:
        return [_read_class(text)]
    except Unreadable as no_class:
        try:
            return [CardClass.of(1 << card) for card in read_cards([text])[0]]
        except Unreadable:
            raise no_class from None


def _read_class(text: str) -> CardClass:
    found = _ANY_CARD
    for word in fold(text).split():
        names = [name for name in (_SAME_AS.get(word), word, word.removesuffix("s"), f"{word}s") if name in CLASSES]
        if names:
            found &= CLASSES[names[0]]
        elif word not in _FILLERS or (word == "a" and fold(text).endswith(" a")):  # `hearts A` is a card
            raise Unreadable(tell("choice.no_card", word=quoted(word), meant=nearest(word, CLASSES)))
    return found
