"""Decide if each evening of a file is new, stored already, or a correction. Mere likeness only raises a question."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from rapidfuzz.distance import Indel

from pipelines.club import sheet_pages
from pipelines.club.pad_score import PadScore, drawn_tables, has_its_players
from pipelines.club.stored import StoredEvenings
from pipelines.club.versions import ENOUGH_ROWS, deal_numbers
from pipelines.ledger.model import Doubt, Evening, EveningVersion, Row, shape_of
from ulti_core.text.words import TableKey


class Effect(Enum):
    NEW = auto()
    SAME = auto()  # the stored evening's rows, and perhaps more after them
    PART = auto()  # an earlier state of the stored evening, which stays as it is
    REPLACES = auto()
    HELD = auto()


@dataclass(eq=False)
class EveningDecision:
    new: EveningVersion
    effect: Effect
    stored: list[Evening] = field(default_factory=list)  # what it continues, replaces or resembles
    doubt: Doubt | None = None
    is_answered: bool = False


Rule = Callable[[EveningVersion, Evening], EveningDecision | None]


def own_version(evening: Evening, new: EveningVersion) -> EveningVersion | None:
    """The evening's last version from a file of the same name as `new`; None if its deals have changed since."""
    file, deal_ids = new.sources[0].file, evening.current.deal_ids
    own = (old for old in reversed(evening.versions) if any(each.file == file for each in old.sources))
    return found if (found := next(own, None)) and found.deal_ids == deal_ids else None


