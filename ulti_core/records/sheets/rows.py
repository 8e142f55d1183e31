"""Give each row of a table its role, as far as its own cells show it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import msgspec

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.dates import date_in, is_only_a_date
from ulti_core.records.payments import Points
from ulti_core.records.sheets.calendar import Calendar
from ulti_core.records.sheets.cells import DEAL_NUMBER, Cell, CellReader, deal_number, is_placing, picker
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.date_lines import DateLines
from ulti_core.records.sheets.sittings import Sitting, Sittings
from ulti_core.records.sheets.story import NO_STORY, NOT_TOLD, Story
from ulti_core.records.sheets.tables import Table
from ulti_core.records.sheets.telling import StoryReader
from ulti_core.text.languages import Message, tell
from ulti_core.text.words import listed

_NEVER_LABELS = ("player", "running_total", "personal", "stake", "kontra", "rekontra", "szubkontra")


class Scores(NamedTuple):
    """The players' cells of a row."""

    points: Points | None  # None if there is no number. A blank is 0
    blank: frozenset[int]
    starred: frozenset[int]
    is_money: bool
    texts: list[str]  # that are neither numbers nor marks

    def filled(self, others: Points) -> Points:
        """The points, with others in the blank cells."""
        if not self.blank:
            return self.points or others
        return tuple([others[at] if at in self.blank else each for at, each in enumerate(self.points or others)])


class Facts(NamedTuple):
    """The cells of a row that are neither its scores nor its story."""

    date: str
    time: str
    deal: str
    match: str
    table: str
    sitter: str
    dealer: str
    stake: str
    origin: str
    board: str


class Row(msgspec.Struct, gc=False):
    line: int
    cells: list[str]
    role: str
    scores: Scores
    facts: Facts
    story: Story = NO_STORY
    sitting: Sitting = Sitting()
    played_at: str | None = None
    stake: int | None = None  # from a line above it
    aside: str | None = None  # the role that a remark gives it, if the numbers agree
    odd_label: str = ""  # a text where a deal has its number, date or declarer
    problem: Unreadable | None = None
    players: tuple[str, ...] = ()  # by column, where a substitute makes them differ from the header

    @property
    def is_bare(self) -> bool:
        """Whether it has nothing that only a deal has, but perhaps a number."""
        facts = self.facts
        return self.story is NO_STORY and not (facts.date or facts.time or facts.sitter or self.scores.starred)


class Heading(NamedTuple):
    """What the lines of a worksheet have said so far, which holds for its next table too."""

    date: str = ""
    problem: Unreadable | None = None  # with the date
    is_from_column: bool = False  # then the date holds only for a table that has such a column
    stake: int | None = None
    titles: frozenset[str] = frozenset()


