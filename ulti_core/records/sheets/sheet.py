"""Read a whole sheet: its dates, who sits out, and whether its cells are changes or running totals."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from ulti_core.errors import Unreadable, quoted
from ulti_core.records.claims import possible_scores
from ulti_core.records.dates import day_comes_first, parse_time
from ulti_core.records.model import Claim, Entry, Evening, Note
from ulti_core.records.record import find_seat
from ulti_core.records.sheets.layout import Cell, Layout, points_in, read_cell
from ulti_core.records.sheets.reading import Cells, Reading
from ulti_core.records.sheets.row import SheetRow
from ulti_core.rules import RuleSet
from ulti_core.text.words import fold, tidy_name

Points = tuple[int, ...]
_TOTAL = re.compile(r"\b(?:(?:sub)?totals?|sum|\w*osszesen|osszes|\w*osszeg|vegeredmeny|allas)\b|^[=\u03c3∑]$")
_OPENING = re.compile(r"\b(?:athoz\w+|kezdo|nyito|carried|carry|forward|opening|start)\b")
_DEAL_NUMBER = re.compile(r"\W*|\D{0,10}\d[\d./-]*\D{0,10}|[IVXL]+\.?")
_STORY = ("declarer", "contract", "kontra", "rekontra", "szubkontra", "failed", "silent")


@dataclass(frozen=True)
class SheetOptions:
    rules: RuleSet
    cells: Cells | None = None  # None to work it out
    readings: list[Reading] = field(default_factory=list)


@dataclass
class _Row:
    line: int
    raw: str
    fields: dict[str, str]
    is_total: bool = False
    is_opening: bool = False  # a balance brought forward
    cells: list[Cell] = field(default_factory=list)  # empty if there are no scores, or they cannot be read
    day: str | None = None
    problem: Unreadable | None = None
    scores_lost: bool = False

    @property
    def is_deal(self) -> bool:
        return not (self.is_total or self.is_opening)

    @property
    def points(self) -> Points:
        return tuple(cell.points or 0 for cell in self.cells)


@dataclass
class _Reading:
    """The sheet taken one way."""

    changes: list[Points | Unreadable | None] = field(default_factory=list)  # for each row
    wrong_totals: list[Note] = field(default_factory=list)
    misfits: int = 0


def read_sheet(layout: Layout, options: SheetOptions, title: str | None = None) -> Iterator[Entry | Note]:
    rows, players = list(_rows(layout)), tuple(layout.players.values())
    yield from _mark_unlabelled_ends(rows)
    roles = {column: role for role, column in layout.fields.items() if role != "ignored"}
    columns = [
        "player" if each in layout.players else roles.get(each, "left_out") for each in range(len(layout.header))
    ]
    kinds = {row.line: "deal" if row.is_deal else "sum" if row.is_total else "balance" for row in rows}
    shown = [(line, kinds.get(line, "left_out"), cells) for line, cells in layout.rows]
    options.readings.append(
        Reading("|".join(map(fold, layout.header)), title, layout.header, columns, shown, options.cells)
    )
    if layout.unknown:
        yield Note(f"these columns were left out: {', '.join(map(quoted, layout.unknown))}")
    try:
        reading = _choose_reading(rows, players, options)
    except Unreadable as problem:
        yield Entry(None, "\n".join(map(layout.raw, [layout.header, *(row for _, row in layout.rows)])), problem)
        return
    deals = [(row, change) for row, change in zip(rows, reading.changes, strict=True) if row.is_deal]
    sitters = _sitters(deals, players)
    for (row, change), sitter in zip(deals, sitters, strict=True):
        name = tidy_name(row.fields.get("match", "")) or (None if row.day else title)
        sitting = Evening(layout.rows[0][0], players, row.day and row.day[:10], name)
        label = row.fields.get("deal", "").removesuffix(".0").rstrip(".")[:40] or None
        problem_here = row.problem or (change if isinstance(change, Unreadable) else None)
        if not problem_here and len(players) == 4 and sitter is None:
            problem_here = Unreadable("it is not clear who deals and sits out; mark that player's cell with *")
        if problem_here or isinstance(change, Unreadable):
            texts = dict(layout.rows)[row.line]
            cells = row.fields | {name: texts[column] for column, name in layout.players.items()}
            yield Entry(row.line, row.raw, problem_here or Unreadable(), label, sitting, cells)
            continue
        evening = row.day[:10] if row.day else title
        match = tidy_name(row.fields.get("match", "")) or " ".join(filter(None, (evening, ", ".join(sorted(players)))))
        body = SheetRow(label, row.fields, players, change, sitter, row.day, match)
        yield Entry(row.line, row.raw, body, evening=sitting)
    yield from reading.wrong_totals


def _rows(layout: Layout) -> Iterator[_Row]:
    dates = [row[layout.fields["date"]] for _, row in layout.rows] if "date" in layout.fields else []
    day_first = day_comes_first(dates)
    day_text = ""
    for line, texts in layout.rows:
        fields = {name: texts[column] for name, column in layout.fields.items() if name != "personal"}
        scores = [texts[column] for column in layout.players]
        has_story = any(fields.get(name) for name in _STORY)
        # In a row that tells of a deal, only its first cells can make it a total.
        labels = [fold(text) for text in (texts[:1] if fields.get("contract") and fields.get("declarer") else texts)]
        is_total = any(map(_TOTAL.search, labels)) and fields.get("declarer", "") not in layout.players.values()
        row = _Row(line, layout.raw(texts), fields, is_total, not has_story and any(map(_OPENING.search, labels)))
        has_scores = (
            any(points_in(text) is not None for text in scores) or sum(bool(text.strip("*")) for text in scores) > 1
        )
        if not has_scores and not has_story:
            # A line numbered in advance, a footnote, or the date of the rows below.
            day_text = fields["date"] if fields.get("date", "")[:1].isdigit() else day_text
            continue
        try:
            if any(texts[len(layout.header) :]):
                raise Unreadable("the row has more cells than the header, so its columns may have slipped")
            row.cells = [read_cell(text) for text in scores] if any(text.strip("*") for text in scores) else []
        except Unreadable as problem:
            row.problem, row.scores_lost = problem, True
        if row.is_deal and not has_story and not _DEAL_NUMBER.fullmatch(fields.get("deal", "")):
            row.problem = Unreadable(f"{quoted(fields['deal'])} is neither a deal's number nor 'total'")
        if row.is_deal:
            day_text = fields.get("date") or day_text
            try:
                row.day = parse_time(day_text, day_first) if day_text else None
            except Unreadable as problem:
                row.problem = row.problem or problem
        yield row


def _mark_unlabelled_ends(rows: list[_Row]) -> Iterator[Note]:
    """A first row of zeros, or a last one of the sums, is no deal if it lacks what the deals have."""

    def is_bare(row: _Row) -> bool:
        return row.is_deal and bool(row.cells) and not any(row.fields.get(name) for name in (*_STORY, "deal"))

    if len(rows) > 1 and is_bare(rows[0]) and not any(rows[0].points):
        rows[0].is_opening = True
    above = [row.points for row in rows[:-1] if row.is_deal and row.cells]
    if len(above) >= 3 and is_bare(rows[-1]) and rows[-1].points == tuple(map(sum, zip(*above, strict=True))):
        rows[-1].is_total = True
        yield Note(f"line {rows[-1].line} holds the sums of the rows above, and is taken for their total")


def _reading_of(cells: Cells, rows: list[_Row], players: tuple[str, ...], rules: RuleSet) -> _Reading:
    """Running totals may go on from one evening to the next, or start again."""
    going_on, restarting = (_read_as(cells, rows, players, rules, restarts) for restarts in (False, True))
    if going_on.misfits != restarting.misfits:
        return min(going_on, restarting, key=lambda reading: reading.misfits)
    doubt = Unreadable("the running totals may go on here or start again; put a row 'start' with the balance above it")
    pairs = zip(going_on.changes, restarting.changes, strict=True)
    going_on.changes = [doubt if isinstance(one, tuple) and one != other else one for one, other in pairs]
    return going_on


def _choose_reading(rows: list[_Row], players: tuple[str, ...], options: SheetOptions) -> _Reading:
    if options.cells:
        return _reading_of(options.cells, rows, players, options.rules)
    better, worse = sorted(
        (_reading_of(cells, rows, players, options.rules) for cells in Cells), key=lambda reading: reading.misfits
    )
    lead = worse.misfits - better.misfits
    if better.changes == worse.changes or lead > (1 if better.misfits else 0):
        return better
    raise Unreadable(
        "the scores can be each deal's change or running totals, and nothing in the sheet settles it; "
        "add a closing row 'total', or give --cells changes or --cells totals"
    )


def _read_as(cells: Cells, rows: list[_Row], players: tuple[str, ...], rules: RuleSet, restarts: bool) -> _Reading:
    reading = _Reading()
    zero = (0,) * len(players)
    overall: Points | None = zero  # None after a row that cannot be read
    evening: Points | None = zero
    previous = None
    for row in rows:
        if previous and not previous.is_opening and row.is_deal and (previous.is_total or _new_day(previous, row)):
            overall, evening = zero if restarts and cells == Cells.TOTALS else overall, zero
        change: Points | Unreadable | None = None
        if row.is_total:
            _check_total(row, (overall, evening), reading)
        elif row.scores_lost:
            overall = evening = None
        elif row.cells and row.is_opening:
            overall, evening = row.points, zero
        elif row.cells and cells == Cells.TOTALS and overall is None:
            change = Unreadable("the running total above this row cannot be read, so its change is not known")
            overall = row.points
        elif row.cells:
            change = _step(row.cells, overall) if cells == Cells.TOTALS and overall else row.points
            overall, evening = _add(overall, change), _add(evening, change)
        if isinstance(change, tuple):
            reading.misfits += _misfit(row, change, players, rules)
        reading.changes.append(change)
        previous = row
    return reading


def _new_day(previous: _Row, row: _Row) -> bool:
    return (previous.day or "")[:10] != (row.day or "")[:10]


def _add(total: Points | None, change: Points) -> Points | None:
    return None if total is None else tuple(map(sum, zip(total, change, strict=True)))


def _step(cells: list[Cell], start: Points) -> Points:
    return tuple(0 if cell.points is None else cell.points - was for cell, was in zip(cells, start, strict=True))


def _check_total(row: _Row, sums: tuple[Points | None, ...], reading: _Reading) -> None:
    written = row.points
    if row.problem or (row.cells and sums[0] is None):
        reading.wrong_totals.append(Note(f"line {row.line}: the total cannot be checked"))
    elif row.cells and written not in sums:
        reading.misfits += 2
        reading.wrong_totals.append(
            Note(f"line {row.line}: the total {list(written)} is wrong: the deals add up to {list(sums[0] or ())}")
        )


def _misfit(row: _Row, change: Points, players: tuple[str, ...], rules: RuleSet) -> int:
    """How unlike a deal's payment a change is: 0 if it is right, or at least has the usual shape."""
    idle = [column for column, points in enumerate(change) if points == 0]
    if len(players) == 4 and not idle:
        return 2
    sitter = idle[0] if len(players) == 4 else None
    active = sorted(points for column, points in enumerate(change) if column != sitter)
    shaped = any(active) and active[1] in (active[0], active[2])
    with suppress(Unreadable):
        deal = SheetRow(None, row.fields, players, change, sitter, None, "").spell_out(rules)
        if isinstance(deal.facts, Claim) and deal.written:
            return 0 if deal.written[:3] in possible_scores(rules, deal.facts) else 2 - shaped
    return 1 - shaped


