"""An evening that is typed field by field, so that nothing about its layout is left to work out."""

from decimal import Decimal

import msgspec

from ulti_core.errors import UltiError, Unreadable, quoted
from ulti_core.records.dates import parse_moment
from ulti_core.records.judge import judge
from ulti_core.records.model import Entry, SheetEvening, Verdict
from ulti_core.records.sheets.calendar import Calendar, clock_in
from ulti_core.records.sheets.cells import CellReader
from ulti_core.records.sheets.columns import fault_of_names
from ulti_core.records.sheets.reading import STORY
from ulti_core.records.sheets.row import entry_of, match_name
from ulti_core.records.sheets.rows import Facts, ParsedRow, Played, read_scores
from ulti_core.records.sheets.seating import places_of, seating_of, signs_of
from ulti_core.records.sheets.stakes import POINTS
from ulti_core.records.sheets.telling import StoryReader
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell
from ulti_core.text.vocabulary import STANDARD
from ulti_core.text.words import tidy_name

# `sitter` may name several. `slip` names the player whose cell is mistyped, in a row that does not balance.
FIELDS = ("time", "deal", "board", "stake", *STORY, "sitter", "penalty", "origin", "slip")


class TypedRow(msgspec.Struct):
    fields: dict[str, str] = {}  # an absent or blank field means "none", and "?" means unknown
    points: list[str] = []  # by player, blank for those not in the deal; if empty, they are computed


class TypedEvening(msgspec.Struct):
    players: list[str]
    day: str | None
    rows: list[TypedRow] = []
    stake: Decimal | None = None  # for the rows that have no stake of their own
    name: str | None = None
    origin: str | None = None


def judge_typed(evening: TypedEvening, rules: RuleSet) -> list[Verdict]:
    """Check a typed evening under the rules, and return a verdict for each row."""
    names = tuple(map(tidy_name, evening.players))
    too_few = tell("sheet.too_few_names", names=", ".join(map(quoted, names))) if len(names) < 3 else None
    if fault := fault_of_names(dict(enumerate(names, 1))) or too_few:
        raise UltiError(fault)
    heading, read = SheetEvening(1, names, evening.day, tidy_name(evening.name or "") or None), CellReader(STANDARD)
    stories, calendar, entries = StoryReader(STORY, names, read), Calendar([], None, None), list[Entry]()
    calendar.turn_to(evening.day or "")
    for typed in evening.rows:
        fields = {name: typed.fields.get(name, "").strip() for name in FIELDS}
        scores = read_scores((*map(str.strip, typed.points), *[""] * len(names))[: len(names)], read)
        origin = fields["origin"] or evening.origin or ""
        facts = Facts(deal=fields["deal"], sitter=fields["sitter"], origin=origin, board=fields["board"])
        role = "deal" if read.mark(fields["penalty"] or "no") in ("no", "nothing") else "penalty"
        story = stories.story(tuple(fields[name] for name in STORY))
        row = ParsedRow(0, [], role, scores, facts, story, stake=evening.stake)
        deal = Played(row, None if scores.texts else scores.cents)
        try:
            _fill_in(deal, fields, names, read, calendar)
        except Unreadable as problem:
            deal.problem = problem
        seating = seating_of(signs_of(row, deal.change, names), tuple(range(len(names))))
        entries.append(entry := entry_of(deal, seating, names, POINTS, heading, match_name(heading), rules))
        if entry.cells is not None:
            entry.cells |= {name: text for name, text in fields.items() if text}
    return judge(entries, lambda _: rules)


def _fill_in(deal: Played, fields: dict[str, str], names: tuple[str, ...], read: CellReader, times: Calendar) -> None:
    """Give a deal its time, its stake and its slip, or raise `Unreadable`."""
    row, time, stake = deal.row, fields["time"].strip("?"), fields["stake"].strip("?")
    times.turn_to("", time)
    row.played_at = parse_moment(time).isoformat() if time and not clock_in(time) else times.played_at
    row.stake = read.stake(stake) if stake else row.stake
    if stake and row.stake is None:
        raise Unreadable(tell("sheet.not_a_stake", text=quoted(stake)))
    if row.scores.texts:
        raise Unreadable(tell("sheet.not_points", text=quoted(row.scores.texts[0])))
    if fields["sitter"].strip("?") and not places_of(fields["sitter"], names):
        raise Unreadable(tell("story.not_a_name", name=quoted(fields["sitter"])))
    if deal.change and (excess := sum(deal.change)) and len(slip := places_of(fields["slip"], names)) == 1:
        deal.meant = tuple(each - excess * (place in slip) for place, each in enumerate(deal.change))
