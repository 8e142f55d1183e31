"""Stage a log's rejects, and clear the earlier ones that a file puts right."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from pipelines.imports.rows import Numbered, cards_key, table_key
from pipelines.imports.staging import Staging
from ulti_core.records.model import Verdict
from ulti_core.records.privacy import keepable

_ALIKE = 0.85
_COMPARED = 2000  # characters
_OPEN = "CREATE TABLE open_rejects AS FROM {live_rejects} WHERE evening IS NULL AND file = ?"
_SAME = " AND ".join(f"refused.{each} = open_rejects.{each}" for each in ("position", "raw", "message"))
# A whole file's reject is cleared when a file of that name is read again. Other rejects are cleared when corrected,
# or when the new file is a later version of their own, which means that it has most of that file's deals.
_OUTDATED = f"""
    SELECT run_id, reject_id AS revision FROM open_rejects ANTI JOIN refused ON {_SAME}
    WHERE line IS NULL OR reject_id IN (FROM mended) OR run_id IN (
        SELECT run_id FROM {{log_versions}} WHERE run_id IN (SELECT run_id FROM open_rejects)
        GROUP BY run_id HAVING avg((deal_id IN (FROM kept))::INTEGER) > 0.5
    )
"""


class Reject(NamedTuple):
    reject_id: int
    position: int
    record_id: str | None
    table_key: str | None
    cards_key: str | None
    raw: str


class RejectsByPlace:
    def __init__(self, rejects: Iterable[Reject] = ()) -> None:
        self.rejects = sorted(rejects)
        self._by_place: dict[str | int, list[Reject]] = {}
        for reject in self.rejects:
            # A record that could not be read may have lost its id, and may be found by its position too.
            places = {reject.record_id or reject.position, *(() if reject.table_key else [reject.position])}
            for place in places:
                self._by_place.setdefault(place, []).append(reject)

    def mended_by(self, records: Numbered) -> set[int]:
        """The ids of the rejects of which these records, accepted or not, are later versions."""
        return {
            reject.reject_id
            for position, verdict in (records if self._by_place else ())
            for reject in self._by_place.get(verdict.id or "", []) + self._by_place.get(position, [])
            if _is_later_version(verdict, reject)
        }


class OpenRejects:
    """The rejects of earlier files with one name. A file that merely reuses the name clears none."""

    def __init__(self, stage: Staging, file: str) -> None:
        self._stage = stage
        stage.ask(_OPEN, [file])
        rows = stage.ask(f"SELECT {', '.join(Reject._fields[:-1])}, raw[:{_COMPARED}] FROM open_rejects WHERE line > 0")
        self.by_place = RejectsByPlace(map(Reject._make, rows))
        self.mended: set[int] = set()

    def stage(self, has_deals: bool, is_settled: bool) -> None:
        """Stage the new rejects, and clear outdated ones. None counts as corrected while the file has held deals."""
        stage = self._stage
        if stage.ask("FROM refused LIMIT 1"):
            stage.add("rejects", f"FROM refused ANTI JOIN open_rejects ON {_SAME}")
        if stage.ask("FROM open_rejects LIMIT 1"):
            stage.ask("CREATE TABLE mended AS SELECT unnest(?::BIGINT[])", [sorted(self.mended) if is_settled else []])
            stage.ask(f"CREATE TABLE kept AS SELECT {'deal_id FROM settled' if has_deals else '0 AS deal_id'}")
            stage.supersede(_OUTDATED)


def _is_later_version(verdict: Verdict, reject: Reject) -> bool:
    table, cards = table_key(verdict.deal), cards_key(verdict)
    if table and reject.table_key and table != reject.table_key:
        return False
    if cards and reject.cards_key:
        return cards == reject.cards_key
    old, new = reject.raw[:_COMPARED], keepable(verdict.entry.raw)[:_COMPARED]
    if old and new.startswith(old.rstrip("; ")):
        return True  # it had been cut off
    return SequenceMatcher(None, _words(old), _words(new), autojunk=False).ratio() >= _ALIKE


def _words(text: str) -> list[str]:
    """Split a text for comparison: a short one into letters, and a long one into words, which is quicker."""
    return list(text) if len(text) < 200 else text.replace('"', " ").replace(",", " ").split()
