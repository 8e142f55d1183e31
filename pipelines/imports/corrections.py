"""Stage the rejects that belong to no evening, and clear the earlier ones that a file puts right."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from pipelines.imports.rows import Numbered, cards_key, table_key
from pipelines.imports.runs import Run
from pipelines.imports.staging import Staging
from ulti_core.records.model import Verdict
from ulti_core.records.privacy import keepable

_ALIKE = 0.85
_COMPARED = 2000  # characters
_OPEN = "CREATE OR REPLACE TABLE open_rejects AS FROM {live_rejects} WHERE version IS NULL AND file = ?"
_SAME = "USING (position, raw, message)"
# A fault of a whole file is over once a file of that name has been read again. Other rejects are once the file is a
# later version of theirs: one that has most of its deals.
_OUTDATED = """
    SELECT reject_id FROM open_rejects WHERE line IS NULL OR run_id IN (
        SELECT run_id FROM {log_versions} WHERE run_id IN (SELECT run_id FROM open_rejects)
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

    def __init__(self, stage: Staging, run: Run) -> None:
        self._stage, self._run = stage, run
        stage.ask(_OPEN, [run.file])
        rows = stage.ask(f"SELECT {', '.join(Reject._fields[:-1])}, raw[:{_COMPARED}] FROM open_rejects WHERE line > 0")
        self.by_place = RejectsByPlace(map(Reject._make, rows))
        self.mended: set[int] = set()

    def stage(self) -> None:
        """A reject that is there already stays as it is. The view `kept` has the ids of the file's deals."""
        stage, ours = self._stage, "(FROM refused WHERE version IS NULL)"
        if stage.ask(f"FROM {ours} LIMIT 1"):
            stage.add("rejects", f"FROM {ours} ANTI JOIN open_rejects {_SAME}")
        if stage.ask("FROM open_rejects LIMIT 1"):
            unchanged = {each for (each,) in stage.ask(f"SELECT reject_id FROM open_rejects SEMI JOIN {ours} {_SAME}")}
            over = {each for (each,) in stage.ask(_OUTDATED)} | (set() if self._run.held else self.mended)
            cleared = ({"reject_id": each, "run_id": self._run.run_id} for each in sorted(over - unchanged))
            stage.add_rows("cleared", cleared)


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
    """Short texts are compared by the letter and long ones by the word, which is quicker."""
    return list(text) if len(text) < 200 else text.replace('"', " ").replace(",", " ").split()
