"""Store the deals with cards that are in `incoming`: which are new, duplicates, corrections, or in doubt."""

from pipelines.club.cards import CardLinks, days_of
from pipelines.club.filing import close_question
from pipelines.club.runs import Resolution, Run, keep_rules
from pipelines.club.sittings import sittings_near
from pipelines.club.stored import StoredEvenings
from pipelines.imports.staging import Staging
from pipelines.lake import checks
from pipelines.lake.stored import replay_file
from pipelines.ledger.file import Ledger, reading, writing
from pipelines.ledger.model import Doubt, Question

_ANSWERED = """
    INSERT INTO links SELECT min(position), deal_id, true FROM doubts GROUP BY deal_id;
    DELETE FROM doubts WHERE position IN (SELECT position FROM links)
"""
# The held records that are in this file too, as they were or corrected.
_ASKED_BEFORE = """
    CREATE TABLE asked AS
    SELECT DISTINCT run_id, revision, question
    FROM (SELECT run_id, revision, question,\n{identity} FROM {waiting}) AS old JOIN arrivals AS new USING (cards_key)
    WHERE old.content_key = new.content_key OR old.slot_key = new.slot_key
"""
_ALL_ASKED_AGAIN = """
    SELECT question FROM {waiting} WHERE question IN (SELECT question FROM asked)
    GROUP BY question HAVING bool_and(revision IN (SELECT revision FROM asked))
"""
_SETTLED = """
    FROM incoming JOIN settled USING (position) JOIN (SELECT position, occurrence FROM arrivals) USING (position)
"""
_STORED = f"{_SETTLED} WHERE is_stored"
_SHOWN_THEN = f"""
    FROM {{shown_logs}} WHERE deal_id NOT IN (SELECT deal_id FROM settled WHERE replaces) UNION ALL BY NAME ({_STORED})
"""
_SUMS = """
    SELECT count(*) FILTER (is_stored), count(*) FILTER (replaces), coalesce(max(deal_id), 0),
        (SELECT count(*) FROM doubts), (SELECT min(day)::VARCHAR FROM arrivals),
        (SELECT max(day)::VARCHAR FROM arrivals)
    FROM settled
"""


class DealWriter:
    """All but the pairing with sheets is done in `stage`, before the transaction, so that others seldom wait."""

    def __init__(self, stage: Staging, run: Run) -> None:
        self._stage, self._run = stage, run
        self._last_deal = self._held = 0
        self._answered: list[int] = []  # questions
        self._question = Question(source=run.source.id, number=0, file=run.source.file, doubt=Doubt.CARDS, rows=0)

    def stage(self, keeps_rules: bool) -> None:
        """Leaves the table `settled`, with the id of each deal."""
        stage, run, source = self._stage, self._run, self._run.source
        with reading(stage.folder) as ledger:
            last_deal, asked = ledger.state.counters.get("deal", 0), ledger.questions.where("source = ?", source.id)
            is_repeat = bool(ledger.imports.select("id", "id = ?", source.id))
        stage.ask("SET VARIABLE unasked_rules = ?::VARCHAR", [source.settings.rules if keeps_rules else None])
        stage.ask("SET VARIABLE last_deal = ?::BIGINT", [last_deal])
        stage.run("known")
        stage.run("match_deals")
        if run.answer:
            stage.ask(_ANSWERED if run.answer == Resolution.REPLACE else "DELETE FROM doubts")
        stage.run("settle")
        ((accepted, replaced, last, self._held, *span),) = stage.ask(_SUMS)
        run.counts.update(accepted=accepted, replaced=replaced)
        self._last_deal = max(last_deal, last)
        known_days = [day for day in (source.first_day, source.last_day, *span) if day]
        source.first_day, source.last_day = min(known_days, default=None), max(known_days, default=None)
        self._stage_question(asked)
        if accepted:
            stage.add("logged", _STORED)
            ((run.counts["mismatched"],),) = stage.ask(f"SELECT count(*) {_STORED} AND status <> 'ok'")
        if replaced:
            replacing = "deal_id IN (SELECT deal_id FROM settled WHERE replaces)"
            stage.supersede(f"FROM known WHERE is_shown AND {replacing}", are_deals=True)
        if (accepted or not is_repeat) and run.count("duplicate") > self._held:
            stage.add("copies", f"{_SETTLED} WHERE NOT is_stored")
        # Read the staged deals back, and replay them once more.
        replays = replay_file(stage.path / "logged.parquet", stage.rule_sets) if "logged" in stage.rows else []
        run.checks += checks.of_replays(replays, accepted)

    def _stage_question(self, asked: list[Question]) -> None:
        """A file has one question about all its deals in doubt, in place of any that was put about them before."""
        stage = self._stage
        if any(each.is_left_out for each in asked):
            self._held = 0
        self._question.number = next((each.number for each in asked), 1)
        stage.ask(_ASKED_BEFORE)
        if stage.ask("FROM asked LIMIT 1"):
            stage.supersede("FROM asked")
            self._answered = [number for (number,) in stage.ask(_ALL_ASKED_AGAIN)]
        if self._held:
            stage.add("held", f"SELECT *, {self._question.id} AS question FROM incoming JOIN doubts USING (position)")

    def commit(self, is_whole_file: bool) -> None:
        """Store all that is staged, in one transaction, if it has passed its checks."""
        checks.require(self._run.checks)
        with writing(self._stage.folder) as ledger:
            ledger.take_number("reading")
            self._enter(ledger)
            self._stage.commit(ledger, self._run.source)
            self._run.save(ledger, self._stage.rule_sets, is_whole_file)

    def _enter(self, ledger: Ledger) -> None:
        run, stored = self._run, StoredEvenings(ledger)
        ledger.state.counters["deal"] = max(self._last_deal, ledger.state.counters.get("deal", 0))
        keep_rules(ledger, self._stage.rule_sets, *self._stage.labels)
        for number in self._answered:
            close_question(stored, number, run.source.id)
        if self._held:
            self._question.rows = self._held
            run.ask(ledger, self._question)
        if run.counts["accepted"]:
            self._meet_sheets(stored)
            ledger.state.names_from = None

    def _meet_sheets(self, stored: StoredEvenings) -> None:
        """The new deals may stand for rows of stored evenings."""
        if not (tables := stored.ledger.evenings.select("DISTINCT day, seated", "shape IS NOT NULL")):
            return
        days, names = {day for day, _ in tables if day}, {name for _, each in tables for name in each.split("\n")}
        sittings = sittings_near(self._stage.ask, _STORED, days, stored.spellings(names), stored.compare)
        evenings = {old for each in sittings for day in days_of(each) for old in stored.on(day)}
        evenings.update(stored.counting(number for each in sittings for number in stored.like(each)))
        if evenings:
            links = CardLinks(stored, self._stage.ask, _SHOWN_THEN, self._run)
            links.link(sorted(evenings, key=lambda each: each.id))
            self._run.counts["replaced"] += len(links.linked)
