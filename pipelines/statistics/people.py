"""Which names are one person's. Records keep their names as written, so whatever is joined can be parted again."""

import csv
import hashlib
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from rapidfuzz.distance import DamerauLevenshtein

from pipelines.lake import store
from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import folder_names
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import DamagedBatch, Manifest
from pipelines.statistics.files import published
from pipelines.statistics.queries import Scope, asker
from pipelines.statistics.words import tell
from ulti_core.errors import UltiError, Unreadable, nearest, quoted
from ulti_core.text.decoding import decoded
from ulti_core.text.languages import Message
from ulti_core.text.words import fold, printable, tidy_name

KIND = "names"
_TABLES = "SELECT [player_0, player_1, player_2, dealer], count(*) FROM {shown_logs} GROUP BY ALL"
_MOST_COMPARED = 500  # people, in the search for twins


def may_be_one(name: str, other: str) -> bool:
    """But for accents, a slip of the pen, or a part of the name."""
    name, other = fold(name), fold(other)
    words, others = (set(each.replace(".", " ").split()) for each in (name, other))
    is_slip = min(len(name), len(other)) > 4 and DamerauLevenshtein.distance(name, other, score_cutoff=1) <= 1
    return words <= others or others <= words or is_slip


class People:
    def __init__(self, folder: DataFolder, scope: Scope) -> None:
        with asker(scope) as ask:
            tables = ask(_TABLES)
        self.deals = Counter[str]()  # by spelling
        self.problems: list[str] = []
        self._tables: dict[str, set[int]] = {}  # where each person sat
        for number, (names, deals) in enumerate(tables):
            for name in filter(None, names):
                self.deals[name] += deals
                self._tables.setdefault(name, set()).add(number)
        self.spellings = {name: [name] for name in self.deals}  # by person
        self._person = {name: name for name in self.deals}
        by_case: dict[str, list[str]] = {}
        for name in sorted(self.deals, key=lambda name: (name.islower() or name.isupper(), -self.deals[name], name)):
            by_case.setdefault(name.lower(), []).append(name)
        for usual, *others in by_case.values():
            for name in (name for name in others if not self.have_met(usual, name)):
                self._merge(usual, name)
        self._usual = {key: names[0] for key, names in by_case.items()}
        try:
            for line, names in enumerate(map(_names_in, _lines(folder)), 1):
                self._join_line(names, line)
        except Unreadable as problem:
            self.problems.append(problem.message)

    def _join_line(self, names: list[str], line: int) -> None:
        if len(names) == 1:
            self.problems.append(tell("people.alone", line=line, name=quoted(names[0])))
        for name in (name for name in names if name.lower() not in self._usual):
            self._usual[name.lower()] = self._person[name] = name
            self.spellings[name], self._tables[name] = [name], set()
        for name in names[1:]:
            person, other = self.find(names[0]), self.find(name)
            if person != other and self.have_met(person, other):
                self.problems.append(tell("people.line", line=line, problem=_have_met(person, other)))
            elif person != other:
                self._merge(person, other)

    def _merge(self, person: str, other: str) -> None:
        self._tables[person] |= self._tables.pop(other)
        self._person |= dict.fromkeys(self.spellings[other], person)
        self.spellings[person] += self.spellings.pop(other)

    def find(self, name: str) -> str:
        """The person behind a name in any letter case."""
        key = tidy_name(name).lower()
        if key not in self._usual:
            guess = tell("people.guess", name=quoted(self._usual[nearest(key, self._usual)])) if self._usual else ""
            raise UltiError(tell("people.unknown", name=quoted(name), guess=guess))
        return self._person.get(name) or self._person[self._usual[key]]

    def have_met(self, person: str, other: str) -> bool:
        return not self._tables[person].isdisjoint(self._tables[other])

    def deals_of(self, person: str) -> int:
        return sum(self.deals[name] for name in self.spellings[person])

    def aliases(self) -> list[tuple[str, str]]:
        return sorted((name, person) for name, person in self._person.items() if name != person and name in self.deals)

    def likely_twins(self) -> Iterator[tuple[str, str]]:
        """Each pair with the fuller name first."""
        busiest = sorted(filter(self.deals_of, self.spellings), key=self.deals_of, reverse=True)[:_MOST_COMPARED]
        for pair in combinations(busiest, 2):
            if may_be_one(*pair) and not self.have_met(*pair):
                first, second = sorted(pair, key=lambda name: (-len(name.split()), name.isascii()))
                yield first, second


