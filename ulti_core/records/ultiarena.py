"""Read games exported from the site UltiArena. Their `ip` and `device` fields are never decoded."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from ulti_core.errors import Unreadable
from ulti_core.game.logs import NO_DISCARD, NO_HANDS, Log, call_text, to_text
from ulti_core.game.spelling import parse_suit
from ulti_core.kernel.codes import DEFENCE, NONE, Ending, Fault
from ulti_core.kernel.logs import CODE_ZERO
from ulti_core.records import limits
from ulti_core.records.fields import NO_SUCH_CONTRACT, ULTIARENA, marriage_text
from ulti_core.records.model import Deal
from ulti_core.records.record import Few, Name, Points
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.rules.contracts import parse_parts
from ulti_core.text.languages import tell
from ulti_core.text.words import tidy_name

NESTED_FIELDS = ("seat_gp", "players", "transcript")  # JSON text in the SQLite file
SUITS_RENUMBERED = "2026-08-11"

Card = Annotated[int, Meta(ge=0, le=31)]
Seat = Annotated[int, Meta(ge=0, le=2)]
Level = Annotated[int, Meta(ge=0, le=6)]
# Not a tuple: a constrained int in a union with a fixed tuple crashes msgspec's garbage collection.
Levels = Annotated[list[Level], Meta(min_length=2, max_length=2)]
_NAMELESS = {"human": "(guest)", "bot": "(program)", "ai": "(program)"}
_BITS = [1 << card for card in range(32)]
_AS_TEXT = bytes((CODE_ZERO + card) % 256 for card in range(256))
_TRICK_NUMBERS = tuple(play // 3 for play in range(limits.LIST_LENGTH))
_suit = lru_cache(maxsize=64)(parse_suit)


class _Player(Struct, frozen=True, gc=False):
    seat: Seat
    kind: Literal["human", "bot", "ai"]
    user_id: Name | None = None
    agent: Name | None = None


class _Cards(Struct, gc=False):
    hands: tuple[Annotated[list[Card], Few], Annotated[list[Card], Few], Annotated[list[Card], Few]]
    talon: Annotated[list[Card], Few]


class _Call(Struct, gc=False):
    pid: Seat
    kind: Literal["pass", "bid"]
    contract: Name = ""


class _Doubling(Struct, gc=False):
    callers: list[Seat] = msgspec.field(name="def")


class _Transcript(Struct, gc=False):
    deal: _Cards
    auction: Annotated[list[_Call], Few]
    plays: Annotated[list[tuple[int, Card, int]], Few]
    kontra: Annotated[dict[Name, Level | Levels], Few]
    marriages: Annotated[list[tuple[Seat, Name, int]], Few]
    kontra_by: dict[Name, _Doubling] | None = None


class ArenaGame(Struct, gc=False):
    """One game as the site exports it. Its `made` and `winner` are ignored, since they are sometimes wrong."""

    transcript: _Transcript
    id: int | Name
    created_at: Annotated[float, Meta(ge=0, le=7e9)]
    contract: Name
    soloist_seat: Seat
    seat_gp: tuple[Points, Points, Points]
    players: tuple[_Player, _Player, _Player]
    trump: Name | None = None

    def label(self) -> str:
        return str(self.id)

    def own_rules(self, library: RuleLibrary) -> RuleSet:
        return library.named("ultiarena")

    def spell_out(self, rules: RuleSet) -> Deal:
        story, soloist = self.transcript, self.soloist_seat
        by_index = [sum(map(_BITS.__getitem__, hand)) for hand in story.deal.hands]
        trump = _suit(self.trump) if self.trump else NONE
        head = (*NO_HANDS, *by_index[-soloist:], *by_index[:-soloist], trump, int(Ending.PLAYED), 1)
        auction = "".join([_call(rules, call.pid, call.kind, call.contract) for call in story.auction])
        marriages = "".join([marriage_text((soloist + index) % 3, value) for index, _, value in story.marriages])
        indices, cards, tricks = zip(*story.plays, strict=True) if story.plays else ((), (), ())
        play = bytes(cards).translate(_AS_TEXT).decode()
        log = Log(head, auction, NO_DISCARD * len(story.auction), marriages, self._kontras(), play)
        names, population = _people(self.players)
        played_at = datetime.fromtimestamp(self.created_at, UTC).isoformat()
        objection = self._objection(indices, cards, tricks)
        return Deal(rules, log, self.seat_gp, names, None, played_at, population, objection)

    def _kontras(self) -> str:
        soloist, text = self.soloist_seat, ""
        for name, levels in self.transcript.kontra.items():
            part = parse_parts(name)[0]
            if isinstance(levels, int):
                doubling = (self.transcript.kontra_by or {}).get(name)
                caller = (soloist + doubling.callers[0]) % 3 if doubling and doubling.callers else DEFENCE
                by_seat = {caller: levels}
            else:
                by_seat = {(soloist + 1) % 3: levels[0], (soloist + 2) % 3: levels[1]}
            # Highest level first: a kontra that the declarer left unanswered must have come after the rekontra.
            for top in sorted(set(by_seat.values()), reverse=True):
                seats = [seat for seat, level in by_seat.items() if level == top]
                for level in range(top):
                    text += "".join(to_text(seat, part) for seat in ([soloist] if level % 2 else seats))
        return text

    def _objection(
        self, indices: tuple[int, ...], cards: tuple[int, ...], tricks: tuple[int, ...]
    ) -> tuple[Fault, str] | None:
        """Cross-check the facts that the site states twice. Returns the first fault with its message, or None."""
        story = self.transcript
        first, second, third = story.deal.hands
        holder = dict.fromkeys(first, 0) | dict.fromkeys(second, 1) | dict.fromkeys(third, 2)
        talon = story.deal.talon
        if not len(first) == len(second) == len(third) == 10 or len(talon) != 2 or len(holder.keys() | talon) != 32:
            return Fault.BAD_DEAL, tell("arena.bad_deal")
        bids = [(call.pid, call.contract) for call in story.auction if call.kind == "bid"]
        if (bids[-1] if bids else (0, "passz")) != (self.soloist_seat, self.contract):
            return Fault.BAD_AUCTION, tell("arena.bad_auction")
        for index, suit, value in story.marriages:
            king_and_over = holder.get(8 * _suit(suit) + 4), holder.get(8 * _suit(suit) + 5)
            if king_and_over != (index, index) or (value == 40) != (_suit(suit) == _suit(self.trump or suit)):
                return Fault.BAD_MARRIAGE, tell("arena.bad_marriage")
        if tuple(map(holder.get, cards)) != indices or tricks != _TRICK_NUMBERS[: len(tricks)]:
            return Fault.CARD_NOT_HELD, tell("arena.bad_play")
        return None


@lru_cache(maxsize=4096)
def _call(rules: RuleSet, seat: int, kind: str, name: str) -> str:
    if kind == "pass":
        return call_text(seat, False, NONE)
    contract = rules.find(name)
    return call_text(seat, True, NO_SUCH_CONTRACT if contract is None else contract)


@lru_cache(maxsize=4096)
def _people(players: tuple[_Player, ...]) -> tuple[tuple[str | None, ...], str]:
    """The players' names by seat, and the population, which keeps people's games apart from programs'."""
    if [player.seat for player in players] != [0, 1, 2]:
        raise Unreadable(tell("arena.bad_seats"))
    names = tuple(tidy_name(player.user_id or player.agent or "") or _NAMELESS[player.kind] for player in players)
    humans = sum(player.kind == "human" for player in players)
    return names, ULTIARENA + {0: "programs", 3: "people"}.get(humans, "people with programs")


