"""Carry out the decisions about a file's evenings: store their versions, or put the questions."""

from collections.abc import Sequence
from datetime import date, timedelta

from pipelines.club import sheet_pages
from pipelines.club.decisions import Effect, EveningDecision, own_version
from pipelines.club.runs import Resolution, Run
from pipelines.club.stored import StoredEvenings
from pipelines.club.versions import deal_numbers
from pipelines.lake.words import tell
from pipelines.ledger.model import Doubt, Evening, EveningVersion, Question, Row, payment_letter

_OF_PAGES = (Doubt.PAGE, Doubt.SEAM)


class EveningWriter:
    """Applies one run's decisions. It collects the evenings in `changed`, for the caller to save."""

    def __init__(self, stored: StoredEvenings, run: Run) -> None:
        self._stored, self._ledger, self._compare, self._run = stored, stored.ledger, stored.compare, run
        self.changed: dict[int, Evening] = {}
        self.accepted: list[tuple[Evening, Row]] = []  # rows that are new deals, or tell more of stored ones
        self._named_matches: dict[tuple[str, str], int] = {}  # within one file, one name is one match
        self._questions = self._ledger.questions.where("closed_by IS NULL")
        self._left_out = [each for each in self._ledger.questions.each("closed_by = source") if each.is_left_out]

    def write(self, decisions: Sequence[EveningDecision]) -> None:
        counted = [each for each in decisions if each.effect != Effect.HELD]
        for group in _sharing_rivals([each for each in decisions if each.effect == Effect.HELD]):
            self._close_questions(group)
            counted += self._answered(group)
        for decision in counted:
            self._close_questions([decision])
            if decision.stored:
                self._remember_match(decision.new, decision.stored[0].match_id)
        for decision in counted:
            self._store(decision)

    def keep_in_doubt(self, decision: EveningDecision) -> None:
        """Hold a seemingly new evening that was asked about before, even if it would raise no question today.

        Renumbering its deals, so that they go on from the stored ones, answers the question.
        """
        if decision.effect != Effect.NEW or decision.is_answered or decision.doubt:
            return
        new = decision.new
        for question in self._questions + self._left_out:
            asked = [deal_numbers(held) for held in question.versions if self._settles(new, held)]
            if asked and (rivals := self._stored.counting(question.rivals)):
                goes_on = deal_numbers(new) not in asked and any(
                    each in rivals for each in self._stored.pages_beside(new)
                )
                if not goes_on:
                    decision.effect, decision.stored, decision.doubt = Effect.HELD, rivals, Doubt(question.doubt)

    def _answered(self, group: list[EveningDecision]) -> list[EveningDecision]:
        """Apply the run's answer to doubtful evenings, giving new decisions. Without one, hold them and give none."""
        rivals = list(dict.fromkeys(old for each in group for old in each.stored))
        if self._run.answer == Resolution.KEEP_BOTH:
            return [EveningDecision(each.new, Effect.NEW, is_answered=True) for each in group]
        if rivals and self._run.answer == Resolution.REPLACE:
            return replacing([each.new for each in group], rivals, group[0].doubt)
        self._hold([each.new for each in group], [old.id for old in rivals], group[0].doubt or Doubt.FILE)
        return []

    def _hold(self, versions: list[EveningVersion], rivals: list[int], doubt: Doubt) -> None:
        source = self._run.source
        for earlier in self._left_out:
            if earlier.rivals == rivals and self._are_those_of(versions, earlier):
                self._run.note(tell("note.left_out", evening=versions[0].label))
                return
        asked = self._ledger.questions.where("source = ?", source.id)
        number = next((each.number for each in asked if self._are_those_of(versions, each)), 0)
        rows = sum(len(each.rows) for each in versions)
        question = Question(
            source=source.id, number=number, file=source.file, doubt=doubt, rows=rows, versions=versions, rivals=rivals
        )
        question.last_evening = self._ledger.state.counters.get("evening", 0)
        self._run.ask(self._ledger, question)

    def _are_those_of(self, versions: list[EveningVersion], question: Question) -> bool:
        return len(versions) == len(question.versions) and all(
            self._compare.may_be_one_sitting(new, held) and self._compare.say_the_same(new.rows, held.rows)
            for new, held in zip(versions, question.versions, strict=True)
        )

    def _close_questions(self, decisions: list[EveningDecision]) -> None:
        """Close the questions whose held evenings have all arrived again, in the same or a later version."""
        for question in self._questions:
            # A stale version does not count as a later one, however late it is imported.
            later = [each.new for each in decisions if each.doubt != Doubt.STALE or question.doubt == Doubt.STALE]
            question.versions = [
                held for held in question.versions if not any(self._settles(new, held) for new in later)
            ]
            if (
                question.closed_by is None
                and question.doubt not in (Doubt.CARDS, Doubt.LOGGED)
                and not (question.versions or question.unread)
            ):
                question.closed_by = self._run.source.id
                close_question(self._stored, question.id, self._run.source.id)

    def _settles(self, new: EveningVersion, held: EveningVersion) -> bool:
        if not self._compare.may_be_one_sitting(new, held):
            return False
        is_that_file = new.file == held.file
        if is_that_file and (new.sources[0].digest, new.rows[0].line) == (held.sources[0].digest, held.rows[0].line):
            return True
        if held.sources[0].id == new.sources[0].id:
            return False
        is_later = is_that_file and new.sources[0].id > held.sources[0].id
        return self._compare.starts_with(new.rows, held.rows) or (
            is_later and self._compare.mostly_alike(new.rows, held.rows)
        )

    def _store(self, decision: EveningDecision) -> None:
        new, run = decision.new, self._run
        run.counts["rejected"] += sum(not row.played for row in new.rows)
        evening = decision.stored[0] if decision.stored else self._new_evening(decision)
        self.changed[evening.id] = evening
        run.source.evenings.add(evening.id)
        if decision.effect == Effect.PART:
            self._store_earlier(evening, new)
            return
        before = {row.id: row for old in decision.stored for row in old.rows if row.played}
        with_cards = {number for old in decision.stored for number in old.hidden}
        for row, page, _ in sheet_pages.left_to_others(self._stored, new, evening) if evening.ties else ():
            run.note(tell("note.on_other_page", number=row.number, file=page.file, row=str(row)))
        pairs = self._carry_over(decision) if decision.stored else []
        self._number_rows(evening, new, before)
        evening.ties |= {row.id: evening.ties[old.id] for row, old in pairs if old.id in evening.ties}
        if gone := len(before.keys() - new.deal_ids - with_cards):
            run.counts["replaced"] += gone
            run.matches.append(evening.match_id)
            run.note(tell("note.replaced", evening=new.label, gone=gone, run=run.source.run_id))
        if evening.versions and _is_identical(new, evening.current) and not decision.stored[1:]:
            _add_source(evening.current, new)
        else:
            self._ledger.change_page(evening.page, max(0, len(new.rows) - len(before)) if evening.versions else 0)
            evening.versions.append(new)
        self._absorb(evening, decision.stored[1:])
        sheet_pages.bind(self._stored, evening, new.deal_ids - before.keys(), decision.doubt in _OF_PAGES)
        self._note_loose_pages(evening)
        self._remember_match(new, evening.match_id)

    def _note_loose_pages(self, evening: Evening) -> None:
        if any(pages[1:] for pages in self._stored.possible_pages(evening.current, evening)):
            self._run.note(tell("note.whose_page", evening=evening.current.label))
        for page in (each for each in self._stored.counting(evening.pages) if each.day != evening.day):
            self._run.note(tell("note.page_date", evening=evening.current.label, file=page.file, day=page.day))

    def _store_earlier(self, evening: Evening, new: EveningVersion) -> None:
        """Store `new` as an earlier version of the evening, which counts only if the later ones are forgotten."""
        if same := [old for old in evening.versions if self._compare.say_the_same(new.rows, old.rows)]:
            _add_source(same[-1], new)
            return
        for row in (row for row in new.rows if row.played):
            row.id = self._ledger.take_number("deal")
        evening.versions.insert(0, new)

    def _number_rows(self, evening: Evening, new: EveningVersion, before: dict[int, Row]) -> None:
        hidden = evening.hidden
        for row in new.rows:
            if row.played and not row.id:
                row.id = self._ledger.take_number("deal")
                self.accepted.append((evening, row))
            elif row.id in before and row.detail > before[row.id].detail and row.id not in hidden:
                self.accepted.append((evening, row))
                self._run.counts["replaced"] += 1

    def _carry_over(self, decision: EveningDecision) -> list[tuple[Row, Row]]:
        """Pair the new rows with the stored ones that they replace, and hand on their ids, logged deals and stakes."""
        new, evening, compare = decision.new, decision.stored[0], self._compare
        old_rows, is_typed = [row for old in decision.stored for row in old.rows], not new.sources[0].file
        is_comparable = (new.day, new.rules) == (evening.day, evening.current.rules)
        for other in decision.stored[1:]:
            evening.cards |= other.cards
            evening.doubted |= other.doubted
            evening.apart |= other.apart
            evening.ties |= other.ties
        is_renamed = compare.table(new.players) != compare.table(evening.current.players)
        pairs = list(compare.aligned(new.rows, old_rows))
        for row, old in pairs:
            is_same = compare.claim(row) == compare.claim(old) if is_typed else compare.rows_agree(row, old)
            if is_same and is_comparable:
                row.id = old.id
            elif old.id in evening.cards and (
                payment_letter(row) == payment_letter(old) if is_renamed else compare.paid(row) == compare.paid(old)
            ):  # under another date or name, it is still the deal whose cards are stored
                row.id = self._ledger.take_number("deal")
                evening.cards[row.id] = evening.cards[old.id]
        if evening.cards and (new.day != evening.day or is_renamed):
            self._run.note(tell("note.cards_stay", evening=new.label))
        if not is_typed and _says_nothing_new_of_stakes(new, evening, pairs):
            stakes, stake = {id(row): old.stake for row, old in pairs}, pairs[0][1].stake
            for row in new.rows:
                row.stake = stake = stakes.get(id(row), stake)
            if new.said_stakes and set(new.said_stakes) != {row.stake for row in new.rows}:
                self._run.note(tell("note.stake_kept", evening=new.label, stake=_stakes_of(new)))
        if any(row.stake != old.stake for row, old in pairs):
            self._run.note(tell("note.stake", evening=new.label, stake=_stakes_of(new)))
            self._run.matches.append(evening.match_id)
        return pairs

    def _absorb(self, evening: Evening, others: list[Evening]) -> None:
        """Mark as replaced `others` and all that earlier versions absorbed, so forgetting one version revives none."""
        evening.absorbed.update(*({old.id, *old.absorbed} for old in others))
        for old in filter(None, map(self._stored.get, evening.absorbed - {evening.id})):
            if old.replaced_by or old in others:
                old.replaced_by.add(self._run.source.id)
                self._run.source.evenings.add(old.id)
                self.changed[old.id] = old
                self._ledger.change_page(old.page)

    def _new_evening(self, decision: EveningDecision) -> Evening:
        """Create an evening. It starts a new match, unless its name continues another's."""
        new, number = decision.new, self._ledger.take_number("evening")
        evening = Evening(id=number, page=self._ledger.page_for(len(new.rows)), match_id=0, sitting=number)
        near = [] if decision.is_answered or not new.day else self._around(new.day)
        evening.not_pages = {old.id for old in self._stored.on(new.day) if decision.is_answered and new.day}
        first = next((old for old in near if self._is_same_match(new, old.current)), None)
        evening.match_id = self._named_matches.get((new.population, new.name or "")) or (first.match_id if first else 0)
        if not evening.match_id:  # the id of its first deal
            counters = self._ledger.state.counters
            evening.match_id = counters.get("deal", 0) + 1 if new.deal_ids else self._ledger.take_number("deal")
        self._stored.add(evening, new.day)
        return evening

    def _around(self, day: str) -> list[Evening]:
        days = ((date.fromisoformat(day) + timedelta(step)).isoformat() for step in (0, -1, 1))
        return [old for each in days for old in self._stored.on(each)]

    def _is_same_match(self, new: EveningVersion, old: EveningVersion) -> bool:
        if not new.name or (new.name, new.population) != (old.name, old.population):
            return False
        return len(self._compare.table(new.players) & self._compare.table(old.players)) >= 2

    def _remember_match(self, version: EveningVersion, match_id: int) -> None:
        if version.name and version.day:
            self._named_matches.setdefault((version.population, version.name), match_id)