def _sitters(deals: list[tuple[_Row, Points | Unreadable | None]], players: tuple[str, ...]) -> list[int | None]:
    """Who sits out at a table of four: the one marked, the only one unpaid, or else the next in turn."""
    if len(players) == 3:
        return [None] * len(deals)
    known = [_evident_sitter(row, change, players) for row, change in deals]
    sitters = list(known)
    for number in (number for number, sitter in enumerate(known) if sitter is None):
        near = {
            other: sitter
            for other in range(max(0, number - 4), min(len(deals), number + 5))
            if (sitter := known[other]) is not None and not _new_day(deals[other][0], deals[number][0])
        }
        for direction in (1, -1):
            in_turn = {(sitter + direction * (number - other)) % 4 for other, sitter in near.items()}
            if len(in_turn) == 1 and len(near) > 1:
                sitters[number] = in_turn.pop()
                break
    return sitters


def _evident_sitter(row: _Row, change: Points | Unreadable | None, players: tuple[str, ...]) -> int | None:
    idle = {column for column, points in enumerate(change) if points == 0} if isinstance(change, tuple) else set()
    with suppress(Unreadable):
        idle.discard(find_seat(row.fields.get("declarer", ""), players))
    marked = {column for column, cell in enumerate(row.cells) if cell.dealer}
    blank = {column for column, cell in enumerate(row.cells) if cell.points is None}
    return next((min(columns) for columns in (marked, blank, idle) if len(columns) == 1), None)
