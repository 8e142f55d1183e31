"""Tonight's score, kept on the disk deal by deal until it is stored."""

import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from pipelines.imports.ingest import StagedImport, ingest
from pipelines.imports.typed import TypedEvening, TypedRow, as_sheet, verdicts_of
from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import StoredRules
from pipelines.lake.rule_sets import from_stored, to_stored
from pipelines.statistics.words import tell
from ulti_core.errors import UltiError
from ulti_core.rules import RuleSet


class Draft(msgspec.Struct):
    stored_rules: StoredRules  # whole, since their file may change during the evening
    evening: TypedEvening

    @property
    def rules(self) -> RuleSet:
        return from_stored(self.stored_rules)


def _path(folder: DataFolder, name: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{8}", name) or not (path := folder.root / "tonight" / f"{name}.json").exists():
        raise UltiError(tell("error.no_draft"))
    return path


def _save(path: Path, draft: Draft) -> None:
    with whole_file(path) as scratch:
        scratch.write_bytes(msgspec.json.encode(draft))


def drafts(folder: DataFolder) -> dict[str, Draft]:
    found = {}
    for path in sorted((folder.root / "tonight").glob("*.json")):
        with suppress(OSError, msgspec.DecodeError):
            found[path.stem] = msgspec.json.decode(path.read_bytes(), type=Draft)
    return found


def begin(folder: DataFolder, rules: RuleSet, evening: TypedEvening) -> str:
    trial = TypedRow({"sitter": "".join(evening.players[3:])}, ["2", "-1", "-1", ""][: len(evening.players)])
    read = verdicts_of(folder, msgspec.structs.replace(evening, rows=[trial]), rules)
    if [each.deal and list(each.deal.players) for each in read] != [evening.players]:
        raise UltiError(tell("error.bad_names"))
    name = secrets.token_hex(4)
    (folder.root / "tonight").mkdir(exist_ok=True)
    _save(folder.root / "tonight" / f"{name}.json", Draft(to_stored(rules), evening))
    return name


@contextmanager
def changing(folder: DataFolder, name: str, deals_seen: int) -> Iterator[Draft]:
    """Two phones may keep one score. Whoever has not seen the latest deal changes nothing."""
    with exclusive(folder, "score"):
        path = _path(folder, name)
        draft = msgspec.json.decode(path.read_bytes(), type=Draft)
        if len(draft.evening.rows) != deals_seen:
            raise UltiError(tell("error.draft_changed"))
        yield draft
        if path.exists():
            _save(path, draft)


def discard(folder: DataFolder, name: str, deals_seen: int) -> None:
    with changing(folder, name, deals_seen):
        _path(folder, name).unlink()


def finish(folder: DataFolder, name: str, deals_seen: int) -> StagedImport:
    with changing(folder, name, deals_seen) as draft:
        with as_sheet(folder, draft.evening, draft.rules, f"score {draft.evening.day} {name}.csv") as (path, verifier):
            staged = ingest(folder, [path], verifier)
        _path(folder, name).unlink()
    return staged
