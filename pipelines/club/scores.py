"""Tonight's score, kept in the ledger deal by deal until it is stored.

Every change is an `Action`, which has an id of its own, and names the table and the version that its screen showed.
So one that is sent twice happens once, and one from a stale screen changes nothing.
"""

import hashlib
import time
from collections.abc import Callable
from typing import Literal, NamedTuple

import msgspec

from pipelines.club.runs import Report, Run, import_for, importing
from pipelines.club.sheets import store_sheet
from pipelines.lake import checks
from pipelines.lake.folder import DataFolder
from pipelines.lake.manifests import StoredRules
from pipelines.lake.rule_sets import StoredRuleSets, from_stored, to_stored
from pipelines.lake.words import tell
from pipelines.ledger.file import Ledger, reading, writing
from pipelines.ledger.model import Settings, evening_label
from pipelines.ledger.tables import Table
from ulti_core.errors import UltiError
from ulti_core.records.sheets import TypedEvening, TypedRow, judge_typed
from ulti_core.records.verify import Verifier
from ulti_core.rules import RuleSet
from ulti_core.text.languages import Message

Status = Literal["open", "discarded", "stored"]
DAYS_KEPT = 30  # a score that was thrown away can be brought back so long


class Action(NamedTuple):
    id: str
    table: str
    version: int


class Score(msgspec.Struct):
    id: str
    stored_rules: StoredRules  # whole, since their file may change during the evening
    heading: TypedEvening  # its rows are all the deals that were ever added. A deal's number is its place there
    removed: set[int] = set()
    status: Status = "open"
    source: int | None = None  # the import that it has become
    done: list[str] = []  # the ids of the actions so far
    changed: float = msgspec.field(default_factory=time.time)

    @property
    def version(self) -> int:
        return len(self.done)

    @property
    def rules(self) -> RuleSet:
        return from_stored(self.stored_rules)

    @property
    def deals(self) -> dict[int, TypedRow]:
        """Those that count, by their numbers."""
        return {number: row for number, row in enumerate(self.heading.rows) if number not in self.removed}

    @property
    def evening(self) -> TypedEvening:
        return msgspec.structs.replace(self.heading, rows=list(self.deals.values()))

    @property
    def label(self) -> Message:
        return evening_label(tuple(self.heading.players), self.heading.day)


def _scores(ledger: Ledger) -> Table[Score]:
    return Table(ledger.connection, "scores", Score)


def scores(folder: DataFolder, status: Status = "open") -> dict[str, Score]:
    with reading(folder) as ledger:
        return {each.id: each for each in _scores(ledger).where("status = ? ORDER BY id", status)}


def find(folder: DataFolder, table: str) -> Score | None:
    with reading(folder) as ledger:
        return _scores(ledger).get(table)


def begin(folder: DataFolder, table: str, rules: RuleSet, evening: TypedEvening) -> None:
    """`table` is an id of the caller's making, so that beginning twice makes one table."""
    judge_typed(evening, rules)  # which refuses bad names
    with writing(folder) as ledger:
        for old in _scores(ledger).where("status = 'discarded'"):
            if old.changed < time.time() - DAYS_KEPT * 86400:
                _scores(ledger).delete("id = ?", old.id)
        if _scores(ledger).get(table) is None:
            _scores(ledger).put(Score(table, to_stored(rules), evening))


def _apply(ledger: Ledger, action: Action, change: Callable[[Score], object], status: Status = "open") -> None:
    score = _scores(ledger).get(action.table)
    if score and action.id in score.done:
        return
    if score is None or score.status != status:
        raise UltiError(tell(f"score.{score.status if score else 'gone'}"))
    if score.version != action.version:
        raise UltiError(tell("score.changed"))
    change(score)
    score.done, score.changed = [*score.done, action.id], time.time()
    _scores(ledger).put(score)


def add_deal(folder: DataFolder, action: Action, row: TypedRow) -> None:
    with writing(folder) as ledger:
        _apply(ledger, action, lambda score: score.heading.rows.append(row))


def remove_deal(folder: DataFolder, action: Action, number: int) -> None:
    with writing(folder) as ledger:
        _apply(ledger, action, lambda score: score.removed.add(number))


def bring_back_deal(folder: DataFolder, action: Action, number: int) -> None:
    with writing(folder) as ledger:
        _apply(ledger, action, lambda score: score.removed.discard(number))


def discard(folder: DataFolder, action: Action) -> None:
    with writing(folder) as ledger:
        _apply(ledger, action, lambda score: setattr(score, "status", "discarded"))


def bring_back(folder: DataFolder, action: Action) -> None:
    with writing(folder) as ledger:
        _apply(ledger, action, lambda score: setattr(score, "status", "open"), "discarded")


def finish(folder: DataFolder, action: Action) -> Report:
    """The score ends and its evening is stored in one transaction."""
    report, rule_sets, seen = Report(), StoredRuleSets(folder), find(folder, action.table)
    label = rule_sets.label(seen.rules) if seen else ""

    def store(score: Score) -> None:
        if not score.deals:
            raise UltiError(tell("score.empty"))
        digest = hashlib.sha256(msgspec.json.encode(score.evening)).hexdigest()
        name = f"score {score.heading.day} #"
        name += str(len(ledger.imports.keys("DISTINCT file", "file LIKE ?", f"{name}%")) + 1)
        run = Run(import_for(ledger, name, digest, Settings(label)))
        verdicts = judge_typed(score.evening, score.rules)
        others = ledger.imports.where("id IN (SELECT source FROM scores)")  # two scores are never one evening
        kept_here = {number for each in others for number in each.evenings}
        store_sheet(folder, ledger, run, verdicts, Verifier(score.rules), keeps_rules=False, other_than=kept_here)
        checks.require(run.checks)
        run.save(ledger, rule_sets)
        score.status, score.source = "stored", run.source.id
        report.runs.append(run)

    with importing(folder), writing(folder) as ledger:
        _apply(ledger, action, store)
    return report
