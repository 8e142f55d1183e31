"""The options that a menu can change, and a changed rule set saved as a house rule."""

from functools import cache
from typing import Any

from pipelines.lake.disk import write_whole
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.words import tell
from pipelines.simulation.studies.files import name_for
from ulti_core.errors import UltiError
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.rules.library import to_document
from ulti_core.rules.options import all_options
from ulti_core.text.tables import toml_document
from ulti_core.text.words import fold


@cache
def menus() -> dict[str, list[Any]]:
    """Map each option's full name to its menu values, which are empty for a number. The ladder has no menu."""
    return {f"{section}.{name}": list(values) for section, name, _, values in all_options() if values is not None}


def save_house_rule(folder: DataFolder, name: str, rules: RuleSet) -> str:
    """Save a rule set in the data folder. A name in use is refused, since records and settings refer to names."""
    if not fold(name).strip("-_ "):
        raise UltiError(tell("compare.needs_name"))
    name = name_for(name)
    with exclusive(folder, "house-rules"):
        if name in map(fold, RuleLibrary(folder.rules).names()):
            raise UltiError(tell("compare.name_taken", name=name))
        folder.rules.mkdir(exist_ok=True)
        write_whole(folder.rules / f"{name}.toml", toml_document(to_document(rules)))
    return tell("compare.saved", name=name)
