"""The club's stored evenings and open questions, held in memory while an import works on them."""

from collections import defaultdict

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pipelines.imports.evenings import Evening, Row, Version, versions_of
from pipelines.statistics.queries import Ask
from pipelines.statistics.text import sql_files

_WITH_CARDS = (
    "SELECT deal_id FROM {shown_logs} WHERE evidence = 'play' AND deal_id IN (SELECT deal_id FROM {sheet_deals})"
)
WAITING = "SELECT version, file, heading,\n{sheet_row} FROM {waiting} ORDER BY revision"


class Book:
    def __init__(self, ask: Ask) -> None:
        self.evenings: dict[int, Evening] = {}  # those that count
        self.questions = {version.number: version for version in versions_of(ask(WAITING))}
        self._by_day: dict[str | None, set[int]] = defaultdict(set)
        self._by_file: dict[str, set[int]] = defaultdict(set)
        self._shapes: dict[int, str] = {}
        self._letters: dict[tuple[int, ...], str] = {}
        rows = ask(sql_files("imports")["sheets"])
        ousted_by = defaultdict(set)
        for revision, version in ask("FROM {superseded}") if rows else ():
            ousted_by[version].add(revision)
        self._superseded: set[int] = set().union(*ousted_by.values())
        self.with_cards = {deal_id for (deal_id,) in ask(_WITH_CARDS)} if rows else set()
        owners = {version: evening for evening, version, *_ in rows}
        evenings = {number: Evening(number) for number in owners.values()}
        for version in versions_of(row[1:] for row in rows):
            evenings[owners[version.number]].versions.append(version)
            evenings[owners[version.number]].ousted |= ousted_by[version.number]
        for evening in evenings.values():
            self.enter(evening)

    def enter(self, evening: Evening) -> None:
        """Take note of an evening that is new or has changed."""
        self._superseded |= evening.ousted
        evening.refresh(self._superseded)
        if not evening.live:
            self.evenings.pop(evening.id, None)
            self._shapes.pop(evening.id, None)
            return
        self.evenings[evening.id], self._shapes[evening.id] = evening, self._shape(evening.current.rows)
        self._by_day[evening.current.heading.day].add(evening.id)
        for version in evening.versions:
            self._by_file[version.file].add(evening.id)

    def _counting(self, ids: set[int]) -> list[Evening]:
        return [self.evenings[each] for each in sorted(ids, key=abs, reverse=True) if each in self.evenings]

    def on(self, day: str | None) -> list[Evening]:
        """Latest first."""
        return [each for each in self._counting(self._by_day[day]) if each.current.heading.day == day]

    def last_read_from(self, file: str) -> list[Evening]:
        """Those that the latest file of this name had, and those that it is still to be told apart from."""
        evenings = self._counting(self._by_file[file])
        own = [(each, version) for each in evenings for version in each.versions if version.file == file]
        last = max((version.run for _, version in own if version.heading.source == "file"), default=0)
        in_doubt = {rival for held in self.questions.values() if held.file == file for rival in held.heading.rivals}
        return self._counting(
            {each.id for each, version in own if version.run >= last} | (in_doubt & self._by_file[file])
        )

    def shaped_like(self, version: Version) -> list[Evening]:
        """A quick sieve for evenings whose rows may be mostly alike, whoever played them and whenever."""
        shape, measure = self._shape(version.rows), Levenshtein.normalized_similarity
        found = process.extract(shape, self._shapes, scorer=measure, score_cutoff=0.5, limit=None)
        return [self.evenings[number] for _, _, number in found]

    def _shape(self, rows: list[Row]) -> str:
        amounts = (tuple(sorted(row.written)) if row.evidence else () for row in rows)
        return "".join(self._letters.setdefault(each, chr(len(self._letters) % 0xD000)) for each in amounts)
