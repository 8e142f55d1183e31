"""Import from the inbox. Its files stay there, so this may be asked for any number of times."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pipelines.imports import ingest
from pipelines.imports.forget import was_forgotten
from pipelines.imports.habits import verifier_for
from pipelines.imports.staging import KIND
from pipelines.lake import checks, failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Batch
from pipelines.lake.settings import load_settings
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
        chosen = RuleLibrary(folder.rules).named(rules or load_settings(folder).inbox.rules)
        with exclusive(folder, KIND):
            unwanted = was_forgotten(folder, paths)
            wanted = [path for path in paths if path not in unwanted]
            staged = ingest.stage(folder, ingest.reading(folder, wanted, verifier_for(folder, chosen, force_rules)))
            found = ingest.check(staged)
            on_checks(found)
            checks.require(found)
            is_news = any(not run.is_repeat for run in staged.runs)
            if is_news or any(path.stem != "runs" for path in staged.stage.glob("*.parquet")):
                return staged, ingest.publish(staged)
            shutil.rmtree(staged.stage)
            return staged, None
