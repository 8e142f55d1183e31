"""The user's answers about held records. Each becomes part of the import that raised the question."""

from collections.abc import Iterator
from dataclasses import replace

import msgspec

from pipelines.club import habits
from pipelines.club.cards import CardLinks
from pipelines.club.decisions import Decider, Effect
from pipelines.club.filing import close_question, replacing
from pipelines.club.questions import state_of
from pipelines.club.runs import ImportReport, Resolution, Run, importing
from pipelines.club.sheets import store_decisions, store_sheet
from pipelines.club.stored import StoredEvenings
from pipelines.imports.ingest import as_read_before
from pipelines.imports.load_file import load_held
from pipelines.imports.logs import DealWriter
from pipelines.imports.staging import staging
from pipelines.lake.folder import DataFolder
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.words import tell
from pipelines.ledger.file import reading, writing
from pipelines.ledger.model import Doubt, Import, Question
from pipelines.statistics.files import published
from pipelines.statistics.queries import asker
from ulti_core.errors import UltiError, quoted
from ulti_core.records import sheets
from ulti_core.rules import load_rules

Reply = Resolution | sheets.SheetAnswer | int  # the last is the place of one of the question's options, from 1


def answer(folder: DataFolder, label: str, reply: Reply, state: str | None = None) -> ImportReport:
    """Apply the user's reply to a question. Given the `state` that a screen showed, raise if it has changed since."""
    with importing(folder):
        question, source = _open_question(folder, label, state)
        if bool(question.unread) == isinstance(reply, Resolution):
            raise UltiError(tell("error.needs_reading" if question.unread else "error.needs_choice", label=label))
        run = Run(source)
        if not isinstance(reply, Resolution):
            _read_again(folder, run, question, _as_answer(question, reply), is_offered=isinstance(reply, int))
            return ImportReport([run, *_settle_alike(folder, question)])
        if question.doubt == Doubt.CARDS:
            _store_deals(folder, replace(run, answer=reply), question)
        elif question.doubt == Doubt.LOGGED:
            _pair_with_cards(folder, replace(run, answer=reply), question)
        else:
            _store_evenings(folder, run, question, reply)
    return ImportReport([run])


def leave_out(folder: DataFolder, label: str, state: str | None = None) -> None:
    """Answer that the held records are not wanted. This is remembered until their import is forgotten."""
    with importing(folder), staging(folder, published(folder)) as stage:
        question, source = _open_question(folder, label, state)
        if question.doubt == Doubt.LOGGED:  # without the rows, the cards count alone
            _pair_with_cards(folder, Run(source, Resolution.REPLACE), question)
            return
        if question.doubt == Doubt.CARDS:
            stage.supersede(f"FROM {{waiting}} WHERE question = {question.id}")
        with writing(folder) as ledger:
            stage.commit(ledger, source)
            ledger.questions.put(msgspec.structs.replace(question, closed_by=source.id, is_left_out=True))
            ledger.change_import(source.id)


def _open_question(folder: DataFolder, label: str, state: str | None) -> tuple[Question, Import]:
    with reading(folder) as ledger:
        number = label.partition(".")[0]
        asked = ledger.questions.where("source = ?", int(number)) if number.isdecimal() and len(number) < 10 else []
        question = next((each for each in asked if each.label == label), None)
        if question is None or (source := ledger.imports.get(question.source)) is None:
            raise UltiError(tell("error.no_question", label=quoted(label)))
        if question.closed_by is not None:
            raise UltiError(tell("error.answered", label=label))
        if state not in (None, state_of(question, StoredEvenings(ledger).counting(question.rivals))):
            raise UltiError(tell("error.question_changed"))
    return question, source


def _store_evenings(folder: DataFolder, run: Run, question: Question, reply: Resolution) -> None:
    with writing(folder) as ledger:
        stored = StoredEvenings(ledger)
        if reply == Resolution.REPLACE and (rivals := stored.counting(question.rivals)):
            decisions = replacing(question.versions, rivals, Doubt(question.doubt))
        else:  # they differ from all that was stored at the time, but another file may have brought them since
            known = stored.up_to(question.last_evening) - _not_asked_about(stored, question)
            decisions = Decider(stored, question.file, may_replace=False).decide(question.versions, known)
            for each in (each for each in decisions if not each.stored):
                each.effect, each.is_answered = Effect.NEW, True
        close_question(stored, question.id, question.source)
        run.counts["read"] = question.rows
        store_decisions(folder, stored, run, decisions)
        run.save(ledger, StoredRuleSets(folder), is_whole_file=False)


