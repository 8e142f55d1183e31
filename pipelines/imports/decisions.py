"""What each evening of a file is to the stored ones. Resemblance may raise a question, but never merges or deletes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from pipelines.imports import resemblance as alike
from pipelines.imports.book import Book
from pipelines.imports.evenings import Answer, Doubt, Evening, Version
from pipelines.imports.resemblance import ENOUGH_ROWS, LONG_RUN

_ENOUGH_UNDATED = 5  # rows in a row, since a season without dates has room for many chances


class Effect(Enum):
    NEW = auto()
    SAME = auto()  # as the stored evening, and perhaps more
    PART = auto()  # a file that was read before, of an evening that has since gone on in another
    REPLACES = auto()
    HELD = auto()


@dataclass
class Decision:
    new: Version
    effect: Effect
    stored: list[Evening] = field(default_factory=list)  # what it continues, replaces or resembles
    doubt: Doubt | None = None
    is_answered: bool = False


Rule = Callable[[Version, Evening], Decision | None]


def _same_and_more(new: Version, old: Evening) -> Decision | None:
    own = old.as_in(new.file)
    if not alike.starts_with(new, own or old.richest, to_the_letter=own is not None):
        return None
    by_chance = not own and not new.heading.day and len(old.current.rows) < min(ENOUGH_ROWS, len(new.rows))
    return None if by_chance else Decision(new, Effect.SAME, [old])


def _same(new: Version, old: Evening) -> Decision | None:
    return _same_and_more(new, old) if len(new.rows) == len(old.current.rows) else None


def _seen_before(new: Version, old: Evening) -> Decision | None:
    earlier = [each for each in old.versions if each not in old.equals and alike.says_the_same(new, each)]
    if not earlier or alike.says_the_same(new, old.richest):
        return None
    if not old.as_in(new.file) and any(each.file == new.file for each in earlier):
        has_gone_on = any(each.deal_ids <= old.current.deal_ids for each in earlier)
        if has_gone_on and alike.starts_with(old.richest, new) and old.current.heading.source != "grid":
            return Decision(new, Effect.PART, [old])
    return Decision(new, Effect.HELD, [old], Doubt.STALE)


def _corrected(new: Version, old: Evening) -> Decision | None:
    own = old.as_in(new.file)
    if own and (own.heading.digest == new.heading.digest or not own.deal_ids or alike.mostly_alike(new, own)):
        return Decision(new, Effect.REPLACES, [old])
    return None


class Decider:
    """For one file. A stored evening is `taken` once one of the file's is known to be it."""

    def __init__(self, book: Book, file: str, answer: Answer | None) -> None:
        self._book, self._answer = book, answer
        self._expected = dict.fromkeys(book.last_read_from(file))
        self._taken: set[Evening] = set()

    def decide(self, arrivals: Sequence[Version]) -> list[Decision]:
        self._book.fetch_around(arrivals)
        arrivals = [self._in_points(new) for new in arrivals]
        found = {new: Decision(new, Effect.HELD, doubt=Doubt.STAKE) for new in arrivals if new.heading.possible_stake}
        # The surest first, so that two sittings of one day each find their own.
        rules: list[Rule] = [_same, _seen_before, _same_and_more]
        for rule in rules if self._answer == Answer.KEEP_BOTH else [*rules, _corrected]:
            for new in (new for new in arrivals if new not in found):
                fitting = [each for old in self._at_its_table(new) if (each := rule(new, old))]
                if len(fitting) == 1 or (fitting and rule is not _corrected):
                    found[new] = max(fitting, key=lambda each: len(each.stored[0].current.rows))
                    self._taken.update(found[new].stored)
        self._expected = {old: None for old in self._expected if old not in self._taken}
        by_day: dict[str | None, list[Version]] = {}
        for new in arrivals:
            decision = self._with_what_it_holds(found.get(new) or self._doubted(new))
            others = by_day.setdefault(new.heading.day, [])
            if decision.effect == Effect.NEW and any(_is_written_twice(new, other) for other in others):
                decision = Decision(new, Effect.HELD, doubt=Doubt.TWICE)
            found[new] = decision
            others.append(new)
        return self._answered([found[new] for new in arrivals])

    def decide_held(self, new: Version, rivals: Sequence[int], doubt: Doubt | None) -> Decision:
        """For an evening that the user has been asked about, and may have been shown beside these rivals."""
        if doubt == Doubt.STAKE:
            return self.decide([new])[0]
        if new.heading.source != "grid" and (
            same := [each for old in self._at_its_table(new) if (each := _same(new, old))]
        ):
            return same[0]  # it has come in another file since
        stored = [old for each in rivals for old in self._book.fetch([each])]
        return self._answered([Decision(new, Effect.HELD, stored, doubt)])[0]

    def missing(self, decisions: Sequence[Decision]) -> list[Evening]:
        """The evenings that an earlier file of this name had, and this one has not."""
        met = {old for decision in decisions for old in decision.stored}
        return [old for old in self._expected if old not in met and old not in self._taken]

    def _at_its_table(self, new: Version) -> list[Evening]:
        return self._free_at_its_table(new, self._book.on(new.heading.day))

    def _free_at_its_table(self, new: Version, evenings: Iterable[Evening]) -> list[Evening]:
        free = (old for old in evenings if old not in self._taken)
        return [old for old in free if alike.at_one_table(new, old.current) and alike.are_one_match(new, old.current)]

    def _in_points(self, new: Version) -> Version:
        """Whether cells are money is asked once: a stored version of the evening remembers the answer."""
        for old in self._at_its_table(new) if new.heading.possible_stake else ():
            for stake in (1, old.current.heading.stake or new.heading.possible_stake or 1):
                if (scaled := new.at_stake(stake)) and alike.mostly_alike(scaled, old.current):
                    return scaled
        return new

    def _doubted(self, new: Version) -> Decision:
        if doubts := list(self._doubts(new)):
            old, doubt = min(doubts, key=lambda each: alike.distance(new, each[0].current))
            return Decision(new, Effect.HELD, [old], doubt)
        return Decision(new, Effect.NEW)

    def _doubts(self, new: Version) -> Iterator[tuple[Evening, Doubt]]:
        neighbours, runs = self._at_its_table(new), alike.Runs(new.payments)
        for old in neighbours:
            if doubt := _doubt_at_one_table(new, runs, old):
                yield old, doubt
        for old in dict.fromkeys([*self._book.shaped_like(new), *self._expected]):
            is_elsewhere = old not in self._taken and old not in neighbours
            if is_elsewhere and (doubt := _doubt_elsewhere(new, old.current, old in self._expected)):
                yield old, doubt
        for old in self._perhaps_on_its_day(new):
            least = ENOUGH_ROWS if old in self._expected else _ENOUGH_UNDATED
            if old not in neighbours and runs.meet(old.current, min(max(len(new.rows), least), LONG_RUN)):
                yield old, Doubt.OVERLAP

    def _perhaps_on_its_day(self, new: Version) -> list[Evening]:
        """At its table, and of its date, or of none, or with a date that this file may have put right."""
        others = self._book.on(new.heading.day, None) if new.heading.day else self._book.every()
        return self._free_at_its_table(new, dict.fromkeys([*others, *self._expected]))

    def _with_what_it_holds(self, decision: Decision) -> Decision:
        """Its new rows may be whole stored evenings: a second page, or rows that had a wrong date."""
        new = decision.new
        if decision.effect == Effect.PART or decision.doubt == Doubt.STAKE:
            return decision
        has_grown = decision.effect in (Effect.SAME, Effect.REPLACES)
        fresh = alike.added_payments(new, decision.stored[0].current) if has_grown else new.payments
        runs, within = alike.Runs(fresh), []
        for old in self._perhaps_on_its_day(new) if fresh else ():
            # A short evening shows up anywhere, so it counts only beside one that has grown.
            is_near = old in self._expected or (new.heading.day and old.current.heading.day)
            least, rows = (1 if has_grown else ENOUGH_ROWS) if is_near else _ENOUGH_UNDATED, len(old.current.rows)
            if old not in decision.stored and rows >= least and runs.meet(old.current, min(rows, LONG_RUN)):
                within.append(old)
        if not within:
            return decision
        return Decision(new, Effect.HELD, decision.stored + within, decision.doubt or Doubt.OVERLAP)

    def _answered(self, decisions: list[Decision]) -> list[Decision]:
        replaced: set[Evening] = set()
        for decision in decisions:
            if decision.effect != Effect.HELD or decision.doubt == Doubt.STAKE or self._answer is None:
                continue
            if self._answer == Answer.REPLACE and decision.doubt == Doubt.TWICE:
                continue
            if self._answer == Answer.KEEP_BOTH:
                self._taken.update(decision.stored)
            # What was one evening may now be two, of which only the first takes its place.
            decision.stored = [old for old in decision.stored if self._answer == Answer.REPLACE and old not in replaced]
            decision.effect, decision.doubt = Effect.REPLACES if decision.stored else Effect.NEW, None
            decision.is_answered = True
            replaced.update(decision.stored)
        return decisions