def _have_met(person: str, other: str) -> Message:
    return tell("people.met", name=quoted(person), other=quoted(other))


def _lines(folder: DataFolder) -> list[str]:
    return decoded(folder.players.read_bytes()).splitlines() if folder.players.exists() else []


def _names_in(line: str) -> list[str]:
    if line.lstrip().startswith("#"):
        return []
    return list(
        filter(None, map(tidy_name, next(csv.reader([line[:10_000]], delimiter="=", skipinitialspace=True), [])))
    )


def _line_of(names: Iterable[str]) -> str:
    return " = ".join('"' + name.replace('"', '""') + '"' if set(name) & set('="#') else name for name in names)


def _save(folder: DataFolder, lines: Iterable[str]) -> None:
    with whole_file(folder.players) as scratch:
        scratch.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    refresh_aliases(folder)


def join(folder: DataFolder, name: str, other: str) -> None:
    """From now on and in the past, `other` is `name`."""
    with exclusive(folder, "players"):
        people = People(folder, published(folder))
        other = people.find(other)
        with suppress(UltiError):  # or else it is a new name for that player
            name = people.find(name)
        if name != other and name in people.spellings and people.have_met(name, other):
            raise UltiError(_have_met(name, other))
        if name != other and tidy_name(name):
            _save(folder, [*_lines(folder), _line_of([tidy_name(name), other])])


def part(folder: DataFolder, name: str) -> None:
    """A name is a player of its own again. Other lines of the file stay as the user wrote them."""
    with exclusive(folder, "players"):
        key, lines = tidy_name(name).lower(), []
        for line in (before := _lines(folder)):
            rest = [each for each in _names_in(line) if each.lower() != key]
            lines += [line] if rest == _names_in(line) else [_line_of(rest)] * (len(rest) > 1)
        if lines == before:
            raise UltiError(tell("people.not_joined", name=quoted(name)))
        _save(folder, lines)


def refresh_aliases(folder: DataFolder) -> None:
    """Store the aliases where SQL can read them, if the logs or the user's file have changed."""
    stamp = folder.lake / "people.stamp"

    def sources() -> str:
        batches = " ".join(name for name in folder_names(folder) if name.startswith(("import", KIND)))
        text = folder.players.read_bytes() if folder.players.exists() else b""
        return hashlib.sha256(batches.encode(errors="replace") + text).hexdigest() if batches else ""

    if sources() == (stamp.read_text(encoding="ascii", errors="replace") if stamp.exists() else ""):
        return
    with exclusive(folder, KIND), suppress(DamagedBatch):  # whoever reads it is told
        before, scope = sources(), published(folder)
        with asker(scope) as ask:
            stored = ask("FROM {aliases} ORDER BY ALL")
        people = People(folder, scope)
        for problem in people.problems:
            print(printable(f"{folder.players.name}, {problem}"), file=sys.stderr)
        if people.aliases() == stored:
            stamp.write_text(before, encoding="ascii")
        else:  # the next look finds them equal
            _store(folder, people.aliases())


def _store(folder: DataFolder, aliases: list[tuple[str, str]]) -> None:
    from pipelines.lake.schemas import write_rows  # a query that finds all in order needs no pyarrow

    stage = store.fresh_stage(folder, KIND)
    write_rows(stage, "aliases", ({"spelling": spelling, "player": player} for spelling, player in aliases))
    earlier = [batch.name for batch in store.batches(folder, KIND)]
    store.publish(folder, stage, store.next_name(folder, KIND), Manifest(absorbs=earlier))