def _not_asked_about(stored: StoredEvenings, question: Question) -> set[int]:
    """The evenings of the held deals' own date and table, if the question was only about others."""
    that_day = ((new, old) for new in question.versions for old in stored.on(new.day))
    own = {old.id for new, old in that_day if stored.compare.may_be_one_sitting(new, old.current)}
    return own if question.rivals and own.isdisjoint(question.rivals) else set()


def _pair_with_cards(folder: DataFolder, run: Run, question: Question) -> None:
    with asker(published(folder)) as ask, writing(folder) as ledger:
        stored = StoredEvenings(ledger)
        close_question(stored, question.id, question.source)
        evenings = stored.counting(question.rivals)
        (links := CardLinks(stored, ask, "FROM {shown_logs}", run)).link(evenings)
        run.matches += [each.match_id for each in evenings if not each.doubted]
        run.counts.update(read=question.rows, accepted=max(0, question.rows - len(links.linked)))
        ledger.state.names_from = None
        run.save(ledger, StoredRuleSets(folder), is_whole_file=False)


def _store_deals(folder: DataFolder, run: Run, question: Question) -> None:
    with staging(folder, published(folder)) as stage:
        load_held(stage, run, question.id)
        deals = DealWriter(stage, run)
        deals.stage(keeps_rules=False)
        deals.commit(is_whole_file=False)


def _settle_alike(folder: DataFolder, answered: Question) -> Iterator[Run]:
    """Read again the other held files with the same layout, now that the answer is remembered."""
    with reading(folder) as ledger:
        waiting = ledger.questions.where("closed_by IS NULL AND source <> ? ORDER BY id", answered.source)
    for each in waiting:
        if each.unread and answered.unread and each.unread.layout == answered.unread.layout != "":
            question, source = _open_question(folder, each.label, None)
            _read_again(folder, run := Run(source), question, sheets.SheetAnswer(), is_offered=True)
            yield run


def _read_again(folder: DataFolder, run: Run, question: Question, said: sheets.SheetAnswer, is_offered: bool) -> None:
    unread, source, rule_sets = question.unread, run.source, StoredRuleSets(folder)
    assert unread
    usual = habits.verifier_for(folder, load_rules())
    with reading(folder) as ledger:
        verifier = as_read_before(ledger, source, usual, rule_sets)
    answers = {unread.layout: verifier.given.get(unread.layout, sheets.SheetAnswer()) | said}
    if unread.layout:
        verifier = replace(verifier, given={**verifier.given, **answers})
    else:  # its worksheets hold just the rows that wait, as each deal's change
        verifier = replace(verifier, cells=sheets.Cells.CHANGES, stake=said.stake)
    verdicts = verifier.verify_worksheets(
        [sheets.Worksheet(*each) for each in unread.worksheets], source.file, run.notes
    )
    refused = sum(not each.scored and not each.entry.question for each in verdicts) - source.counts.get("rejected", 0)
    if not is_offered and 2 * refused > question.rows:
        raise UltiError(tell("error.not_that_way", label=question.label))
    with writing(folder) as ledger:
        store_sheet(folder, ledger, run, verdicts, verifier, keeps_rules=True)
        habits.remember(ledger, source.id, answers if unread.layout else {})
        run.save(ledger, rule_sets, is_whole_file=bool(unread.layout))


def _as_answer(question: Question, reply: sheets.SheetAnswer | int) -> sheets.SheetAnswer:
    choices = question.unread.choices if question.unread else []
    if not isinstance(reply, int) and getattr(reply, question.doubt, None) is not None:
        return reply
    if isinstance(reply, int) and 1 <= reply <= len(choices):
        return msgspec.convert(choices[reply - 1].answer, sheets.SheetAnswer)
    raise UltiError(tell("error.needs_reading", label=question.label))
