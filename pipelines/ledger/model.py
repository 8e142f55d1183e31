"""What the ledger holds. Each class with an `id` is the document of one table."""

import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from decimal import Decimal
from enum import StrEnum
from typing import Any

import msgspec
from msgspec import Struct, field

from pipelines.lake.manifests import StoredRules
from pipelines.lake.words import tell
from ulti_core.text.languages import Message
from ulti_core.text.words import TableKey, table_key

NUMBERS_A_READING = 10**9  # a record's revision is (the number of the file reading) * this + its position in the file
TURNS_A_PAGE = 10**6  # how far apart the `first_turn`s of a sitting's pages are
Text = tuple[str, str]  # a message, as `to_store` gives it


class State(Struct):
    """The ledger's internal bookkeeping, in a single document."""

    id: int = 1
    counters: dict[str, int] = {}  # the last number used for imports, readings, deals, evenings and batches
    page: int = 1  # the one that new imports and evenings go on
    names_from: str | None = ""  # the checksum of the players.txt that `Names` was built from; None if it is stale
    trash: list[str] = []  # paths in the data folder that are still to be deleted
    erase_since: float | None = None  # backups made since this time may hold a forgotten import, and are to be deleted


class LedgerPage(Struct):
    """A few thousand rows of imports and evenings, which the lake shows as one batch."""

    id: int
    stamp: str  # changes whenever those rows do
    rows: int = 0


class Names(Struct):
    id: int = 1
    players: dict[str, str] = {}  # the player's name for each spelling in the records


class StoredRuleSet(Struct):
    id: str  # its label
    rules: StoredRules


class ImportSettings(Struct, frozen=True, omit_defaults=True):
    """How a file was read."""

    rules: str  # a label
    force_rules: bool = False
    cells: str | None = None
    stake: Decimal | None = None


class Import(Struct, kw_only=True):
    """One file, or one typed evening, with the answers to its questions."""

    id: int
    file: str
    digest: str
    settings: ImportSettings
    page: int = 0
    finished_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    started: float = field(default_factory=time.time)
    counts: dict[str, int] = {}
    notes: list[Text] = []
    evenings: set[int] = set()  # ids of the evenings that it has a version of, or has replaced
    questions: set[int] = set()  # the numbers of its questions
    first_day: str | None = None  # of its deals with cards
    last_day: str | None = None
    records: int = 0  # how many `Records` it has
    is_forgotten: bool = False

    @property
    def run_id(self) -> str:
        return f"import-{self.id}"


def number_of(run_id: str) -> int:
    return int(run_id.removeprefix("import-"))


class Records(Struct, kw_only=True):
    """Rows of a small log, as a batch would hold them."""

    id: int
    source: int  # the import
    kind: str
    rows: list[dict[str, Any]]


class StoredBatch(Struct):
    """A batch that counts: a large log's, or one of reviews."""

    id: str
    source: int | None = None


class Superseded(Struct, kw_only=True):
    """Records of one import that another has replaced or resolved, and that the views leave out."""

    id: str
    source: int
    by: int | None  # that other import; None for deals, which come back only if no later version of them is left
    revisions: list[int]


class PlayedRow(Struct, frozen=True, gc=False, array_like=True):
    """The outcome of a sheet's row, as the engine scored it. The fields are columns of the lake."""

    contract: str | None
    trump: int
    declarer: int
    ending: int
    made: bool
    main_made: bool
    made_parts: int
    hand_game: bool
    kontras: str | None  # None if the sheet does not tell them
    items: tuple[int, ...]


class Row(Struct, gc=False, array_like=True):
    """A deal or a penalty of a sheet, or a row that was refused."""

    line: int | None
    number: str | None
    status: str
    cells: dict[str, str]  # its words, by the standard headers
    message: Text | None = None
    players: tuple[str, ...] = ()  # three by seat, and any who sits out
    written: tuple[int, ...] | None = None
    scores: tuple[int, ...] = ()  # the points that count, which may differ from those written
    played: PlayedRow | None = None  # None if it was refused
    played_at: str | None = None
    stake: Decimal | None = None
    words: str | None = None
    is_penalty: bool = False
    is_inferred: bool = False
    is_estimate: bool = False
    reason: str | None = None
    raw: str | None = None
    id: int = 0  # the deal's id, which is kept in later versions as long as they agree about the deal

    @property
    def has_story(self) -> bool:
        return bool(self.played and self.played.contract)

    @property
    def detail(self) -> int:
        """How much the row tells: 0 for only points, 1 for the contract too, 2 for how it went as well."""
        return self.has_story + (self.has_story and not self.is_inferred)

    @property
    def points(self) -> tuple[int, ...]:
        return self.written or self.scores

    @property
    def declarer(self) -> str | None:
        return self.players[self.played.declarer] if self.played and self.played.contract else None

    def __str__(self) -> str:
        if not self.played:
            return self.raw or ""
        points = ", ".join(f"{name or '?'} {each:+}" for name, each in zip(self.players, self.points, strict=False))
        return f"{self.declarer or '?'}, {self.played.contract}: {points}" if self.has_story else points