class RowReader:
    def __init__(
        self, table: Table, columns: Columns, names: tuple[str, ...], read: CellReader, year: int | None, above: Heading
    ) -> None:
        """`year` is for dates that lack theirs, where the table has none either."""
        self._table, self._roles, self._names, self._read = table, columns.roles, names, read
        self._score_cells, self._scores = picker(list(columns.players)), cache(self._read_scores)
        self._fact_cells = picker([next(iter(columns.all(role)), None) for role in Facts._fields])
        self._facts = lru_cache(maxsize=64)(Facts._make)  # an evening's rows share theirs, unless they are numbered
        self._stories = StoryReader(table.rows, columns, names, read)
        self._players = list(columns.players)
        self._calendar = _calendar_for(table, columns, year, above.date)
        if above.is_from_column and "date" not in self._roles:
            above = above._replace(date="", problem=None, is_from_column=False)
        self._above, self._is_from_column = above, above.is_from_column
        self._has_date = bool(above.date)  # from the sheet's cells, not from its name
        self._date_lines = DateLines(table, columns, read, above.titles)
        self._sittings = Sittings(self._calendar)
        self._stake = above.stake
        self._notes: list[Message] = []
        # A label stands first, or where a deal has its number, date or story. Elsewhere it may be a remark.
        self._asides = columns.all("remark") + [each for each in columns.all("left_out") if each > min(columns.players)]
        self._labels = [
            at for at, role in enumerate(self._roles) if role not in _NEVER_LABELS and at not in self._asides
        ]
        self._beyond = [each for each in columns.all("left_out") if each >= len(table.header)]

    def rows(self) -> list[Row]:
        """All but the header."""
        if day := self._above.date or date_in(self._table.title or ""):
            self._calendar.turn_to(day)
        self._calendar.problem = self._above.problem or self._calendar.problem
        rows = [self._title(line, cells) for line, cells in self._table.above]
        for line, cells in self._table.rows:
            rows.append(self._row(line, cells, rows[-1] if rows else None))
        return rows

    def heading(self) -> Heading:
        """Below the rows that have been read."""
        calendar = self._calendar
        date = calendar.day or calendar.undated or ""
        return Heading(date, calendar.problem, self._is_from_column, self._stake, self._date_lines.titles)

    def notes(self) -> Iterator[Message]:
        yield from self._notes
        if unknown := self._stories.unknown_results:
            yield tell("sheet.unknown_results", words=listed(map(quoted, unknown)))

    def _without_scores(self, line: int, cells: list[str], role: str) -> Row:
        return Row(line, cells, role, self._scores(("",) * len(self._names)), Facts(*[""] * len(Facts._fields)))

    def _title(self, line: int, cells: list[str]) -> Row:
        has_scores = sum(map(self._read.is_number, cells)) >= 3
        return self._without_scores(line, cells, "left_out" if has_scores else self._announce(line, cells) or "title")

    def _announce(self, line: int, cells: list[str]) -> str | None:
        """Take in a line that gives the date or the stake of the rows below it."""
        whole = " ".join(filter(None, cells))
        stake = self._read.stake_in(whole)
        self._stake = stake or self._stake
        dates = [day for text in cells if text and (day := date_in(text))]
        if len(dates) != 1 or any(self._read.mark(word) == "other_date" for word in whole.split()):
            return "stake" if stake else None
        calendar = self._calendar
        kind = self._date_lines.kind(line, whole, is_first=not self._has_date)
        if kind == "doubt" and not calendar.is_at(dates[0]):
            calendar.problem = Unreadable(tell("sheet.date_in_doubt", line=line, text=quoted(whole, 60)))
        if kind in ("remark", "doubt"):
            return "stake" if stake else None
        calendar.turn_to(dates[0])
        self._sittings.begin_another()
        self._has_date, self._is_from_column = True, False
        if calendar.day and not is_only_a_date(whole):
            self._notes.append(tell("sheet.dated_by_title", line=line, day=calendar.day))
        return "date"

    def _row(self, line: int, cells: list[str], above: Row | None) -> Row:
        if line in self._table.header_lines:
            self._sittings.begin_another()
            return self._without_scores(line, cells, "header")
        scores, facts = self._scores(self._score_cells(cells)), self._facts(self._fact_cells(cells))
        row = Row(line, cells, "deal", scores, facts, self._stories.story(cells))
        if len(scores.texts) >= 3 and all(map(is_placing, scores.texts)):
            row.role = "placing"
        elif scores.points is None:
            row.role = self._role_without_points(row)
        elif row.story.declarer not in self._names:
            row.role = self._role_with_points(row, above.aside if above and above.role == "title" else None)
        if row.role == "deal":
            self._place(row)
        return row

    def _label_in(self, cells: list[str], columns: list[int]) -> str | None:
        return next(filter(None, map(self._read.label, map(cells.__getitem__, columns))), None)

    def _role_with_points(self, row: Row, label_above: str | None) -> str:
        story, texts = row.story, row.scores.texts
        if label := self._label_in(row.cells, self._labels):
            return label
        if story is NO_STORY:
            if label := label_above or next(filter(None, map(self._read.label, texts)), None):
                return label
            is_pair = len(texts) == 1 and len(self._names) - len(row.scores.blank) == 2
            if is_pair and (texts[0] in self._names or self._read.header(texts[0])):  # like "Anna, 12" or "Stake, 10"
                return self._announce(row.line, row.cells) or "left_out"
            row.odd_label, row.aside = self._odd_label(row.facts), self._label_in(row.cells, self._asides)
        elif not story.contract and story.declarer != NOT_TOLD:
            row.odd_label = story.declarer
        return "left_out" if row.odd_label and len(texts) > 1 else "deal"

    def _odd_label(self, facts: Facts) -> str:
        if facts.deal and not DEAL_NUMBER.fullmatch(facts.deal) and not self._read.is_number(facts.deal):
            return facts.deal
        return "" if not facts.date or _has_digit(facts.date) or self._read.mark(facts.date) else facts.date

    def _role_without_points(self, row: Row) -> str:
        story, facts, texts = row.story, row.facts, row.scores.texts
        if story.declarer in self._names or (story.declarer and story.contract):
            return "deal"
        label = self._label_in(row.cells, self._labels)
        if len(texts) > 1 or label in ("balance", "left_out"):
            return label or "deal"
        day = date_in(facts.date) if facts.date else None
        is_note = label or (day and not is_only_a_date(facts.date)) or self._read.stake_in(" ".join(row.cells))
        if _has_digit(facts.date) and not is_note:
            self._calendar.turn_to(day or facts.date)  # if it is no date, the rows below must not get the last one
            return "date"
        if role := self._announce(row.line, row.cells):
            return role
        if texts and sum(map(bool, row.cells)) == 1 and (heading := self._read.label(texts[0])):
            row.aside = heading  # with no column for labels, one stands above its row
            return "title"
        printed = (facts.time, facts.dealer, facts.sitter, facts.deal if DEAL_NUMBER.fullmatch(facts.deal) else "")
        is_blank_form = all(text in printed or not self._read.score(text).is_text for text in row.cells)
        return "unplayed" if label or is_blank_form else "left_out"

    def _place(self, row: Row) -> None:
        facts = row.facts
        is_dated = facts.date and not row.odd_label and (facts.date[0].isdigit() or not self._read.mark(facts.date))
        number = facts.deal and deal_number(facts.deal)
        row.sitting = self._sittings.of_deal(
            facts.date if is_dated else "", facts.time, number, facts.match, facts.table
        )
        if is_dated:
            self._has_date = self._is_from_column = True
        row.played_at, row.stake, row.problem = self._calendar.played_at, self._stake, self._calendar.problem
        if row.scores.texts:
            row.problem = Unreadable(tell("sheet.not_points", text=quoted(row.scores.texts[0])))
        if row.odd_label:
            row.problem = Unreadable(tell("sheet.odd_label", text=quoted(row.odd_label)))
        if self._beyond and self._has_slipped(row.cells):
            row.problem = Unreadable(tell("sheet.slipped"))

    def _has_slipped(self, cells: list[str]) -> bool:
        """Whether the cells beyond the header are more than a remark after the scores."""
        extra = [cells[column] for column in self._beyond if cells[column]]
        after_story = self._roles[len(self._table.header) - 1] not in ("player", "running_total", "remark")
        return bool(extra) and (after_story or any(map(self._read.is_number, extra)))

    def _read_scores(self, texts: tuple[str, ...]) -> Scores:
        cells = self._with_thousands(list(map(self._read.score, texts)))
        blank = frozenset([place for place, cell in enumerate(cells) if cell.points is None and not cell.is_text])
        words = [text for text, cell in zip(texts, cells, strict=True) if cell.is_text]
        return Scores(
            tuple([cell.points or 0 for cell in cells]) if len(blank) + len(words) < len(cells) else None,
            blank,
            frozenset([place for place, cell in enumerate(cells) if cell.sits_out]),
            any(cell.is_money for cell in cells),
            words,
        )

    def _with_thousands(self, cells: list[Cell]) -> list[Cell]:
        """A cell like "1.000" is a thousand if its row balances only so, or else if the table counts in hundreds."""
        if not any(cell.thousands for cell in cells):
            return cells
        plain, marked = sum(cell.points or 0 for cell in cells), sum(cell.thousands or 0 for cell in cells)
        as_thousands, as_ones = plain + marked == 0, 1000 * plain + marked == 0
        if as_thousands if as_thousands != as_ones else self._counts_in_hundreds:
            return [cell._replace(points=cell.thousands, is_text=False) if cell.thousands else cell for cell in cells]
        return cells

    @cached_property
    def _counts_in_hundreds(self) -> bool:
        texts = {cells[column] for _, cells in self._table.rows for column in self._players}
        sizes = [abs(points) for text in texts if (points := self._read.score(text).points)]
        return 2 * sum(size >= 100 for size in sizes) > len(sizes)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def heading_below(table: Table, above: Heading, read: CellReader) -> Heading:
    """Below a table that cannot be read. Its titles still hold, unless one of its rows has another date."""
    reader = RowReader(replace(table, rows=[]), Columns(["player"], {0: ""}), ("",), read, None, above)
    reader.rows()
    if any(date_in(text) for _, cells in table.rows for text in cells if text and not read.is_number(text)):
        return Heading(stake=reader.heading().stake)
    return reader.heading()


def _calendar_for(table: Table, columns: Columns, year: int | None, date_above: str) -> Calendar:
    titles = [table.title or "", *(cell for _, cells in table.above for cell in cells)]
    dates = [cells[column] for column in columns.all("date") for _, cells in table.rows]
    lines = [text for _, cells in table.rows if cells.count("") >= len(cells) - 2 for text in cells if text]
    return Calendar(dict.fromkeys(filter(None, [*dates, *map(date_in, titles + lines), date_above])), titles, year)