def replacing(
    versions: list[EveningVersion], rivals: list[Evening], doubt: Doubt | None = None
) -> list[EveningDecision]:
    """Decisions by which the first version replaces the rivals. Any others, split off from it, are new evenings."""
    if doubt == Doubt.PAGE:  # a page replaces only the deals that it shares, which it does by being the later
        return [EveningDecision(each, Effect.NEW, doubt=Doubt.PAGE) for each in versions]
    first, *others = versions
    return [EveningDecision(first, Effect.REPLACES, rivals, doubt)] + [
        EveningDecision(each, Effect.NEW, is_answered=True) for each in others
    ]


def close_question(stored: StoredEvenings, number: int, by: int) -> None:
    if question := stored.ledger.questions.get(number):
        question.closed_by, question.logged = by, []
        stored.ledger.questions.put(question)
        stored.ledger.change_import(question.source)


def _sharing_rivals(held: list[EveningDecision]) -> list[list[EveningDecision]]:
    """Group held evenings that resemble the same stored ones. Each group is one question, with one answer."""
    groups: list[list[EveningDecision]] = []
    by_rival: dict[int, list[EveningDecision]] = {}
    for decision in held:
        group = [decision]
        for other in {id(found): found for old in decision.stored if (found := by_rival.get(old.id))}.values():
            group[:0], other[:] = other, []
        by_rival |= {old.id: group for each in group for old in each.stored}
        groups.append(group)
    return [group for group in groups if group]


def _says_nothing_new_of_stakes(new: EveningVersion, evening: Evening, pairs: list[tuple[Row, Row]]) -> bool:
    """Whether a file gives no stake, or the same as last time. Any stake that was set since is then kept."""
    if not any(payment_letter(row) == payment_letter(old) for row, old in pairs):
        return False  # its cells were read in another unit
    own = own_version(evening, new)
    said = own.said_stakes if own else []
    return not new.said_stakes or (set(new.said_stakes) == set(said) and new.said_stakes[: len(said)] == said)


def _stakes_of(version: EveningVersion) -> str:
    return " → ".join(dict.fromkeys(f"{(row.stake or 0):f}" for row in version.rows if row.played))


def _is_identical(new: EveningVersion, old: EveningVersion) -> bool:
    return all(
        getattr(new, name) == getattr(old, name) for name in EveningVersion.__struct_fields__ if name != "sources"
    )


def _add_source(version: EveningVersion, new: EveningVersion) -> None:
    version.sources += [each for each in new.sources if each not in version.sources]