class Source(Struct, frozen=True):
    """An import that supplied a version of an evening."""

    id: int
    file: str  # empty for a correction that was typed
    digest: str


class EveningVersion(Struct, kw_only=True, eq=False):
    """One version of an evening: its players and rows, as one or more imports gave them."""

    sources: list[Source]
    players: tuple[str, ...]  # by column
    day: str | None
    name: str | None  # of its match, if the sheet gives one
    match: str | None  # the name under which its match is shown, even if the sheet gives none
    population: str
    rules: str
    rows: list[Row]
    zone: str | None = None  # of its times, if the club has set one
    said_stakes: list[Decimal | None] = []  # each row's stake as the sheet gave it; empty if it gave none
    pad: str | None = None  # the id of the score pad on which it was kept

    @property
    def file(self) -> str:
        return next((each.file for each in reversed(self.sources) if each.file), "")

    @property
    def deal_ids(self) -> set[int]:
        return {row.id for row in self.rows if row.played}

    @property
    def table_key(self) -> TableKey:
        return table_key(self.day, self.name)

    @property
    def label(self) -> Message:
        return evening_label(self.players, self.day, self.name)


def evening_label(players: tuple[str, ...], day: str | None, name: str | None = None) -> Message:
    who = ", ".join(players) + (f"; {name}" if name else "")
    return tell("evening.dated" if day else "evening.undated", day=day, players=who)