class Decider:
    """Matches one file's evenings with the stored ones. A stored evening is "taken" once it has its match."""

    def __init__(self, stored: StoredEvenings, file: str, may_replace: bool = True) -> None:
        self._stored, self._compare, self._may_replace = stored, stored.compare, may_replace
        self._expected = stored.last_read_from(file)
        self._taken: set[int] = set()

    def decide(self, arrivals: Sequence[EveningVersion], other_than: Iterable[int] = ()) -> list[EveningDecision]:
        """A decision for each arriving evening. `other_than` are stored evenings known to be different ones."""
        told_apart, found = set(other_than), self._reopened(arrivals)
        self._taken = {each.stored[0].id for each in found.values()}
        # Apply the surest rules first, so that two sittings of one day each find their own stored evening.
        rules: list[Rule] = [self._same, self._seen_before, self._older_than_stored, self._stale, self._same_and_more]
        for rule in rules + [self._corrected] * self._may_replace:
            for new in (new for new in arrivals if new not in found):
                at_its_table = (old for old in self._free_sittings(new) if old.id not in told_apart)
                fitting = [each for old in at_its_table if not _are_two_pads(new, old) and (each := rule(new, old))]
                if len(fitting) == 1 or (fitting and rule != self._corrected):
                    found[new] = max(fitting, key=lambda each: len(each.stored[0].current.rows))
                    self._taken.add(found[new].stored[0].id)
        apart = {new: told_apart | self._other_tables(new) for new in arrivals}
        decisions = [found.get(new) or self._doubted(new, apart[new]) for new in arrivals]
        for decision in decisions:
            self._add_what_it_swallows(decision, apart[decision.new])
            self._hold_against_other_pages(decision, told_apart)
        self._hold_split_rows(decisions)
        self._hold_what_is_written_twice(decisions)
        return decisions

    def missing(self, decisions: Sequence[EveningDecision]) -> list[Evening]:
        """The evenings that an earlier file of this name had, and this one has not."""
        return self._stored.counting(sorted(self._expected - {old.id for each in decisions for old in each.stored}))

    def _reopened(self, arrivals: Sequence[EveningVersion]) -> dict[EveningVersion, EveningDecision]:
        """A pad that is ended again replaces its own evening, however much it has changed."""
        that_day = ((new, old) for new in arrivals if new.pad for old in self._stored.on(new.day))
        return {
            new: EveningDecision(new, Effect.REPLACES, [old]) for new, old in that_day if old.current.pad == new.pad
        }

    @cached_property
    def drawn(self) -> dict[TableKey, PadScore]:
        return drawn_tables(self._stored.ledger)

    def _drawn_table(self, version: EveningVersion) -> PadScore | None:
        """The tournament's table that a version is of: it has that table's date, name and players."""
        named = self.drawn.get(version.table_key) if version.name else None
        return named if named and has_its_players(self._stored, named, version) else None

    def _other_tables(self, new: EveningVersion) -> set[int]:
        """If `new` is of a tournament's table, the evenings that are proven to be of other tables."""
        if not (ours := self._drawn_table(new)):
            return set()
        table, others = self._compare.table, set[int]()
        for old in self._stored.on(new.day):
            if (theirs := self._drawn_table(old.current)) and theirs is not ours:
                # A sheet may name the wrong table, so its players must bear the name out.
                players = table(old.current.players)
                is_ours = players in (table(new.players), table(tuple(ours.heading.players)))
                if _are_two_pads(new, old) or (players == table(tuple(theirs.heading.players)) and not is_ours):
                    others.add(old.id)
        return others

    def _free_namesakes(self, new: EveningVersion) -> list[Evening]:
        """The evenings that are stored for the same table of a tournament, which can have only one score."""
        that_day = self._stored.on(new.day) if (ours := self._drawn_table(new)) else []
        return [old for old in that_day if self._drawn_table(old.current) is ours and old.id not in self._taken]

    def _free_sittings(self, new: EveningVersion) -> list[Evening]:
        free = (old for old in self._stored.on(new.day) if old.id not in self._taken)
        return [old for old in free if self._compare.may_be_one_sitting(new, old.current)]

    def _same(self, new: EveningVersion, old: Evening) -> EveningDecision | None:
        found = self._same_and_more(new, old) if len(new.rows) == len(old.current.rows) else None
        return found and (self._stale(new, old) or found)  # its stake may be an old one

    def _same_and_more(self, new: EveningVersion, old: Evening) -> EveningDecision | None:
        if new.rules != old.current.rules or not self._compare.starts_with(new.rows, old.rows):
            return None
        if own_version(old, new):
            return EveningDecision(new, Effect.SAME, [old])
        is_chance = len(old.current.rows) < min(ENOUGH_ROWS, len(new.rows))
        is_other_page = _numbers_between(new, old.current) >= 0
        stakes = zip(new.said_stakes, (row.stake for row in old.current.rows), strict=False)
        is_restaked = any(ours and theirs and ours != theirs for ours, theirs in stakes)
        return None if is_chance or is_other_page or is_restaked else EveningDecision(new, Effect.SAME, [old])

    def _seen_before(self, new: EveningVersion, old: Evening) -> EveningDecision | None:
        alike = (
            each for each in old.versions[:-1] if each.rules == new.rules and each.deal_ids != old.current.deal_ids
        )
        earlier = [each for each in alike if self._compare.say_the_same(new.rows, each.rows)]
        if not earlier or new.sources[0].digest == old.current.sources[0].digest:
            return None
        is_that_file = any(source.file == new.sources[0].file for each in earlier for source in each.sources)
        has_gone_on = not own_version(old, new) and self._compare.starts_with(old.rows, new.rows)
        if is_that_file and has_gone_on and old.current.sources[0].file:
            return EveningDecision(new, Effect.PART, [old])
        return EveningDecision(new, Effect.HELD, [old], Doubt.STALE)

    def _older_than_stored(self, new: EveningVersion, old: Evening) -> EveningDecision | None:
        """Treat `new` as an earlier state if a later version of its file was stored while it was held."""
        if not any(each.file == new.file and each.id > new.sources[0].id for each in old.current.sources):
            return None
        is_alike = self._compare.starts_with(old.rows, new.rows) or self._compare.mostly_alike(old.rows, new.rows)
        return EveningDecision(new, Effect.PART, [old]) if is_alike else None

    def _stale(self, new: EveningVersion, old: Evening) -> EveningDecision | None:
        """Hold what looks like an older copy of its file, perhaps edited since: it would undo later changes."""
        own, file = own_version(old, new), new.sources[0].file
        if own is None or any(each.digest == new.sources[0].digest for each in own.sources):
            return None
        earlier = (each for each in old.versions if each is not own and any(one.file == file for one in each.sources))
        is_stale = self._compare.mostly_alike(new.rows, own.rows) and (
            self._compare.cuts_off(new.rows, own.rows) >= ENOUGH_ROWS
            or any(self._compare.undoes(new, own, each) for each in earlier)
        )
        return EveningDecision(new, Effect.HELD, [old], Doubt.STALE) if is_stale else None

    def _corrected(self, new: EveningVersion, old: Evening) -> EveningDecision | None:
        if (own := own_version(old, new)) is None:
            return None
        is_that_file = any(each.digest == new.sources[0].digest for each in own.sources)
        if is_that_file or not own.deal_ids or self._compare.mostly_alike(new.rows, own.rows):
            return EveningDecision(new, Effect.REPLACES, [old])
        return None

    def _doubted(self, new: EveningVersion, told_apart: set[int]) -> EveningDecision:
        doubts = {
            old: self._doubt(new, old.current, found.is_reordered)
            for old, found in self._stored.twins(new, new.rows, self._expected - self._taken)
        }
        for old in self._free_sittings(new):
            if any(each.file == new.sources[0].file for version in old.versions for each in version.sources):
                doubts.setdefault(old, Doubt.REWRITE)
            elif new.day and self._begin_alike(new.rows, old.current.rows):
                doubts.setdefault(old, Doubt.OVERLAP)
        for old in self._stored.counting(self._expected - self._taken) if len(new.rows) < ENOUGH_ROWS else ():
            is_near = new.day == old.day or self._compare.at_one_table(new, old.current)
            if is_near and old.shape == shape_of(new.rows):
                doubts.setdefault(old, self._doubt(new, old.current, False))
        namesakes = self._free_namesakes(new)
        doubts |= dict.fromkeys(namesakes, Doubt.TABLE)
        pages = [page for page in self._stored.pages_beside(new) if not self._is_renumbered(new, page.current)]
        rivals = [old for old in doubts if old.id not in told_apart and old not in pages]
        if not rivals:
            return EveningDecision(new, Effect.NEW)
        if free := [old for old in rivals if old.id not in self._taken]:
            likeliest = [old for old in free if doubts[old] == Doubt.FILE]  # with its date and players too
            chosen = _enough_to_explain(new.rows, [old for old in free if old in namesakes] or likeliest or free)
            return EveningDecision(new, Effect.HELD, chosen, doubts[chosen[0]])
        return EveningDecision(new, Effect.HELD, doubt=Doubt.TWICE)

    def _doubt(self, new: EveningVersion, old: EveningVersion, is_reordered: bool) -> Doubt:
        """Choose how to word the question about two similar evenings. Names and dates affect only this wording."""
        if new.day != old.day:
            return Doubt.DATE
        if not self._compare.at_one_table(new, old):
            return Doubt.NAMES
        if not self._compare.may_be_one_sitting(new, old):
            return Doubt.MATCH
        is_alike = self._compare.mostly_alike(new.rows, old.rows) or shape_of(new.rows) == shape_of(old.rows)
        return Doubt.FILE if is_alike else Doubt.ORDER if is_reordered else Doubt.OVERLAP

    def _begin_alike(self, new: list[Row], old: list[Row]) -> bool:
        enough = any if min(len(new), len(old)) < ENOUGH_ROWS else all
        return enough(map(self._compare.rows_agree, new, old))

    def _add_what_it_swallows(self, decision: EveningDecision, told_apart: set[int]) -> None:
        """Hold an evening whose extra rows match other stored ones: a second page, or rows with a wrong date."""
        new = decision.new
        if decision.effect == Effect.PART or not decision.stored or not (fresh := _beyond(new.rows, decision.stored)):
            return
        own = decision.stored[0]
        pages = self._stored.pages_beside(new, own)
        sources = {each.id for old in decision.stored for version in old.versions for each in version.sources}
        siblings = (each.evenings for number in sources if (each := self._stored.ledger.imports.get(number)))
        known = self._taken | told_apart | {old.id for old in (*decision.stored, *pages)}
        suspects = self._expected.union(*siblings, (old.id for old in self._free_sittings(new))) - known
        within = {old for old, _ in self._stored.twins(new, fresh, suspects) if old.id not in known}
        for old in self._stored.counting(self._stored.contained_in(shape_of(fresh), suspects)):
            if self._compare.at_one_table(own.current, old.current):
                within.add(old)
        if within:
            decision.stored += _enough_to_explain(fresh, sorted(within, key=lambda old: old.id))
            decision.effect, decision.doubt = Effect.HELD, decision.doubt or Doubt.OVERLAP

    def _hold_against_other_pages(self, decision: EveningDecision, told_apart: set[int]) -> None:
        """Hold a page that contradicts another page of its sheet, or would undo a correction that stands on both."""
        if decision.effect in (Effect.HELD, Effect.PART):
            return
        new, stored, own = decision.new, self._stored, next(iter(decision.stored), None)
        if not (pages := [page for page in stored.pages_beside(new, own) if page.id not in told_apart]):
            return
        fresh = _beyond(new.rows, decision.stored)
        at_odds = [page for page in pages if sheet_pages.contradicts(stored, new, fresh, page, own)]
        if at_odds:
            decision.effect, decision.doubt = Effect.HELD, Doubt.SEAM if own else Doubt.PAGE
            decision.stored = decision.stored or at_odds
        elif own and any(is_undone for _, _, is_undone in sheet_pages.left_to_others(stored, new, own)):
            decision.effect, decision.doubt = Effect.HELD, Doubt.STALE

    def _hold_split_rows(self, decisions: list[EveningDecision]) -> None:
        """Also hold a short new evening whose rows were split off a held one, as by a corrected date."""
        short = [each for each in decisions if each.effect == Effect.NEW and len(each.new.rows) < 2 * ENOUGH_ROWS]
        for held in [each for each in decisions if each.effect == Effect.HELD] if short else ():
            for old in held.stored:
                left = shape_of(_without(old.current.rows, held.new.rows))
                for decision in (each for each in short if each.effect == Effect.NEW):
                    shape = shape_of(decision.new.rows)
                    if shape and shape in left and self._compare.at_one_table(decision.new, held.new):
                        decision.effect, decision.stored, decision.doubt = Effect.HELD, [old], held.doubt

    def _hold_what_is_written_twice(self, decisions: list[EveningDecision]) -> None:
        above: dict[object, list[EveningVersion]] = {}
        for decision in decisions:
            new = decision.new
            others = above.setdefault((new.day, self._compare.table(new.players)), [])
            if decision.effect == Effect.NEW and len(new.rows) >= ENOUGH_ROWS:
                shape = shape_of(new.rows) if others else ""
                alike = (each for each in others[-50:] if Indel.normalized_similarity(shape, shape_of(each.rows)) > 0.5)
                if any(self._is_copy(new, other) for other in alike):
                    decision.effect, decision.doubt = Effect.HELD, Doubt.TWICE
            others.append(new)

    def _is_renumbered(self, new: EveningVersion, page: EveningVersion) -> bool:
        """Whether what seems to be another page may be the same deals under other numbers."""
        table = self._drawn_table(new) or self._drawn_table(page)
        if table and max(deal_numbers(new) + deal_numbers(page)) > table.deals_due:
            return True
        shorter, longer = sorted((new.rows, page.rows), key=len)
        repeats, is_enough = self._compare.starts_with(longer, shorter), len(shorter) >= ENOUGH_ROWS
        if (between := _numbers_between(new, page)) > 0:
            return repeats or (is_enough and self._is_copy(new, page))
        return between == 0 and repeats and is_enough

    def _is_copy(self, new: EveningVersion, other: EveningVersion) -> bool:
        alike = self._compare.mostly_alike
        return alike(new.rows, other.rows) and alike(other.rows, new.rows)


