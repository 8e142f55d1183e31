"""Give each row of a table its role, as far as its own cells show it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from operator import itemgetter
from typing import NamedTuple

import msgspec

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.dates import date_in
from ulti_core.records.payments import Points
from ulti_core.records.record import find_seat
from ulti_core.records.sheets.calendar import Calendar
from ulti_core.records.sheets.cells import CellReader, is_placing
from ulti_core.records.sheets.columns import DEAL_NUMBER, Columns
from ulti_core.records.sheets.phrases import without_articles
from ulti_core.records.sheets.reading import STORY
from ulti_core.records.sheets.story import NOT_TOLD, Story
from ulti_core.records.sheets.tables import Table
from ulti_core.text.languages import Message, tell
from ulti_core.text.vocabulary import split_words
from ulti_core.text.words import listed, tidy_name

NO_STORY = Story()
_STORY_WORDS = ("contracts", "calls", "kontras", "results", "bonuses")


class Scores(NamedTuple):
    """The players' cells of a row."""

    points: Points | None  # None if there is no number. A blank is 0
    blank: frozenset[int]
    starred: frozenset[int]
    is_money: bool
    texts: list[str]  # that are neither numbers nor marks


class Sitting(NamedTuple):
    """What the deals of one evening share."""

    section: int  # counts the headers and other breaks above it
    day: str | None
    undated: str | None  # a date without a year
    match: str
    table: str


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
    sitting: Sitting = Sitting(0, None, None, "", "")
    played_at: str | None = None
    stake: int | None = None  # from a line above it
    aside: str | None = None  # the role that a remark gives it, if the numbers agree
    odd_label: str = ""  # a text where a deal has its number or date
    problem: Unreadable | None = None


