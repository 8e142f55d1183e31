"""Give each column of a table its role: by the user's choice, by its header, or by what its cells prove."""

import difflib
from collections.abc import Callable, Mapping
from functools import cache, partial
from itertools import combinations, groupby, pairwise

from ulti_core.errors import quoted
from ulti_core.records import limits
from ulti_core.records.dates import is_only_a_date, lacks_year
from ulti_core.records.sheets.cells import DEAL_NUMBER, CellReader
from ulti_core.records.sheets.reading import COLUMN_ROLES, STORY, role_name
from ulti_core.records.sheets.tables import SheetTable, has_players_in_rows
from ulti_core.text.languages import Message, tell
from ulti_core.text.vocabulary import spelling, split_words
from ulti_core.text.words import fold, listed

_SAMPLE = 300  # the most rows that are checked to work out a column's role
_REPEATABLE = {"player", "running_total", "kontra", "silent", "remark", "personal", "left_out"}
_NEVER_LEFT_OUT = ("kontra", "rekontra", "failed", "silent")  # ignoring such a column would misjudge deals


class Columns:
    def __init__(self, table: SheetTable, chosen: Mapping[int, str], read: CellReader) -> None:
        width = max([len(table.header), *(len(cells) for _, cells in table.rows)])
        for _, cells in table.rows:
            cells += [""] * (width - len(cells))
        self.table, self.header = table, table.header + [""] * (width - len(table.header))
        self.players: dict[int, str] = {}  # names, by column
        self.totals: dict[int, int] = {}  # the column of each player's running total, by the player's column
        self.notes: list[Message] = []
        rows = [cells for line, cells in table.rows if line not in table.header_lines]
        by_column = list(map(set, zip(*rows, strict=True))) or [set()] * width
        self.texts = [{text for text in texts if text and not read.label(text)} for texts in by_column]
        self._read, self._scores, self._is_numeric = read, cache(self._read_scores), cache(self._has_numbers)
        self._sample = [cells for cells in rows[:_SAMPLE] if self._is_scored(cells)]
        self._chosen = {column: role for column, role in chosen.items() if column < width and role in COLUMN_ROLES}
        self._known = {column: role for column in range(width) if (role := self._by_header(column))} | self._chosen
        self._part_rivals()
        self._pair_running_totals()
        self._find_players()
        self._recognise_the_rest()
        self.roles = [self._known.get(column, "left_out") for column in range(width)]
        if left_out := [self._name_of(column) for column in self.all("left_out") if self.texts[column]]:
            self.notes.append(tell("sheet.columns_left_out", columns=listed(left_out)))
        is_turned = has_players_in_rows(table.rows[:_SAMPLE], read)
        table.problem = table.problem or (tell("sheet.players_in_rows") if is_turned else self._problem())
        absent = [at for at in self.all("left_out") if read.is_name(self.header[at]) and not self.texts[at]]
        players = absent + self.all("player", "running_total")
        headers = ["*" if at in players else fold(text) for at, text in enumerate(table.header)]
        self.layout = "|".join(text for text, _ in groupby(headers)).rstrip("|")

    def all(self, *roles: str) -> list[int]:
        return [column for column in range(len(self.header)) if self._known.get(column, "left_out") in roles]

    def _name_of(self, column: int) -> str:
        return quoted(self.header[column]) if self.header[column] else tell("sheet.nameless_column", number=column + 1)

    def _is_scored(self, cells: list[str]) -> bool:
        first_label = next((text for text in cells if text and not self._read.is_number(text)), "")
        return sum(map(self._read.is_number, cells)) >= 2 and not self._read.label(first_label)

    def _holds(self, column: int, test: Callable[[str], object]) -> bool:
        """Whether most of a column's different texts pass a test."""
        texts = sorted(self.texts[column])[:_SAMPLE]
        return 2 * sum(bool(test(text)) for text in texts) > len(texts)

    def _read_scores(self, column: int) -> list[int]:
        return [self._read.score(cells[column]).cents or 0 for cells in self._sample]

    def _has_numbers(self, column: int) -> bool:
        texts = [row[column] for row in self._sample if row[column]] or self.texts[column]
        cells = list(map(self._read.score, texts))
        scores = sum(cell.cents is not None or cell.is_marked for cell in cells)
        return scores >= max(1, sum(cell.is_text for cell in cells))

    def _is_bid(self, text: str) -> bool:
        return bool(split_words(self._read.vocabulary.respell(text, "contracts"), "contracts"))

    def _by_header(self, column: int) -> str | None:
        role, texts = self._read.header(self.header[column]), self.texts[column]
        if role == "contract" and self._holds(column, DEAL_NUMBER.fullmatch) and not self._holds(column, self._is_bid):
            return "deal"  # a header like "game" may mean the contract or the deal's number
        if role == "deal" and texts and not self._holds(column, DEAL_NUMBER.fullmatch):
            begins_so = any(cells[column] and DEAL_NUMBER.fullmatch(cells[column]) for cells in self._sample[:3])
            return "deal" if begins_so or self._holds(column, self._read.is_number) else None
        if role == "date" and texts and not any(map(str.isdigit, "".join(texts))):
            return "left_out"  # weekdays
        if role == "time" and self._holds(column, _is_full_date):
            return "date"
        if role == "result" and self._holds(column, self._read.is_number) and not texts <= {"0", "1"}:
            return "left_out"
        return None if role == "running_total" else role  # `_pair_running_totals` decides that by the numbers

    def _part_rivals(self) -> None:
        """Settle rival roles: a deal number that repeats is a round; of two date, time or deal columns, one is kept."""
        tables = self.all("table")
        for column in set(self.all("deal")) - self._chosen.keys():
            marks = [[cells[each] for each in (column, *tables)] for cells in self._sample]
            repeats = sum(after == before or not after[0] for before, after in pairwise(marks))
            if self.texts[column] and 3 * repeats > len(marks) and "round" not in self._known.values():
                self._known[column] = "round"
        for role in set(self._known.values()) - _REPEATABLE:
            best = max(self.all(role), key=lambda column: (column in self._chosen, len(self.texts[column])))
            for column in set(self.all(role)) - {best}:
                if role in ("deal", "date", "time") or not self.texts[column] or best in self._chosen:
                    self._known[column] = "left_out"

    def _pair_running_totals(self) -> None:
        """Where each player has two columns, pair them up: the one that accumulates the other is the running total."""
        free = [column for column in range(len(self.header)) if column not in self._chosen and self._is_numeric(column)]
        named = [column for column in free if self._read.is_name(self.header[column])]
        names = {column: self._read.without_units(self.header[column]) for column in named}
        pairs = [(one, two) for one, two in combinations(named, 2) if names[one].casefold() == names[two].casefold()]
        if len(pairs) < 3:
            unnamed = set(free).intersection(self.all("left_out")).difference(named)
            pairs = [(column, column + 1) for column in named if column + 1 in unnamed]
        forwards = sum(self._adds_up(first, second) for first, second in pairs)
        backwards = sum(self._adds_up(second, first) for first, second in pairs)
        proved = 2 * max(forwards, backwards) > sum(sum(map(bool, self._scores(first))) for first, _ in pairs)
        for first, second in pairs if len(pairs) >= 3 else ():
            changes, total = (second, first) if proved and backwards > forwards else (first, second)
            self._known |= {changes: "player", total: "running_total" if proved else "left_out"}
            self.players[changes] = names[first]
            self.totals |= {changes: total} if proved else {}

    def _adds_up(self, changes: int, total: int) -> int:
        steps = zip(self._scores(changes), pairwise([0, *self._scores(total)]), strict=True)
        return sum(change != 0 and after in (change, before + change) for change, (before, after) in steps)

    def _find_players(self) -> None:
        """Find the players' columns: the numeric ones that make the most rows sum to zero."""
        unknown = [(column, name) for column, name in enumerate(self.header) if column not in self._known]
        free = [column for column, name in unknown if self._read.is_name(name) or not name]
        told = {fold(text) for column in self.all("declarer", "sitter", "dealer") for text in self.texts[column]}
        sure = self.all("player") + [column for column in free if fold(self.header[column]) in told]
        numeric = [column for column in free if self._is_numeric(column) and column not in sure]
        named = [column for column in numeric if self.header[column]]
        found = self._balancing(sure, named)
        for nameless in ([column] for column in numeric if not self.header[column]):
            if 2 * self._balanced(sure + named + nameless) > len(self._sample) + self._balanced(sure + found):
                found = named + nameless  # the table is then refused, and the message says which column lacks its name
        # Where the points are left to us, or someone has only defended, a player's column is blank.
        if sum(map(self._is_numeric, sure + found)) < 3 and (self.all("declarer") or not self._balanced(sure + found)):
            found += [at for at in free if self.header[at] and all(map(self._read.mark, self.texts[at]))]
        self._known |= dict.fromkeys(sure + found, "player")
        for column in set(self.all("player")) - self.players.keys():
            beside = self.header[column - 1] if self._known.get(column - 1) == "running_total" else ""
            self.players[column] = self._read.without_units(self.header[column] or beside)
        self.players = dict(sorted(self.players.items()))

    def _balanced(self, columns: list[int]) -> int:
        return sum(not sum(row) for row in zip(*map(self._scores, columns), strict=True))

    def _balance_as_totals(self, columns: list[int]) -> bool:
        """Whether every row balances if a blank repeats the number above it."""
        totals: dict[int, int] = {}
        for cells in self._sample:
            totals |= {at: cents for at in columns if (cents := self._read.score(cells[at]).cents) is not None}
            if sum(totals.values()):
                return False
        return True

    def _balancing(self, sure: list[int], numeric: list[int]) -> list[int]:
        if self._balanced(sure + numeric) == len(self._sample) or self._balance_as_totals(sure + numeric):
            return numeric
        most = min(len(sure + numeric) - 3, 3 if len(numeric) <= 10 else 1)  # how many may be left out as not players
        some = (list(each) for spare in range(most + 1) for each in combinations(numeric, max(0, len(numeric) - spare)))
        best = max(some, key=lambda each: self._balanced(sure + each), default=numeric)
        paid = sum(any(row) and not sum(row) for row in zip(*map(self._scores, sure + best), strict=True))
        return best if 2 * paid > len(self._sample) else numeric

    def _recognise_the_rest(self) -> None:
        """Guess the roles of the columns with unknown headers from their cells."""
        meaning, roles = self._read.vocabulary.meaning, self._known.values()
        tests: dict[str, Callable[[int], bool]] = {
            "date": lambda column: self._holds(column, _is_full_date),
            "contract": lambda column: self._holds(column, self._is_bid) and self._has_declarers(),
            "result": lambda column: "failed" not in roles and self._holds(column, partial(meaning, "results")),
            "kontra": lambda column: self._holds(column, partial(meaning, "kontras")),
            "declarer": lambda column: "contract" in roles and self._names_the_declarer(column),
            "deal": self._counts_the_deals,
        }
        for role, test in tests.items():
            free = (column for column, texts in enumerate(self.texts) if texts and column not in self._known)
            if role not in roles and (column := next(filter(test, free), None)) is not None:
                self._known[column] = role
                note = tell("sheet.column_taken_for", column=self._name_of(column), role=role_name(role))
                self.notes += [] if role in ("date", "deal") else [note]

    def _has_declarers(self) -> bool:
        return bool(self.all("declarer")) or any(map(self._names_the_declarer, range(len(self.header))))

    def _names_the_declarer(self, column: int) -> bool:
        """Whether, in over 80% of the rows, a column names the player who wins or loses most."""
        scores = {fold(name): self._scores(each) for each, name in self.players.items()}
        named = [(row, name) for row, cells in enumerate(self._sample) if (name := fold(cells[column])) in scores]
        hits = sum(abs(scores[name][row]) == max(abs(each[row]) for each in scores.values()) for row, name in named)
        return 5 * hits > 4 * len(self._sample)

    def _counts_the_deals(self, column: int) -> bool:
        matches = [DEAL_NUMBER.fullmatch(cells[column]) for cells in self._sample if cells[column]]
        numbers = [int(match[1]) for match in matches if match and match[1]]
        steps = sum(after in (1, before + 1) for before, after in pairwise(numbers))
        return column < min(self.players, default=0) and 2 * (steps + 1) > len(matches) and len(numbers) > 0

    def _problem(self) -> Message | None:
        if len(self.players) < 3:
            return tell("sheet.no_players")
        if self._are_side_by_side():
            return tell("sheet.side_by_side")
        if fault := fault_of_names({column + 1: name for column, name in self.players.items()}):
            return fault
        for column, role in enumerate(self.roles):
            if role in self.roles[:column] and role not in _REPEATABLE:
                return tell("sheet.column_twice", column=self._name_of(column))
            if column not in self._known and self.texts[column] and (meant := self._mistyped(self.header[column])):
                return tell("sheet.column_unknown", column=self._name_of(column), meant=meant)
        return None

    def _are_side_by_side(self) -> bool:
        """Whether two tables stand side by side: the first 3 or 4 score columns and the rest balance separately."""

        def deals(columns: list[int]) -> set[int]:
            rows = enumerate(pairwise([(), *zip(*map(self._scores, columns), strict=True)]))
            return {place for place, (above, row) in rows if any(row) and not sum(row) and row != above}

        others = (at for at, name in enumerate(self.header) if at not in self._known and self._read.is_name(name))
        scored = sorted([*self.players, *filter(self._is_numeric, others)])
        sides = ((deals(scored[:width]), deals(scored[width:])) for width in (3, 4) if len(scored) >= width + 3)
        return any(2 * len(left & right) > min(len(left), len(right)) for left, right in sides)

    def _mistyped(self, header: str) -> str | None:
        """The known header, of a missing story or date column, that this unknown header may be a typo for."""
        known = self._read.vocabulary.words("headers")
        missing = [word for word, role in known.items() if role in (*STORY, "date") and role not in self.roles]
        alike = difflib.get_close_matches(spelling(header[:100]), missing, n=1, cutoff=0.82)
        inside = [word for word in fold(header).split() if word in missing and known[word] in _NEVER_LEFT_OUT]
        return next(iter(alike + inside), None) if "contract" in self.roles or alike else None


def fault_of_names(names: Mapping[int, str]) -> Message | None:
    """The error for an empty, overlong or repeated player name, or None. The keys are column or seat numbers."""
    folded = [name.casefold() for name in names.values()]
    for number, name in names.items():
        if not name or len(name) > limits.NAME_LENGTH:
            return tell("sheet.long_name" if name else "sheet.no_name", number=number, name=quoted(name))
        if folded.count(name.casefold()) > 1:
            return tell("sheet.name_twice", name=quoted(name))
    return None


def _is_full_date(text: str) -> bool:
    """Whether a text is surely a date. Two bare numbers, like "1.2.", may be anything, so they do not count."""
    return is_only_a_date(text) and not (lacks_year(text) and not any(map(str.isalpha, text)))
