"""Give each row of a table its role, as far as its own cells show it."""

from collections import Counter
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

import msgspec

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.dates import date_in, is_only_a_date
from ulti_core.records.payments import Points, is_payment
from ulti_core.records.sheets.calendar import SheetSitting, clock_in
from ulti_core.records.sheets.cells import CENTS, DEAL_NUMBER, CellReader, deal_number, is_placing, picker
from ulti_core.records.sheets.columns import Columns
from ulti_core.records.sheets.reading import STORY
from ulti_core.records.sheets.story import NO_STORY, NOT_TOLD, Story
from ulti_core.records.sheets.telling import TICKS, StoryReader, names_a_revoke
from ulti_core.records.sheets.titles import Titles
from ulti_core.text.languages import tell
from ulti_core.text.words import words_in

_NEVER_LABELS = {"player", "running_total", "personal", "stake", "kontra", "rekontra", "szubkontra"}


class Scores(NamedTuple):
    """The players' cells of a row."""

    cells: tuple[str, ...]
    cents: Points | None  # None if there is no number. A blank is 0
    blank: frozenset[int]
    marked: frozenset[int]
    is_money: bool
    texts: tuple[str, ...]  # the cells that are neither numbers nor marks

    def filled(self, others: Points) -> Points:
        """The row's numbers, with each blank cell filled from `others`."""
        if not self.blank:
            return self.cents or others
        return tuple([others[at] if at in self.blank else each for at, each in enumerate(self.cents or others)])


def read_scores(texts: tuple[str, ...], read: CellReader, in_hundreds: bool = False) -> Scores:
    """Parse the players' cells. "1.000" is a thousand if only that balances the row; if unclear, by `in_hundreds`."""
    cells = list(map(read.score, texts))
    if any(cell.thousands for cell in cells):
        plain, dotted = sum(cell.cents or 0 for cell in cells), sum(cell.thousands or 0 for cell in cells)
        as_thousands, as_ones = plain + dotted == 0, 1000 * plain + dotted == 0
        if as_thousands if as_thousands != as_ones else in_hundreds:
            cells = [cell._replace(cents=cell.thousands, is_text=False) if cell.thousands else cell for cell in cells]
    blank = frozenset([place for place, cell in enumerate(cells) if cell.cents is None and not cell.is_text])
    words = tuple([text for text, cell in zip(texts, cells, strict=True) if cell.is_text])
    cents = tuple([cell.cents or 0 for cell in cells]) if len(blank) + len(words) < len(cells) else None
    marked = frozenset([place for place, cell in enumerate(cells) if cell.is_marked])
    return Scores(texts, cents, blank, marked, any(cell.is_money for cell in cells), words)


class Facts(NamedTuple):
    """The cells of a row that are neither its scores nor its story."""

    date: str = ""
    time: str = ""
    deal: str = ""
    match: str = ""
    round: str = ""
    table: str = ""
    sitter: str = ""
    dealer: str = ""
    stake: str = ""
    origin: str = ""
    board: str = ""


class ParsedRow(msgspec.Struct, gc=False):
    line: int
    cells: list[str]
    role: str
    scores: Scores
    facts: Facts
    story: Story = NO_STORY
    sitting: SheetSitting = SheetSitting()
    played_at: str | None = None
    round: str = ""
    stake: Decimal | None = None  # from its column, or from a line above it
    aside: str | None = None  # the role that a remark suggests, which holds only if the numbers agree
    odd_label: str = ""  # unexpected text in the column of the deal's number, date or declarer
    problem: Unreadable | None = None
    players: tuple[str, ...] = ()  # by column, where a substitute makes them differ from the header

    @property
    def is_bare(self) -> bool:
        """Whether the row has no story, date, time, sitter or mark. It may still have a deal number."""
        facts = self.facts
        return self.story is NO_STORY and not (facts.date or facts.time or facts.sitter or self.scores.marked)


class Played(msgspec.Struct, gc=False):
    """A deal's row, with what the rest of the table shows of it."""

    row: ParsedRow
    change: Points | None  # in cents
    part: int = 0  # its evening's index: a closing sum within a sitting starts a new one
    problem: Unreadable | None = None
    meant: Points | None = None  # the corrected change, where a total proves a typo
    price: Decimal | None = None  # money a point, from a money row below it; 1 if the cells are that money
    proved_stake: Decimal | None = None  # the stake that the contracts prove, where it changes unannounced
    hides_change: bool = False  # its cells are running totals, or only the declarer's result


