"""What an import makes of one chunk of a file. It needs nothing of the lake, so any process can work it out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from pipelines.imports.rejects import RejectsByPlace
from pipelines.imports.rows import deal_tables, reject_table, sound_table
from ulti_core.records.explain import RecordsToTry, samples_of
from ulti_core.records.judge import Judged
from ulti_core.records.model import Chunk, Verdict
from ulti_core.records.verify import Examiner
from ulti_core.rules import RuleSet

SHOWN_FAULTS = 20


class Task(NamedTuple):
    first: int  # the position of the chunk's first record
    chunk: Chunk

    def is_portable(self) -> bool:
        """Lines of JSON are quick to send to another process."""
        return isinstance(self.chunk[0], tuple)


class ShownFault(msgspec.Struct):
    status: str
    reason: str | None
    message: str


class Receipt(msgspec.Struct):
    """All that there is to know of a chunk, once its rows are on the disk."""

    read: int
    rejected: int
    wrong: int
    faults: list[ShownFault]  # the first few of those
    mended: set[int]  # earlier rejects
    samples: list[RecordsToTry]


class ChunkRows(NamedTuple):
    receipt: Receipt
    deals: list[tuple[RuleSet, Any]]
    rejects: Any | None


def receipt_of(verdicts: Sequence[Verdict]) -> Receipt:
    wrong = [verdict for verdict in verdicts if verdict.status != "ok"]
    faults = [ShownFault(each.status, each.reason, each.message or "") for each in wrong[:SHOWN_FAULTS]]
    return Receipt(len(verdicts), sum(each.scored is None for each in wrong), len(wrong), faults, set(), [])


@dataclass(frozen=True)
class ChunkReader:
    examiner: Examiner
    earlier: RejectsByPlace

    def read(self, task: Task) -> ChunkRows:
        # An earlier reject is compared with the verdict of the record in its place.
        return self.rows_of(task, self.examiner.judge(task.chunk, in_bulk=not self.earlier.rejects))

    def rows_of(self, task: Task, judged: Judged) -> ChunkRows:
        numbered = [
            (task.first + place, verdict) for place, verdict in zip(judged.places, judged.verdicts, strict=True)
        ]
        rejected = [each for each in numbered if each[1].scored is None]
        receipt = receipt_of(judged.verdicts)
        receipt.read = judged.size
        receipt.mended = self.earlier.mended_by(numbered)
        receipt.samples = samples_of(judged)
        deals = [(each.rules, sound_table(each, task.first, task.chunk)) for each in judged.sound]
        deals += deal_tables([each for each in numbered if each[1].scored is not None])
        return ChunkRows(receipt, deals, reject_table(rejected) if rejected else None)
