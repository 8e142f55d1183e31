"""Track one import of a file, or one answer to a question: its counts, notes, questions and checks."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from pipelines.lake.checks import Check, require
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import IMPORT
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.ledger import model
from pipelines.ledger.file import Ledger
from pipelines.ledger.model import Import, ImportSettings
from pipelines.ledger.snapshot import adding_batches
from pipelines.statistics.people import refresh_records
from ulti_core.errors import printable
from ulti_core.garbage import rare_garbage_collection
from ulti_core.text.languages import Message, sentence, to_store
from ulti_core.text.words import tidy_name

COUNTS = ("read", "accepted", "duplicate", "rejected", "mismatched", "replaced", "held")


class Resolution(StrEnum):
    """The user's answer to whether held records are a correction or different deals."""

    REPLACE = "replace"
    KEEP_BOTH = "keep-both"


@dataclass
class Run:
    source: Import
    answer: Resolution | None = None
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    questions: list[int] = field(default_factory=list)  # the ids of the questions that it left open
    checks: list[Check] = field(default_factory=list)
    matches: list[int] = field(default_factory=list)  # of the evenings that it added or changed

    def count(self, name: str) -> int:
        if name == "duplicate":
            return max(0, self.counts["read"] - sum(self.counts[each] for each in ("accepted", "rejected", "held")))
        return self.counts[name]

    def note(self, text: Message) -> None:
        self.notes.append(sentence(self.source.file, text))

    def ask(self, ledger: Ledger, question: model.Question) -> None:
        """Put a question, new or not, to the user."""
        question.number = question.number or max(self.source.questions, default=0) + 1
        self.source.questions.add(question.number)
        ledger.questions.put(question)
        ledger.change_import(self.source.id)
        self.questions.append(question.id)
        self.counts["held"] += question.rows

    def save(self, ledger: Ledger, rule_sets: StoredRuleSets, is_whole_file: bool = True) -> None:
        """Add this run's counts and notes to its import. A second reading, or an answer, makes no new import.

        A failed check raises, which undoes the whole transaction.
        """
        require(self.checks)
        source = self.source
        for name in "accepted", "mismatched", "replaced", *(["rejected"] if not is_whole_file else []):
            source.counts[name] = source.counts.get(name, 0) + self.counts[name]
        if is_whole_file:
            unjudged = source.counts.get("rejected", 0) if self.counts["held"] and source.counts.get("accepted") else 0
            source.counts |= {"read": self.counts["read"], "rejected": max(self.counts["rejected"], unjudged)}
        source.notes = list(dict([*source.notes, *map(to_store, self.notes)]).items())
        keep_rules(ledger, rule_sets, source.settings.rules)
        ledger.state.counters["import"] = max(source.id, ledger.state.counters.get("import", 0))
        if ledger.imports.get(source.id) != source:
            ledger.save_import(source)


@dataclass
class ImportReport:
    """The runs of one command or click."""

    runs: list[Run] = field(default_factory=list)

    def total(self, count: str) -> int:
        return sum(run.count(count) for run in self.runs)

    def totals(self) -> dict[str, int]:
        return {count: self.total(count) for count in COUNTS}

    @property
    def matches(self) -> list[int]:
        return [match for run in self.runs for match in run.matches]

    @property
    def is_waiting(self) -> bool:
        return any(run.questions for run in self.runs)


def keep_rules(ledger: Ledger, rule_sets: StoredRuleSets, *labels: str) -> None:
    """Copy these rule sets into the ledger if it lacks them, so that a backup of it is self-contained."""
    for label in labels:
        if not ledger.rule_sets.select("id", "id = ?", label):
            ledger.rule_sets.put(model.StoredRuleSet(label, to_stored(rule_sets[label])))


def file_name(path: Path | str) -> str:
    """The name under which a file's imports are stored: its base name, tidied."""
    return printable(tidy_name(Path(path).name))


def import_for(ledger: Ledger, file: str, digest: str, settings: ImportSettings) -> Import:
    """The existing import of the same file, contents and settings, or else a new, unsaved one."""
    earlier = ledger.imports.where("file = ? AND digest = ?", file, digest)
    same = [each for each in earlier if each.settings == settings and not each.is_forgotten]
    number = ledger.state.counters.get("import", 0) + 1
    return same[-1] if same else Import(id=number, file=file, digest=digest, settings=settings)


@contextmanager
def importing(folder: DataFolder) -> Iterator[None]:
    """Hold the lock for imports, answers and `forget`. On leaving, refresh the snapshot for every reader."""
    with adding_batches(folder, IMPORT), rare_garbage_collection():
        try:
            yield
        finally:
            refresh_records(folder)
