"""The deal record, our own format, and how its words become a log."""

import unicodedata
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field
from msgspec.structs import replace

from ulti_core.errors import Unreadable, nearest, quoted
from ulti_core.game.cards import CARD_NUMBERS
from ulti_core.game.ledger import NO_DISCARD, NO_HANDS, Log, call_text, to_text
from ulti_core.game.spelling import parse_suit, read_cards
from ulti_core.kernel.codes import DEFENCE, NONE, Ending
from ulti_core.kernel.logs import ALL_MARRIAGES, CODE_ZERO, NOT_A_CARD
from ulti_core.kernel.state import MAX_CONTRACTS
from ulti_core.records import limits
from ulti_core.records.dates import parse_time
from ulti_core.records.model import Deal, Players, population_of
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.rules.contracts import own_hundred, parse_bid, parse_parts, suit_in_bid
from ulti_core.rules.library import from_document
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import STANDARD, Vocabulary
from ulti_core.text.words import fold, tidy_name

Name = Annotated[str, Meta(max_length=limits.NAME_LENGTH)]
Few = Meta(max_length=limits.LIST_LENGTH)
Cards = Annotated[str, Meta(max_length=30 * limits.LIST_LENGTH)] | Annotated[tuple[Name, ...], Few]
Points = Annotated[int, Meta(ge=-limits.SCORE, le=limits.SCORE)]

NO_SUCH_CONTRACT = MAX_CONTRACTS
ULTIARENA = "ultiarena: "  # how the populations of its games begin, and so the `origin` of their exports
_NO_SUCH_SEAT = 4
_NO_TRUMP_WORDS = {"", "none", "null", "no trump", "no trumps", "nincs", "szintelen"}
_ENDINGS = {ending.label: ending for ending in Ending if Ending.CONCEDED <= ending <= Ending.REVOKE}
_ENDINGS |= {"rest_to_defense": Ending.REST_TO_DEFENCE, "renonsz": Ending.REVOKE}
# The quick way to read canonical cards: each letter becomes a hex digit, and so each card a byte.
_LETTERS = "789UOKTAHBL "
_AS_HEX = bytes(ord("0123456789a x"[_LETTERS.find(chr(code))]) for code in range(256))
_CARD_BYTES = {int(name.encode().translate(_AS_HEX), 16): card for name, card in CARD_NUMBERS.items()}
_FROM_HEX = bytes(CODE_ZERO + _CARD_BYTES[code] if code in _CARD_BYTES else 0 for code in range(256))
_BIT_OF = ([0] * CODE_ZERO + [1 << card for card in range(32)]).__getitem__
_NAMES = list(CARD_NUMBERS)
_PASS = to_text(NONE)
_BROKEN_HAND = 1  # no deal has a hand of one card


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
        return read_id(self.id)

    def own_rules(self, library: RuleLibrary) -> RuleSet | None:
        if self.house_rules is not None:
            return _carried_rules(self.rules or "house", msgspec.json.encode(self.house_rules))
        return library.named(self.rules) if self.rules else None

    def respelt(self, vocabulary: Vocabulary) -> "Record":
        """With standard words in place of a club's own."""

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
            played_at=_if_known(self.played_at, vocabulary),
        )

    def spell_out(self, rules: RuleSet) -> Deal:
        players = read_players(self.players, self.origin)
        record = with_talon_dealt(self, rules) if self.talon else self
        try:
            log = _log(record, rules, players)
        except ValueError:  # a card that is not in its canonical spelling
            log = _log(with_canonical_cards(record), rules, players)
        return Deal(
            rules,
            log,
            None if self.scores is None else read_scores(self.scores, players),
            players,
            read_match(self.match),
            read_time(self.played_at),
            population_of(self.origin),
            board=read_board(self.board),
            match_key=read_match_key(self.match_key),
        )


def read_id(label: float | str | None) -> str | None:
    return None if label is None else str(label).strip()


def read_match(name: int | str | None) -> str | None:
    return None if name is None else tidy_name(str(name)) or None


def read_match_key(key: int | str | None) -> str | None:
    return None if key is None else str(key)


def read_board(name: int | str | None) -> str | None:
    return read_id(name) or None


def read_time(text: str | None) -> str | None:
    return parse_time(known) if (known := _if_known(text, STANDARD)) else None


def _if_known(time: str | None, vocabulary: Vocabulary) -> str | None:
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


