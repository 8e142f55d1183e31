"""Migrate a data folder of format 1 or 2, where a club's records lay in batches and loose files, to the ledger.

Nothing old is deleted until the ledger is complete, so a migration that is killed simply starts again.
"""

import shutil
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
import msgspec

from pipelines.lake import catalog, store
from pipelines.lake.disk import whole_file
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import BATCH_NAME, IMPORT, LISTED, REVIEW, folder_names, take_inventory
from pipelines.lake.manifests import MANIFEST, Batch, DamagedBatch, check_batch, open_batch, write_manifest
from pipelines.ledger.file import Ledger, creating
from pipelines.ledger.migration.imports import move_imports
from pipelines.ledger.model import Layout, StoredBatch, StoredRuleSet, StoredSitting
from pipelines.ledger.tables import Documents

_LAST_WITHOUT_LEDGER = 2


class _Absorbing(msgspec.Struct):
    absorbs: list[str] = []  # batches whose rows this one holds in their place


class _Score(msgspec.Struct):
    id: str
    stored_rules: Any
    heading: Any
    status: str = "open"
    source: None = None


def migrate(folder: DataFolder, set_aside_damage: bool) -> None:
    others = take_inventory(folder).batches  # which refuses a newer format
    batches, absorbed = _old_batches(folder, set_aside_damage)
    imports, reviews = ([each for each in batches if each.kind == kind] for kind in (IMPORT, REVIEW))
    spill = {"temp_directory": str(folder.staging / "migration"), "autoinstall_known_extensions": "false"}
    with whole_file(folder.ledger) as scratch, creating(scratch) as ledger, duckdb.connect(config={**spill}) as sql:
        ledger.state.names_from = None
        for manifest in [*(each.manifest for each in imports), *store.manifests_set_aside(folder, IMPORT)]:
            for name, number in manifest.counters.items():
                for counter in ("import", "reading") if name == "run" else (name,):
                    ledger.state.counters[counter] = max(number, ledger.state.counters.get(counter, 0))
        rule_sets = {label: rules for each in (*others, *imports) for label, rules in each.manifest.rule_sets.items()}
        for label in move_imports(folder, ledger, sql, imports, rule_sets) & rule_sets.keys():
            ledger.rule_sets.put(StoredRuleSet(label, rule_sets[label]))
        for name in sorted([each.name for each in imports + reviews] + [each.id for each in ledger.batches.where()]):
            kind, _, last = name.partition("-")
            ledger.state.counters[f"{kind} batch"] = int(last)
        for batch in reviews:
            ledger.batches.put(StoredBatch(batch.name))
        old = [*(each.path for each in batches if each.kind != REVIEW), *absorbed, *_move_loose_files(folder, ledger)]
        old += [folder.lake / "people.stamp", folder.lake / "erasing", folder.staging / IMPORT]
        ledger.state.trash = [path.relative_to(folder.root).as_posix() for path in old]
    for batch in others + reviews:
        write_manifest(batch.path, batch.manifest)  # which gives it its checksum


def _old_batches(folder: DataFolder, set_aside_damage: bool) -> tuple[list[Batch], list[Path]]:
    """The valid old batches of imports, reviews and names; and the folders of those that others had absorbed."""
    listing = catalog.read(folder)
    known = {name for name in catalog.batches_in(listing or "") if name.startswith(LISTED)}
    present = {name for name in folder_names(folder) if name.startswith(LISTED) and BATCH_NAME.fullmatch(name)}
    found, damage, absorbed = dict[str, Batch](), dict[str, DamagedBatch](), set[str]()
    for name in sorted(present | {name for name in known if not (folder.damaged / name).exists()}):
        is_late = not any(other > name and other[:-6] == name[:-6] for other in known)  # newer than the catalog
        try:
            batch = open_batch(folder.batches / name)
            if batch.manifest.format > _LAST_WITHOUT_LEDGER and batch.kind == IMPORT and name not in known:
                shutil.rmtree(batch.path)  # left by a migration that was killed
            elif (name in known or is_late) and not _is_copy(batch, list(found.values())):
                check_batch(batch, thorough=True)
                absorbed.update(msgspec.json.decode((batch.path / MANIFEST).read_bytes(), type=_Absorbing).absorbs)
                found[name] = batch
        except DamagedBatch as problem:
            damage |= {name: problem} if name in known or listing is None else {}
    for name in sorted(damage.keys() - absorbed):
        if name.startswith(IMPORT) and not set_aside_damage:
            raise damage[name]
        store.set_aside(folder, folder.batches / name)
    gone = [folder.batches / name for name in sorted(absorbed & present)]
    return [batch for name, batch in found.items() if name not in absorbed], gone


def _is_copy(batch: Batch, earlier: list[Batch]) -> bool:
    is_twin = any((each.kind, each.manifest.created) == (batch.kind, batch.manifest.created) for each in earlier)
    return is_twin or batch.manifest.name not in (None, batch.name)


def _move_loose_files(folder: DataFolder, ledger: Ledger) -> list[Path]:
    """Put open scores, practice tables and chosen columns in the ledger. Returns the paths moved; bad files stay."""
    moved = defaultdict[str, list[Path]](list)
    for path in (
        *folder.root.glob("tonight/*.json"),
        *folder.root.glob("practice/*.json"),
        folder.root / "columns.json",
    ):
        with suppress(OSError, msgspec.DecodeError, KeyError):
            data = path.read_bytes()
            if path.parent == folder.root:
                for key, roles in msgspec.json.decode(data, type=dict[str, dict[int, str]]).items():
                    ledger.layouts.put(Layout(id=f"columns {key}", source=None, key=key, columns=roles))
            elif path.parent.name == "tonight":
                draft = msgspec.json.decode(data, type=dict)
                Documents(ledger.connection, "scores", _Score).put(
                    _Score(path.stem, draft["stored_rules"], draft["evening"])
                )
            elif msgspec.json.decode(data, type=dict):
                ledger.practice.put(StoredSitting(path.stem, path.stat().st_mtime, msgspec.Raw(data)))
            moved[path.parent.name].append(path)
    homes = [folder.root / name for name in ("tonight", "practice")]
    emptied = [home for home in homes if home.is_dir() and len(list(home.iterdir())) == len(moved[home.name])]
    return [path for paths in moved.values() for path in paths] + emptied
