"""Tell whether two lists of scores are one evening. A sheet's row has no identity but its place among the others."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

_RICHNESS = {"points": 0, "outcome": 1, "play": 2}
_ENOUGH_ROWS = 3  # fewer can agree by chance


class Row(NamedTuple):
    key: int  # the position of a new row, the deal id of a stored one
    number: str | None  # as its file gives it
    payments: int  # a hash, by player
    story: int  # a hash of declarer and contract
    version_key: int
    evidence: str


class Evening(NamedTuple):
    """What one file has for one table, date and match."""

    file: str
    table_key: int
    match: str | None  # if the file names it
    is_dated: bool
    rows: list[Row]


class Link(NamedTuple):
    position: int
    deal_id: int
    replaces: bool


class Linker:
    """Gathers the links of one file's evenings, and the files that it could not tell them from."""

    def __init__(self, shown_evidence: dict[int, str]) -> None:
        self._shown_evidence = shown_evidence
        self.links: dict[int, Link] = {}  # by deal
        self.doubts: set[str] = set()

    def link(self, new: Evening, stored: Iterable[Evening]) -> None:
        """`stored` is oldest first."""
        rivals = [
            old
            for old in stored
            if not new.rows[0].evidence == old.rows[0].evidence == "play"
            and (None in (new.match, old.match) or new.match == old.match)
        ]
        linked, doubts = set[int](), set[str]()
        # The latest import of the same name is the one that a correction revises.
        rivals = sorted(rivals, key=lambda old: (old.file == new.file, old.table_key == new.table_key))[::-1]
        for place, old in enumerate(rivals):
            pairs, is_revision = _pairs(new, old)
            for row, twin in pairs:
                if row.key not in linked and twin.key not in self.links:
                    gain = _RICHNESS[row.evidence] - _RICHNESS[self._shown_evidence[twin.key]]
                    corrects = is_revision and row.version_key != twin.version_key
                    outranked = self._shown_evidence[twin.key] == "play"
                    self.links[twin.key] = Link(row.key, twin.key, gain > 0 or (corrects and not outranked))
                    linked.add(row.key)
            paired = {twin.key for _, twin in pairs}
            if (
                place == 0
                and is_revision
                and any(twin.key not in paired for twin in old.rows[: len(new.rows) + 1][:-1])
            ):
                self.doubts.add(old.file)  # a row has been taken out of the middle
            if len(pairs) < len(old.rows) and (old.file == new.file or _overlap(new, old)):
                doubts.add(old.file)
        self.doubts |= doubts if len(linked) < len(new.rows) else set()


def _agree(row: Row, twin: Row) -> bool:
    return row.payments == twin.payments and (row.story == twin.story or "points" in (row.evidence, twin.evidence))


def _numbers_fit(row: Row, twin: Row) -> bool:
    return None in (row.number, twin.number) or row.number == twin.number or "play" in (row.evidence, twin.evidence)


def _overlap(new: Evening, old: Evening) -> bool:
    return new.is_dated and not {row.payments for row in new.rows}.isdisjoint(row.payments for row in old.rows)


def _pairs(new: Evening, old: Evening) -> tuple[list[tuple[Row, Row]], bool]:
    """The rows that are the same deals, and whether the new file is a later version of the old."""
    payments = [[row.payments for row in each.rows] for each in (old, new)]
    steps = SequenceMatcher(None, *payments, autojunk=False).get_opcodes()  # type: ignore[call-overload]
    equal, changed = (
        [
            pair
            for step, old_start, old_stop, new_start, new_stop in steps
            if step == wanted
            for pair in zip(new.rows[new_start:new_stop], old.rows[old_start:old_stop], strict=False)
        ]
        for wanted in ("equal", "replace")
    )
    changed = [pair for pair in changed if _numbers_fit(*pair)]
    agreeing = [pair for pair in equal if _agree(*pair)]
    if "play" in (new.rows[0].evidence, old.rows[0].evidence) and new.is_dated:
        return agreeing, False  # a sheet holds the whole evening, and so any deal of it that was written out

    same_file, shorter = new.file == old.file, min(len(new.rows), len(old.rows))
    same_length = len(new.rows) == len(old.rows)
    is_start = all(_agree(*pair) and _numbers_fit(*pair) for pair in zip(new.rows, old.rows, strict=False))
    # Without a date, one short sheet is the start of another only if it has the same name or length.
    extends = is_start and (new.is_dated or same_file or shorter >= _ENOUGH_ROWS or same_length)
    mostly_same = len(agreeing) >= _ENOUGH_ROWS and 3 * len(agreeing) >= 2 * shorter
    same_slot = same_file and new.is_dated and new.table_key == old.table_key
    is_numbered = new.rows[0].number is not None and new.rows[0].number == old.rows[0].number
    corrects = same_slot and (2 * len(agreeing) >= shorter or (shorter < _ENOUGH_ROWS and (same_length or is_numbered)))
    if extends or mostly_same or corrects:
        revises = same_file and "play" not in (new.rows[0].evidence, old.rows[0].evidence)
        return equal + changed * revises, revises
    return _seam(new, old) if new.is_dated else [], False


def _seam(new: Evening, old: Evening) -> list[tuple[Row, Row]]:
    """Two or more rows that end one sheet and begin the other."""
    for size in range(min(len(new.rows), len(old.rows), 200), 1, -1):
        for rows, twins in (new.rows[:size], old.rows[-size:]), (new.rows[-size:], old.rows[:size]):
            if all(_agree(*pair) and _numbers_fit(*pair) for pair in zip(rows, twins, strict=True)):
                return list(zip(rows, twins, strict=True))
    return []