class RowReader:
    def __init__(self, table: Table, columns: Columns, names: tuple[str, ...], read: CellReader) -> None:
        self.table, self.columns, self.names, self.read = table, columns, names, read
        self._score_cells = itemgetter(*columns.players)
        self._story_columns = columns.all(*STORY, "result")
        self._story_cells = _picker(self._story_columns)
        self._fact_cells = _picker([next(iter(columns.all(role)), -1) for role in Facts._fields])
        self._scores, self._story = cache(self._read_scores), cache(self._read_story)
        # A label stands first, or where a deal has its number, date or story. Elsewhere it may be a remark.
        self._asides = [each for each in columns.all("remark", "left_out") if each > min(columns.players)]
        self._asides += [each for each in columns.all("remark") if each not in self._asides]
        others = columns.all("player", "running_total", "personal", "stake")
        self._labels = [each for each in range(len(columns.roles)) if each not in (*self._asides, *others)]
        self._beyond = [each for each in columns.all("left_out") if each >= len(table.header)]
        self._unknown_results: dict[str, None] = {}
        self._section, self._match, self._table = 0, "", ""
        self._stake: int | None = None
        self._numbers: list[str] = []  # of the deals since the last break
        self._sitting = Sitting(0, None, None, "", "")

    def rows(self, other_titles: list[str]) -> list[Row]:
        """The titles of the other worksheets may give the year."""
        titles = [self.table.title or "", *(cell for _, cells in self.table.above for cell in cells)]
        dates = [cells[column] for column in self.columns.all("date") for _, cells in self.table.rows]
        lines = [text for _, cells in self.table.rows if cells.count("") >= len(cells) - 2 for text in cells if text]
        found = filter(None, map(date_in, titles + lines))
        self.calendar = Calendar(dict.fromkeys([*filter(None, dates), *found]), [*titles, *other_titles])
        if day := date_in(self.table.title or ""):
            self.calendar.turn_to(day)
        rows = [self._title(line, cells) for line, cells in self.table.above]
        rows.append(self._plain(self.table.line, self.table.header, "header"))
        for line, cells in self.table.rows:
            rows.append(self._row(line, cells, rows[-1]))
        return rows

    def notes(self) -> Iterator[Message]:
        if self._unknown_results:
            yield tell("sheet.unknown_results", words=listed(map(quoted, self._unknown_results)))

    def _plain(self, line: int, cells: list[str], role: str) -> Row:
        return Row(line, cells, role, self._scores(("",) * len(self.names)), Facts(*[""] * len(Facts._fields)))

    def _title(self, line: int, cells: list[str]) -> Row:
        if sum(map(self.read.is_number, cells)) >= 3:
            return self._plain(line, cells, "left_out")
        return self._plain(line, cells, self._announcement(cells) or "title")

    def _announcement(self, cells: list[str]) -> str | None:
        """Take in a line that gives the date or the stake of the rows below it."""
        stake = self.read.stake_in(" ".join(cells))
        dates = [day for text in cells if text and (day := date_in(text))]
        self._stake = stake or self._stake
        if len(dates) == 1:
            self.calendar.turn_to(dates[0])
            self._break()
        return "date" if len(dates) == 1 else "stake" if stake else None

    def _break(self) -> None:
        self._section, self._numbers, self._match, self._table = self._section + 1, [], "", ""

    def _row(self, line: int, cells: list[str], above: Row) -> Row:
        if line in self.table.header_lines:
            self._break()
            return self._plain(line, cells, "header")
        facts = Facts._make(self._fact_cells(cells))
        row = Row(
            line, cells, "deal", self._scores(self._score_cells(cells)), facts, self._story(self._story_cells(cells))
        )
        if row.story.declarer not in self.names or row.scores.points is None:
            row.role = self._role(row, above)
        if row.role == "deal":
            self._place(row)
        return row

    def _role(self, row: Row, above: Row) -> str:
        scores, cells = row.scores, row.cells
        label = next(filter(None, map(self.read.label, map(cells.__getitem__, self._labels))), None)
        if len(scores.texts) >= 3 and all(map(is_placing, scores.texts)):
            return "placing"
        if scores.points is None:
            return self._role_without_points(row, label)
        if label or (above.role == "title" and above.aside and row.story is NO_STORY):
            return label or above.aside or ""
        if row.story is NO_STORY:
            if (
                len(scores.texts) == 1
                and len(self.names) - len(scores.blank) == 2
                and self._is_no_score(scores.texts[0])
            ):
                return self._announcement(cells) or "left_out"
            if not DEAL_NUMBER.fullmatch(row.facts.deal):
                row.odd_label = row.facts.deal
            elif row.facts.date and not any(map(str.isdigit, row.facts.date)) and not self.read.mark(row.facts.date):
                row.odd_label = row.facts.date
            elif not row.facts.deal:
                row.aside = next(filter(None, map(self.read.label, map(cells.__getitem__, self._asides))), None)
        elif not row.story.contract and row.story.declarer not in ("", NOT_TOLD):
            row.odd_label = row.story.declarer
        return "deal"

    def _is_no_score(self, text: str) -> bool:
        """A word beside a single number, as in a list of standings below the table."""
        return text in self.names or bool(self.read.header(text))

    def _role_without_points(self, row: Row, label: str | None) -> str:
        story, facts, texts = row.story, row.facts, row.scores.texts
        if story.declarer in self.names or (story.declarer and story.contract):
            return "deal"
        if len(texts) > 1:
            return label or "deal"
        if any(map(str.isdigit, facts.date)) and not label and not self.read.stake_in(" ".join(row.cells)):
            self.calendar.turn_to(date_in(facts.date) or facts.date)  # if it is no date, the rows below must not pass
            return "date"
        if role := self._announcement(row.cells):
            return role
        if texts and row.cells.count("") == len(row.cells) - 1 and (heading := self.read.label(texts[0])):
            row.aside = heading  # with no column for labels, one stands above its row
            return "title"
        said = [text for text in row.cells if self.read.score(text).is_text and text not in (*facts[:2], facts.dealer)]
        return (
            "unplayed" if label or said in ([], [facts.deal] * bool(DEAL_NUMBER.fullmatch(facts.deal))) else "left_out"
        )

    def _place(self, row: Row) -> None:
        """Say when and at which sitting a deal was played."""
        facts, calendar = row.facts, self.calendar
        dated = facts.date and not row.odd_label and self.read.mark(facts.date) not in ("ditto", "nothing")
        if dated or facts.time:
            calendar.turn_to(facts.date if dated else "", facts.time)
        # Like a date, the name of a match or a table holds until the next.
        self._match = facts.match or ("" if dated else self._match)
        self._table = facts.table or ("" if dated else self._table)
        occasion = (calendar.day, calendar.undated, self._match, self._table)
        if occasion != self._sitting[1:]:
            self._numbers = []
        if facts.deal:
            self._count(deal_number(facts.deal))
        if (self._section, *occasion) != self._sitting:
            self._sitting = Sitting(self._section, *occasion)
        row.sitting, row.played_at, row.stake = self._sitting, calendar.played_at, self._stake
        row.problem = calendar.problem
        if row.scores.texts:
            row.problem = Unreadable(tell("sheet.not_points", text=quoted(row.scores.texts[0])))
        if self._beyond and self._has_slipped(row.cells):
            row.problem = Unreadable(tell("sheet.slipped"))

    def _count(self, number: str) -> None:
        """A second first deal begins another sitting."""
        if number == "1" and self._numbers[:1] == ["1"] and self._numbers[-1] != "1":
            self._section, self._numbers = self._section + 1, []
        self._numbers.append(number)

    def _has_slipped(self, cells: list[str]) -> bool:
        """Whether the cells beyond the header are more than a remark after the scores."""
        extra = [cells[column] for column in self._beyond if cells[column]]
        after_story = self.columns.roles[len(self.table.header) - 1] not in ("player", "running_total", "remark")
        return bool(extra) and (after_story or any(map(self.read.is_number, extra)))

    def _read_scores(self, texts: tuple[str, ...]) -> Scores:
        cells = list(map(self.read.score, texts))
        blank = frozenset([place for place, cell in enumerate(cells) if cell.points is None and not cell.is_text])
        words = [text for text, cell in zip(texts, cells, strict=True) if cell.is_text]
        return Scores(
            tuple([cell.points or 0 for cell in cells]) if len(blank) + len(words) < len(cells) else None,
            blank,
            frozenset([place for place, cell in enumerate(cells) if cell.sits_out]),
            any(cell.is_money for cell in cells),
            words,
        )

    def _read_story(self, texts: tuple[str, ...]) -> Story:
        told: dict[str, str] = {}
        for column, text in zip(self._story_columns, texts, strict=True):
            role = self.columns.roles[column]
            said = self._declarer(text) if role == "declarer" else self._in_standard_words(role, text)
            told[role] = f"{told.get(role, '')}{', ' * (role == 'silent')} {said}".strip(", ")
        result = told.pop("result", "")
        if not result and not any(told.values()):
            return NO_STORY
        told["failed"] = told.get("failed") or result or ("" if "failed" in told else NOT_TOLD)
        story = Story(**told)
        return (
            story if story.names_a_contract else msgspec.structs.replace(story, failed=told["failed"].strip(NOT_TOLD))
        )

    def _declarer(self, text: str) -> str:
        with suppress(Unreadable):
            return text if text.isdigit() else self.names[find_seat(text, self.names)]
        return {"nothing": "", "unknown": NOT_TOLD}.get(self.read.mark(text) or "", tidy_name(text))

    def _in_standard_words(self, role: str, text: str) -> str:
        vocabulary = self.read.vocabulary
        mark = None if text in self.names else self.read.mark(text)
        words = vocabulary.respell(vocabulary.respell(text, *_STORY_WORDS), "marks")
        if role == "result":
            return self._result(words, mark)
        if mark == "unknown":
            return NOT_TOLD if role in ("contract", "failed") else words
        return "" if mark in ("nothing", "no") else (role == "failed" and vocabulary.meaning("results", text)) or words

    def _result(self, words: str, mark: str | None) -> str:
        """A cell of the column `result`, as the column `failed` would have it."""
        if mark or not words:
            return {"yes": "made", "no": "failed"}.get(mark or "", "")
        if meaning := self.read.vocabulary.meaning("results", words):
            return meaning
        if {"made", "failed"} & set(split_words(without_articles(words), *_STORY_WORDS) or ()):
            return words
        self._unknown_results[words] = None
        return ""


def _picker(columns: list[int]) -> Callable[[list[str]], tuple[str, ...]]:
    """A quick way to some cells of a row. The column -1 is blank."""
    pick = itemgetter(*columns, -1, -1)
    return lambda cells: pick([*cells, ""])[:-2]


def deal_number(text: str) -> str:
    """What is kept of a label like "3." or "3. osztás"."""
    if text.isdecimal():
        return text[:40]
    match = DEAL_NUMBER.fullmatch(text)
    is_single = match and match[1] and sum(map(str.isdigit, text.removesuffix(".0"))) == len(match[1])
    return match[1] if match and is_single else text.rstrip(".")[:40]
