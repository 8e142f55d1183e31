"""What every reader yields, and what becomes of it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import msgspec

from ulti_core.errors import Unreadable
from ulti_core.game.logs import Log, ScoredPart, parts_at
from ulti_core.kernel.codes import NONE, Fault
from ulti_core.kernel.logs import DealColumns
from ulti_core.records import LOGS
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.text.languages import tell
from ulti_core.text.words import tidy_name

if TYPE_CHECKING:
    from ulti_core.records.sheets.reading import SheetQuestion

Status = Literal["ok", "score_mismatch", "illegal", "unreadable"]
Evidence = Literal["play", "outcome", "points"]
Players = tuple[str | None, ...]


class Bonuses(NamedTuple):
    """What was paid beside the bid parts. A set of bonuses is a mask of `1 << part`."""

    ours: int = 0  # the declarer's
    theirs: int = 0
    seven_seat: int = NONE  # who tried for a silent ulti
    marriages: int = 0


NO_BONUSES = Bonuses()


class Claim(msgspec.Struct, frozen=True, gc=False, cache_hash=True):
    """What a score sheet says happened. What it does not tell is None, and is left to the points."""

    contract: int
    declarer: int
    hand_game: bool
    made: tuple[int, ...]  # each set of parts that may have been made
    kontras: tuple[str, ...] | None  # each series of calls that its words may mean
    bonuses: Bonuses | None
    conceded: bool | None
    is_plain: bool  # the first of `made` and `kontras` are what the words mean, unless the points show others


class Deal(msgspec.Struct, gc=False):
    """A record with its words read, ready to be judged under one rule set."""

    rules: RuleSet
    facts: Log | Claim | None  # None where there are only points
    written: tuple[int, ...] | None  # by seat, then the dealer who sits out
    players: Players = ()
    match: str | None = None
    played_at: str | None = None
    population: str = LOGS
    objection: tuple[Fault, str] | None = None  # a fault that the reader saw and the kernel cannot
    columns: tuple[int, ...] | None = None  # the seat of each player column of a sheet
    board: str | None = None  # in a duplicate tournament, the name of the cards that every table plays
    match_key: str | None = None  # tells apart a file's matches of one name
    meant: tuple[int, ...] | None = None  # what a sheet's own totals prove, where `written` is mistyped
    is_penalty: bool = False


class Body(Protocol):
    """A record of any format."""

    def label(self) -> str | None:
        """Its id in its file."""

    def own_rules(self, library: RuleLibrary) -> RuleSet | None:
        """The rules that it names."""


class ForeignBody(Body, Protocol):
    """A record in a format other than ours, such as a row of a sheet. Ours are read together, by `reader.py`."""

    def spell_out(self, rules: RuleSet) -> Deal:
        """Read its words, or raise `Unreadable`."""


class SheetEvening(msgspec.Struct, frozen=True, gc=False, cache_hash=True):
    """One sitting of one table, as a sheet has it."""

    number: int  # tells apart the evenings of a file
    players: tuple[str, ...]  # those who played, by column; five or more if they took turns
    day: str | None  # on which it began
    name: str | None = None  # of its match, if the sheet gives one


class Entry(msgspec.Struct, gc=False):
    """One record as found in a file."""

    line: int | None  # None for a fault of the whole file
    raw: str
    body: Body | Unreadable
    id: str | None = None  # of an unreadable record, where it can be made out
    evening: SheetEvening | None = None  # of a sheet's row, readable or not
    cells: dict[str, str] | None = None  # of a sheet's row that cannot be read, by field and by player
    question: "SheetQuestion | None" = None  # in place of the rows of the tables that wait for its answer


Line = tuple[int, str]  # a JSON record that is not decoded yet: where it starts, and its text
Chunk = Sequence[Entry | Line]


class Note(msgspec.Struct):
    """Something that the user should hear about a file, and that is not a record."""

    text: str


class Verdict(msgspec.Struct, gc=False):
    entry: Entry
    id: str | None
    status: Status
    deal: Deal | None = None
    seat_scores: tuple[int, ...] | None = None  # what the league counts; a fourth where the dealer pays or is paid
    reason: str | None = None
    at: int | None = None
    message: str | None = None
    scored: DealColumns | None = None  # holds an accepted deal, at `row`
    row: int = 0
    evidence: Evidence | None = None
    is_inferred: bool = False  # its kontras and parts are only the likeliest that pay these points
    is_estimate: bool = False  # whether it was made is in real doubt

    @property
    def scores(self) -> list[int] | None:
        """The engine's scores, in the record's own order of players."""
        if self.deal is None or self.seat_scores is None:
            return None
        seats = range(max(3, len(self.deal.players), len(self.deal.written or ())))
        return [(*self.seat_scores, 0)[seat] for seat in self.deal.columns or seats]

    @property
    def parts(self) -> list[ScoredPart]:
        return parts_at(self.scored, self.row) if self.scored else []

    def summary(self) -> dict[str, object]:
        """The verdict as `ulti verify --json` prints it."""
        return {
            "id": self.id,
            "status": self.status,
            "scores": self.scores,
            "parts": self.parts,
            "evidence": self.evidence,
            "reason": self.reason,
            "at": self.at,
            "message": self.message and str(self.message),
        }


def seat_name(players: Players, seat: int) -> str:
    return (players[seat] if 0 <= seat < len(players) else None) or tell("record.seat", seat=seat)


@lru_cache(maxsize=256)
def population_of(origin: str | None) -> str:
    return f"{LOGS}: {tidy_name(origin)}" if origin else LOGS


def origin_of(population: str) -> str | None:
    """The `origin` that gives this population again, so that bots' deals stay apart from people's."""
    return None if population == LOGS else population.removeprefix(f"{LOGS}: ")
