"""Give each column of a table its role: by the user's choice, by its header, or by what its cells prove."""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from ulti_core.errors import quoted
from ulti_core.records import limits
from ulti_core.records.dates import is_only_a_date, lacks_year
from ulti_core.records.sheets.cells import DEAL_NUMBER, CellReader
from ulti_core.records.sheets.layouts import are_side_by_side, has_players_in_rows
from ulti_core.records.sheets.reading import COLUMN_ROLES, STORY, role_name
from ulti_core.records.sheets.tables import Table
from ulti_core.text.languages import Message, tell
from ulti_core.text.vocabulary import spelling, split_words
from ulti_core.text.words import fold, listed

_SAMPLE = 300  # rows on which a column's arithmetic is tried
_REPEATABLE = {"player", "running_total", "kontra", "silent", "remark", "personal", "left_out"}
_NEVER_LEFT_OUT = ("kontra", "rekontra", "failed", "silent")  # without one, deals would be misjudged


@dataclass
class Columns:
    roles: list[str]
    players: dict[int, str] = field(default_factory=dict)  # names, by column
    totals: dict[int, int] = field(default_factory=dict)  # the running total beside each player's column
    notes: list[Message] = field(default_factory=list)
    problem: Message | None = None  # why the table cannot be read

    def all(self, *roles: str) -> list[int]:
        return [column for column, role in enumerate(self.roles) if role in roles]


def find_columns(table: Table, chosen: Mapping[int, str], read: CellReader) -> Columns:
    finder = _Finder(table, chosen, read)
    finder.keep_the_finest()
    finder.pair_running_totals()
    finder.find_players()
    finder.recognise_the_rest()
    columns = finder.columns
    columns.roles = [finder.roles.get(column, "left_out") for column in range(len(finder.header))]
    if left_out := [finder.name_of(column) for column in columns.all("left_out") if finder.texts[column]]:
        columns.notes.append(tell("sheet.columns_left_out", columns=listed(left_out)))
    is_turned = has_players_in_rows(table.rows[:_SAMPLE], read)
    columns.problem = tell("sheet.players_in_rows") if is_turned else finder.problem()
    return columns