class RowReader:
    def __init__(self, columns: Columns, names: tuple[str, ...], read: CellReader, titles: Titles) -> None:
        table = columns.table
        self.unused: list[tuple[int, str]] = []  # the lines and texts of cells that have a role and no effect
        self._table, self._names, self._read, self._titles = table, names, read, titles
        revokes = [at for at in columns.all("remark") if any(names_a_revoke(text, read) for text in columns.texts[at])]
        told = columns.all(*STORY, "result") + revokes
        has_ticks = any(TICKS & columns.texts[at] for at in columns.all("result"))
        self.stories = StoryReader([columns.roles[at] for at in told], names, read, has_ticks)
        sizes = (read.score(text).cents for text in set[str]().union(*(columns.texts[at] for at in columns.players)))
        in_hundreds = Counter(abs(size) >= 100 * CENTS for size in sizes if size)
        self._scores = cache(lambda texts: read_scores(texts, read, in_hundreds[True] > in_hundreds[False]))
        self._facts = lru_cache(maxsize=64)(Facts._make)  # an evening's rows share theirs, unless they are numbered
        self._story_cells, self._score_cells = picker(told), picker(list(columns.players))
        self._fact_cells = picker([next(iter(columns.all(role)), None) for role in Facts._fields])
        # A label stands first, or where a deal has its number, date or story. Elsewhere it may be a remark.
        self._asides = columns.all("remark") + [each for each in columns.all("left_out") if each > min(columns.players)]
        self._labels = [at for at in columns.all(*set(columns.roles) - _NEVER_LABELS) if at not in self._asides]
        self._beyond = [each for each in columns.all("left_out") if each >= len(table.header)]
        self._ends_with_story = columns.roles[len(table.header) - 1] not in ("player", "running_total", "remark")
        self._stakes: dict[SheetSitting, Decimal] = {}  # the latest in the column
        self.rows: list[ParsedRow] = []
        self._carried = self._page_breaks()
        for line, cells in table.rows:
            self.rows.append(self._row(line, cells))

    def _page_breaks(self) -> dict[int, str]:
        """Find page breaks: repeated headers with the same unlabelled totals above and below. Returns roles by line."""
        rows, roles = self._table.rows, dict[int, str]()
        for place in (at for at in range(1, len(rows) - 1) if rows[at][0] in self._table.header_lines):
            above, below = (self._scores(self._score_cells(rows[at][1])).cents for at in (place - 1, place + 1))
            is_bare = not any(self._fact_cells(rows[place + 1][1])) and not any(self._story_cells(rows[place + 1][1]))
            if is_bare and above and above == below and any(above) and not is_payment(above, CENTS):
                roles |= {rows[place][0]: "header", rows[place + 1][0]: "subtotal"}
        return roles

    def _row(self, line: int, cells: list[str]) -> ParsedRow:
        scores, facts = self._scores(self._score_cells(cells)), self._facts(self._fact_cells(cells))
        story = NO_STORY if line in self._table.header_lines else self.stories.story(self._story_cells(cells))
        row = ParsedRow(line, cells, "deal", scores, facts, story)
        if line in self._carried:
            row.role = self._carried[line]
        elif line in self._table.header_lines:
            row.role = self._titles.header()
        elif scores.texts and (role := self._labelled_line(row)):
            row.role = role
        elif len(scores.texts) >= 3 and all(map(is_placing, scores.texts)):
            row.role = "placing"
        elif scores.cents is None:
            row.role = self._role_without_scores(row)
        elif self._is_penalty(row):
            row.role, row.story, row.facts = "penalty", NO_STORY, self._without_label(facts)
        elif row.story.declarer not in self._names:
            row.role = self._role_with_scores(row)
        if row.role in ("deal", "penalty"):
            self._place(row)
        elif row.role == "sum":
            self._titles.is_at_a_break = True
        return row

    def _labelled_line(self, row: ParsedRow) -> str | None:
        """Take in a line of labels and their values, like "Date:, 2026-10-09, Stake:, 20", and return its role."""
        filled = list(filter(None, row.cells))
        is_labelled = len(filled) > 2 and {"date", "stake"}.intersection(map(self._read.header, filled))
        return self._titles.read(row.line, row.cells) if is_labelled and not row.story.contract else None

    def _label_in(self, cells: list[str], columns: list[int]) -> str | None:
        return next(filter(None, map(self._read.label, map(cells.__getitem__, columns))), None)

    def _is_penalty(self, row: ParsedRow) -> bool:
        """Whether a row is a penalty. A remark can say so only if the row has no contract and does not balance."""
        if row.story.contract:
            return self._read.label(row.story.contract) == "penalty"
        asides = self._asides if sum(row.scores.cents or ()) else []
        return self._label_in(row.cells, self._labels + asides) == "penalty"

    def _without_label(self, facts: Facts) -> Facts:
        """A penalty's facts. If its label stands where a match or the like is named, it has that of the deal above."""
        above = next((row for row in reversed(self.rows) if row.role == "deal"), None)
        sitting, origin = self._titles.calendar.sitting, above.facts.origin if above else ""
        usual = {"match": sitting.match, "table": sitting.table, "round": "", "board": "", "origin": origin}
        return facts._replace(
            **{key: it for key, it in usual.items() if self._read.label(getattr(facts, key)) == "penalty"}
        )

    def _role_with_scores(self, row: ParsedRow) -> str:
        story, facts, texts = row.story, row.facts, row.scores.texts
        if label := self._label_in(row.cells, self._labels):
            return label
        if story is NO_STORY:
            label_above = self.rows[-1].aside if self.rows and self.rows[-1].role == "title" else None
            if label := label_above or next(filter(None, map(self._read.label, texts)), None):
                return label
            is_pair = len(texts) == 1 and len(self._names) - len(row.scores.blank) == 2
            if is_pair and (texts[0] in self._names or self._read.header(texts[0])):  # like "Anna, 12" or "Stake, 10"
                return self._titles.read(row.line, row.cells) or "left_out"
            row.aside = self._label_in(row.cells, self._asides)
            if facts.deal and not DEAL_NUMBER.fullmatch(facts.deal) and not self._read.is_number(facts.deal):
                row.odd_label = facts.deal
            elif facts.date and not self._is_date(facts.date) and not self._read.mark(facts.date):
                row.odd_label = facts.date
        elif not story.contract and story.declarer != NOT_TOLD:
            row.odd_label = story.declarer
        return "left_out" if row.odd_label and len(texts) > 1 else "deal"

    def _is_date(self, text: str) -> bool:
        return text[:1].isdigit() or (any(map(str.isdigit, text)) and not self._read.label(text))

    def _role_without_scores(self, row: ParsedRow) -> str:
        story, facts, texts = row.story, row.facts, row.scores.texts
        if story.declarer in self._names or (story.declarer and story.contract):
            return "deal"
        label = self._label_in(row.cells, self._labels)
        if len(texts) > 1 or label in ("balance", "left_out", "penalty"):
            return label or "deal"
        if role := self._titles.read(row.line, row.cells):
            return role
        is_a_title = date_in(facts.date) and not is_only_a_date(facts.date)
        if self._is_date(facts.date) and not (label or is_a_title) and len(words_in(facts.date)) < 3:
            return self._titles.turn_to(date_in(facts.date) or facts.date)  # an unreadable date still ends the last
        if texts and sum(map(bool, row.cells)) == 1 and (heading := self._read.label(texts[0])):
            row.aside = heading  # with no column for labels, one stands above its row
            return "title"
        printed = (facts.time, facts.dealer, facts.sitter, facts.deal if DEAL_NUMBER.fullmatch(facts.deal) else "")
        is_blank_form = all(text in printed or not self._read.score(text).is_text for text in row.cells)
        return "unplayed" if label or is_blank_form else "left_out"

    def _place(self, row: ParsedRow) -> None:
        facts, calendar = row.facts, self._titles.calendar
        date, number = facts.date if self._is_date(facts.date) else "", facts.deal and deal_number(facts.deal)
        self._titles.reach_deal(date, facts.time, number)
        row.sitting = calendar.seat(number, facts.match, facts.table, bool(date))
        row.played_at, row.problem = calendar.played_at, calendar.problem
        row.round = self._titles.round = facts.round or self._titles.round
        if facts.stake and (stake := self._read.stake(facts.stake)) is not None:
            self._stakes[row.sitting] = stake
        elif facts.stake and not self._read.mark(facts.stake):
            self.unused.append((row.line, facts.stake))
        remarks = ((text, self._read.stake_in(text)) for at in self._asides if (text := row.cells[at]))
        remarked = [(text, stake) for text, stake in remarks if stake is not None]
        for text in (text for text, _ in remarked if self._read.is_only_a_stake(text)):
            self._titles.read(row.line, [text])
        row.stake = self._stakes.get(row.sitting) if self._stakes else None
        row.stake = self._titles.stake_at(row.line) if row.stake is None else row.stake
        self.unused += [(row.line, text) for text, stake in remarked if stake != row.stake]
        if facts.time and not (row.played_at and clock_in(facts.time)):
            self.unused.append((row.line, facts.time))
        extra = [row.cells[column] for column in self._beyond if row.cells[column]] if self._beyond else []
        if extra and (self._ends_with_story or any(map(self._read.is_number, extra))):
            row.problem = Unreadable(tell("sheet.slipped"))
        elif row.odd_label:
            row.problem = Unreadable(tell("sheet.odd_label", text=quoted(row.odd_label)))
        elif row.scores.texts:
            row.problem = Unreadable(tell("sheet.not_points", text=quoted(row.scores.texts[0])))
