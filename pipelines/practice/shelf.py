"""Sittings on disk, a file each, and their finished deals' way into the warehouse."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from pipelines.imports.ingest import ingest
from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.practice.sitting import Sitting
from ulti_core.errors import UltiError
from ulti_core.records.verify import Verifier


class Shelf:
    def __init__(self, folder: DataFolder) -> None:
        self._folder, self._root = folder, folder.root / "practice"

    def save(self, sitting: Sitting) -> None:
        self._root.mkdir(exist_ok=True)
        with whole_file(self._root / f"{sitting.id}.json") as scratch:
            scratch.write_bytes(msgspec.json.encode(sitting))

    def find(self, sitting_id: str) -> Sitting | None:
        if re.fullmatch("[0-9a-f]{16}", sitting_id):
            with suppress(FileNotFoundError, msgspec.DecodeError):
                return msgspec.json.decode((self._root / f"{sitting_id}.json").read_bytes(), type=Sitting)
        return None

    def latest(self) -> Iterator[Sitting]:
        """The one last played at comes first."""
        paths = sorted(self._root.glob("*.json"), key=lambda path: -path.stat().st_mtime_ns)
        return filter(None, (self.find(path.stem) for path in paths))

    @contextmanager
    def changing(self, sitting_id: str) -> Iterator[Sitting]:
        """A sitting as it is now, which nobody else changes until it is saved again."""
        with exclusive(self._folder, "practice move"):
            if (sitting := self.find(sitting_id)) is None:
                raise UltiError(f"The file of this table is gone from {self._root}.")
            yield sitting
            self.save(sitting)

    def import_finished(self, sitting_id: str) -> None:
        """If this is cut short and run again, the import finds the same records, and they are duplicates."""
        with exclusive(self._folder, "practice import"), tempfile.TemporaryDirectory() as scratch:
            sitting = self.find(sitting_id)
            if sitting is None or not (waiting := sitting.not_imported):
                return
            paths = [Path(scratch, f"{sitting.record_id(number)}.json") for number in waiting]
            for number, path in zip(waiting, paths, strict=True):
                path.write_bytes(msgspec.json.encode(sitting.record(number)))
            staged = ingest(self._folder, paths, Verifier())
            if staged.total("accepted") + staged.total("duplicate") < len(paths):
                raise UltiError("The import did not take this deal. The Data page says why.")
            with self.changing(sitting_id) as sitting:
                for number in waiting:
                    sitting.deals[number].is_imported = True
