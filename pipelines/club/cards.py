"""A deal may be written down twice: with its cards, and as a row of that evening's sheet. The cards then count."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pipelines.club.stored import StoredEvenings
from pipelines.ledger.file import Ledger
from pipelines.ledger.model import Evening, Row
from pipelines.statistics.queries import Ask

_ON_DAYS = """
    SELECT deal_id, population, match, day::VARCHAR, [player_0, player_1, player_2], written,
        [score_0, score_1, score_2], of_seat(declarer, player_0, player_1, player_2), contract
    FROM ($deals)
    WHERE evidence = 'play' AND day::VARCHAR IN (SELECT unnest(?::VARCHAR[]))
        AND player_0 IS NOT NULL AND player_1 IS NOT NULL AND player_2 IS NOT NULL
    ORDER BY deal_id
"""


class CardDeal(NamedTuple):
    id: int
    population: str
    match: str | None
    day: str
    players: list[str]
    written: list[int] | None
    scores: list[int]
    declarer: str | None
    contract: str | None


def days_of(evenings: Iterable[Evening]) -> set[str]:
    """An evening may go on past midnight."""
    return {(row.played_at or each.day or "")[:10] for each in evenings if each.counts for row in each.current.rows} - {
        ""
    }


def days_with_cards(ledger: Ledger, days: Iterable[str]) -> list[str]:
    """Those on which there may be any, which spares most sheets a look at the lake."""
    spans = ledger.imports.keys("DISTINCT first_day, last_day", "first_day IS NOT NULL")
    return [day for day in days if any(first <= day <= last for first, last in spans)]


def deals_on(ask: Ask, days: Iterable[str], deals: str = "FROM {shown_logs}") -> list[CardDeal]:
    wanted = sorted(days)
    return list(map(CardDeal._make, ask(_ON_DAYS.replace("$deals", deals), [wanted]))) if wanted else []


def link(stored: StoredEvenings, evenings: list[Evening], deals: list[CardDeal]) -> list[tuple[Evening, Row]]:
    """Pair rows and deals with one date, players and payments, and nothing else against them. Gives the new pairs."""
    for evening in (each for each in evenings if each.cards):
        shown = {row.id for row in evening.rows}
        evening.cards = {row: deal for row, deal in evening.cards.items() if row in shown}
    if not deals:
        return []
    others = stored.counting(number for (number,) in stored.ledger.evenings.keys("id", "has_cards"))
    taken, compare = {deal for each in (*evenings, *others) for deal in each.cards.values()}, stored.compare
    free: dict[tuple[str, str, str], list[CardDeal]] = defaultdict(list)
    for deal in deals:
        for points in {tuple(deal.scores), tuple(deal.written or deal.scores)}:
            free[deal.population, deal.day, compare.payment(tuple(deal.players), points)].append(deal)
    rows = [(each, row) for each in evenings for row in each.rows if row.played and row.id not in each.cards]
    pairs = []
    for evening, row in sorted(rows, key=lambda each: not each[1].has_story):  # a contract has the first choice
        version, day = evening.current, (row.played_at or evening.day or "")[:10]
        places = {
            (version.population, each, paid)
            for each in (day, evening.day)
            for paid in (compare.paid(row), compare.counted(row))
        }
        for deal in sorted(deal for place in places for deal in free.get(place, ())):  # type: ignore[arg-type]
            is_same_match = None in (version.name, deal.match) or version.name == deal.match
            is_same_story = compare.story(row) in (None, (compare.person(deal.declarer or ""), deal.contract))
            is_same_table = compare.table(row.players[:3]) == compare.table(tuple(deal.players))
            if deal.id not in taken and is_same_match and is_same_story and is_same_table:
                evening.cards[row.id] = deal.id
                taken.add(deal.id)
                pairs.append((evening, row))
                stored.ledger.change_page(evening.page)
                break
    return pairs
