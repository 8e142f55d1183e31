"""Check the settings ahead of time, so that a mistake does not first show up at night."""

from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import load_settings
from pipelines.simulation.self_play import orders_of
from ulti_core.errors import UltiError
from ulti_core.rules import RuleLibrary


def mistake_in_settings(folder: DataFolder) -> str | None:
    """Describe the first mistake in ulti.toml, or in a rule set or bot that it names. None if there is none."""
    try:
        if folder.settings.exists():
            settings = load_settings(folder)
            RuleLibrary(folder.rules).named(settings.inbox.rules)
            orders_of(folder, settings.nightly)
    except UltiError as problem:
        return problem.message
    return None
