"""How this club's files are read: its own rule sets and words, and the columns that its users have put right."""

from collections.abc import Mapping

import msgspec

from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from ulti_core.errors import UltiError
from ulti_core.records.sheets import Cells
from ulti_core.records.verify import Verifier
from ulti_core.rules import RuleLibrary, RuleSet

Columns = dict[str, dict[int, str]]  # by a header's key, the roles of some of its columns


def chosen_columns(folder: DataFolder) -> Columns:
    try:
        return msgspec.json.decode(folder.columns.read_bytes(), type=Columns) if folder.columns.exists() else {}
    except msgspec.DecodeError as error:
        raise UltiError(f"{folder.columns}: {error}. Delete it to drop the choices of columns.") from None


def remember_columns(folder: DataFolder, columns: Mapping[str, Mapping[int, str]]) -> None:
    with exclusive(folder, "columns"), whole_file(folder.columns) as scratch:
        kept = {key: roles for key, roles in (chosen_columns(folder) | dict(columns)).items() if roles}
        scratch.write_bytes(msgspec.json.format(msgspec.json.encode(kept)))


def verifier_for(
    folder: DataFolder, rules: RuleSet, force: bool = False, cells: Cells | None = None, stake: int | None = None
) -> Verifier:
    library, columns = RuleLibrary(folder.rules), chosen_columns(folder)
    return Verifier(rules, force, library, cells, stake=stake, columns=columns, vocabulary=folder.words)
