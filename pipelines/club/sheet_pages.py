"""The pages of one long sheet. Each is stored whole, as an `Evening`, and `settle` makes them count as one."""

from collections.abc import Collection, Iterable

from pipelines.club.stored import StoredEvenings
from pipelines.club.versions import deal_numbers
from pipelines.ledger.model import TURNS_A_PAGE, Evening, Row


def bind(stored: StoredEvenings, evening: Evening, fresh: Collection[int], is_answered: bool) -> None:
    """Join an evening to the pages next to it, and tie its `fresh` rows to the same deals there.

    Two rows of one number are the same deal if they agree, or if the user has said so. The tie outlasts renumbering.
    """
    for other in stored.pages_beside(evening.current, evening):
        pages = with_their_pages(stored, [evening, other])
        for page in pages:
            page.pages = {each.id for each in pages} - {page.id}
        for row, theirs in stored.open_seam(evening.current, other, evening):
            if (
                row.id in fresh
                and row.id not in evening.ties
                and (is_answered or stored.compare.rows_agree(row, theirs))
            ):
                evening.ties[row.id] = other.ties.setdefault(theirs.id, theirs.id)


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
            for row in (row for row in page.current.rows if row.played):
                row.stake = stake = stake if page.takes_stake else row.stake
            stored.ledger.change_page(page.page)


def _counted(stored: StoredEvenings, pages: list[Evening]) -> set[int]:
    """The row that counts for each tied deal. Its latest reading is right, and the first row that has it counts."""
    deals: dict[int, list[Row]] = {}
    ties = {row: deal for page in pages for row, deal in page.ties.items()}
    for row in sorted((row for page in pages for row in page.rows if row.id in ties), key=lambda row: row.id):
        deals.setdefault(ties[row.id], []).append(row)
    return {next(row.id for row in rows if stored.compare.rows_agree(row, rows[-1])) for rows in deals.values()}
