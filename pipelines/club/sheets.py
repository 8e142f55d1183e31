"""Store the evenings of a score sheet."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from pipelines.club import sheet_pages
from pipelines.club.cards import CardLinks
from pipelines.club.decisions import Decider, Effect, EveningDecision
from pipelines.club.filing import EveningWriter, close_question
from pipelines.club.pad_score import has_other_players
from pipelines.club.runs import Resolution, Run, keep_rules
from pipelines.club.stored import StoredEvenings
from pipelines.club.versions import by_evening, deal_numbers, reject_fields, versions_of
from pipelines.lake import checks
from pipelines.lake.folder import DataFolder
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.settings import load_settings
from pipelines.lake.words import tell
from pipelines.ledger.file import Ledger
from pipelines.ledger.model import (
    NUMBERS_A_READING,
    Evening,
    EveningVersion,
    Question,
    Source,
    StoredChoice,
    Unread,
    own_deals,
)
from pipelines.statistics.files import published
from pipelines.statistics.queries import asker
from ulti_core.records import sheets
from ulti_core.records.model import Verdict
from ulti_core.records.verify import Examiner, Verifier
from ulti_core.rules import RuleSet
from ulti_core.text.languages import to_store

_MOST_NAMED = 5


def store_sheet(
    folder: DataFolder,
    ledger: Ledger,
    run: Run,
    verdicts: list[Verdict],
    verifier: Verifier,
    keeps_rules: bool,
    pad: str | None = None,
) -> None:
    """Store a sheet's evenings, questions and rejects. `pad` is the id of the score that they were kept on.

    With `keeps_rules`, an evening that is stored under other rules than the verifier's stays under those.
    """
    stored, source, rule_sets = StoredEvenings(ledger), run.source, StoredRuleSets(folder)
    evenings, origin = by_evening(verdicts), Source(source.id, source.file, source.digest)
    arrivals = versions_of(evenings, origin, source.settings.rules)
    own = [_tournament_rules(each) for each in evenings]
    for version, rules in zip(arrivals, own, strict=True):
        version.rules = rule_sets.label(rules) if rules else version.rules
        version.pad = pad
        sheet_pages.date_by_first_page(stored, version)
    decider = Decider(stored, source.file, may_replace=run.answer != Resolution.KEEP_BOTH)
    decisions = decider.decide(arrivals)
    for place, decision in enumerate(decisions if keeps_rules and run.answer != Resolution.KEEP_BOTH else ()):
        if not own[place] and decision.stored and (label := decision.stored[0].current.rules) != decision.new.rules:
            examiner = Examiner(replace(verifier, rules=rule_sets[label]), source.file, None)
            again = examiner.judge([each.entry for each in evenings[place]], in_bulk=False).verdicts
            (arrivals[place],) = versions_of([again], origin, label)
            arrivals[place].day = decision.new.day
            run.note(tell("note.rules_kept", evening=decision.new.label, rules=label))
    if arrivals != [each.new for each in decisions]:
        decisions = decider.decide(arrivals)
    questions = [each.entry.question for each in verdicts if each.entry.question]
    _note_missing(run, [] if questions else decider.missing(decisions))
    run.counts["read"] += len(verdicts) + sum(each.rows - 1 for each in questions)
    _ask_how_to_read(stored, run, questions)
    if len(decisions) == 1 and decisions[0].effect == Effect.NEW:  # a season's sheet may number its deals throughout
        _note_lone_page(stored, run, decisions[0].new)
    _note_other_players(stored, run, decider, arrivals)
    store_decisions(folder, stored, run, decisions)
    _store_refused_tables(ledger, run, [each for each in verdicts if not (each.entry.evening or each.entry.question)])
    keep_rules(ledger, rule_sets, *{each.rules for each in arrivals})
    _release_continued_pads(folder, ledger, run, rule_sets)


def _release_continued_pads(folder: DataFolder, ledger: Ledger, run: Run, rule_sets: StoredRuleSets) -> None:
    """Store each held pad that is no longer in doubt, because a sheet's numbers now go on from its own."""
    for question in ledger.questions.where("closed_by IS NULL AND source <> ?", run.source.id):
        if not (any(each.pad for each in question.versions) and (source := ledger.imports.get(question.source))):
            continue
        stored = StoredEvenings(ledger)
        (decision,) = Decider(stored, question.file).decide(question.versions)
        if decision.effect == Effect.NEW and stored.pages_beside(decision.new):
            close_question(stored, question.id, source.id)
            store_decisions(folder, stored, release := Run(source), [decision])
            release.save(ledger, rule_sets, is_whole_file=False)
            run.note(tell("note.pad_continued", evening=decision.new.label))


def _note_lone_page(stored: StoredEvenings, run: Run, new: EveningVersion) -> None:
    if (first := min(deal_numbers(new), default=1)) > 1 and not any(stored.possible_pages(new)):
        held = (each for question in stored.ledger.questions.where("closed_by IS NULL") for each in question.versions)
        if not any(each.pad and stored.compare.are_pages(new, each) for each in held):
            run.note(tell("note.lone_page", evening=new.label, number=first))