@lru_cache(maxsize=4096)
def read_players(names: Players | None, origin: str | None) -> Players:
    """Null, or a name in brackets, stands for someone unknown. Anyone else has one seat."""
    if names and len(names) not in (3, 4):
        raise Unreadable(tell("record.player_count", count=len(names)))
    players = tuple(tidy_name(name or "") or None for name in names or ())
    known = [name for name in players if name and not (name.startswith("(") and name.endswith(")"))]
    for seat, name in enumerate(names or ()):
        if known and name is not None and not fold(name):
            raise Unreadable(tell("players.blank", seat=seat))
    if not (origin or "").startswith(ULTIARENA):  # where one program may play several seats
        keys = [unicodedata.normalize("NFKC", name).casefold() for name in known]
        for name, key in zip(known, keys, strict=True):
            if keys.count(key) > 1:
                raise Unreadable(tell("players.twice", name=quoted(name)))
    return players


def read_scores(scores: tuple[int, ...] | dict[str, int], players: Players) -> tuple[int, ...]:
    if isinstance(scores, dict):
        by_seat = {find_seat(name, players): points for name, points in scores.items()}
        if sorted(by_seat) != list(range(len(scores))):
            raise Unreadable(tell("record.scores_by_name"))
        scores = tuple(points for _, points in sorted(by_seat.items()))
    if len(scores) not in (3, 4):
        raise Unreadable(tell("record.score_count", count=len(scores)))
    return scores


def find_seat(name: str, players: Players) -> int:
    """The place among the players that a name, or a number written as text, stands for."""
    places = [place for place, player in enumerate(players) if player == tidy_name(name)]
    places = places or [place for place, player in enumerate(players) if player and fold(player) == fold(name)]
    if name.strip() in ("0", "1", "2", "3"):
        places = sorted({*places, int(name)})
    if len(places) > 1:
        raise Unreadable(tell("record.ambiguous_name", name=quoted(name)))
    if not places:
        named = ", ".join(quoted(player) for player in players if player) or tell("record.no_names")
        raise Unreadable(tell("record.stranger", name=quoted(name), players=named))
    return places[0]


def _seat(seat: int | str, players: Players, outsider: int) -> int:
    number = seat if isinstance(seat, int) else find_seat(seat, players)
    return number if 0 <= number < 3 else outsider


def one_text(cards: Cards) -> str:
    return cards if isinstance(cards, str) else " ".join(cards)


def with_talon_dealt(record: Record, rules: RuleSet) -> Record:
    """Where three hands of ten and a talon are listed, the forehand of a robbing auction starts with both."""
    if not record.dealt or not record.talon or record.talon is True or rules.options.auction.style != "robbing":
        return record
    spelt = with_canonical_cards(replace(record, dealt=[*record.dealt, record.talon]))
    forehand, *others, talon = map(one_text, spelt.dealt or ())
    return replace(spelt, dealt=[f"{forehand} {talon}" if len(forehand.split()) == 10 else forehand, *others])


def with_canonical_cards(record: Record) -> Record:
    dealt, hands = record.dealt or [], record.hands or []
    others = [*(hands if dealt else []), record.play or "", *(call.discard or "" for call in record.auction)]
    fields = (" ".join(_NAMES[card] for card in cards) for cards in read_cards(dealt or hands, others))
    return replace(
        record,
        dealt=[next(fields) for _ in dealt],
        hands=[next(fields) for _ in hands],
        play=next(fields),
        auction=[replace(call, discard=next(fields) or None) for call in record.auction],
    )


def card_text(cards: str | tuple[str, ...]) -> bytes:
    """Canonical cards as the kernel's text. Any other spelling raises `ValueError`."""
    names = one_text(cards)
    text = bytes.fromhex(names.encode("ascii").translate(_AS_HEX).decode()).translate(_FROM_HEX)
    if 0 in text or (text and len(names) != 3 * len(text) - 1):
        raise ValueError(names)
    return text


def _masks(hands: list[str | tuple[str, ...]]) -> Sequence[int]:
    masks = []
    for hand in hands:
        text = card_text(hand)
        mask = sum(map(_BIT_OF, text))
        # A card that is listed twice carries over into another bit.
        masks.append(mask if mask and mask.bit_count() == len(text) else _BROKEN_HAND)
    return masks if len(masks) == 3 else [_BROKEN_HAND] * 3


def _log(record: Record, rules: RuleSet, players: Players) -> Log:
    if not record.dealt and not record.hands:
        raise Unreadable(tell("record.no_hands"))
    auction, discards, contract = read_auction(record.auction, rules, players)
    head = (
        *(_masks(record.dealt) if record.dealt else NO_HANDS),
        *(_masks(record.hands) if record.hands else NO_HANDS),
        read_trump(record.trump, contract),
        read_ending(record.end),
        record.scores is not None,
    )
    play = card_text(record.play or "").decode()
    marriages, kontras = read_marriages(record.marriages, players), read_kontras(record.kontras, contract, players)
    return Log(head, auction, discards, marriages, kontras, play)


