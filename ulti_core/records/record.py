"""The deal record, our own format. `reader.py` turns it into a deal."""

from datetime import date
from functools import lru_cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from ulti_core.records import limits
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.rules.library import from_document
from ulti_core.text.vocabulary import Vocabulary
from ulti_core.text.words import fold, tidy_name

Name = Annotated[str, Meta(max_length=limits.NAME_LENGTH)]
Few = Meta(max_length=limits.LIST_LENGTH)
Cards = Annotated[str, Meta(max_length=30 * limits.LIST_LENGTH)] | Annotated[tuple[Name, ...], Few]
Points = Annotated[int, Meta(ge=-limits.SCORE, le=limits.SCORE)]


class Call(Struct, frozen=True, gc=False):
    seat: int | Name
    bid: Name | None = None
    passes: bool | None = field(name="pass", default=None)
    discard: Cards | None = None
    talon: bool | None = None


class Marriage(Struct, frozen=True, gc=False):
    seat: int | Name
    value: int


class Kontra(Struct, frozen=True, gc=False):
    seat: int | Name
    part: Name


class Record(Struct, gc=False):
    auction: Annotated[list[Call], Few]
    id: int | float | Name | None = None
    rules: Name | None = None
    house_rules: dict[str, Any] | None = None
    match: int | Name | None = None
    match_key: int | Name | None = None
    played_at: Name | None = None
    origin: Name | None = None
    players: tuple[Name | None, ...] | None = None
    dealt: list[Cards] | None = None
    hands: list[Cards] | None = None
    trump: Name | None = None
    marriages: Annotated[tuple[Marriage, ...], Few] | None = None
    kontras: Annotated[tuple[Kontra, ...], Few] | None = None
    play: Cards | None = None
    end: Name | None = None
    scores: tuple[Points, ...] | dict[str, Points] | None = None
    talon: Cards | bool | None = None
    board: int | Name | None = None

    def label(self) -> str | None:
        return None if self.id is None else str(self.id).strip()

    def own_rules(self, library: RuleLibrary) -> RuleSet | None:
        if self.house_rules is not None:
            return _carried_rules(self.rules or "house", msgspec.json.encode(self.house_rules))
        return library.named(self.rules) if self.rules else None

    def respelt(self, vocabulary: Vocabulary) -> "Record":
        """Put standard words in place of a club's own."""

        def cards(some: Cards | None) -> str:
            return vocabulary.respell(one_text(some or ""), "suits", "ranks")

        def words(text: str) -> str:
            return vocabulary.respell(text, "contracts", "results")

        return replace(
            self,
            auction=[
                replace(call, bid=call.bid and words(call.bid), discard=cards(call.discard)) for call in self.auction
            ],
            kontras=self.kontras and tuple(replace(kontra, part=words(kontra.part)) for kontra in self.kontras),
            dealt=self.dealt and list(map(cards, self.dealt)),
            hands=self.hands and list(map(cards, self.hands)),
            talon=None if isinstance(self.talon, bool) else cards(self.talon),
            trump=cards(self.trump),
            play=cards(self.play),
            end=self.end and words(self.end),
            played_at=if_known(self.played_at, vocabulary),
        )


def one_text(cards: Cards) -> str:
    return cards if isinstance(cards, str) else " ".join(cards)


def if_known(time: str | None, vocabulary: Vocabulary) -> str | None:
    """The time, or None if it is a word for "unknown"."""
    # Most begin with a digit, and looking each of those up would slow a large log down.
    return None if time and not time[0].isdigit() and vocabulary.meaning("marks", time) == "unknown" else time


def plain_data(value: Any) -> Any:
    """Typed data as JSON would hold it, with field names in lower case."""
    if isinstance(value, dict):
        return {
            fold(key): inner if fold(key) in ("scores", "house_rules") else plain_data(inner)
            for key, inner in value.items()
        }
    if isinstance(value, list):
        return [plain_data(inner) for inner in value]
    return value.isoformat() if isinstance(value, date) else value


@lru_cache(maxsize=64)
def _carried_rules(name: str, document: bytes) -> RuleSet:
    return from_document(tidy_name(name), msgspec.json.decode(document))
