"""The club's stored evenings and open questions. An index is read at once, and an evening when it is asked for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pipelines.imports.evenings import Evening, Version, versions_of
from pipelines.imports.staging import ROWS_A_RUN
from pipelines.statistics.queries import Ask

WAITING = "SELECT version, file, heading,\n{sheet_row} FROM {waiting} ORDER BY revision"
_LETTERS = 50_000
# A version's shape has a letter for each row's highest payment.
_INDEX = f"""
    SELECT evening, version, any_value(file), any_value(heading) ->> 'day', any_value(heading) ->> 'source',
        string_agg(chr((1 + abs(coalesce(highest, 0)) % {_LETTERS})::INTEGER), '' ORDER BY revision)
    FROM (
        SELECT *, coalesce(greatest(written[1], written[2], written[3]), greatest(score_0, score_1, score_2)) AS highest
        FROM {{sheet_rows}}
    )
    GROUP BY evening, version
"""
_ROWS = """
    SELECT evening, version, file, heading,\n{sheet_row} FROM {sheet_rows}
    WHERE evening IN (SELECT unnest(?::BIGINT[]))
    ORDER BY evening, version, revision
"""
_WITH_CARDS = "SELECT deal_id FROM {shown_logs} SEMI JOIN {sheet_deals} USING (deal_id) WHERE evidence = 'play'"


def days_around(day: str) -> list[str]:
    return [(date.fromisoformat(day) + timedelta(step)).isoformat() for step in (0, -1, 1)]


class Book:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self.questions = {version.number: version for version in versions_of(ask(WAITING))}
        self.touched: set[int] = set()  # the deals of the evenings that have changed
        self._evenings: dict[int, Evening] = {}
        self._by_day: dict[str | None, set[int]] = defaultdict(set)
        self._by_file: dict[str, list[tuple[int, int, bool]]] = defaultdict(list)  # run, evening, is a whole file
        self._shapes: dict[tuple[int, int], str] = {}
        for evening, version, file, day, source, shape in ask(_INDEX):
            self._index(evening, version, file, day, source in (None, "file"), shape)
        self._ousted_by: dict[int, set[int]] = defaultdict(set)
        for revision, version in ask("FROM {superseded}") if self._shapes else ():
            self._ousted_by[version].add(revision)
        self._superseded: set[int] = set().union(*self._ousted_by.values())
        self.with_cards = {deal_id for (deal_id,) in ask(_WITH_CARDS)} if self._shapes else set()

    @cached_property
    def left_out(self) -> list[Version]:
        return versions_of(self._ask(WAITING.replace("{waiting}", "{left_out}")))

    def _index(self, evening: int, version: int, file: str, day: str | None, is_file: bool, shape: str) -> None:
        self._by_day[day].add(evening)
        self._by_file[file].append((version // ROWS_A_RUN, evening, is_file))
        self._shapes[evening, version] = shape

    def enter(self, evening: Evening, version: Version, absorbed: Iterable[Evening]) -> None:
        """Add a version to an evening, stored or new, which may take the place of others too."""
        evening.versions.append(version)
        self._evenings[evening.id] = evening
        heading = version.heading
        self._index(evening.id, version.number, version.file, heading.day, heading.source == "file", _shape(version))
        self._superseded |= evening.ousted
        for each in (evening, *absorbed):
            self.touched.update(*(old.deal_ids for old in each.versions))
            each.refresh(self._superseded)

    def fetch(self, ids: Iterable[int]) -> list[Evening]:
        """Those of them that count, the latest first."""
        ids = sorted(set(ids), key=abs, reverse=True)
        if missing := [each for each in ids if each not in self._evenings]:
            self._evenings |= {each: Evening(each) for each in missing}
            for number, rows in groupby(self._ask(_ROWS, [missing]), lambda row: row[0]):
                evening = self._evenings[number]
                evening.versions = versions_of(row[1:] for row in rows)
                evening.ousted.update(*(self._ousted_by[version.number] for version in evening.versions))
                evening.refresh(self._superseded)
        return [self._evenings[each] for each in ids if self._evenings[each].live]

    def fetch_around(self, arrivals: Sequence[Version]) -> None:
        """In one query, what they would ask for one by one."""
        days = {None, *(day for new in arrivals if new.heading.day for day in days_around(new.heading.day))}
        near = (each for day in days for each in self._by_day[day])
        self.fetch([*near, *(each for new in arrivals for each in self._ids_shaped_like(new))])

    def every(self) -> list[Evening]:
        return self.fetch(evening for evening, _ in self._shapes)

    def on(self, *days: str | None) -> list[Evening]:
        wanted = set(days)
        found = self.fetch(each for day in wanted for each in self._by_day[day])
        return [each for each in found if each.current.heading.day in wanted]

    def last_read_from(self, file: str) -> list[Evening]:
        """Those that the latest file of this name had, and those that it is still to be told apart from."""
        last = max((run for run, _, is_file in self._by_file[file] if is_file), default=0)
        in_doubt = {rival for held in self.questions.values() if held.file == file for rival in held.heading.rivals}
        return self.fetch(evening for run, evening, _ in self._by_file[file] if run >= last or evening in in_doubt)

    def shaped_like(self, version: Version) -> list[Evening]:
        """A quick sieve for evenings whose rows may be mostly alike, whoever played them and whenever."""
        return self.fetch(self._ids_shaped_like(version))

    def _ids_shaped_like(self, version: Version) -> list[int]:
        if not self._shapes:
            return []
        measure = Levenshtein.normalized_similarity
        found = process.extract(_shape(version), self._shapes, scorer=measure, score_cutoff=0.5, limit=None)
        return [evening for _, _, (evening, _) in found]


def _shape(version: Version) -> str:
    return "".join([chr(1 + abs(max(row.written) if row.evidence else 0) % _LETTERS) for row in version.rows])
