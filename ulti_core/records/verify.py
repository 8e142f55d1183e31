"""Verify whole files, a chunk of records at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from decimal import Decimal
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ulti_core.errors import Unreadable, printable
from ulti_core.garbage import rare_garbage_collection
from ulti_core.records.explain import Hints, RecordsToTry, samples_of
from ulti_core.records.files import Found, entries_in, plain_records_in, read_file
from ulti_core.records.judge import Judged, judge
from ulti_core.records.model import Body, Chunk, Entry, Line, Note, Verdict
from ulti_core.records.sheets import Cells, Reading, SheetAnswer, SheetOptions, Worksheet
from ulti_core.records.sheets.scoresheet import TournamentTables
from ulti_core.records.sheets.sheet import read_worksheets
from ulti_core.records.sifting import sift
from ulti_core.records.ultiarena import SUITS_RENUMBERED, ArenaGame
from ulti_core.rules import RuleLibrary, RuleSet, load_rules
from ulti_core.text.languages import sentence, tell
from ulti_core.text.vocabulary import STANDARD, Vocabulary, load_vocabulary

CHUNK_RECORDS = 5_000
_LAST_OF_MANY = 100  # records; the last chunk is never judged in bulk
CHUNK_TEXT = 32 << 20


@dataclass(frozen=True)
class Verifier:
    """How to read a user's files."""

    rules: RuleSet = field(default_factory=load_rules)  # for records that name none
    force: bool = False  # and for those that do
    library: RuleLibrary = field(default_factory=RuleLibrary)
    cells: Cells | None = None
    explain: bool = True  # look for house rules that would put wrong records right
    stake: Decimal | None = None  # the cells of a sheet hold this many times the points
    columns: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # roles chosen, by a `Reading`'s key
    vocabulary: Path | None = None  # a club's own words, if there is such a file
    given: Mapping[str, SheetAnswer] = field(default_factory=dict)  # by layout; they bind, like `cells` and `stake`
    # By layout; they choose among readings that pass.
    remembered: Mapping[str, SheetAnswer] = field(default_factory=dict)
    zone: tzinfo | None = None  # the club's, or else the machine's
    tournament_tables: TournamentTables = field(default_factory=dict)  # for the sheets of a tournament's tables

    def rules_for(self, body: Body) -> RuleSet:
        return self.rules if self.force else body.own_rules(self.library) or self.rules

    def verify(self, path: Path, notes: list[str], readings: list[Reading] | None = None) -> Iterator[list[Verdict]]:
        """The verdicts of a file, in order. What else there is to say is added to `notes`, which is complete
        with the last of them. `readings` gets one for each table of a score sheet."""
        return (judged.verdicts for judged in self.judge(path, notes, readings, in_bulk=False))

    def judge(
        self, path: Path, notes: list[str], readings: list[Reading] | None = None, in_bulk: bool = True
    ) -> Iterator[Judged]:
        """As `verify`, but `in_bulk` most right records after the first chunk get no verdict, which is quicker."""
        return Examination(self, path, notes, readings).judged(in_bulk)

    def verify_worksheets(self, worksheets: list[Worksheet], name: str, notes: list[str]) -> list[Verdict]:
        """As `verify`, for a file called `name` that holds these worksheets."""
        examination = Examination(self, Path(name), notes, worksheets=worksheets)
        return [verdict for judged in examination.judged(in_bulk=False) for verdict in judged.verdicts]


@dataclass(frozen=True)
class Examiner:
    """Judges any chunk of one file, in any process."""

    verifier: Verifier
    name: str
    own_words: Vocabulary | None

    def entries(self, chunk: Chunk) -> list[Entry]:
        return entries_in(chunk, self.own_words)

    def judge(self, chunk: Chunk, in_bulk: bool = True) -> Judged:
        rules_for, is_left = self.verifier.rules_for, np.ones(len(chunk), bool)
        sound = list(sift(plain_records_in(chunk, self.own_words), rules_for)) if in_bulk else []
        for deals in sound:
            is_left[deals.places] = False
        places = np.flatnonzero(is_left).tolist()
        verdicts = judge(self.entries([chunk[place] for place in places]), rules_for)
        _add_places(verdicts, self.name)
        return Judged(verdicts, places, sound)


