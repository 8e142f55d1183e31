"""Read the value of one field of a record.

These functions know the standard form only, in which seats are numbers and cards are codes such as `HA`. They raise
`ValueError` for a value in another form, and `Unreadable` for one that has no meaning.
"""

import unicodedata
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ulti_core.errors import Unreadable, nearest, quoted
from ulti_core.game.cards import CARD_NUMBERS
from ulti_core.game.logs import NO_DISCARD, call_text, to_text
from ulti_core.game.spelling import parse_suit
from ulti_core.kernel.codes import DEFENCE, NONE, Ending
from ulti_core.kernel.logs import ALL_MARRIAGES, CODE_ZERO, NOT_A_CARD
from ulti_core.kernel.state import MAX_CONTRACTS
from ulti_core.records.dates import parse_time
from ulti_core.records.model import Players
from ulti_core.records.record import Call, Cards, Kontra, Marriage, if_known, one_text
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import own_hundred, parse_bid, parse_parts, suit_in_bid
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import STANDARD
from ulti_core.text.words import fold, tidy_name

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


def read_time(text: str) -> str | None:
    return parse_time(known) if (known := if_known(text, STANDARD)) else None


# The fields that say when and where a deal was played, each with its reader. `Record` and `Deal` have them by these
# names, and they are stored and exported without more ado.
HEADING: dict[str, Callable[[Any], str | None]] = {
    "match": lambda name: tidy_name(str(name)) or None,
    "match_key": str,
    "board": lambda name: str(name).strip() or None,
    "played_at": read_time,
}


@lru_cache(maxsize=4096)
def read_players(names: Players | None, origin: str | None) -> Players:
    """The tidied names. Null or a name in brackets stands for someone unknown; anyone else may have only one seat."""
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


def read_scores(scores: tuple[int, ...] | None) -> tuple[int, ...] | None:
    if scores is not None and len(scores) not in (3, 4):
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


def _seat(seat: int | str, outsider: int) -> int:
    """The seat's number, or `outsider` if the table has no such seat, which the replay then refuses."""
    if isinstance(seat, str):
        raise ValueError(seat)
    return seat if 0 <= seat < 3 else outsider


def card_text(cards: Cards) -> bytes:
    """Turn codes such as `HA HK` into the kernel's text."""
    names = one_text(cards)
    text = bytes.fromhex(names.encode("ascii").translate(_AS_HEX).decode()).translate(_FROM_HEX)
    if 0 in text or (text and len(names) != 3 * len(text) - 1):
        raise ValueError(names)
    return text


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


def is_pass(call: Call) -> bool:
    words = fold(call.bid or "")
    if call.passes and words not in ("", "pass", "passz"):
        raise Unreadable(tell("record.pass_and_bid", bid=quoted(call.bid)))
    if not words and not call.passes:
        raise Unreadable(tell("record.empty_call"))
    if words == "passz" and call.passes is None:  # a pass or the lowest bid, by what came before it
        raise ValueError(words)
    return bool(call.passes) or words == "pass"


def read_call(call: Call, rules: RuleSet) -> str:
    """The kernel's text for who spoke and what they said."""
    seat, contract = _seat(call.seat, DEFENCE), NONE if is_pass(call) else rules.find(call.bid or "")
    takes_talon = contract != NONE and call.talon is not False
    return call_text(seat, takes_talon, NO_SUCH_CONTRACT if contract is None else contract)


@lru_cache(maxsize=4096)
def read_discard(cards: Cards | None) -> str:
    if not cards:
        return NO_DISCARD
    text = card_text(cards).decode()
    return text if len(text) == 2 else to_text(NOT_A_CARD, NOT_A_CARD)


@lru_cache(maxsize=4096)
def marriage_text(seat: int, value: int) -> str:
    return to_text(seat, value // 10 if value in (20, 40) else 0)


@lru_cache(maxsize=16384)
def read_marriages(marriages: tuple[Marriage, ...] | None) -> str:
    if marriages is None:
        return ALL_MARRIAGES
    return "".join([marriage_text(_seat(each.seat, DEFENCE), each.value) for each in marriages])


def is_by_defence(kontra: Kontra) -> bool:
    return isinstance(kontra.seat, str) and STANDARD.meaning("bonuses", kontra.seat) == "defence"


@lru_cache(maxsize=16384)
def read_kontras(kontras: tuple[Kontra, ...] | None, contract: str | None) -> str:
    text = ""
    for kontra in kontras or ():
        seat = DEFENCE if is_by_defence(kontra) else _seat(kontra.seat, _NO_SUCH_SEAT)
        bid_parts = parse_bid(contract).parts if contract else ()
        text += "".join(to_text(seat, own_hundred(part, bid_parts)) for part in parse_parts(kontra.part))
    return text
