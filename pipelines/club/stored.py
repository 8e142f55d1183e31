"""Look up the club's stored evenings during one import, and find "twins": those too like a new one for chance."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property
from math import inf, log2

from rapidfuzz import process
from rapidfuzz.distance import Indel

from pipelines.club.likeness import Likeness, Rarity, likeness, most_by_shapes
from pipelines.club.versions import ENOUGH_ROWS, Comparer, deal_numbers
from pipelines.ledger.file import Ledger
from pipelines.ledger.model import Evening, EveningVersion, Row, seated, shape_of

# The bits of likeness that make a twin if there is one candidate. Each doubling of the candidates adds one bit.
_BITS, _BITS_AT_ITS_TABLE_THAT_DAY = 4.5, 1.0
_BITS_FOR_LENGTH = 12
_NEAREST = 3  # how many of a group's most similar evenings are scored in full
_LONG = 12  # rows. From this length on, a copy is much like its original by any measure
_RUN = 8  # rows. A shared run of this length is looked for in every evening
_RECENT = 200  # how many of the latest evenings show how rare each payment is


class StoredEvenings:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.names = next((each.players for each in ledger.names.where()), {})
        self.compare = Comparer(self.names)
        self._loaded: dict[int, Evening] = {}
        self._by_day = cache(lambda day: self._numbers("day", day))
        self._by_table = cache(lambda players: self._numbers("seated", seated(players)))

    def _numbers(self, key: str, value: str | None) -> list[int]:
        return [number for (number,) in self.ledger.evenings.select("id", f"{key} IS ?", value)]

    @cached_property
    def _shapes(self) -> dict[int, str]:
        return self._of_all("shape")

    @cached_property
    def _sorted_shapes(self) -> dict[int, str]:
        return self._of_all("sorted_shape")

    def _of_all(self, key: str) -> dict[int, str]:
        """A shape column of all evenings, by id. It is fetched as one row, which is several times quicker."""
        ((numbers, shapes),) = self.ledger.evenings.select(f"json_group_array(id), group_concat({key})", f"{key} >= ''")
        return dict(zip(json.loads(numbers), (shapes or "").split(","), strict=False))

    def get(self, number: int) -> Evening | None:
        if number not in self._loaded and (evening := self.ledger.evenings.get(number)):
            self._loaded[number] = evening
        return self._loaded.get(number)

    def counting(self, numbers: Iterable[int]) -> list[Evening]:
        return [evening for number in numbers if (evening := self.get(number)) and evening.is_in_force]

    def on(self, day: str | None) -> list[Evening]:
        return self.counting(self._by_day(day))

    def pages_beside(self, new: EveningVersion, own: Evening | None = None) -> list[Evening]:
        """The stored pages that `new` goes on from or leads into. `own` is the evening that it is a version of."""
        return [pages[0] for pages in self.possible_pages(new, own) if len(pages) == 1]

    def possible_pages(self, new: EveningVersion, own: Evening | None = None) -> list[list[Evening]]:
        """The ways to fill each place beside `new`. There can be several if the table had several sittings that day."""
        if not (new.day and (numbers := deal_numbers(new))):
            return []
        by_start: dict[int | None, list[Evening]] = defaultdict(list)
        for old in self.on(new.day):
            if not (own and (old is own or old.id in own.not_pages or own.id in old.not_pages)):
                by_start[next(iter(deal_numbers(old.current)), None)].append(old)
        others, found = by_start.pop(numbers[0], []), []  # other sittings, since they begin as `new` does
        for alike in by_start.values():
            free = (old for old in alike if not any(other.id in old.pages for other in others))
            pages = [old for old in free if self.compare.are_pages(new, old.current)]
            known = [old for old in pages if own and old.id in own.pages]
            proven = [old for old in pages if self.open_seam(new, old, own) and not self.disputed(new, old, own)]
            wanting = [other for other in others if not any(old.id in other.pages for old in alike)]
            claims = [old for old in pages for other in wanting if self.compare.are_pages(other.current, old.current)]
            found.append(known or proven or pages + claims)
        return found

    def open_seam(self, new: EveningVersion, page: Evening, own: Evening | None = None) -> list[tuple[Row, Row]]:
        """The seam of `new` and a stored page, without the deals that are tied to `own` already."""
        tied = set(own.ties.values()) if own else set()
        return [pair for pair in self.compare.seam(new, page.current) if page.ties.get(pair[1].id) not in tied]

    def disputed(self, new: EveningVersion, page: Evening, own: Evening | None = None) -> list[tuple[Row, Row]]:
        return [pair for pair in self.open_seam(new, page, own) if not self.compare.rows_agree(*pair)]

    def add(self, evening: Evening, day: str | None) -> None:
        self._loaded[evening.id] = evening
        self._by_day(day).append(evening.id)

    def up_to(self, last: int) -> set[int]:
        return {number for number in self._shapes if number <= last}

    def contained_in(self, shape: str, numbers: Iterable[int]) -> list[int]:
        """Those of these evenings whose payments all appear, consecutively, in `shape`."""
        return [number for number in numbers if self._shapes.get(number) and self._shapes[number] in shape]

    def last_read_from(self, file: str) -> set[int]:
        """The evenings of the latest file of this name, and those that its open questions are about."""
        latest = self.ledger.imports.each("file = ? ORDER BY id DESC", file)
        had = next((each.evenings for each in latest if each.evenings), set())
        in_doubt = self.ledger.questions.where("closed_by IS NULL AND file = ?", file)
        return had.union(*(question.rivals for question in in_doubt)) & self._shapes.keys()

    def twins(
        self, new: EveningVersion, rows: list[Row], suspects: Iterable[int]
    ) -> Iterator[tuple[Evening, Likeness]]:
        """The stored evenings that some rows of a new one are too much like for chance.

        Of many evenings, one will be alike by chance. So the threshold is lower for the few that share its date or its
        players, and for the `suspects`.
        """
        if not self._shapes or not (shape := shape_of(rows)):
            return
        that_day = self._by_day(new.day) if new.day else []
        needed = dict.fromkeys(self._sharing_a_run(shape), _BITS + log2(len(self._shapes)))
        groups = (self._shapes.keys() & each for each in (self._by_table(new.players), that_day, suspects))
        for group in self._shapes, *(sorted(each) for each in groups if len(each) < max(len(self._shapes), _RECENT)):
            for number in self._nearest(shape, group):
                needed[number] = min(_BITS + log2(len(group)), needed.get(number, inf))
        needed |= {old.id: _BITS for old in self.counting(that_day) if self.compare.at_one_table(new, old.current)}
        for number, bits in needed.items():
            if number in that_day or self._may_reach(shape, self._shapes[number], bits):
                for old in self.counting([number]):
                    if found := self._twin(new, rows, old.current, bits):
                        yield old, found

    def logged_twins(
        self, evenings: list[Evening], sittings: list[EveningVersion]
    ) -> Iterator[tuple[Evening, EveningVersion]]:
        """Pairs of an evening and a logged sitting that are too much alike for chance."""
        shapes, by_day = dict(enumerate(shape_of(each.rows) for each in sittings)), defaultdict(list)
        for number, sitting in enumerate(sittings):
            by_day[sitting.day].append(number)
        for evening in evenings if sittings else ():
            new, shape, needed = evening.current, evening.shape or "", dict[int, float]()
            for group in shapes, by_day[new.day], by_day[None]:
                needed |= dict.fromkeys(_nearest(shape, {each: shapes[each] for each in group}), len(group))
            for number, among in needed.items():
                bits, old = _BITS + log2(among), sittings[number]
                is_worth_a_look = old.day == new.day or self._may_reach(shape, shapes[number], bits)
                if is_worth_a_look and self._twin(new, new.rows, old, bits):
                    yield evening, old

    def like(self, sitting: EveningVersion) -> Iterable[int]:
        """The ids of the stored evenings most like a logged sitting, by a quick comparison of payments."""
        return self._nearest(shape_of(sitting.rows), self._shapes)

    def spellings(self, players: Iterable[str]) -> set[str]:
        table = self.compare.table(tuple(players))
        return {*players, *(name for name in self.names if self.compare.person(name) in table)}

    def _may_reach(self, shape: str, other: str, bits: float) -> bool:
        return most_by_shapes(shape, other, self._rarity) >= bits + _for_length(len(shape), len(other))

    def _twin(self, new: EveningVersion, rows: list[Row], stored: EveningVersion, bits: float) -> Likeness | None:
        if not (is_that_day := bool(new.day) and new.day == stored.day):
            bits += _for_length(len(shape_of(rows)), len(shape_of(stored.rows)))
        shared = len(self.compare.table(new.players) & self.compare.table(stored.players))
        has_boards = any("board" in row.cells for row in rows) and any("board" in row.cells for row in stored.rows)
        if new.population != stored.population or (has_boards and not shared):
            return None  # the tables of a duplicate tournament play the same cards
        found = likeness(rows, stored.rows, self._rarity)
        if is_that_day and shared >= 2 and shape_of(rows) == shape_of(stored.rows) and rows is new.rows:
            return found
        if is_that_day and self.compare.may_be_one_sitting(new, stored):
            bits = _BITS_AT_ITS_TABLE_THAT_DAY
        return found if found.bits >= bits and found.rows >= ENOUGH_ROWS - (is_that_day and shared > 0) else None

    @cached_property
    def _rarity(self) -> Rarity:
        return Rarity(self._shapes[number] for number in sorted(self._shapes)[-_RECENT:])

    def _nearest(self, shape: str, numbers: Collection[int]) -> Iterable[int]:
        """The evenings among `numbers` whose shapes are most like this one, as they are and when sorted."""
        is_all = numbers is self._shapes
        if len(shape) < _LONG and len(numbers) <= _NEAREST:
            return numbers
        found: set[int] = set()
        for ours, theirs, least in (shape, self._shapes, 0.55), ("".join(sorted(shape)), self._sorted_shapes, 0.75):
            among = theirs if is_all else {number: theirs.get(number, "") for number in numbers}
            found.update(_nearest(ours, among, least if len(shape) >= _LONG or is_all else 0))
        return found

    def _sharing_a_run(self, shape: str) -> Iterator[int]:
        length = _RUN - 2  # every third place is tried
        for run in {shape[start : start + length] for start in range(0, len(shape) - length + 1, 3)}:
            if run in self._all_shapes:
                yield from [number for number, other in self._shapes.items() if run in other][-_NEAREST:]

    @cached_property
    def _all_shapes(self) -> str:
        return " ".join(self._shapes.values())


def _nearest(shape: str, shapes: dict[int, str], least: float = 0) -> list[int]:
    """The keys of the few shapes most like this one by edit distance: a quick filter before `likeness`."""
    alike = process.extract(shape, shapes, scorer=Indel.normalized_similarity, score_cutoff=least, limit=_NEAREST)
    return [number for _, _, number in alike]


def _for_length(*rows: int) -> float:
    """Extra bits required of long evenings, since a true copy of one shares far more than chance could give."""
    return min(_BITS_FOR_LENGTH, max(0, min(rows) - _RUN) / 2)