class Examination:
    """Reads one file in chunks. Any process may judge the leading ones; the last is judged here, to get the hints."""

    def __init__(
        self,
        verifier: Verifier,
        path: Path,
        notes: list[str],
        readings: list[Reading] | None = None,
        worksheets: list[Worksheet] | None = None,
    ) -> None:
        """With `worksheets`, the path only names them."""
        name, words = printable(path.name), load_vocabulary(verifier.vocabulary)
        options = SheetOptions(
            *(verifier.rules, verifier.cells, verifier.stake, verifier.columns, words, readings, path.name),
            *(verifier.given, verifier.remembered, verifier.zone, {} if verifier.force else verifier.tournament_tables),
        )
        found = read_file(path, options) if worksheets is None else _found_in(worksheets, options)
        self.examiner = Examiner(verifier, name, None if words is STANDARD else words)
        self._records = _without_notes(found, name, notes)
        self._notes, self._hints = notes, Hints(self.examiner.entries)
        self._last: Chunk = []

    def is_sheet(self) -> bool:
        """Whether the file is a score sheet. This reads only as far as the first record that shows it."""
        seen: list[Entry | Line] = []
        is_row = False
        for record in self._records:
            seen.append(record)
            is_row = isinstance(record, Entry) and bool(record.evening or record.question)
            if is_row or not (isinstance(record, Entry) and isinstance(record.body, Unreadable)):
                break
        self._records = chain(seen, self._records)
        return is_row

    def judged(self, in_bulk: bool) -> Iterator[Judged]:
        """Judge every chunk in this process."""
        with rare_garbage_collection():
            for number, chunk in enumerate(self.leading_chunks()):
                judged = self.examiner.judge(chunk, in_bulk and number > 0)
                self.remember(chunk, samples_of(judged))
                yield judged
            if (judged := self.conclude()).verdicts:
                yield judged

    def leading_chunks(self) -> Iterator[Chunk]:
        self._last, is_only = _next_chunk(self._records), True
        while following := _next_chunk(self._records):
            yield self._last
            self._last, is_only = following, False
        if not is_only and len(self._last) > _LAST_OF_MANY:
            yield self._last[:-_LAST_OF_MANY]
            self._last = self._last[-_LAST_OF_MANY:]

    def remember(self, chunk: Chunk, samples: list[RecordsToTry]) -> None:
        """Keep sample records for the hints. Call it for each of the leading chunks, in order."""
        if self.examiner.verifier.explain:
            # Lines of JSON are decoded only if a hint needs them. Other records need their standard words now.
            self._hints.add(chunk if isinstance(chunk[0], tuple) else self.examiner.entries(chunk), samples)

    def conclude(self) -> Judged:
        """Judge the last chunk, with a verdict for every record. The notes are then complete."""
        entries, name = self.examiner.entries(self._last), self.examiner.name
        verdicts = judge(entries, self.examiner.verifier.rules_for)
        judged = Judged(verdicts, range(len(verdicts)))
        if self.examiner.verifier.explain:
            self._hints.add(entries, samples_of(judged))
            self._notes += [sentence(name, note) for note in self._hints.notes(verdicts)]
        _add_places(verdicts, name)
        return judged


def verify_file(
    path: str | Path, rules: str | Path | RuleSet = "rablo", force: bool = False, explain: bool = True
) -> Iterator[Verdict]:
    """The verdict on each record of a file of any format."""
    for verdicts in Verifier(load_rules(rules), force, explain=explain).verify(Path(path), []):
        yield from verdicts


def _found_in(worksheets: list[Worksheet], options: SheetOptions) -> Iterator[Found]:
    try:
        yield from read_worksheets(worksheets, options)
    except Unreadable as problem:
        yield Entry(None, "", problem)


def _without_notes(found: Iterator[Found], name: str, notes: list[str]) -> Iterator[Entry | Line]:
    for each in found:
        if isinstance(each, Note):
            notes.append(sentence(name, each.text))
        else:
            yield each


def _next_chunk(records: Iterator[Entry | Line]) -> Chunk:
    chunk, size = [], 0
    for record in islice(records, CHUNK_RECORDS):
        chunk.append(record)
        size += len(record[1] if isinstance(record, tuple) else record.raw)
        if size > CHUNK_TEXT:
            break
    return chunk


def _add_places(verdicts: list[Verdict], name: str) -> None:
    """Begin the message of each wrong record with its file and line."""
    for verdict in (each for each in verdicts if each.status != "ok"):
        place = name if verdict.entry.line is None else tell("file.line", name=name, line=verdict.entry.line)
        message = verdict.message or ""
        played_at = verdict.deal.played_at if verdict.deal else None
        if isinstance(verdict.entry.body, ArenaGame) and played_at and played_at < SUITS_RENUMBERED:
            message = tell("arena.old_export", message=message, day=SUITS_RENUMBERED)
        verdict.message = sentence(place, message)
