"""Work out which names belong to one person. Records keep their names as written, so any join can be undone."""

import csv
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from rapidfuzz.distance import DamerauLevenshtein

from pipelines.lake.disk import checksum, write_whole
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import NAMES
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import DamagedBatch
from pipelines.lake.words import tell
from pipelines.ledger import snapshot
from pipelines.ledger.file import NAMES_PAGE, Ledger, reading, writing
from pipelines.ledger.model import Names
from pipelines.statistics.files import published
from pipelines.statistics.queries import Scope, asker, connect
from ulti_core.errors import UltiError, Unreadable, nearest, printable, quoted
from ulti_core.records import LOGS
from ulti_core.text.decoding import decoded
from ulti_core.text.languages import Message
from ulti_core.text.words import fold, tidy_name

_TABLES = """
    SELECT [player_0, player_1, player_2, dealer], count(*) FILTER (is_penalty IS NOT true)
    FROM {shown_logs} GROUP BY ALL
"""
_MOST_COMPARED = 500  # people, in the search for twins


def may_be_one(name: str, other: str) -> bool:
    """Whether two names differ only by accents or one typo, or one is a part of the other."""
    name, other = fold(name), fold(other)
    words, others = (set(each.replace(".", " ").split()) for each in (name, other))
    is_slip = min(len(name), len(other)) > 4 and DamerauLevenshtein.distance(name, other, score_cutoff=1) <= 1
    return words <= others or others <= words or is_slip


def in_alphabetical_order(names: Iterable[str]) -> list[str]:
    """Sort names in Hungarian order, in which Ágnes comes before Zoltán and Csaba after Cili."""
    with connect() as connection:
        query = "SELECT name FROM unnest(?::VARCHAR[]) AS names(name) ORDER BY name COLLATE hu, name"
        return [name for (name,) in connection.execute(query, [list(names)]).fetchall()]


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

    def players(self) -> dict[str, str]:
        """The person for each spelling in the records or in players.txt."""
        return dict(self._person)

    def likely_twins(self) -> Iterator[tuple[str, str]]:
        """Pairs of names that may be one person's and never shared a table, each with the fuller name first."""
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
    write_whole(folder.players, "".join(f"{line}\n" for line in lines))
    refresh_records(folder)


def join(folder: DataFolder, name: str, other: str) -> None:
    """Record in players.txt that `other` is the player `name`, in past and future deals."""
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
    """Make a name a separate player again. The other lines of players.txt stay as the user wrote them."""
    with exclusive(folder, "players"):
        key, lines = tidy_name(name).lower(), []
        for line in (before := _lines(folder)):
            rest = [each for each in _names_in(line) if each.lower() != key]
            lines += [line] if rest == _names_in(line) else ([_line_of(rest)] if len(rest) > 1 else [])
        if lines == before:
            raise UltiError(tell("people.not_joined", name=quoted(name)))
        _save(folder, lines)


def refresh_records(folder: DataFolder, checks_files: bool = False) -> None:
    """Refresh the ledger's snapshot, and rebuild the list of who is who if the names or players.txt have changed."""
    snapshot.refresh(folder, checks_files)

    def is_current() -> bool:
        with reading(folder) as ledger:
            return ledger.state.names_from == _checksum_of_file(folder)

    if is_current():
        return
    with exclusive(folder, NAMES), suppress(DamagedBatch):  # reported when that batch is next read
        with reading(folder) as ledger:
            pages = ledger.pages.where()
        snapshot.refresh(folder)
        source, people = _checksum_of_file(folder), People(folder, published(folder))
        for problem in people.problems:
            print(printable(f"{folder.players.name}, {problem}"), file=sys.stderr)
        with writing(folder) as ledger:
            if ledger.pages.where() == pages:  # otherwise an import has run meanwhile, and will do this again
                _store(ledger, people.players())
                ledger.state.names_from = source
        snapshot.refresh(folder)


def _checksum_of_file(folder: DataFolder) -> str:
    return checksum(folder.players) if folder.players.exists() else ""


def _store(ledger: Ledger, players: dict[str, str]) -> None:
    before = next((each.players for each in ledger.names.where()), {})
    ledger.names.put(Names(players=players))
    if any(name != player for name, player in before.items() ^ players.items()):
        ledger.change_page(NAMES_PAGE)


def known_players(folder: DataFolder) -> list[str]:
    """The names of the club's own players, in alphabetical order, for a menu."""
    with asker(published(folder)) as ask:
        query = "SELECT player FROM {league} WHERE population = ? GROUP BY player ORDER BY player COLLATE hu"
        return [name for (name,) in ask(query, [LOGS])]