def payment_letter(row: Row, times: int = 1, by: int = 1) -> str:
    """Hash a row's highest and lowest points, scaled by `times` / `by`, to one character. Names play no part."""
    points = row.written or row.scores
    return chr(0x100 + (223 * (max(points) * times // by) - min(points) * times // by) % 50_000)


def shape_of(rows: list[Row], times: int = 1, by: int = 1) -> str:
    """The rows' payments as a string with a `payment_letter` for each, so that evenings can be compared as text."""
    return "".join([payment_letter(row, times, by) for row in rows if row.played])


def seated(players: tuple[str, ...]) -> str:
    return "\n".join(sorted(name.lower() for name in players))


class Evening(Struct, kw_only=True, eq=False):
    """One sitting of one table. Its last version counts."""

    id: int
    page: int
    match_id: int
    sitting: int  # shared by the pages of one paper sheet: the id of the one that was stored first
    first_turn: int = 0  # orders the pages of a sitting
    versions: list[EveningVersion] = []
    replaced_by: set[int] = set()  # imports in which its rows became part of another evening
    absorbed: set[int] = set()  # evenings whose rows became part of this one
    cards: dict[int, int] = {}  # for a row's id, the id of the logged deal that counts in its place
    doubted: set[int] = set()  # rows that may be deals with cards, and are held until the user says
    apart: set[int] = set()  # ids of rows and logged deals that the user has said are different deals
    beside: dict[int, int] = {}  # for each of its unpaired logged deals, the row that it follows or may be
    pages: set[int] = set()  # the evenings that are the other pages of its sheet
    not_pages: set[int] = set()  # those that the user has said are other deals
    came_without_stake: bool = False
    ties: dict[int, int] = {}  # for a row's id, an id that the same deal has on every page that repeats it
    repeated: set[int] = set()  # its rows for which another page's row counts

    @property
    def current(self) -> EveningVersion:
        return self.versions[-1]

    @property
    def is_in_force(self) -> bool:
        return bool(self.versions) and not self.replaced_by

    def shown(self) -> Iterator[tuple[Row, Source]]:
        """The rows that count, with their sources. A row is taken from an earlier version if that has more detail."""
        earlier = ((row, old.sources[0]) for old in self.versions[:-1] for row in old.rows if row.has_story)
        told = {row.id: (row, source) for row, source in sorted(earlier, key=lambda each: each[0].detail)}
        for row in self.current.rows if self.is_in_force else ():
            if row.id in told and row.detail < told[row.id][0].detail:
                yield msgspec.structs.replace(told[row.id][0], stake=row.stake), told[row.id][1]
            else:
                yield row, self.current.sources[0]

    @property
    def rows(self) -> list[Row]:
        return [row for row, _ in self.shown()]

    @property
    def hidden(self) -> set[int]:
        """The ids of the rows left out of the views: another record counts for them, or they are held."""
        return self.cards.keys() | self.doubted | self.repeated

    @property
    def takes_stake(self) -> bool:
        """Whether its stake is that of the page before."""
        return self.came_without_stake and not any(each.said_stakes for each in self.versions)

    @property
    def rows_taking_stake(self) -> int:
        """How many of its first rows have the stake of the page before: those above the first stake that it names."""
        if self.takes_stake:
            return len(self.current.rows)
        is_typed = not all(each.file for each in self.versions)  # in the grid, every row's stake is as it was shown
        return 0 if is_typed else next((at for at, stake in enumerate(self.current.said_stakes) if stake), 0)

    @property
    def file(self) -> str:
        return next((each.file for each in reversed(self.versions) if each.file), "")

    @property
    def stamp(self) -> str:
        """A version tag, which changes whenever a version is added or removed."""
        return f"{self.id}.{len(self.versions)}.{self.current.sources[0].id}"

    # The indexed keys of the table `evenings`.

    @property
    def day(self) -> str | None:
        return self.current.day

    @property
    def seated(self) -> str:
        return seated(self.current.players)

    @property
    def shape(self) -> str | None:
        return shape_of(self.current.rows) if self.is_in_force else None

    @property
    def sorted_shape(self) -> str:
        return "".join(sorted(self.shape or ""))

    @property
    def has_cards(self) -> bool:
        return bool(self.cards or self.doubted or self.beside)


def own_deals(evenings: Iterable[Evening]) -> set[int]:
    """The ids of these evenings' deals that count as sheet rows: all but the hidden ones."""
    return {number for each in evenings if each.is_in_force for number in each.current.deal_ids - each.hidden}


class Doubt(StrEnum):
    """Why records are held."""

    STALE = "stale"
    REWRITE = "rewrite"
    ORDER = "order"
    FILE = "file"
    DATE = "date"
    NAMES = "names"
    MATCH = "match"
    TABLE = "table"
    OVERLAP = "overlap"
    PAGE = "page"
    SEAM = "seam"
    TWICE = "twice"
    CARDS = "cards"
    LOGGED = "logged"


class StoredChoice(Struct):
    """One way to read a sheet."""

    answer: dict[str, Any]
    label: Text
    standings: dict[str, int]


class Unread(Struct):
    """A sheet that can be read in several ways."""

    layout: str
    text: Text
    choices: list[StoredChoice]
    worksheets: list[tuple[list[tuple[int, list[str]]], str | None]]


class Question(Struct, kw_only=True):
    """A question to the user about held records, which count nowhere until it is answered."""

    source: int  # the import
    number: int
    file: str
    doubt: str  # a `Doubt`, or what is open about how to read a sheet
    rows: int
    versions: list[EveningVersion] = []
    rivals: list[int] = []  # ids of the stored evenings that `versions` resemble
    last_evening: int = 0  # the highest evening id when it was asked
    unread: Unread | None = None
    logged: list[tuple[Row, Row, str]] = []  # each row, the deal with cards that it may be, and that one's file
    closed_by: int | None = None  # the later import that brought the same records; or `source`, once it is answered
    is_left_out: bool = False

    @property
    def id(self) -> int:
        return self.source * NUMBERS_A_READING + self.number

    @property
    def label(self) -> str:
        return f"{self.source}.{self.number}"


class Layout(Struct, kw_only=True):
    """How to read sheets with a given header, as the user chose during one import."""

    id: str
    source: int | None
    key: str
    answer: dict[str, Any] = {}
    columns: dict[int, str] = {}


class StoredSitting(Struct):
    id: str
    played: float  # when it last changed
    state: msgspec.Raw
