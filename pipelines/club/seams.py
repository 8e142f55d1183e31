"""Pages of one sheet may overlap. Each page is stored whole, and a deal that is on several counts once."""

from collections.abc import Iterable

from pipelines.club.stored import StoredEvenings
from pipelines.ledger.model import Evening, EveningVersion


def join_pages(stored: StoredEvenings, evening: Evening, new: EveningVersion, others: Iterable[Evening]) -> None:
    """Note which deals of a new evening are also on the other pages of its sheet."""
    for other in others:
        if numbers := {row.number or "" for row, _ in stored.compare.seam(new, other.current)}:
            evening.overlaps.add(other.id)
            evening.shared |= numbers
            other.shared |= numbers


def with_their_pages(stored: StoredEvenings, evenings: list[Evening]) -> list[Evening]:
    """The evenings, and those that they overlap."""
    others = [(evening, other) for evening in evenings for other in filter(None, map(stored.get, evening.overlaps))]
    for evening, other in others:
        other.overlaps.add(evening.id)
    return list(dict.fromkeys([*evenings, *(other for _, other in others)]))


def count_once(stored: StoredEvenings, evenings: Iterable[Evening]) -> None:
    """Hide the repeats of each shared deal. Its latest reading is right, and the first row that has it counts."""
    for evening in (each for each in evenings if each.overlaps):
        pages = [evening, *stored.counting(evening.overlaps)]
        rows = [row for page in pages for row in page.rows if row.played and row.number in page.shared]
        evening.repeated = {row.id for row in evening.rows if row.played and row.number in evening.shared}
        for number in {row.number for row in rows}:
            alike = sorted((row for row in rows if row.number == number), key=lambda row: row.id)
            evening.repeated.discard(next(row.id for row in alike if stored.compare.rows_agree(row, alike[-1])))
        stored.ledger.change_page(evening.page)
