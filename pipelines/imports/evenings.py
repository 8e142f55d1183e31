"""Evenings, their versions and their rows. A sheet's row has no identity but its place among the others."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import msgspec

from pipelines.imports.staging import ROWS_A_RUN
from pipelines.statistics.words import tell
from ulti_core.records.model import LOGS
from ulti_core.text.languages import Message

RICHNESS = {None: -1, "points": 0, "outcome": 1, "play": 2}


class Doubt(StrEnum):
    """Why records are held."""

    STALE = "stale"
    REWRITE = "rewrite"
    ORDER = "order"
    FILE = "file"
    DATE = "date"
    NAMES = "names"
    MATCH = "match"
    OVERLAP = "overlap"
    TWICE = "twice"
    STAKE = "stake"
    CARDS = "cards"


class Answer(StrEnum):
    REPLACE = "replace"
    KEEP_BOTH = "keep-both"


class Row(NamedTuple):
    revision: int
    deal_id: int | None
    line: int | None
    number: str | None
    evidence: str | None  # None for a reject, which has only its `raw` text
    date: str | None
    players: list[str]  # by seat
    written: list[int]
    scores: list[int]
    declarer: str | None
    contract: str | None
    terms: int  # a hash of the rest of what it claims
    spelling: int  # and of how it is written
    raw: str | None

    def paid(self, renamed: Mapping[str, str] = {}) -> str:
        """Who was paid what, however the columns are arranged."""
        if not self.evidence:
            return ""
        names = [renamed.get(name, name) for name in map(_key, self.players)] if renamed else self.players
        return _paid(tuple(names), tuple(self.written))

    def as_deal(self, deal_id: int) -> "Row":
        return Row._make((self.revision, deal_id, *self[2:]))

    @property
    def story(self) -> tuple[str, str | None]:
        return _key(self.declarer), self.contract

    @property
    def claim(self) -> tuple[object, ...]:
        """All that makes a difference to a figure."""
        if not self.evidence:
            return ()
        return self.paid(), self.story, self.terms, *sorted(zip(map(_key, self.players), self.scores, strict=True))

    def __str__(self) -> str:
        if not self.evidence:
            return self.raw or ""
        scores = ", ".join(f"{name or '?'} {each:+}" for name, each in zip(self.players, self.written, strict=True))
        return f"{self.declarer or '?'}, {self.contract}: {scores}" if self.contract else scores


def _key(name: str | None) -> str:
    return (name or "").lower()


@lru_cache(maxsize=16384)
def _paid(names: tuple[str, ...], points: tuple[int, ...]) -> str:
    return repr(sorted(zip(map(_key, names), points, strict=True)))


class Heading(msgspec.Struct, frozen=True, omit_defaults=True):
    players: tuple[str, ...] = ()  # by column
    day: str | None = None
    name: str | None = None
    population: str = LOGS
    stake: int | None = None
    possible_stake: int | None = None
    digest: str | None = None  # of its file
    source: str = "file"  # or an "answer" or the "grid", which hold one evening and say nothing of a file's others
    match_id: int | None = None
    doubt: Doubt | None = None  # while it is held
    rivals: tuple[int, ...] = ()  # the evenings that it then resembles

    @property
    def label(self) -> Message:
        return tell(
            "evening.dated" if self.day else "evening.undated",
            day=self.day,
            players=", ".join(self.players) + (f"; {self.name}" if self.name else ""),
        )


@dataclass(frozen=True, eq=False)
class Version:
    """An evening as one import had it."""

    number: int
    file: str
    heading: Heading
    rows: list[Row]
    divisor: int = 1  # by which its cells were turned into points, after they were read

    @property
    def run(self) -> int:
        return self.number // ROWS_A_RUN

    @cached_property
    def table(self) -> frozenset[str]:
        return frozenset(map(_key, self.heading.players))

    @cached_property
    def payments(self) -> list[str]:
        return [row.paid() for row in self.rows]

    @cached_property
    def deal_ids(self) -> set[int]:
        return {row.deal_id for row in self.rows if row.deal_id}

    def at_stake(self, stake: int) -> "Version | None":
        """With its cells taken for money, if they can be. A stake of 1 says that they are points."""
        deals = [row for row in self.rows if row.evidence]
        if any(each % stake for row in deals for each in (*row.written, *row.scores)):
            return None
        rows = [
            row._replace(written=[each // stake for each in row.written], scores=[each // stake for each in row.scores])
            if row.evidence
            else row
            for row in self.rows
        ]
        heading = msgspec.structs.replace(self.heading, stake=stake if stake > 1 else None, possible_stake=None)
        return replace(self, heading=heading, rows=rows, divisor=stake)


@dataclass(eq=False)
class Evening:
    """All versions of one sitting, oldest first."""

    id: int
    versions: list[Version] = field(default_factory=list)
    ousted: set[int] = field(default_factory=set)  # the revisions that its versions superseded, of other evenings too
    live: list[Row] = field(default_factory=list)  # the rows of its versions that nothing has superseded
    equals: list[Version] = field(default_factory=list)  # the versions that hold just the deals that count

    def refresh(self, superseded: set[int]) -> None:
        self.live = [row for version in self.versions for row in version.rows if row.revision not in superseded]
        alive = {row.deal_id for row in self.live if row.deal_id}
        self.equals = [version for version in self.versions if self.live and version.deal_ids == alive]
        if self.live and not self.equals:
            # Format 1 pieced an evening together from several files, none of which may speak for the whole.
            rows = {row.deal_id or row.revision: row for row in self.live}
            self.equals = [replace(self.versions[-1], file="", rows=list(rows.values()))]

    @property
    def current(self) -> Version:
        return self.equals[-1]

    @property
    def match_id(self) -> int:
        return self.current.heading.match_id or -self.id

    @property
    def richest(self) -> Version:
        return max(reversed(self.equals), key=lambda version: sum(RICHNESS[row.evidence] for row in version.rows))

    def as_in(self, file: str) -> Version | None:
        """The current version as a file of this name had it. What was corrected in the grid is no file's."""
        own = [version for version in self.equals if version.file == file and version.heading.source != "grid"]
        return own[-1] if own else None


def versions_of(rows: Iterable[Sequence[Any]]) -> list[Version]:
    """From rows that begin with their version's number, file and heading."""
    versions: dict[int, Version] = {}
    for number, file, heading, *row in rows:
        if number not in versions:
            versions[number] = Version(number, file, msgspec.json.decode(heading, type=Heading), [])
        versions[number].rows.append(Row(*row))
    return list(versions.values())
