"""A file's rows on the disk, chunk by chunk. With a receipt beside them, they serve again after a kill."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import ulti_core
from pipelines.imports.chunks import ChunkReader, Receipt, Rows
from pipelines.lake.columns import named
from pipelines.lake.disk import cached_checksum, checksum
from pipelines.lake.manifests import StoredRules
from pipelines.lake.rule_sets import StoredRuleSets, from_stored, to_stored
from pipelines.statistics.text import exact_path, read_parquet
from ulti_core.errors import UltiError
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.text.languages import Message

_NO_KEY = "once"
_QUICKLY = {"compression": "none", "write_statistics": False, "store_schema": False}
_PROGRAM = Path(ulti_core.__file__).parent, Path(__file__).parent, Path(__file__).parents[1] / "lake"


class _Kept(msgspec.Struct):
    receipt: Receipt
    labels: dict[str, RuleSet]
    checksums: dict[str, str]  # so nothing needs flushing: a chunk that a crash has damaged is read again


class Spool:
    def __init__(self, folder: Path, reading: int, key: str | None, rule_sets: StoredRuleSets) -> None:
        """A killed import stored nothing, so the next reading has the same number."""
        self._folder, self._key, self._rule_sets = folder, key, rule_sets
        self._prefix = f"{reading}-{key or _NO_KEY}"
        self._kinds: set[str] = set()
        self.labels: set[str] = set()
        folder.mkdir(parents=True, exist_ok=True)
        for path in folder.iterdir():
            if f"-{_NO_KEY}-" in path.name or (
                path.name.startswith(f"{reading}-") and not path.name.startswith(self._prefix)
            ):
                path.unlink()

    def add(self, first: int, rows: Rows, is_kept: bool) -> Receipt:
        labels, tables = {}, {} if rows.rejects is None else {f"refused-{first:012}": rows.rejects}
        for number, (rules, table) in enumerate(rows.deals):
            labels[label := self._rule_sets.label(rules)] = rules
            column = named(np.zeros(len(table), np.int8), [label])
            tables[f"deals-{first:012}-{number}"] = table.append_column("rules", column)
        for name, table in tables.items():
            repeating = [each.name for each in table.schema if pa.types.is_dictionary(each.type)]
            pq.write_table(table, self._path(name), use_dictionary=repeating, **_QUICKLY)
        self._note(labels, tables)
        if is_kept and self._key:
            kept = _Kept(rows.receipt, labels, {name: checksum(self._path(name)) for name in tables})
            self._path(f"receipt-{first:012}", ".json").write_bytes(msgspec.json.encode(kept, enc_hook=_encoded))
        return rows.receipt

    def recover(self, first: int) -> Receipt | None:
        """That of a chunk which is here already, whole."""
        try:
            text = self._path(f"receipt-{first:012}", ".json").read_bytes()
            kept = msgspec.json.decode(text, type=_Kept, dec_hook=_decoded)
            if any(checksum(self._path(name)) != digest for name, digest in kept.checksums.items()):
                return None
        except (OSError, msgspec.DecodeError):
            return None
        if any(self._rule_sets.label(rules) != label for label, rules in kept.labels.items()):
            return None
        self._note(kept.labels, kept.checksums)
        return kept.receipt

    def rows(self, kind: str) -> str | None:
        """The SQL for the "deals" or the "refused", if there are any."""
        return read_parquet([f"{exact_path(self._folder)}/{self._prefix}-{kind}-*"]) if kind in self._kinds else None

    def _note(self, labels: Iterable[str], names: Iterable[str]) -> None:
        self.labels.update(labels)
        self._kinds.update(name.partition("-")[0] for name in names)

    def _path(self, name: str, suffix: str = ".parquet") -> Path:
        return self._folder / f"{self._prefix}-{name}{suffix}"


def reading_key(path: Path, digest: str, reader: ChunkReader) -> str:
    """A hash of all that a chunk's rows depend on: the file, the settings, its earlier rejects and this program."""
    verifier = reader.examiner.verifier
    sources = sorted(each for folder in _PROGRAM for kind in ("*.py", "*.toml") for each in folder.rglob(kind))
    beside = [each for each in (verifier.vocabulary, path.with_name(f"{path.name}-wal")) if each and each.exists()]
    facts = (
        (path.name, digest, [checksum(each) for each in beside]),
        (to_stored(verifier.rules), verifier.force, verifier.cells, verifier.stake, verifier.columns),
        [(name, _described(verifier.library, name)) for name in verifier.library.names()],
        reader.earlier.rejects,
        [cached_checksum(each) for each in sources],
    )
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def _described(library: RuleLibrary, name: str) -> object:
    try:
        return to_stored(library.named(name))
    except UltiError as problem:
        return problem.message


def _encoded(value: RuleSet | Message) -> object:
    return to_stored(value) if isinstance(value, RuleSet) else (str(value), value.hungarian)


def _decoded(kind: type, value: Any) -> object:
    return from_stored(msgspec.convert(value, StoredRules)) if kind is RuleSet else Message(*value)
