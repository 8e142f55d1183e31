"""Who played on an evening, and who sat out each deal."""

from contextlib import suppress
from functools import lru_cache

from ulti_core.errors import Unreadable
from ulti_core.records.record import find_seat
from ulti_core.records.sheets.books import Played

FULL_TABLE = 4


@lru_cache(maxsize=4096)
def _place_of(name: str, names: tuple[str, ...]) -> int | None:
    with suppress(Unreadable):
        return find_seat(name, names) if name and not name.isdigit() else None
    return None


def _present(deal: Played, names: tuple[str, ...]) -> set[int]:
    """Those whom a row pays, marks or names. A zero is no sign: sheets give it to the absent too."""
    row = deal.row
    places = {place for place, points in enumerate(deal.change or ()) if points} | row.scores.starred
    if row.scores.texts:  # then its change is not known
        places |= {place for place, points in enumerate(row.scores.points or ()) if points}
    named = (_place_of(name, names) for name in (row.story.declarer, row.facts.sitter, row.facts.dealer) if name)
    return places.union(place for place in named if place is not None)


def tables_of(deals: list[Played], names: tuple[str, ...]) -> list[tuple[list[int], list[Played]]]:
    """The places of the players at each table, and its deals. A club's sheet has a column for every member."""
    if len(names) == 3:
        return [([0, 1, 2], deals)]
    tables: list[tuple[set[int], list[Played]]] = []
    for deal in deals:
        if tables and len(tables[-1][0]) == len(names) == FULL_TABLE:
            tables[-1][1].append(deal)
            continue
        present = _present(deal, names)
        with_room = [each for each in reversed(tables[-FULL_TABLE:]) if len(each[0] | present) <= FULL_TABLE]
        if not with_room:
            tables.append((present, []))
        places, played = min(with_room, key=lambda each: len(present - each[0]), default=tables[-1])
        places |= present
        played.append(deal)
    return [(sorted(_completed(places, played, len(names))), played) for places, played in tables]


def _completed(places: set[int], deals: list[Played], columns: int) -> set[int]:
    """Zeros count where they alone fill the table, and so do blanks where there are no scores."""
    if len(places) >= 3 and len(deals) > 1 and any(deal.change for deal in deals):
        return places
    everyone = set(range(columns))
    written = places.union(*(everyone - deal.row.scores.blank for deal in deals))
    if not any(deal.change for deal in deals) and columns <= FULL_TABLE:
        return places if len(places) == 3 and not any(deal.row.facts.sitter for deal in deals) else everyone
    return next((each for each in (written, places) if 3 <= len(each) <= FULL_TABLE), everyone)


def sitters(deals: list[Played], places: list[int], names: tuple[str, ...]) -> list[int | None]:
    """Who sits out at a table of four: the one named or marked, the only one unpaid, or else the next in turn."""
    if len(places) != FULL_TABLE:
        return [None] * len(deals)
    known = [_evident_sitter(deal, places, names) for deal in deals]
    return [_next_in_turn(known, number) if sitter is None else sitter for number, sitter in enumerate(known)]


def _evident_sitter(deal: Played, places: list[int], names: tuple[str, ...]) -> int | None:
    row, change = deal.row, deal.change
    if row.facts.sitter and (named := _place_of(row.facts.sitter, names)) in places:
        return places.index(named)
    if len(starred := row.scores.starred.intersection(places)) == 1:
        return places.index(min(starred))
    unpaid = [place for place in places if not (change and change[place]) and names[place] != row.story.declarer]
    dealer = [place for place in unpaid if place == _place_of(row.facts.dealer, names)] if row.facts.dealer else []
    for signs in dealer, row.scores.blank, unpaid:
        found = [seat for seat, place in enumerate(places) if place in signs] if signs else ()
        if len(found) == 1:
            return found[0]
    return None


def _next_in_turn(known: list[int | None], number: int) -> int | None:
    nearby = range(max(0, number - FULL_TABLE), min(len(known), number + FULL_TABLE + 1))
    near = {other: sitter for other in nearby if (sitter := known[other]) is not None}
    for direction in 1, -1:
        in_turn = {(sitter + direction * (number - other)) % FULL_TABLE for other, sitter in near.items()}
        if len(in_turn) == 1 and len(near) > 1:
            return in_turn.pop()
    return None
