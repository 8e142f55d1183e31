"""Pair the rows of score sheets with the same deals in logs. The logged deal, which has the cards, then counts.

A row that may or may not be one of the logged deals is held, whichever of the two was imported first.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise

from pipelines.club import pairing
from pipelines.club.pairing import Pair
from pipelines.club.runs import Resolution, Run
from pipelines.club.sittings import sittings_near
from pipelines.club.stored import StoredEvenings
from pipelines.club.versions import ENOUGH_ROWS
from pipelines.lake.words import tell
from pipelines.ledger.model import Doubt, Evening, EveningVersion, Question, Row, own_deals, payment_letter
from pipelines.statistics.queries import Ask


class CardLinks:
    """Pairs sheet rows with the logged deals of the query `deals`. `run.answer` settles doubts about its own file."""

    def __init__(self, stored: StoredEvenings, ask: Ask, deals: str, run: Run | None = None) -> None:
        self._stored, self._compare, self._ask, self._deals, self._run = stored, stored.compare, ask, deals, run
        self.linked: list[Pair] = []
        self._doubted: dict[Evening, list[tuple[Row, Row, str]]] = defaultdict(list)
        self._owners: dict[int, Evening] = {}  # for a logged deal's id, the evening that it is paired in
        self._likely: dict[int, tuple[Evening, int]] = {}  # and the held row at its table that it may be

    def link(self, evenings: list[Evening]) -> None:
        """Pair these evenings' rows again, ask about the doubtful ones, and save the changes."""
        stored, ledger = self._stored, self._stored.ledger
        others = filter(None, (stored.get(number) for (number,) in ledger.evenings.select("id", "has_cards")))
        before = {each: (dict(each.cards), set(each.doubted), dict(each.beside)) for each in (*evenings, *others)}
        for evening in evenings:
            shown = {row.id for row in evening.rows} - evening.repeated
            evening.cards, evening.doubted = {row: deal for row, deal in evening.cards.items() if row in shown}, set()
            evening.beside = {}
        self._owners = {deal: each for each in before if each.is_in_force for deal in each.cards.values()}
        counting = [each for each in evenings if each.is_in_force]
        days = {day for each in counting for day in days_of(each.current)}
        names = {name for each in counting for name in stored.spellings(each.current.players)}
        sittings = sittings_near(self._ask, self._deals, days, names, self._compare)
        at_tables = list(self._at_one_table(counting, sittings))
        for evening, sitting in at_tables:  # first, so that two sittings of one day each find their own
            self._pair(evening, sitting, is_at_its_table=True, is_proof_needed=True)
        for evening, sitting in at_tables:
            self._pair(evening, sitting, is_at_its_table=True)
            self._doubt_repeats(evening, sitting)
        open_ones = [each for each in counting if own_deals([each])]
        for evening, sitting in stored.logged_twins(open_ones, sittings):
            if not self._is_at_table(evening.current, sitting):
                self._pair(evening, sitting)
        self._seat_the_rest(list(before), sittings)
        waiting = ledger.questions.where("closed_by IS NULL")
        for evening in evenings:
            self._put_question(evening, waiting)
        for evening in (each for each, was in before.items() if was != (each.cards, each.doubted, each.beside)):
            ledger.change_page(evening.page)
            if evening.versions:
                ledger.evenings.put(evening)

    def _pair(
        self, evening: Evening, sitting: EveningVersion, is_at_its_table: bool = False, is_proof_needed: bool = False
    ) -> None:
        """Pair rows with a sitting's deals, or hold them. Proof is: same table and day, and one contains the other."""
        left_out = evening.doubted | evening.repeated
        rows = [row for row in evening.rows if row.played and not row.is_penalty and row.id not in left_out]
        deals = [
            deal
            for deal in sitting.rows
            if self._owners.get(deal.id, evening) is evening and deal.id not in evening.apart
        ]
        by_id = {deal.id: deal for deal in deals}
        known = [(row, by_id[evening.cards[row.id]]) for row in rows if evening.cards.get(row.id) in by_id]
        rows = [row for row in rows if row.id not in evening.cards or evening.cards[row.id] in by_id]
        if not (most := min(len(rows) - len(known), len(deals) - len({deal.id for _, deal in known}))):
            return
        key, agree = (self._who_was_paid(rows, deals), self._agree) if is_at_its_table else (payment_letter, None)
        alike, unlike = pairing.aligned(rows, deals, known, key, agree)
        if len(alike) < most and len(unsorted := pairing.in_any_order(rows, deals, known, key, agree)) == most:
            alike, unlike = unsorted, []
        elif is_at_its_table:
            unlike += pairing.left_over(rows, deals, known + alike + unlike, key)
        shared = len(known) + len(alike)
        is_plain = shared >= max(ENOUGH_ROWS, 2 * (most - len(alike)))
        if is_at_its_table and (len(alike) == most or (is_plain and not is_proof_needed)):
            self._join(evening, sitting, alike)
            alike = []
        may_be_slips = shared or (is_at_its_table and most < ENOUGH_ROWS)
        if not is_proof_needed and may_be_slips and (doubted := alike + unlike):
            self._doubt(evening, sitting, doubted, is_at_its_table)
        elif self._run and is_at_its_table and not (is_proof_needed or shared):
            self._run.note(tell("note.two_sittings", evening=evening.current.label, log=sitting.file))

    def _doubt_repeats(self, evening: Evening, sitting: EveningVersion) -> None:
        """Hold rows that repeat a neighbour, if the log has all the others: they may have been typed twice."""
        rows = [row for row in evening.rows if row.played and not row.is_penalty]
        deals, left = {deal.id: deal for deal in sitting.rows}, {row.id for row in rows} - evening.hidden
        repeats = {
            row.id: (row, deals[evening.cards[other.id]])
            for pair in pairwise(rows)
            for row, other in (pair, pair[::-1])
            if row.id in left and evening.cards.get(other.id) in deals and self._compare.rows_agree(row, other)
        }
        if left - evening.apart and left == repeats.keys() and len(evening.cards) >= ENOUGH_ROWS:
            self._doubt(evening, sitting, list(repeats.values()), is_at_its_table=True)

    def _at_one_table(
        self, evenings: list[Evening], sittings: list[EveningVersion]
    ) -> Iterator[tuple[Evening, EveningVersion]]:
        by_day: dict[str, list[EveningVersion]] = defaultdict(list)
        for sitting in sittings:
            for day in days_of(sitting):
                by_day[day].append(sitting)
        for evening in evenings if by_day else ():
            that_day = dict.fromkeys(each for day in days_of(evening.current) for each in by_day[day])
            yield from ((evening, each) for each in that_day if self._is_at_table(evening.current, each))

    def _is_at_table(self, sheet: EveningVersion, sitting: EveningVersion) -> bool:
        table = self._compare.table(sheet.players)
        has_its_players = any(self._compare.table(row.players) <= table for row in sitting.rows)
        is_that_match = None in (sheet.name, sitting.name) or sheet.name == sitting.name
        is_that_day = not set(days_of(sheet)).isdisjoint(days_of(sitting))
        return sheet.population == sitting.population and is_that_day and has_its_players and is_that_match

    def _who_was_paid(self, rows: list[Row], deals: list[Row]) -> Callable[[Row], Hashable]:
        """A key for matching by players and points: the written points if both sides have them, else the scored."""
        compare = self._compare
        as_written = set(map(compare.paid, rows)) & set(map(compare.paid, deals))

        def key(row: Row) -> Hashable:
            paid = compare.paid(row)
            return compare.table(row.players[:3]), paid if paid in as_written else compare.counted(row)

        return key

    def _agree(self, row: Row, deal: Row) -> bool:
        return self._compare.story(row) in (None, self._compare.story(deal))

    def _join(self, evening: Evening, sitting: EveningVersion, pairs: list[Pair]) -> None:
        for row, deal in pairs:
            evening.cards[row.id], self._owners[deal.id] = deal.id, evening
        self.linked += pairs
        sheet = evening.current
        if self._run and pairs and sitting.rules != sheet.rules and sheet.deal_ids - evening.cards.keys():
            self._run.note(tell("note.two_rules", evening=sheet.label, logged=sitting.rules, rules=sheet.rules))

    def _doubt(self, evening: Evening, sitting: EveningVersion, pairs: list[Pair], is_at_its_table: bool) -> None:
        run, sources = self._run, {each.id for each in evening.current.sources}
        answer = run.answer if run and (run.source.id in sources or run.source.file == sitting.file) else None
        if answer == Resolution.REPLACE:
            self._join(evening, sitting, pairs)
        elif answer == Resolution.KEEP_BOTH:
            evening.apart |= {deal.id for deal in sitting.rows} - self._owners.keys()
            evening.apart |= {row.id for row, _ in pairs}
            self._stored.ledger.evenings.put(evening)
        else:
            evening.doubted |= {row.id for row, _ in pairs}
            self._doubted[evening] += [(row, deal, sitting.file) for row, deal in pairs]
            if is_at_its_table:
                self._likely |= {deal.id: (evening, row.id) for row, deal in pairs}

    def _seat_the_rest(self, evenings: list[Evening], sittings: list[EveningVersion]) -> None:
        """Attach a sitting's unpaired deals to the evening that has its other deals, by filling in `beside`."""
        seen = {deal.id for sitting in sittings for deal in sitting.rows}
        for evening in evenings:
            evening.beside = {deal: row for deal, row in evening.beside.items() if deal not in seen}
        linked = {deal: (each, row) for each in evenings if each.is_in_force for row, deal in each.cards.items()}
        places = self._likely | linked
        for sitting in (each for each in sittings if each.day):
            owner, row = next((places[each.id][0] for each in sitting.rows if each.id in places), None), 0
            for deal in sitting.rows:
                owner, row = places.get(deal.id, (owner, row))
                if owner and deal.id not in linked:
                    owner.beside[deal.id] = row

    def _put_question(self, evening: Evening, waiting: list[Question]) -> None:
        """Replace the question about an evening's held rows. It belongs to the sheet's import, not the log's."""
        ledger, run, doubted = self._stored.ledger, self._run, self._doubted[evening]
        sources, earlier = evening.current.sources if doubted else [], None
        for question in (each for each in waiting if each.doubt == Doubt.LOGGED and each.rivals == [evening.id]):
            ledger.questions.delete("id = ?", question.id)
            ledger.change_import(question.source)
            earlier = question if sources and question.source == sources[0].id else earlier
        if not doubted:
            return
        question = Question(
            source=sources[0].id, number=earlier.number if earlier else 0, file=evening.file, doubt=Doubt.LOGGED,
            rows=len(doubted), rivals=[evening.id], logged=sorted(doubted, key=lambda each: each[1].id),
        )  # fmt: skip
        if run and run.source.id == question.source:
            run.ask(ledger, question)
        elif source := ledger.imports.get(question.source):
            Run(source).ask(ledger, question)
            ledger.save_import(source)
            if run:
                run.questions.append(question.id)


def days_of(evening: EveningVersion) -> list[str]:
    """The dates of an evening, sorted. There are several if it went on past midnight."""
    return sorted({evening.day or "", *((row.played_at or "")[:10] for row in evening.rows)} - {""})