def _note_other_players(stored: StoredEvenings, run: Run, decider: Decider, arrivals: list[EveningVersion]) -> None:
    for new in (each for each in arrivals if each.name):
        if (table := decider.drawn.get(new.table_key)) and has_other_players(stored, table, new.players):
            run.note(tell("note.not_as_drawn", evening=new.label, players=", ".join(table.heading.players)))


def _tournament_rules(evening: Sequence[Verdict]) -> RuleSet | None:
    return next((each.entry.body.rules for each in evening if isinstance(each.entry.body, sheets.SheetRow)), None)


def store_decisions(folder: DataFolder, stored: StoredEvenings, run: Run, decisions: Sequence[EveningDecision]) -> None:
    ledger, writer = stored.ledger, EveningWriter(stored, run)
    for decision in decisions:
        writer.keep_in_doubt(decision)
    before = own_deals({old for each in decisions for old in each.stored})
    zone = load_settings(folder, with_nights=False).timezone
    for decision in decisions:
        decision.new.zone = zone
    writer.write(decisions)
    changed = list(writer.changed.values())
    after = own_deals({*changed, *(old for each in decisions for old in each.stored)})
    expected = len(before) + len(writer.accepted) - run.counts["replaced"]
    changed = sheet_pages.with_their_pages(stored, changed)
    sheet_pages.settle(stored, changed)
    if ledger.has_logs():
        with asker(published(folder)) as ask:
            CardLinks(stored, ask, "FROM {shown_logs}", run).link(changed)
    hidden = set[int]().union(*(each.hidden for each in changed))
    accepted = [(evening, row) for evening, row in writer.accepted if row.id not in hidden]
    run.counts["accepted"] += len(accepted)
    run.counts["mismatched"] += sum(row.status != "ok" for _, row in accepted)
    run.matches += {evening.match_id for evening, row in accepted if row.stake}
    unsettled = {each.match_id for each in changed if each.doubted}  # so nobody is told to pay yet
    run.matches = [each for each in run.matches if each not in unsettled]
    for evening in changed:
        ledger.evenings.put(evening)
    if run.counts["replaced"] or any(_may_change_who_is_who(stored, each.current) for each in changed):
        ledger.state.names_from = None
    unbalanced = sum(row.has_story and sum(row.scores) != 0 for _, row in accepted)
    run.checks += [checks.counts_reconcile(expected, len(after)), checks.scores_balance(unbalanced)]


def _store_refused_tables(ledger: Ledger, run: Run, refused: list[Verdict]) -> None:
    """Store the rejects outside any evening. Clear an earlier file's if it was refused whole or this revises it."""
    source, fresh = run.source, {(row["line"], row["raw"], row["message"]): row for row in map(reject_fields, refused)}
    for records in ledger.records.where("source IN (SELECT id FROM imports WHERE file = ?)", source.file):
        earlier = ledger.imports.get(records.source)
        is_version = earlier and not earlier.first_day and (earlier.evenings & source.evenings or not earlier.evenings)
        for row in records.rows if records.kind == "rejects" else ():
            if records.source == source.id and (key := (row.get("line"), row["raw"], row["message"])) in fresh:
                del fresh[key]
            elif "line" not in row or is_version:
                ledger.supersede(records.source, [row["reject_id"]], source.id)
    run.counts["rejected"] += len(refused)
    if fresh:
        base, own = ledger.take_number("reading") * NUMBERS_A_READING, {"run_id": source.run_id, "file": source.file}
        rows = [row | own | {"reject_id": base + at, "position": at} for at, row in enumerate(fresh.values(), 1)]
        ledger.add_records(source, "rejects", rows)


def _may_change_who_is_who(stored: StoredEvenings, version: EveningVersion) -> bool:
    """Whether the list of names needs rebuilding: a spelling is new, or two names of one player share a table."""
    is_known = all(name in stored.names for name in version.players)
    return not is_known or len(stored.compare.table(version.players)) < len(version.players)


def _note_missing(run: Run, missing: list[Evening]) -> None:
    for evening in missing[:_MOST_NAMED]:
        run.note(tell("note.missing", evening=evening.current.label))
    if missing[_MOST_NAMED:]:
        run.note(tell("note.more_missing", count=len(missing[_MOST_NAMED:])))


def _ask_how_to_read(stored: StoredEvenings, run: Run, questions: list[sheets.SheetQuestion]) -> None:
    """Ask how to read a sheet, after closing any earlier such questions about the same file."""
    ledger, source = stored.ledger, run.source
    same_file = "source IN (SELECT id FROM imports WHERE file = ? AND digest = ?)"
    earlier = [each for each in ledger.questions.where(same_file, source.file, source.digest) if each.unread]
    for asked in (each for each in earlier if each.closed_by is None):
        close_question(stored, asked.id, source.id)
    own = {each.unread.layout: each for each in earlier if each.unread and each.source == source.id}
    for each in (each for each in questions if not (each.layout in own and own[each.layout].is_left_out)):
        choices = [
            StoredChoice(msgspec.to_builtins(one.answer), to_store(one.label), one.standings) for one in each.choices
        ]
        unread = Unread(
            each.layout, to_store(each.text), choices, [(sheet.grid, sheet.title) for sheet in each.worksheets]
        )
        number = own[each.layout].number if each.layout in own else 0
        run.ask(
            ledger,
            Question(source=source.id, number=number, file=source.file, doubt=each.kind, rows=each.rows, unread=unread),
        )
