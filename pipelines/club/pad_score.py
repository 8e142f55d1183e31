"""A score pad's deals as the ledger keeps them, and the stored evenings that may count in their place."""

import time
from collections.abc import Iterable
from typing import Literal, NamedTuple

import msgspec

from pipelines.club.stored import StoredEvenings
from pipelines.club.versions import deal_numbers
from pipelines.lake.manifests import StoredRules
from pipelines.lake.rule_sets import from_stored
from pipelines.ledger.file import Ledger
from pipelines.ledger.model import Evening, EveningVersion, evening_label
from pipelines.ledger.tables import Documents
from ulti_core.records.sheets import TypedEvening, TypedRow
from ulti_core.rules import RuleSet
from ulti_core.text.languages import Message
from ulti_core.text.words import TableKey, table_key

Status = Literal["open", "discarded", "stored"]


class PadAction(NamedTuple):
    id: str
    table: str
    version: int
    screen: str = ""  # the sender's id; blank if it cannot be recognised again


class PadScore(msgspec.Struct):
    id: str
    stored_rules: StoredRules  # a full copy, since the rules' file may change during the evening
    heading: TypedEvening  # its rows are all the deals that were ever added. A deal is known by its place there
    removed: set[int] = set()
    status: Status = "open"
    source: int | None = None  # the import that it has become
    done: list[str] = []  # the ids of the actions so far
    deeds: dict[str, tuple[str, bool]] = {}  # by those ids: the screen, and whether it added a deal
    mended: dict[int, tuple[int, str]] = {}  # by a deal's place: the version and the screen of its last change
    deals_due: int = 0  # in a tournament's round
    boards: list[int] = []  # and their numbers, if every table plays the same cards
    changed: float = msgspec.field(default_factory=time.time)

    @property
    def version(self) -> int:
        return len(self.done)

    @property
    def rules(self) -> RuleSet:
        return from_stored(self.stored_rules)

    @property
    def deals(self) -> dict[int, TypedRow]:
        """The deals that have not been removed, by their places."""
        return {place: row for place, row in enumerate(self.heading.rows) if place not in self.removed}

    @property
    def evening(self) -> TypedEvening:
        """Its deals, numbered as the pad shows them, so that a paper sheet can go on from them."""
        rows = [
            msgspec.structs.replace(row, fields=row.fields | {"deal": str(number)})
            for number, row in enumerate(self.deals.values(), 1)
        ]
        return msgspec.structs.replace(self.heading, rows=rows)

    @property
    def may_be_discarded(self) -> bool:
        """Whether it is neither in the league yet nor part of a tournament."""
        return not (self.source or self.deals_due)

    @property
    def label(self) -> Message:
        return evening_label(tuple(self.heading.players), self.heading.day, self.heading.name)

    @property
    def table_key(self) -> TableKey:
        return table_key(self.heading.day, self.heading.name)

    def is_overtaken(self, action: PadAction, only_by_deals: bool = False) -> bool:
        later = (self.deeds.get(each, ("", True)) for each in self.done[action.version :])
        by_others = [adds for screen, adds in later if not screen or screen != action.screen]
        return action.version > self.version or (any(by_others) if only_by_deals else bool(by_others))

    def is_mended_elsewhere(self, action: PadAction, number: int) -> bool:
        version, screen = self.mended.get(number, (0, ""))
        return action.version > self.version or (version > action.version and not (screen and screen == action.screen))


def scores_in(ledger: Ledger) -> Documents[PadScore]:
    return Documents(ledger.connection, "scores", PadScore)


def as_shown(ledger: Ledger, table: str) -> PadScore | None:
    """A table's score, which has ended if it is empty because the table was kept on paper."""
    if (score := scores_in(ledger).get(table)) and not score.deals and in_its_place(ledger, score):
        score.status = "stored"
    return score


def drawn_tables(ledger: Ledger) -> dict[TableKey, PadScore]:
    """The score of every table of every tournament."""
    return {each.table_key: each for each in scores_in(ledger).where() if each.deals_due}


def has_its_players(stored: StoredEvenings, score: PadScore, version: EveningVersion) -> bool:
    """Whether two or more of a version's players are at a score's table. The third may be misspelt."""
    return len(stored.compare.table(tuple(score.heading.players)) & stored.compare.table(version.players)) >= 2


def has_other_players(stored: StoredEvenings, score: PadScore, players: Iterable[str]) -> bool:
    return not stored.compare.table(tuple(players)) <= stored.compare.table(tuple(score.heading.players))


def on_paper(ledger: Ledger, score: PadScore) -> list[Evening]:
    """The stored evenings with the date, name and players of a score whose own deals are not stored."""
    if not score.heading.name or ((source := ledger.imports.get(score.source)) and source.evenings):
        return []
    stored = StoredEvenings(ledger)
    named = [each for each in stored.on(score.heading.day) if each.current.table_key == score.table_key]
    return [each for each in named if has_its_players(stored, score, each.current)]


def _wholly_on_paper(ledger: Ledger, score: PadScore) -> list[Evening]:
    """As `on_paper`, but none if the sheet begins in the middle of a round, whose first deals the pad may yet get."""
    sheets = on_paper(ledger, score)
    first = min((min(deal_numbers(each.current), default=1) for each in sheets), default=1)
    return [] if 1 < first <= score.deals_due else sheets


def in_its_place(ledger: Ledger, score: PadScore) -> list[Evening] | None:
    """The stored evenings that count instead of a score's own deals, or None if those count.

    They are the organiser's corrections of it, the sheets that were preferred to it, its own evening with the pages
    that go on from it, or the sheet of a tournament table that was kept on paper.
    """
    if not (source := ledger.imports.get(score.source)):
        return None if score.deals else _wholly_on_paper(ledger, score) or None
    stored = StoredEvenings(ledger)
    if own := next(filter(None, map(stored.get, source.evenings)), None):
        if own.is_in_force and score.status == "stored" and (pages := stored.counting(sorted(own.pages))):
            return [own, *pages]
        if own.is_in_force:
            return None if any(each.id == source.id for each in own.current.sources) else [own]
        later = {number for each in map(ledger.imports.get, own.replaced_by) if each for number in each.evenings}
        return [each for each in stored.counting(sorted(later)) if own.id in each.absorbed]
    closed = ledger.questions.where("source = ? AND closed_by IS NOT NULL", source.id)
    if not closed:
        return None
    return [each for each in stored.counting(closed[0].rivals) if has_its_players(stored, score, each.current)]
