"""Carry out the decisions about a file's evenings: give rows their deals, and note what they supersede."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import msgspec
from rapidfuzz.distance import Levenshtein

from pipelines.imports import resemblance as alike
from pipelines.imports.book import Book, days_around
from pipelines.imports.decisions import Decision, Effect
from pipelines.imports.evenings import RICHNESS, Doubt, Evening, Row, Version
from pipelines.imports.staging import ROWS_A_RUN, Staging
from pipelines.imports.twins import Written, twins
from pipelines.statistics.words import tell
from ulti_core.text.languages import Message

_WITH_CARDS = """
    SELECT population, match,\n{sheet_row} FROM (SELECT *, NULL AS raw FROM {shown_logs})
    WHERE evidence = 'play' AND day::VARCHAR IN (SELECT unnest(?::VARCHAR[])) ORDER BY deal_id
"""


@dataclass
class Filed:
    """What a file's evenings come to."""

    placed: list[tuple[Version, int | None]] = field(default_factory=list)  # each in its evening, unless it is held
    ousted: list[tuple[int, int | None]] = field(default_factory=list)  # a revision, and the version that ousts it
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[Message] = field(default_factory=list)
    accepted: list[int] = field(default_factory=list)  # positions
    staked_matches: list[int] = field(default_factory=list)  # those that it adds or changes


def changes_nothing(decision: Decision, book: Book) -> bool:
    """For a file that has been read before."""
    new = decision.new
    asked = [each for each in book.questions.values() if settles(new, each)]
    if decision.effect == Effect.HELD:
        return any(
            each.heading.digest == new.heading.digest
            and each.heading.rivals == tuple(old.id for old in decision.stored)
            for each in asked
        )
    if asked or decision.effect not in (Effect.SAME, Effect.PART):
        return False
    return len(new.rows) <= len(decision.stored[0].current.rows)


def settles(new: Version, held: Version) -> bool:
    """Whether a held evening is no question any more, since this is the same or a later version of it."""
    if held.heading.doubt == Doubt.CARDS:
        return False
    if held.heading.day != new.heading.day or not alike.at_one_table(new, held) or not alike.are_one_match(new, held):
        return False
    if (held.file, held.heading.digest) == (new.file, new.heading.digest) and held.rows[0].line == new.rows[0].line:
        return True
    if held.heading.possible_stake and not new.heading.possible_stake:
        held = held.at_stake(new.heading.stake or 1) or held
    return alike.starts_with(new, held) or (held.file == new.file and alike.mostly_alike(new, held))