@lru_cache(maxsize=4096)
def read_trump(text: str | None, contract: str | None) -> int:
    trump = NONE if text is None or fold(text) in _NO_TRUMP_WORDS else parse_suit(text)
    in_bid = contract and suit_in_bid(contract)
    if in_bid and trump not in (NONE, parse_suit(in_bid)):
        raise Unreadable(tell("record.two_trumps", bid=quoted(contract), trump=quoted(text)))
    return parse_suit(in_bid) if in_bid else trump


@lru_cache(maxsize=256)
def read_ending(text: str | None) -> int:
    key = fold(text or "").replace(" ", "_").replace("-", "_")
    if STANDARD.meaning("results", key) == "conceded":
        return Ending.CONCEDED
    if key and key not in _ENDINGS:
        raise Unreadable(tell("record.not_an_ending", text=quoted(text), meant=nearest(key, _ENDINGS)))
    return int(_ENDINGS.get(key, Ending.PLAYED))


def read_auction(calls: list[Call], rules: RuleSet, players: Players) -> tuple[str, str, str | None]:
    """The texts of the calls and of the discards, and the words of the last bid."""
    auction, discards, standing = "", "", None
    known = _plain_calls(rules)
    for call in calls:
        key = call.seat, call.bid, call.passes, call.talon
        text = known.get(key)
        if text is None:
            seat = _seat(call.seat, players, DEFENCE)
            contract = NONE if _is_pass(call, rules, seat, standing is None) else rules.find(call.bid or "")
            takes_talon = contract != NONE and call.talon is not False
            text = call_text(seat, takes_talon, NO_SUCH_CONTRACT if contract is None else contract)
            if seat == call.seat and fold(call.bid or "") != "passz" and len(known) < 10_000:
                known[key] = text
        auction += text
        discards += read_discard(call.discard)
        if call.bid and text[1] != _PASS:
            standing = call.bid
    return auction, discards, standing


@lru_cache(maxsize=64)
def _plain_calls(_rules: RuleSet) -> dict[tuple[object, ...], str]:
    """The texts of the calls met so far that mean the same in any record."""
    return {}


@lru_cache(maxsize=4096)
def read_discard(cards: str | tuple[str, ...] | None) -> str:
    if not cards:
        return NO_DISCARD
    text = card_text(cards).decode()
    return text if len(text) == 2 else to_text(NOT_A_CARD, NOT_A_CARD)


def _is_pass(call: Call, rules: RuleSet, seat: int, first: bool) -> bool:
    words = fold(call.bid or "")
    if call.passes and words not in ("", "pass", "passz"):
        raise Unreadable(tell("record.pass_and_bid", bid=quoted(call.bid)))
    if not words and not call.passes:
        raise Unreadable(tell("record.empty_call"))
    if words == "passz" and call.passes is None:
        return _passz_is_a_pass(rules, seat, first, bool(call.discard) or call.talon is not None)
    return bool(call.passes) or words == "pass"


def _passz_is_a_pass(rules: RuleSet, seat: int, first: bool, handles_talon: bool) -> bool:
    """`passz` is both the lowest bid and a pass."""
    auction = rules.options.auction
    opens = first and seat == 0 and auction.style == "robbing"
    if (opens and not auction.opener_may_pass) or (handles_talon and not opens):
        return False
    if not first or rules.find("parti") is None:
        return True
    raise Unreadable(tell("record.passz"))


@lru_cache(maxsize=4096)
def marriage_text(seat: int, value: int) -> str:
    return to_text(seat, value // 10 if value in (20, 40) else 0)


@lru_cache(maxsize=16384)
def read_marriages(marriages: tuple[Marriage, ...] | None, players: Players = ()) -> str:
    if marriages is None:
        return ALL_MARRIAGES
    return "".join([marriage_text(_seat(each.seat, players, DEFENCE), each.value) for each in marriages])


@lru_cache(maxsize=16384)
def read_kontras(kontras: tuple[Kontra, ...] | None, contract: str | None, players: Players = ()) -> str:
    text = ""
    for kontra in kontras or ():
        by_defence = isinstance(kontra.seat, str) and STANDARD.meaning("bonuses", kontra.seat) == "defence"
        seat = DEFENCE if by_defence else _seat(kontra.seat, players, _NO_SUCH_SEAT)
        text += _kontra(seat, kontra.part, contract)
    return text


def _kontra(seat: int, words: str, contract: str | None) -> str:
    bid_parts = parse_bid(contract).parts if contract else ()
    return "".join(to_text(seat, own_hundred(part, bid_parts)) for part in parse_parts(words))