def _is_written_twice(new: Version, other: Version) -> bool:
    is_long = len(new.rows) >= ENOUGH_ROWS
    return is_long and alike.at_one_table(new, other) and alike.mostly_alike(new, other, may_go_on=False)


def _doubt_at_one_table(new: Version, runs: alike.Runs, evening: Evening) -> Doubt | None:
    old, is_dated = evening.current, bool(new.heading.day)
    shorter = min(len(new.rows), len(old.rows))
    if alike.mostly_alike(new, old):
        return Doubt.FILE
    if alike.reordered(new, old, 0.75 if is_dated else 0.9):
        return Doubt.ORDER
    if any(version.file == new.file for version in evening.versions):
        return Doubt.REWRITE
    if new.payments[:shorter] == old.payments[:shorter] or (is_dated and alike.meet_at_a_seam(new, old)):
        return Doubt.OVERLAP
    run = min(max(shorter, 2), 4) if is_dated else min(max(shorter, _ENOUGH_UNDATED), LONG_RUN)
    return Doubt.OVERLAP if runs.meet(old, run) else None


def _doubt_elsewhere(new: Version, old: Version, has_left_the_file: bool) -> Doubt | None:
    """Under another date, other names or another match's name."""
    same_day = new.heading.day == old.heading.day
    if not (alike.may_be_one_table(new, old) or (has_left_the_file and same_day)):
        return None
    if min(len(new.rows), len(old.rows)) < ENOUGH_ROWS and not (has_left_the_file or (same_day and new.heading.day)):
        return None
    if not (alike.mostly_alike(new, old, has_left_the_file) or (has_left_the_file and alike.reordered(new, old, 1))):
        return None
    return Doubt.DATE if not same_day else Doubt.MATCH if alike.at_one_table(new, old) else Doubt.NAMES