class Filer:
    def __init__(self, stage: Staging, book: Book) -> None:
        self._stage, self._book, self._filed = stage, book, Filed()
        self._named_matches: dict[tuple[str, str], int] = {}  # within one file, one name is one match
        self._cards: dict[str, list[Written]] = {}  # by date

    def file(self, decisions: Sequence[Decision]) -> Filed:
        days = {row.date for decision in decisions for row in decision.new.rows if row.date}
        for population, match, *row in self._stage.ask(_WITH_CARDS, [sorted(days)]) if days else ():
            self._cards.setdefault(row[5], []).append(Written(population, match, Row(*row)))
        for decision in decisions:
            self._close_questions(decision.new)
            if decision.stored and decision.effect != Effect.HELD:
                self._remember_match(decision.new, decision.stored[0].match_id)
        for decision in decisions:
            (self._hold if decision.effect == Effect.HELD else self._store)(decision)
        return self._filed

    def _close_questions(self, new: Version) -> None:
        for held in [each for each in self._book.questions.values() if settles(new, each)]:
            self._filed.ousted += [(row.revision, None) for row in held.rows]
            del self._book.questions[held.number]

    def _hold(self, decision: Decision) -> None:
        rivals = tuple(old.id for old in decision.stored)
        held = replace(
            decision.new, heading=msgspec.structs.replace(decision.new.heading, doubt=decision.doubt, rivals=rivals)
        )
        self._book.questions[held.number] = held
        self._filed.counts["held"] += len(held.rows)
        self._filed.placed.append((held, None))

    def _store(self, decision: Decision) -> None:
        new, first_id = decision.new, self._stage.counters["deal"] + 1
        before = [row for old in decision.stored for row in old.live]
        kept = dict(self._kept_deals(decision))
        alive = {row.deal_id for row in before if row.deal_id}
        dropped = set() if decision.effect == Effect.PART else alive - set(kept.values())
        gone = len(dropped - self._book.with_cards)
        self._book.with_cards -= dropped
        kept |= self._with_cards(new, kept)
        rows = [
            row.as_deal(kept.get(row.revision) or self._stage.take_number("deal")) if row.evidence else row
            for row in new.rows
        ]
        self._count(rows, before, gone)
        evening = decision.stored[0] if decision.stored else Evening(new.number)
        match_id = evening.match_id if decision.stored else self._match_of(decision, first_id)
        heading = msgspec.structs.replace(new.heading, match_id=match_id, stake=_stake_of(decision))
        stored = replace(new, heading=heading, rows=rows)
        if decision.stored and heading.stake != evening.current.heading.stake:
            self._filed.notes.append(tell("note.stake", evening=heading.label, stake=heading.stake or 0))
        self._remember_match(stored, match_id)
        self._oust(decision, evening, stored)
        self._book.enter(evening, stored, decision.stored[1:])
        self._filed.placed.append((stored, evening.id))
        if heading.stake and (dropped or stored.deal_ids - alive):
            self._filed.staked_matches.append(match_id)
        if gone:
            self._filed.notes.append(tell("note.replaced", evening=new.heading.label, gone=gone, run=new.run))

    def _count(self, rows: list[Row], before: list[Row], gone: int) -> None:
        """A row is accepted if it is a new deal, or tells more of a stored one, which it then replaces."""
        counts, known = self._filed.counts, dict[int | None, int]()
        for row in before:
            known[row.deal_id] = max(known.get(row.deal_id, 0), RICHNESS[row.evidence])
        for row in rows:
            if not row.evidence:
                counts["rejected"] += 1
            elif row.deal_id not in self._book.with_cards and RICHNESS[row.evidence] > known.get(row.deal_id, -1):
                self._filed.accepted.append(row.revision % ROWS_A_RUN)
                counts["replaced"] += row.deal_id in known
        counts["replaced"] += gone

    def _kept_deals(self, decision: Decision) -> Iterator[tuple[int, int]]:
        """The revisions of the rows that are stored deals, with their ids."""
        if not decision.stored or decision.stored[0].current.heading.day != decision.new.heading.day:
            return
        new, old = decision.new, decision.stored[0].as_in(decision.new.file) or decision.stored[0].richest
        pairs = list(zip(new.rows, old.rows, strict=False))
        if decision.effect == Effect.REPLACES:
            pairs = []
            for step in Levenshtein.opcodes(*([repr(row.claim) for row in each.rows] for each in (old, new))):
                ours, theirs = new.rows[step.dest_start : step.dest_end], old.rows[step.src_start : step.src_end]
                for row, twin in zip(ours, theirs, strict=False):
                    # A row that was put right in its place is still the deal whose cards are stored.
                    has_cards = twin.deal_id in self._book.with_cards and len(ours) >= len(theirs)
                    if step.tag == "equal" or (has_cards and _is_same_deal(row, twin)):
                        pairs.append((row, twin))
        yield from ((row.revision, twin.deal_id) for row, twin in pairs if row.evidence and twin.deal_id)

    def _with_cards(self, new: Version, kept: dict[int, int]) -> dict[int, int]:
        """The stored deals with cards that its other rows stand for, by those rows' revisions."""
        fresh = [row for row in new.rows if row.evidence and row.revision not in kept]
        cards = [each for day in {row.date for row in fresh} for each in self._cards.get(day or "", ())]
        pairs = twins(
            (each for each in cards if each.row.deal_id not in self._book.with_cards),
            (Written(new.heading.population, new.heading.name, row) for row in fresh),
        )
        found = {row.revision: deal.deal_id for deal, row in pairs if deal.deal_id}
        self._book.with_cards.update(found.values())
        return found

    def _oust(self, decision: Decision, evening: Evening, stored: Version) -> None:
        """A version ousts all that its forerunners did, so that forgetting one of those brings nothing back."""
        richness = {row.deal_id: RICHNESS[row.evidence] for row in stored.rows if row.deal_id}
        for old in decision.stored:
            evening.ousted |= old.ousted
            if decision.effect == Effect.REPLACES:
                stays = {row.revision for row in old.live if RICHNESS[row.evidence] > richness.get(row.deal_id or 0, 9)}
                evening.ousted |= {row.revision for row in old.live} - stays
            elif decision.effect == Effect.SAME:
                evening.ousted |= {row.revision for row in old.live if not row.evidence}
        if decision.effect == Effect.PART:
            evening.ousted |= {row.revision for row in stored.rows if not row.evidence}
        self._filed.ousted += [(revision, stored.number) for revision in evening.ousted]

    def _remember_match(self, version: Version, match_id: int) -> None:
        if version.heading.name and version.heading.day:
            self._named_matches.setdefault((version.heading.population, version.heading.name), match_id)

    def _match_of(self, decision: Decision, first_id: int) -> int:
        """A new evening is a match of its own, unless its name or its deals' numbers go on from another."""
        new, heading = decision.new, decision.new.heading
        if known := self._named_matches.get((heading.population, heading.name or "")):
            return known
        if heading.day and not decision.is_answered:
            for old in self._book.on(*days_around(heading.day)):
                if _goes_on(new, old.current):
                    return old.match_id
        return first_id if first_id <= self._stage.counters["deal"] else self._stage.take_number("deal")


def _stake_of(decision: Decision) -> int | None:
    """A file that says nothing of the stake leaves it as it is. The grid, or another reading, can drop it."""
    new = decision.new.heading
    if new.stake or not decision.stored or new.source == "grid":
        return new.stake
    old = decision.stored[0].current.heading
    return None if decision.effect == Effect.REPLACES and old.digest == new.digest else old.stake


def _is_same_deal(row: Row, twin: Row) -> bool:
    return row.paid() == twin.paid() or (row.evidence == "outcome" and row.story == twin.story)


def _goes_on(new: Version, old: Version) -> bool:
    if new.heading.population != old.heading.population or len(new.table & old.table) < 2:
        return False
    if new.heading.name or old.heading.name:
        return new.heading.name == old.heading.name
    first, last = new.rows[0].number or "", old.rows[-1].number or ""
    is_next = first.isdecimal() and last.isdecimal() and int(first) == int(last) + 1
    return is_next and new.heading.day == old.heading.day and alike.at_one_table(new, old)