def _numbers_between(one: EveningVersion, other: EveningVersion) -> int:
    """How many deal numbers lie between those of two versions. It is negative if they overlap, or one has none."""
    first, second = sorted(map(deal_numbers, (one, other)))
    return min(second) - max(first) - 1 if first else -1


def _are_two_pads(new: EveningVersion, old: Evening) -> bool:
    return bool(new.pad) and any(each.pad not in (None, new.pad) for each in old.versions)


def _without(rows: list[Row], others: list[Row]) -> list[Row]:
    """The rows whose payments the others do not have, in this order or, if that leaves many, in any."""
    rows, theirs = [row for row in rows if row.played], shape_of(others)
    ours = shape_of(rows)
    if ours.startswith(theirs) or ours.endswith(theirs):
        return rows[len(theirs) :] if ours.startswith(theirs) else rows[: len(ours) - len(theirs)]
    in_order = [rows[step.src_pos] for step in Indel.editops(ours, theirs) if step.tag == "delete"]
    left, in_any = list(theirs), []
    for letter, row in zip(ours, rows, strict=True) if len(in_order) > ENOUGH_ROWS and len(ours) < 1000 else ():
        left.remove(letter) if letter in left else in_any.append(row)
    return in_any if len(left) < ENOUGH_ROWS and len(left) < len(theirs) else in_order


def _beyond(rows: list[Row], evenings: Iterable[Evening]) -> list[Row]:
    for old in evenings:
        rows = _without(rows, old.current.rows)
    return rows


def _enough_to_explain(rows: list[Row], evenings: list[Evening]) -> list[Evening]:
    """The most similar evening, and any that match the rows left over. Few, since "replace" replaces them all."""
    shape = shape_of(rows)
    first, *others = sorted(evenings, key=lambda old: -Indel.normalized_similarity(shape, old.shape or ""))
    chosen = [first]
    for old in others:
        left = _beyond(rows, chosen)
        if left and 4 * len(_without(old.current.rows, left)) <= len(old.current.rows):
            chosen.append(old)
    return chosen
