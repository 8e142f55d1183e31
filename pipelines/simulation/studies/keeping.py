"""Edit or delete a user's study file, refusing if it has changed since the user last saw it."""

from pathlib import Path

from pipelines.lake.disk import write_whole
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.words import tell
from pipelines.simulation.studies.files import Study, own_files
from pipelines.simulation.studies.running import run_study
from pipelines.simulation.workers import Workers
from ulti_core.errors import UltiError
from ulti_core.text.toml import parse_toml

_TRIAL_SITUATIONS = 200


def text_of(folder: DataFolder, name: str) -> str:
    return own_files(folder)[name].read_text(encoding="utf-8-sig", errors="replace")


def _unchanged(folder: DataFolder, name: str, before: str) -> Path:
    if name not in own_files(folder) or text_of(folder, name) != before:
        raise UltiError(tell("study.changed"))
    return own_files(folder)[name]


def rewrite_study(folder: DataFolder, name: str, before: str, text: str) -> str:
    """Replace a study's text. It is first run on a few situations, so that a broken one does not fail every night."""
    with exclusive(folder, "study-files"):
        path = _unchanged(folder, name, before)
        study = Study.of(name, parse_toml(text), path)
        trial = study.changed(situations=min(study.definition.situations, _TRIAL_SITUATIONS))
        run_study(folder, trial, Workers.on_this_machine(folder))
        write_whole(path, text)
    return tell("study.saved", name=name)


def delete_study(folder: DataFolder, name: str, before: str) -> str:
    with exclusive(folder, "study-files"):
        _unchanged(folder, name, before).unlink()
    return tell("study.deleted", name=name)
