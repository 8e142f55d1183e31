"""Import from the inbox. Its files stay there, so this may be asked for any number of times."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pyarrow.parquet as pq

from pipelines.imports import ingest
from pipelines.imports.forget import was_forgotten
from pipelines.lake import checks, failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Batch
from pipelines.lake.settings import load_settings
from ulti_core.records.verify import Verifier
from ulti_core.rules import RuleLibrary


def import_from_inbox(
    folder: DataFolder,
    paths: Sequence[Path],
    rules: str | None,
    force_rules: bool,
    on_checks: checks.Listener,
) -> tuple[ingest.StagedImport, Batch | None]:
    """A file that was forgotten stays out, and an import that would change nothing leaves no batch."""
    with failures.recording(folder, *(ingest.work_of(path.name) for path in paths)):
        library = RuleLibrary(folder.rules)
        verifier = Verifier(library.named(rules or load_settings(folder).inbox.rules), force_rules, library)
        with exclusive(folder, ingest.KIND):
            unwanted = was_forgotten(folder, paths)
            staged = ingest.stage_files(folder, [path for path in paths if path not in unwanted], verifier)
            found = ingest.check(staged)
            on_checks(found)
            checks.require(found)
            if any(pq.read_metadata(path).num_rows for path in staged.stage.glob("*.parquet") if path.stem != "runs"):
                return staged, ingest.publish(staged)
            shutil.rmtree(staged.stage)
            return staged, None
