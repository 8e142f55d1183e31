"""What an import makes of one chunk of a file. It needs nothing of the lake, so any process can work it out."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from pipelines.imports.corrections import RejectsByPlace
from pipelines.imports.rows import Sheets, deal_tables, reject_table
from ulti_core.records.explain import Sample, samples_of
from ulti_core.records.model import Chunk, Verdict
from ulti_core.records.verify import Examiner
from ulti_core.rules import RuleSet
from ulti_core.text.languages import Message, reworded

SHOWN_FAULTS = 20


class Task(NamedTuple):
    first: int  # the position of the chunk's first record
    chunk: Chunk

    def is_portable(self) -> bool:
        """Lines of JSON stand each for itself. A sheet's rows share their evenings."""
        return isinstance(self.chunk[0], tuple)


class Fault(msgspec.Struct):
    status: str
    reason: str | None
    message: Message


class Receipt(msgspec.Struct):
    """All that there is to know of a chunk, once its rows are on the disk."""

    read: int
    rejected: int  # outside any evening
    wrong: int
    faults: list[Fault]  # the first few of those
    mended: set[int]  # earlier rejects
    samples: list[Sample]


class Rows(NamedTuple):
    receipt: Receipt
    deals: list[tuple[RuleSet, Any]]
    rejects: Any | None


@dataclass(frozen=True)
class ChunkReader:
    examiner: Examiner
    earlier: RejectsByPlace
    sheets: Sheets

    def read(self, task: Task) -> Rows:
        return self.rows_of(task.first, self.examiner.verdicts(task.chunk))

    def rows_of(self, first: int, verdicts: list[Verdict]) -> Rows:
        self.sheets.add(verdicts)
        numbered = list(enumerate(verdicts, first))
        accepted = [each for each in numbered if each[1].ledger is not None]
        rejected = [each for each in numbered if each[1].ledger is None]
        wrong = [verdict for verdict in verdicts if verdict.status != "ok"]
        receipt = Receipt(
            read=len(verdicts),
            rejected=sum(verdict.entry.evening is None for _, verdict in rejected),
            wrong=len(wrong),
            faults=[
                Fault(each.status, each.reason, reworded(each.message or "", str)) for each in wrong[:SHOWN_FAULTS]
            ],
            mended=self.earlier.mended_by(numbered),
            samples=samples_of(verdicts),
        )
        return Rows(
            receipt, deal_tables(accepted, self.sheets), reject_table(rejected, self.sheets) if rejected else None
        )
