"""The pages of one long sheet. Each is stored whole, as an `Evening`, and `settle` makes them count as one."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date, timedelta

import msgspec

from pipelines.club.stored import StoredEvenings
from pipelines.club.versions import deal_numbers, times_of
from pipelines.ledger.model import TURNS_A_PAGE, Evening, EveningVersion, Row


def date_by_first_page(stored: StoredEvenings, new: EveningVersion) -> None:
    """Give a page the date of the day before, if its deals' numbers and times go on from a page of that evening."""
    if new.day and times_of(new) and deal_numbers(new)[:1] > [1]:
        earlier = msgspec.structs.replace(new, day=str(date.fromisoformat(new.day) - timedelta(days=1)))
        timed = (page.current for page in stored.pages_beside(earlier) if times_of(page.current))
        if any(stored.compare.may_be_one_sitting(earlier, page) for page in timed):
            new.day = earlier.day


def bind(stored: StoredEvenings, evening: Evening, fresh: Collection[int], is_answered: bool) -> None:
    """Join an evening to the pages next to it, and tie its `fresh` rows to the same deals there.

    Two rows of one number are the same deal if they agree, or if the user has said so. The tie outlasts renumbering.
    """
    for other in stored.pages_beside(evening.current, evening):
        pages = with_their_pages(stored, [evening, other])
        for page in pages:
            page.pages = {each.id for each in pages} - {page.id}
        for row, theirs in stored.open_seam(evening.current, other, evening):
            is_same_deal = is_answered or stored.compare.rows_agree(row, theirs)
            if is_same_deal and row.id in fresh and row.id not in evening.ties:
                evening.ties[row.id] = other.ties.setdefault(theirs.id, theirs.id)


def contradicts(
    stored: StoredEvenings, new: EveningVersion, fresh: list[Row], page: Evening, own: Evening | None
) -> bool:
    """Whether a fresh row of `new` has other points than its deal on that page, or was deleted there."""
    disputed, paid = {id(row) for row, _ in stored.disputed(new, page, own)}, stored.compare.paid
    numbers, ids = {row.number for row in page.rows}, page.current.deal_ids
    earlier = (row for version in page.versions for row in version.rows if row.played and row.id not in ids)
    deleted = {(row.number, paid(row)) for row in earlier if row.number not in numbers}
    return any(id(row) in disputed or (row.number, paid(row)) in deleted for row in fresh)


def left_to_others(stored: StoredEvenings, new: EveningVersion, own: Evening) -> Iterator[tuple[Row, Evening, bool]]:
    """The shared deals that `new` no longer has: the other page's row, that page, and whether a correction is lost."""
    kept = {old.id for _, old in stored.compare.aligned(new.rows, own.rows)}
    gone = {own.ties[row.id]: row for row in own.rows if row.id in own.ties and row.id not in kept}
    for page in stored.counting(own.pages) if gone else ():
        for row in (row for row in page.rows if page.ties.get(row.id) in gone):
            ours = gone[page.ties[row.id]]
            yield row, page, ours.id not in own.repeated and not stored.compare.rows_agree(ours, row)


def with_their_pages(stored: StoredEvenings, evenings: list[Evening]) -> list[Evening]:
    others = (stored.get(number) for evening in evenings for number in sorted(evening.pages))
    return list(dict.fromkeys([*evenings, *filter(None, others)]))


def settle(stored: StoredEvenings, evenings: Iterable[Evening]) -> None:
    """Work out again what depends on these evenings' other pages: the sitting, the order, the stake and the repeats."""
    for numbers in {frozenset({each.id, *each.pages}) for each in evenings if each.pages}:
        pages, stake = stored.counting(sorted(numbers)), None
        counted = _counted(stored, pages)
        for place, page in enumerate(sorted(pages, key=lambda each: deal_numbers(each.current)[:1])):
            page.sitting, page.match_id, page.first_turn = pages[0].sitting, pages[0].match_id, place * TURNS_A_PAGE
            page.repeated = (page.ties.keys() & page.current.deal_ids) - counted
            page.came_without_stake |= not any(row.stake for row in page.current.rows)
            taking = page.rows_taking_stake if place or page.takes_stake else 0
            for at, row in ((at, row) for at, row in enumerate(page.current.rows) if row.played):
                row.stake = stake = stake if at < taking else row.stake
            stored.ledger.change_page(page.page)


def _counted(stored: StoredEvenings, pages: list[Evening]) -> set[int]:
    """The row that counts for each tied deal. Its latest reading is right, and the first row that has it counts."""
    deals: dict[int, list[Row]] = {}
    ties = {row: deal for page in pages for row, deal in page.ties.items()}
    for row in sorted((row for page in pages for row in page.rows if row.id in ties), key=lambda row: row.id):
        deals.setdefault(ties[row.id], []).append(row)
    return {next(row.id for row in rows if stored.compare.rows_agree(row, rows[-1])) for rows in deals.values()}