def database_lines(path: Path) -> Iterator[str]:
    """Each game of the site's SQLite file as the line of JSON that its API would give."""
    journal = path.with_name(path.name + "-wal")
    with tempfile.TemporaryDirectory() as folder:
        address = path.resolve().as_uri() + "?mode=ro&immutable=1"
        if journal.exists() and journal.stat().st_size:
            # SQLite writes beside a write-ahead log when it reads one, so read a copy.
            shutil.copy(journal, folder)
            address = Path(shutil.copy(path, folder)).as_uri()
        try:
            with closing(sqlite3.connect(address, uri=True)) as database:
                yield from _rows(database)
        except sqlite3.Error as error:
            raise Unreadable(tell("arena.bad_database", cause=error)) from None


def _rows(database: sqlite3.Connection) -> Iterator[str]:
    database.text_factory = lambda data: data.decode(errors="replace")
    if not database.execute("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'games'").fetchone():
        raise Unreadable(tell("arena.no_games"))
    rows = database.execute("SELECT * FROM games")
    names = [column[0] for column in rows.description]
    for row in rows:
        fields = {
            name: msgspec.Raw(value.encode()) if name in NESTED_FIELDS and isinstance(value, str) else value
            for name, value in zip(names, row, strict=True)
        }
        yield msgspec.json.encode(fields).decode()
