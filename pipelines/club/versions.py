"""Turn the verdicts on a sheet's rows into versions of its evenings, and compare versions."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import msgspec
from rapidfuzz.distance import Levenshtein

from pipelines.lake.columns import played_columns
from pipelines.ledger.model import EveningVersion, PlayedRow, Row, Source, payment_letter
from pipelines.statistics.people import may_be_one
from ulti_core.errors import printable
from ulti_core.records import LOGS
from ulti_core.records.model import SheetEvening, Verdict
from ulti_core.records.privacy import keepable, without_addresses
from ulti_core.records.sheets import SheetRow
from ulti_core.text.languages import to_store

ENOUGH_ROWS = 3  # fewer can agree by chance
_LONGEST_PAUSE = timedelta(hours=6)  # between two deals of one sitting


def by_evening(verdicts: Iterable[Verdict]) -> list[list[Verdict]]:
    evenings: dict[SheetEvening, list[Verdict]] = {}
    for verdict in verdicts:
        if verdict.entry.evening:
            evenings.setdefault(verdict.entry.evening, []).append(verdict)
    return list(evenings.values())


def versions_of(evenings: Sequence[Sequence[Verdict]], source: Source, rules: str) -> list[EveningVersion]:
    played: dict[int, list[PlayedRow]] = {}
    for verdict in (each for verdicts in evenings for each in verdicts):
        if verdict.scored and verdict.deal and id(verdict.scored) not in played:
            columns = played_columns(verdict.deal.rules, verdict.scored, len(verdict.scored.results))
            *fields, items = (columns[name].to_pylist() for name in PlayedRow.__struct_fields__)
            played[id(verdict.scored)] = list(map(PlayedRow, *fields, map(tuple, items)))
    return [_version(verdicts, played, source, rules) for verdicts in evenings]


def _version(
    verdicts: Sequence[Verdict], played: dict[int, list[PlayedRow]], source: Source, rules: str
) -> EveningVersion:
    evening, deal = verdicts[0].entry.evening, next((each.deal for each in verdicts if each.deal), None)
    assert evening
    rows = [_row(each, played[id(each.scored)][each.row]) if each.scored else _reject(each) for each in verdicts]
    stakes = [row.stake for row in rows]
    return EveningVersion(
        sources=[source],
        players=evening.players,
        day=evening.day,
        name=evening.name,
        match=deal.match if deal else None,
        population=deal.population if deal else LOGS,
        rules=rules,
        rows=rows,
        said_stakes=stakes if any(stakes) else [],
    )


def _row(verdict: Verdict, played: PlayedRow) -> Row:
    written, deal = verdict.entry.body, verdict.deal
    assert isinstance(written, SheetRow) and deal and verdict.seat_scores
    return Row(
        *(verdict.entry.line, verdict.id, verdict.status, written.as_written()),
        to_store(verdict.message) if verdict.message else None,
        *(deal.players, deal.written, verdict.seat_scores),  # type: ignore[arg-type]
        msgspec.structs.replace(played, kontras=None) if verdict.is_inferred else played,
        *(deal.played_at, written.stake, written.words or None),
        *(written.is_penalty, verdict.is_inferred, verdict.is_estimate),
    )


def reject_fields(verdict: Verdict) -> dict[str, Any]:
    """The fields to store for a refused record, with personal data removed."""
    message, wording = map(without_addresses, to_store(verdict.message or ""))
    return {
        "line": verdict.entry.line,
        "record_id": verdict.id and printable(verdict.id),
        "status": verdict.status,
        "reason": verdict.reason,
        "at": verdict.at,
        "message": message,
        "wording": wording,
        "raw": keepable(verdict.entry.raw),
    }


def _reject(verdict: Verdict) -> Row:
    kept, cells = reject_fields(verdict), verdict.entry.cells or {}
    if isinstance(written := verdict.entry.body, SheetRow):
        cells = written.as_written() | dict(zip(written.players, map(str, written.points or ()), strict=False))
    message = kept["message"], kept["wording"]
    return Row(kept["line"], kept["record_id"], verdict.status, cells, message, reason=verdict.reason, raw=kept["raw"])


class Comparer:
    """Compares rows and versions, treating names that the club has joined as one player."""

    def __init__(self, players: dict[str, str]) -> None:
        joined = {name.lower(): player.lower() for name, player in players.items()}
        self.person = cache(lambda name: joined.get(name.lower(), name.lower()))
        self.table = cache(lambda names: frozenset(map(self.person, names)))
        self.payment = cache(
            lambda names, points: repr(sorted((self.person(a), b) for a, b in zip(names, points, strict=False) if b))
        )

    def paid(self, row: Row) -> str:
        """A key for who was paid what, whatever the order of the columns. Empty for a reject."""
        return self.payment(row.players, row.points) if row.played else ""

    def counted(self, row: Row) -> str:
        return self.payment(row.players, row.scores)

    def story(self, row: Row) -> tuple[str, str | None] | None:
        return (self.person(row.declarer), row.played.contract) if row.played and row.has_story else None

    def claim(self, row: Row) -> tuple[object, ...]:
        """A key of everything in a row that affects any statistic."""
        played = row.played
        terms = (played.made_parts, played.ending, played.hand_game, len(played.kontras or "")) if played else ()
        return self.paid(row), self.counted(row), self.story(row), row.cells.get("board"), row.is_penalty, *terms

    def rows_agree(self, new: Row, old: Row) -> bool:
        """Whether two rows say the same, or differ only in that one has less detail."""
        if self.paid(new) != self.paid(old):
            return False
        if not (new.has_story and old.has_story):
            return new.has_story or old.has_story or self.counted(new) == self.counted(old)
        if new.is_inferred != old.is_inferred:
            return self.story(new) == self.story(old)
        return self.claim(new) == self.claim(old)

    def aligned(self, new: list[Row], old: list[Row]) -> Iterator[tuple[Row, Row]]:
        """Pair new rows with old ones by aligning their payments. Rejected rows are left out."""
        ours, theirs = list(map(self.paid, new)), list(map(self.paid, old))
        pairs = list(zip(new, old, strict=False))
        if ours[: len(theirs)] != theirs:
            steps = Levenshtein.opcodes(ours, theirs)
            spans = ((new[each.src_start : each.src_end], old[each.dest_start : each.dest_end]) for each in steps)
            pairs = [pair for span in spans for pair in zip(*span, strict=False)]
        return ((row, other) for row, other in pairs if row.played and other.played)

    def starts_with(self, new: Sequence[Row], old: Sequence[Row]) -> bool:
        return len(new) >= len(old) and all(map(self.rows_agree, new, old))

    def say_the_same(self, new: Sequence[Row], old: Sequence[Row]) -> bool:
        return len(new) == len(old) and self.starts_with(new, old)

    def mostly_alike(self, new: Sequence[Row], old: Sequence[Row]) -> bool:
        """Whether fewer than half of the rows were changed, added or removed. Correcting a reject is no change.

        Nor are rows added at the end, but then the limit is a third: a long evening may begin like a short one.
        """
        ours, theirs = list(map(self.paid, new)), list(map(self.paid, old))
        mended = max(0, theirs.count("") - ours.count(""))

        def changed_share(rows: list[str]) -> float:
            return (Levenshtein.distance(rows, theirs) - mended) / max(len(rows) - mended, len(theirs) - mended, 1)

        goes_on = ENOUGH_ROWS < len(theirs) < len(ours)
        starts = range(len(theirs) - 1, min(len(theirs) + 2, len(ours))) if goes_on else ()
        return changed_share(ours) < 1 / 2 or any(changed_share(ours[:length]) < 1 / 3 for length in starts)

    def cuts_off(self, new: Sequence[Row], old: Sequence[Row]) -> int:
        """How many rows at the end of `old` are missing from `new`."""
        return len(old) - len(_start_like(list(map(self.paid, old)), list(map(self.paid, new))))

    def undoes(self, new: EveningVersion, later: EveningVersion, first: EveningVersion) -> bool:
        """Whether `new` still reads as `first` did in some place that `later` has changed."""
        stakes = zip(new.said_stakes, first.said_stakes, later.said_stakes, strict=False)
        if any(ours == was != now for ours, was, now in stakes if ours and now):
            return True
        if self.starts_with(new.rows, later.rows):  # then it can only bring back rows that were deleted at the end
            return len(first.rows) > len(later.rows) and self.starts_with(new.rows, first.rows)
        if len(new.rows) == len(first.rows) < len(later.rows) and self.cuts_off(new.rows, later.rows):
            return True
        has_stories = any(row.has_story for row in new.rows)

        def gists(version: EveningVersion) -> list[object]:
            return [(self.paid(row), has_stories and self.story(row)) for row in version.rows]

        return bool(_edited(gists(first), gists(later)) - _edited(gists(first), gists(new)))

    def at_one_table(self, new: EveningVersion, old: EveningVersion) -> bool:
        """Whether two versions have the same population and players, though one may have extra players."""
        ours, theirs = self.table(new.players), self.table(old.players)
        return new.population == old.population and (ours <= theirs or theirs <= ours)

    def may_be_one_sitting(self, new: EveningVersion, old: EveningVersion) -> bool:
        """Whether two versions share a table and a date, and neither match names nor times set them apart."""
        is_other_match = bool(new.name and old.name) and new.table_key != old.table_key
        if new.day != old.day or is_other_match or not self.at_one_table(new, old):
            return False
        ours, theirs = times_of(new), times_of(old)
        return not (ours and theirs) or max(ours[0] - theirs[-1], theirs[0] - ours[-1]) < _LONGEST_PAUSE

    def are_pages(self, one: EveningVersion, other: EveningVersion) -> bool:
        """Whether two versions are pages of one sheet: the deal numbers of one follow or overlap the other's."""
        if not (one.day and one.day == other.day and (ours := deal_numbers(one)) and (theirs := deal_numbers(other))):
            return False
        goes_on = (
            min(ours) > max(theirs) or min(theirs) > max(ours) or 1 in (ours[0] - theirs[-1], theirs[0] - ours[-1])
        )
        return (goes_on and self.may_be_one_sitting(one, self._spelt_as(one, other))) or bool(self.seam(one, other))

    def _spelt_as(self, model: EveningVersion, version: EveningVersion) -> EveningVersion:
        """The version with the model's names in place of its own, if just one name differs, and only in spelling."""
        ours, theirs = self.table(version.players), self.table(model.players)
        is_respelt = len(ours - theirs) == len(theirs - ours) == 1 and may_be_one(*(ours ^ theirs))
        return msgspec.structs.replace(version, players=model.players) if is_respelt else version

    def seam(self, one: EveningVersion, other: EveningVersion) -> list[tuple[Row, Row]]:
        """The rows of like numbers where one page begins before the other ends. The payments excuse a misspelt name."""
        first, second = sorted(map(deal_numbers, (one, other)))
        is_rising = all(each == sorted(set(each)) for each in (first, second))  # on some sheets, each round starts anew
        if not (first and is_rising and first[0] < second[0] <= first[-1] < second[-1]):
            return []
        by_number = {row.number: row for row in other.rows if row.played and row.number}
        pairs = [(row, by_number[row.number]) for row in one.rows if row.played and row.number in by_number]
        is_near = one.population == other.population and len(self.table(one.players) & self.table(other.players)) > 1
        is_alike = all(payment_letter(row) == payment_letter(theirs) for row, theirs in pairs)
        return pairs if self.may_be_one_sitting(one, other) or (is_near and is_alike) else []


def deal_numbers(version: EveningVersion) -> list[int]:
    return [int(row.number) for row in version.rows if row.number and row.number.isdecimal()]


def _start_like(rows: list[object], model: list[object]) -> list[object]:
    """The beginning of `rows` that is most like `model`."""
    lengths = range(len(model) + ENOUGH_ROWS, max(0, len(model) - ENOUGH_ROWS) - 1, -1)
    return min((rows[:length] for length in lengths), key=lambda start: Levenshtein.distance(model, start))


def _edited(before: list[object], after: list[object]) -> set[int]:
    """The places in `before` at which rows were changed, added or removed, apart from play that went on."""
    return {edit.src_pos for edit in Levenshtein.editops(before, _start_like(after, before))}


def times_of(version: EveningVersion) -> list[datetime]:
    times = (row.played_at for row in version.rows if row.played_at and "T" in row.played_at)
    return sorted(datetime.fromisoformat(each).replace(tzinfo=None) for each in times)
