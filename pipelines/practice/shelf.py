"""Store practice sittings in the ledger, and import their finished deals into the warehouse."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from pipelines.club.runs import Resolution
from pipelines.imports.ingest import ingest
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.words import tell
from pipelines.ledger.file import reading, writing
from pipelines.ledger.model import StoredSitting
from pipelines.practice.sitting import Sitting
from ulti_core.errors import UltiError
from ulti_core.records.verify import Verifier


class Shelf:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder

    def save(self, sitting: Sitting) -> None:
        with writing(self._folder) as ledger:
            ledger.practice.put(StoredSitting(sitting.id, time.time(), msgspec.Raw(msgspec.json.encode(sitting))))

    def find(self, sitting_id: str) -> Sitting | None:
        with reading(self._folder) as ledger:
            table = ledger.practice.get(sitting_id)
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(table.state, type=Sitting) if table else None
        return None

    def latest(self) -> Iterator[Sitting]:
        """All the sittings, the most recently played first."""
        with reading(self._folder) as ledger:
            found = ledger.practice.select("id", "true ORDER BY played DESC")
        return filter(None, (self.find(each) for (each,) in found))

    @contextmanager
    def changing(self, sitting_id: str) -> Iterator[Sitting]:
        """Load a sitting under a lock, yield it to be changed, and save it.

        It is a lock and not a transaction, which would block every other writer while the bots think.
        """
        with exclusive(self._folder, "practice move"):
            if (sitting := self.find(sitting_id)) is None:
                raise UltiError(tell("practice_table.gone"))
            before = msgspec.json.encode(sitting)
            yield sitting
            if msgspec.json.encode(sitting) != before:  # any write has the open pages drawn again
                self.save(sitting)

    def import_finished(self, sitting_id: str) -> None:
        """Import a sitting's finished deals. It is safe to rerun after a crash: the records are then duplicates."""
        with exclusive(self._folder, "practice import"), tempfile.TemporaryDirectory() as scratch:
            sitting = self.find(sitting_id)
            if sitting is None or not (waiting := sitting.not_imported):
                return
            paths = [Path(scratch, f"{sitting.record_id(number)}.json") for number in waiting]
            for number, path in zip(waiting, paths, strict=True):
                path.write_bytes(msgspec.json.encode(sitting.record(number)))
            report = ingest(self._folder, paths, Verifier(), answer=Resolution.KEEP_BOTH)  # a replay is a new deal
            if report.total("accepted") + report.total("duplicate") < len(paths):
                raise UltiError(tell("practice_table.not_imported"))
            with self.changing(sitting_id) as sitting:
                for number in waiting:
                    sitting.deals[number].is_imported = True
