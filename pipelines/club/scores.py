"""Tonight's score, kept in the ledger deal by deal until it is stored.

Every change is a `PadAction`, with its own id, the table, the screen that sent it, and the version which that screen
showed. So an action sent twice happens once, and one that another screen has overtaken is refused. A phone that was
offline can still send all its queued actions, since a screen's own earlier actions are no conflict.
"""

import hashlib
import time
from collections.abc import Callable

import msgspec

from pipelines.club.pad_score import PadAction, PadScore, Status, as_shown, in_its_place, scores_in
from pipelines.club.runs import ImportReport, Run, import_for, importing
from pipelines.club.sheets import store_sheet
from pipelines.lake.folder import DataFolder
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.lake.words import tell
from pipelines.ledger.file import Ledger, reading, writing
from pipelines.ledger.model import ImportSettings
from ulti_core.errors import UltiError
from ulti_core.records.sheets import TypedEvening, TypedRow, judge_typed
from ulti_core.records.verify import Verifier
from ulti_core.rules import RuleSet

DAYS_KEPT = 30  # how long a discarded score can be brought back
HOURS_TO_REOPEN = 12  # how long a finished score can be reopened


class Overtaken(UltiError):
    """Another screen has changed the score meanwhile."""


def scores(folder: DataFolder, status: Status = "open") -> dict[str, PadScore]:
    with reading(folder) as ledger:
        found = scores_in(ledger).where("status = ? ORDER BY id", status)
        return {each.id: each for each in found if each.deals or not in_its_place(ledger, each)}


def find(folder: DataFolder, table: str) -> PadScore | None:
    with reading(folder) as ledger:
        return as_shown(ledger, table)


def begin(folder: DataFolder, table: str, rules: RuleSet, evening: TypedEvening) -> None:
    """Open a new score. The caller makes up the id `table`, so that a repeated call opens no second one."""
    judge_typed(evening, rules)  # which refuses bad names
    with writing(folder) as ledger:
        for old in scores_in(ledger).where("status = 'discarded'"):
            if old.changed < time.time() - DAYS_KEPT * 86400:
                scores_in(ledger).delete("id = ?", old.id)
        if scores_in(ledger).get(table) is None:
            scores_in(ledger).put(PadScore(table, to_stored(rules), evening))


def _apply(
    ledger: Ledger,
    action: PadAction,
    change: Callable[[PadScore], object],
    status: Status = "open",
    adds: bool = False,
    deal: int | None = None,
) -> None:
    """Apply an action once, or raise if it conflicts. With `deal`, only changes to that one deal are a conflict."""
    score = scores_in(ledger).get(action.table)
    if score and action.id in score.done:
        return
    if score is None or score.status != status:
        raise UltiError(tell(f"score.{score.status if score else 'gone'}"))
    if deal is not None:
        if score.is_mended_elsewhere(action, deal):
            raise Overtaken(tell("score.mended_elsewhere"))
        score.mended[deal] = score.version + 1, action.screen
    elif score.is_overtaken(action, only_by_deals=adds):
        raise Overtaken(tell("score.added_elsewhere" if adds else "score.changed"))
    change(score)
    score.done, score.changed = [*score.done, action.id], time.time()
    score.deeds[action.id] = action.screen, adds
    scores_in(ledger).put(score)


def _require_right(score: PadScore, row: TypedRow, number: int) -> TypedRow:
    (verdict,) = judge_typed(msgspec.structs.replace(score.heading, rows=[row]), score.rules)
    if verdict.status != "ok":
        raise UltiError(verdict.message or verdict.status)
    taken = {each.fields.get("board") for place, each in score.deals.items() if place != number}
    if score.boards and row.fields.get("board") not in set(map(str, score.boards)) - taken:
        raise UltiError(tell("score.board_taken"))
    return row


def _known(score: PadScore, number: int) -> int:
    if not 0 <= number < len(score.heading.rows):
        raise UltiError(tell("score.changed"))
    return number


def add_deal(folder: DataFolder, action: PadAction, row: TypedRow) -> None:
    def add(score: PadScore) -> None:
        score.heading.rows.append(_require_right(score, row, len(score.heading.rows)))

    with writing(folder) as ledger:
        _apply(ledger, action, add, adds=True)


def mend_deal(folder: DataFolder, action: PadAction, number: int, row: TypedRow) -> None:
    def mend(score: PadScore) -> None:
        score.heading.rows[_known(score, number)] = _require_right(score, row, number)
        score.removed.discard(number)  # correcting a deal that another phone has removed brings it back

    with writing(folder) as ledger:
        _apply(ledger, action, mend, deal=number)


def remove_deal(folder: DataFolder, action: PadAction, number: int) -> None:
    with writing(folder) as ledger:
        _apply(ledger, action, lambda score: score.removed.add(_known(score, number)), deal=number)


def bring_back_deal(folder: DataFolder, action: PadAction, number: int) -> None:
    def restore(score: PadScore) -> None:
        _require_right(score, score.heading.rows[_known(score, number)], number)
        score.removed.discard(number)

    with writing(folder) as ledger:
        _apply(ledger, action, restore, deal=number)


def discard(folder: DataFolder, action: PadAction) -> None:
    def throw_away(score: PadScore) -> None:
        if not score.may_be_discarded:
            raise UltiError(tell("score.cannot_discard"))
        score.status = "discarded"

    with writing(folder) as ledger:
        _apply(ledger, action, throw_away)


def bring_back(folder: DataFolder, action: PadAction) -> None:
    with writing(folder) as ledger:
        _apply(ledger, action, lambda score: setattr(score, "status", "open"), "discarded")


def reopen(folder: DataFolder, action: PadAction) -> None:
    """Reopen a finished score, to add or correct a deal. The stored evening counts until it is finished again."""

    def open_again(score: PadScore) -> None:
        if score.changed < time.time() - HOURS_TO_REOPEN * 3600 or in_its_place(ledger, score) is not None:
            raise UltiError(tell("score.too_late"))
        score.status = "open"

    with writing(folder) as ledger:
        _apply(ledger, action, open_again, "stored")


def finish(folder: DataFolder, action: PadAction) -> ImportReport:
    """End a score and store it as an evening, in one transaction."""
    report, rule_sets, seen = ImportReport(), StoredRuleSets(folder), find(folder, action.table)
    label = rule_sets.label(seen.rules) if seen else ""

    def store(score: PadScore) -> None:
        if not score.deals:
            raise UltiError(tell("score.empty"))
        if in_its_place(ledger, score) is not None:
            raise UltiError(tell("score.too_late"))
        # Hash the version too, or a score that is changed and changed back would be taken for an old file.
        digest = hashlib.sha256(msgspec.json.encode([score.evening, score.id, score.version])).hexdigest()
        before = ledger.imports.get(score.source)
        name = " ".join(filter(None, ["score", score.heading.day, score.heading.name, "#"]))
        name += str(len(ledger.imports.select("DISTINCT file", "instr(file, ?) = 1", name)) + 1)
        run = Run(import_for(ledger, before.file if before else name, digest, ImportSettings(label)))
        verdicts = judge_typed(score.evening, score.rules)
        store_sheet(folder, ledger, run, verdicts, Verifier(score.rules), keeps_rules=False, pad=score.id)
        run.save(ledger, rule_sets)
        score.status, score.source = "stored", run.source.id
        report.runs.append(run)

    with importing(folder), writing(folder) as ledger:
        _apply(ledger, action, store)
    return report
