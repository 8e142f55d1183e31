"""Which earlier rejects a file puts right."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from pipelines.imports.rows import Numbered, cards_key, table_key
from ulti_core.records.model import Verdict
from ulti_core.records.privacy import keepable

_ALIKE = 0.85
_COMPARED = 2000  # characters


class Reject(NamedTuple):
    reject_id: int
    position: int
    record_id: str | None
    table_key: str | None
    cards_key: str | None
    raw: str


class OpenRejects:
    """The rejects of earlier files with one name. A file that merely reuses the name clears none."""

    def __init__(self, rejects: Iterable[Reject]) -> None:
        self._by_place: dict[str | int, list[Reject]] = {}
        for reject in rejects:
            # A record that could not be read may have lost its id, and may be found by its position too.
            places = {reject.record_id or reject.position, *(() if reject.table_key else [reject.position])}
            for place in places:
                self._by_place.setdefault(place, []).append(reject)
        self.cleared: set[int] = set()

    def compare(self, records: Numbered) -> None:
        """Note the rejects of which these records, accepted or not, are later versions."""
        for position, verdict in records if self._by_place else ():
            for reject in self._by_place.get(verdict.id or "", []) + self._by_place.get(position, []):
                if _is_later_version(verdict, reject):
                    self.cleared.add(reject.reject_id)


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
