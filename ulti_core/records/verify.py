"""Verify whole files, a chunk of records at a time."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ulti_core.records.explain import Hints
from ulti_core.records.files import read_file
from ulti_core.records.judge import judge
from ulti_core.records.model import Body, Entry, Note, Verdict
from ulti_core.records.sheets import Cells, Reading, SheetOptions
from ulti_core.records.ultiarena import SUITS_RENUMBERED, Game
from ulti_core.rules import RuleLibrary, RuleSet, load_rules
from ulti_core.text.languages import Message, joined, reworded, tell
from ulti_core.text.vocabulary import load_vocabulary
from ulti_core.text.words import printable

CHUNK_RECORDS = 2_500
CHUNK_TEXT = 32 << 20
_USUAL_THRESHOLD = gc.get_threshold()[0]


@dataclass(frozen=True)
class Verifier:
    """How to read a user's files."""

    rules: RuleSet = field(default_factory=load_rules)  # for records that name none
    force: bool = False  # and for those that do
    library: RuleLibrary = field(default_factory=RuleLibrary)
    cells: Cells | None = None
    explain: bool = True  # look for house rules that would put wrong records right
    stake: int | None = None  # the cells of a sheet hold this many times the points
    columns: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # roles chosen, by a `Reading`'s key
    vocabulary: Path | None = None  # a club's own words, if there is such a file

    def rules_for(self, body: Body) -> RuleSet:
        return self.rules if self.force else body.own_rules(self.library) or self.rules

    def verify(self, path: Path, notes: list[str], readings: list[Reading] | None = None) -> Iterator[list[Verdict]]:
        """The verdicts of a file, in order. What else there is to say is added to `notes`, which is complete
        with the last of them. `readings` gets one for each table of a score sheet."""
        name, vocabulary, hints = printable(path.name), load_vocabulary(self.vocabulary), Hints()
        options = SheetOptions(self.rules, self.cells, self.stake, self.columns, vocabulary, readings)
        entries = _without_notes(read_file(path, options), name, notes)
        with _rare_garbage_collection():
            following = _next_chunk(entries)
            while chunk := following:
                verdicts, following = judge(chunk, self.rules_for), _next_chunk(entries)
                if self.explain:
                    hints.add(verdicts)
                if not following:
                    notes += [_sentence(name, note) for note in hints.notes(verdicts)]
                for verdict in verdicts:
                    if verdict.status != "ok":
                        verdict.message = _located(verdict, name)
                yield verdicts


@contextmanager
def _rare_garbage_collection() -> Iterator[None]:
    """Collecting while a chunk piles up frees nothing, and would take half the time."""
    gc.set_threshold(100 * CHUNK_RECORDS)
    try:
        yield
    finally:
        gc.set_threshold(_USUAL_THRESHOLD)


def verify_file(
    path: str | Path, rules: str | Path | RuleSet = "rablo", force: bool = False, explain: bool = True
) -> Iterator[Verdict]:
    """The verdict on each record of a file of any format."""
    for verdicts in Verifier(load_rules(rules), force, explain=explain).verify(Path(path), []):
        yield from verdicts


def _without_notes(found: Iterator[Entry | Note], name: str, notes: list[str]) -> Iterator[Entry]:
    for each in found:
        if isinstance(each, Note):
            notes.append(_sentence(name, each.text))
        else:
            yield each


def _next_chunk(entries: Iterator[Entry]) -> list[Entry]:
    chunk, size = [], 0
    for entry in islice(entries, CHUNK_RECORDS):
        chunk.append(entry)
        size += len(entry.raw)
        if size > CHUNK_TEXT:
            break
    return chunk


def _located(verdict: Verdict, name: str) -> Message:
    place = name if verdict.entry.line is None else tell("file.line", name=name, line=verdict.entry.line)
    message = verdict.message or ""
    played_at = verdict.deal.played_at if verdict.deal else None
    if isinstance(verdict.entry.body, Game) and played_at and played_at < SUITS_RENUMBERED:
        message = tell("arena.old_export", message=message, day=SUITS_RENUMBERED)
    return _sentence(place, message)


def _sentence(place: str, text: str) -> Message:
    return reworded(
        joined(": ", (place, text)), lambda each: printable(each if each.endswith((".", "?")) else each + ".")
    )
