"""Bring files in. Each is verified, checked and stored in one transaction."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pipelines.club import habits
from pipelines.club.runs import ImportReport, Resolution, Run, file_name, import_for, importing
from pipelines.club.sheets import store_sheet
from pipelines.imports.chunks import receipt_of
from pipelines.imports.load_file import Listener, load_file
from pipelines.imports.logs import DealWriter
from pipelines.imports.rejects import OpenRejects
from pipelines.imports.staging import chunks_folder, staging
from pipelines.lake import checks, failures
from pipelines.lake.disk import checksum, require_space
from pipelines.lake.folder import DataFolder
from pipelines.lake.rule_sets import StoredRuleSets
from pipelines.lake.settings import load_settings
from pipelines.lake.words import tell
from pipelines.ledger import snapshot
from pipelines.ledger.file import Ledger, reading, writing
from pipelines.ledger.model import Import, ImportSettings
from pipelines.statistics.files import published
from ulti_core.records import sheets
from ulti_core.records.verify import Examination, Verifier
from ulti_core.rules import RuleLibrary


def ingest(
    folder: DataFolder,
    paths: Sequence[Path],
    verifier: Verifier,
    listener: Listener = lambda _: None,
    answer: Resolution | None = None,
    *,
    keeps_rules: bool = True,
    columns: habits.Columns | None = None,
    on_checks: checks.Listener = lambda _: None,
) -> ImportReport:
    """`answer` is for whatever would otherwise be held, and `columns` are roles that the user has just chosen.

    With `keeps_rules`, the verifier's rules are only the usual ones, so what is stored under others stays under those.
    """
    report, keeps_rules = ImportReport(), keeps_rules and not verifier.force
    with importing(folder):
        require_space(folder, 2 * sum(path.stat().st_size for path in paths))
        try:
            for path in paths:
                run, its_verifier = _begin(folder, path, verifier, keeps_rules, answer)
                report.runs.append(run)
                _read(folder, run, path, its_verifier, keeps_rules, columns or {}, listener)
                failures.clear(folder, work_of(path.name))
        finally:
            on_checks(checks.together([check for run in report.runs for check in run.checks]))
        shutil.rmtree(chunks_folder(folder), ignore_errors=True)
    return report


def _begin(
    folder: DataFolder, path: Path, verifier: Verifier, keeps_rules: bool, answer: Resolution | None
) -> tuple[Run, Verifier]:
    """A file that is stored already is read as it was then, but for what the user now says."""
    digest, rule_sets = checksum(path), StoredRuleSets(folder)
    with reading(folder) as ledger:
        earlier = [each for each in ledger.imports.where("digest = ? ORDER BY id", digest) if not each.is_forgotten]
        if earlier:
            before = as_read_before(ledger, earlier[-1], verifier, rule_sets)
            verifier = replace(
                before if keeps_rules else replace(verifier, given=before.given),
                cells=verifier.cells or before.cells,
                stake=verifier.stake or before.stake,
            )
    settings = ImportSettings(rule_sets.label(verifier.rules), verifier.force, verifier.cells, verifier.stake)
    with reading(folder) as ledger:
        return Run(import_for(ledger, file_name(path), digest, settings), answer), verifier


def as_read_before(ledger: Ledger, source: Import, verifier: Verifier, rule_sets: StoredRuleSets) -> Verifier:
    settings = source.settings
    return replace(
        verifier,
        rules=rule_sets[settings.rules] if ledger.rule_sets.select("id", "id = ?", settings.rules) else verifier.rules,
        force=settings.force_rules,
        cells=sheets.Cells(settings.cells) if settings.cells else None,
        stake=settings.stake,
        given=habits.answers_in(ledger.layouts.where("source = ?", source.id)),
    )


def _read(
    folder: DataFolder,
    run: Run,
    path: Path,
    verifier: Verifier,
    keeps_rules: bool,
    columns: habits.Columns,
    listener: Listener,
) -> None:
    readings: list[sheets.Reading] = []
    examination = Examination(verifier, path, run.notes, readings if verifier.cells or verifier.stake else None)
    if not examination.is_sheet():
        _read_log(folder, run, examination, keeps_rules, listener)
        snapshot.refresh(folder)  # so that the next file meets these deals
        return
    verdicts = [verdict for judged in examination.judged(in_bulk=False) for verdict in judged.verdicts]
    listener(receipt_of([each for each in verdicts if not each.entry.question]))
    said = sheets.SheetAnswer(verifier.cells, stake=verifier.stake)
    answers = {each.layout: verifier.given.get(each.layout, sheets.SheetAnswer()) | said for each in readings}
    with writing(folder) as ledger:
        store_sheet(folder, ledger, run, verdicts, verifier, keeps_rules)
        habits.remember(
            ledger, run.source.id, {k: each for k, each in answers.items() if each != sheets.SheetAnswer()}, columns
        )
        run.save(ledger, StoredRuleSets(folder))


def _read_log(folder: DataFolder, run: Run, examination: Examination, keeps_rules: bool, listener: Listener) -> None:
    snapshot.refresh(folder)
    with staging(folder, published(folder)) as stage:
        earlier, deals = OpenRejects(stage, run.source.file), DealWriter(stage, run)
        load_file(stage, run, examination, earlier, listener)
        if has_deals := run.counts["read"] > run.counts["rejected"]:
            with stage.only_deals(run.counts["read"]):
                deals.stage(keeps_rules)
        earlier.stage(has_deals, is_settled="held" not in stage.rows)
        deals.commit(is_whole_file=True)


def ingest_from_inbox(
    folder: DataFolder,
    paths: Sequence[Path],
    rules: str | None = None,
    force_rules: bool = False,
    on_checks: checks.Listener = lambda _: None,
) -> ImportReport:
    """Its files stay there, so this may be asked for any number of times. One that was taken back stays out."""
    with failures.recording(folder, *(work_of(path.name) for path in paths)):
        chosen = RuleLibrary(folder.rules).named(rules or load_settings(folder, with_nights=False).inbox.rules)
        with reading(folder) as ledger:
            known = {path: ledger.imports.where("digest = ?", checksum(path)) for path in paths}
        wanted = [path for path in paths if not any(each.is_forgotten for each in known[path])]
        verifier = habits.verifier_for(folder, chosen, force_rules)
        return ingest(folder, wanted, verifier, keeps_rules=rules is None, on_checks=on_checks)


def work_of(file: str) -> str:
    return tell("work.import", file=file_name(file))