class _Finder:
    def __init__(self, table: Table, chosen: Mapping[int, str], read: CellReader) -> None:
        width = max([len(table.header), *(len(cells) for _, cells in table.rows)])
        for _, cells in table.rows:
            cells += [""] * (width - len(cells))
        self.read, self.columns = read, Columns([])
        self.header = table.header + [""] * (width - len(table.header))
        rows = [cells for line, cells in table.rows if line not in table.header_lines]
        by_column = zip(*rows, strict=True) if rows else [()] * width
        self.texts = [{text for text in set(cells) if text and not read.label(text)} for cells in by_column]
        self.sample = [cells for cells in rows[:_SAMPLE] if self._is_scored(cells)]
        self.chosen = {column: role for column, role in chosen.items() if column < width and role in COLUMN_ROLES}
        self.roles = {column: role for column in range(width) if (role := self._by_header(column))} | self.chosen

    def _is_scored(self, cells: list[str]) -> bool:
        numbers = list(map(self.read.is_number, cells))
        first_label = next((text for text, is_number in zip(cells, numbers, strict=True) if text and not is_number), "")
        return sum(numbers) >= 2 and not self.read.label(first_label)

    def _by_header(self, column: int) -> str | None:
        role = self.read.header(self.header[column])
        if role == "contract" and self._holds(column, DEAL_NUMBER.fullmatch) and not self._holds(column, self._is_bid):
            return "deal"  # "game" is either
        if role == "deal" and self.texts[column] and not self._holds(column, DEAL_NUMBER.fullmatch):
            return "deal" if self._holds(column, self.read.is_number) or self._numbers_the_deals(column) else None
        if role == "date" and self.texts[column] and not any(map(str.isdigit, "".join(self.texts[column]))):
            return "left_out"  # weekdays
        if role == "time" and self._holds(column, _is_full_date):
            return "date"
        if role == "result" and self._holds(column, self.read.is_number) and not self.texts[column] <= {"0", "1"}:
            return "left_out"
        return None if role == "running_total" else role  # that depends on its neighbours

    def _numbers_the_deals(self, column: int) -> bool:
        return any(cells[column] and DEAL_NUMBER.fullmatch(cells[column]) for cells in self.sample[:3])

    def keep_the_finest(self) -> None:
        """Of two columns for one thing, like the round and the deal in it, the more varied says more."""
        for role in set(self.roles.values()) - _REPEATABLE:
            rivals = [column for column, each in self.roles.items() if each == role]
            best = max(rivals, key=lambda column: (column in self.chosen, len(self.texts[column])))
            for column in set(rivals) - {best}:
                if role in ("deal", "date", "time") or not self.texts[column] or best in self.chosen:
                    self.roles[column] = "left_out"

    def _holds(self, column: int, test: Callable[[str], object]) -> bool:
        """Whether most of a column's different texts pass a test."""
        texts = sorted(self.texts[column])[:_SAMPLE]
        return 2 * sum(bool(test(text)) for text in texts) > len(texts)

    def _points(self, column: int) -> list[int]:
        return [self.read.score(cells[column]).points or 0 for cells in self.sample]

    def _is_numeric(self, column: int) -> bool:
        cells = [self.read.score(row[column]) for row in self.sample if row[column]]
        cells = cells or list(map(self.read.score, self.texts[column]))
        scores = sum(cell.points is not None or cell.sits_out for cell in cells)
        return scores > 0 and scores >= sum(cell.is_text for cell in cells)

    def name_of(self, column: int) -> str:
        return quoted(self.header[column]) if self.header[column] else tell("sheet.nameless_column", number=column + 1)

    def pair_running_totals(self) -> None:
        """Where each player has two columns, the one that adds up the other is a running total."""
        free = [column for column in range(len(self.header)) if column not in self.chosen and self._is_numeric(column)]
        named = [column for column in free if self.read.is_name(self.header[column])]
        by_name: dict[str, list[int]] = {}
        for column in named:
            by_name.setdefault(self.read.without_units(self.header[column]).casefold(), []).append(column)
        pairs = [(columns[0], columns[1]) for columns in by_name.values() if len(columns) == 2]
        if len(pairs) < 3:
            unnamed = [
                column for column in free if column not in named and self.roles.get(column) in (None, "left_out")
            ]
            pairs = [(column, column + 1) for column in named if column + 1 in unnamed]
        if len(pairs) < 3:
            return
        forwards = sum(self._adds_up(first, second) for first, second in pairs)
        backwards = sum(self._adds_up(second, first) for first, second in pairs)
        proved = 2 * max(forwards, backwards) > sum(sum(map(bool, self._points(first))) for first, _ in pairs)
        for first, second in pairs:
            changes, total = (second, first) if proved and backwards > forwards else (first, second)
            self.roles |= {changes: "player", total: "running_total" if proved else "left_out"}
            self.columns.players[changes] = self.read.without_units(self.header[first])
            self.columns.totals |= {changes: total} if proved else {}

    def _adds_up(self, changes: int, total: int) -> int:
        steps = zip(self._points(changes), pairwise([0, *self._points(total)]), strict=True)
        return sum(change != 0 and after in (change, before + change) for change, (before, after) in steps)

    def find_players(self) -> None:
        free = [each for each, name in enumerate(self.header) if each not in self.roles and self.read.is_name(name)]
        sure = [column for column, role in self.roles.items() if role == "player"]
        found = self._balancing(sure, [column for column in free if self._is_numeric(column)])
        # Where the points are left to us, or someone has only sat out, a player's column is blank.
        blank = [column for column in free if not any(self.read.score(text).is_text for text in self.texts[column])]
        blank = [column for column in blank if not self._is_numeric(column)]
        named = {fold(text) for each, role in self.roles.items() if role == "sitter" for text in self.texts[each]}
        tells_deals = {"declarer", "contract"} <= set(self.roles.values())
        for column in blank:
            if (tells_deals and len(sure) + len(found) < 3) or fold(self.header[column]) in named:
                self.roles[column] = "player"
        self.roles |= dict.fromkeys(found, "player")
        names = {column: self._player_name(column) for column, role in self.roles.items() if role == "player"}
        self.columns.players = dict(sorted((names | self.columns.players).items()))

    def _player_name(self, column: int) -> str:
        beside = self.header[column - 1] if column and self.roles.get(column - 1) == "running_total" else ""
        return self.read.without_units(self.header[column] or beside)

    def _balancing(self, sure: list[int], numeric: list[int]) -> list[int]:
        """The columns of numbers that are players: a column that spoils the rows' sums is something else."""
        points = {column: self._points(column) for column in (*sure, *numeric)}
        sums = list(map(sum, zip(*points.values(), strict=True)))

        def balanced(without: tuple[int, ...]) -> int:
            return sum(total == sum(rest) for total, *rest in zip(sums, *map(points.__getitem__, without), strict=True))

        most = 0 if not any(sums) else min(len(points) - 3, 3 if len(numeric) <= 10 else 1)
        spare = max(
            (each for size in range(most + 1) for each in combinations(numeric, size)), key=balanced, default=()
        )
        return [column for column in numeric if column not in spare or 2 * balanced(spare) < len(sums)]

    def recognise_the_rest(self) -> None:
        """A column with a header that we do not know may still show what it is."""
        meaning = self.read.vocabulary.meaning
        tests: dict[str, Callable[[int], bool]] = {
            "date": lambda column: self._holds(column, _is_full_date),
            "contract": lambda column: self._holds(column, self._is_bid) and self._has_declarers(),
            "result": lambda column: self._holds(column, lambda text: meaning("results", text)),
            "kontra": lambda column: self._holds(column, lambda text: meaning("kontras", text)),
            "declarer": lambda column: "contract" in self.roles.values() and self._names_the_declarer(column),
            "deal": self._counts_the_deals,
        }
        for role, test in tests.items():
            if role in self.roles.values() or (role == "result" and "failed" in self.roles.values()):
                continue
            free = (column for column, texts in enumerate(self.texts) if texts and column not in self.roles)
            if (column := next(filter(test, free), None)) is not None:
                self.roles[column] = role
                if role not in ("date", "deal"):
                    note = tell("sheet.column_taken_for", column=self.name_of(column), role=role_name(role))
                    self.columns.notes.append(note)

    def _has_declarers(self) -> bool:
        return "declarer" in self.roles.values() or any(map(self._names_the_declarer, range(len(self.header))))

    def _is_bid(self, text: str) -> bool:
        return bool(split_words(self.read.vocabulary.respell(text, "contracts"), "contracts"))

    def _names_the_declarer(self, column: int) -> bool:
        """Whether each row names the player who wins or loses most."""
        points = {fold(name): self._points(each) for each, name in self.columns.players.items()}
        hits = [
            name in points and abs(points[name][row]) == max(abs(each[row]) for each in points.values())
            for row, cells in enumerate(self.sample)
            if (name := fold(cells[column]))
        ]
        return 5 * sum(hits) > 4 * len(self.sample)

    def _counts_the_deals(self, column: int) -> bool:
        matches = [DEAL_NUMBER.fullmatch(cells[column]) for cells in self.sample if cells[column]]
        numbers = [int(match[1]) for match in matches if match and match[1]]
        steps = sum(after in (1, before + 1) for before, after in pairwise(numbers))
        return column < min(self.columns.players, default=0) and 2 * (steps + 1) > len(matches) and len(numbers) > 0

    def problem(self) -> Message | None:
        roles, names = self.columns.roles, list(self.columns.players.values())
        if len(names) < 3:
            return tell("sheet.no_players")
        unclaimed = [
            each for each, name in enumerate(self.header) if each not in self.roles and self.read.is_name(name)
        ]
        scored = sorted([*self.columns.players, *filter(self._is_numeric, unclaimed)])
        if are_side_by_side(list(map(self._points, scored))):
            return tell("sheet.side_by_side")
        if len({name.casefold() for name in names if name}) < len(names) or max(map(len, names)) > limits.NAME_LENGTH:
            return tell("sheet.same_names")
        for column, role in enumerate(roles):
            if role in roles[:column] and role not in _REPEATABLE:
                return tell("sheet.column_twice", column=self.name_of(column))
            if column not in self.roles and self.texts[column] and (meant := self._mistyped(self.header[column])):
                return tell("sheet.column_unknown", column=self.name_of(column), meant=meant)
        return None

    def _mistyped(self, header: str) -> str | None:
        """The header of a missing column of the story that an unknown one resembles."""
        known = self.read.vocabulary.words("headers")
        missing = [word for word, role in known.items() if role in (*STORY, "date") and role not in self.columns.roles]
        alike = difflib.get_close_matches(spelling(header[:100]), missing, n=1, cutoff=0.82)
        inside = [word for word in fold(header).split() if word in missing and known[word] in _NEVER_LEFT_OUT]
        return next(iter(alike + inside), None) if "contract" in self.columns.roles or alike else None


def _is_full_date(text: str) -> bool:
    """Two bare numbers, like "1.2.", may be anything."""
    return is_only_a_date(text) and not (lacks_year(text) and not any(map(str.isalpha, text)))
