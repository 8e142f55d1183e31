"""Who played at each table of a sitting, and who was in each deal."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import combinations, compress, repeat
from typing import NamedTuple

from ulti_core.errors import Unreadable
from ulti_core.records.fields import find_seat
from ulti_core.records.payments import Points
from ulti_core.records.sheets.rows import ParsedRow, Played
from ulti_core.text.words import fold

FULL_TABLE = 4
Places = frozenset[int]  # indexes into the players' columns


class Signs(NamedTuple):
    """The evidence in a row of who played. A zero is weak evidence: sheets give it to absent players too."""

    paid: Places
    written: Places
    marked: Places
    declarer: Places
    sitters: Places
    dealer: Places
    is_penalty: bool


class SheetSeating(NamedTuple):
    places: tuple[int, ...]  # the players at the table: three or four, unless the row is faulty
    sitter: int | None  # the position among them of the dealer who sits out


Signed = list[tuple[Played, Signs]]
Seated = tuple[tuple[int, ...], Iterable[tuple[Played, SheetSeating]]]  # the places of a table's players, and its deals


@lru_cache(maxsize=4096)
def places_of(text: str, names: tuple[str, ...]) -> Places:
    """The places of the player or players that a cell names; empty if a name is not recognised."""
    for spelt in [text], text.replace(";", ",").split(","):
        with suppress(Unreadable):
            return frozenset(find_seat(each, names) for each in spelt if each.strip() and not each.strip().isdigit())
    return frozenset()


def signs_of(row: ParsedRow, change: Points | None, names: tuple[str, ...]) -> Signs:
    scores, facts = row.scores, row.facts
    declarer, sitters, dealer = (places_of(text, names) for text in (row.story.declarer, facts.sitter, facts.dealer))
    written = frozenset(range(len(names))) - scores.blank
    paid = frozenset(compress(range(len(names)), change or (scores.texts and scores.cents) or ()))
    return Signs(paid, written, scores.marked, declarer, sitters, dealer, row.role == "penalty")


def defenders_of(row: ParsedRow, declarer: int, names: tuple[str, ...]) -> Places:
    """The defenders in a row that has only the declarer's result; empty if the row does not show who they are."""
    signs, others = signs_of(row, None, names), frozenset(range(len(names))) - {declarer}
    playing = others - signs.sitters - signs.marked
    choices = others, playing, playing - signs.dealer, playing & signs.written
    return next((each for each in choices if len(each) == 2), frozenset())


def seated_tables(deals: list[Played], names: tuple[str, ...], has_tables: bool) -> Iterator[Seated]:
    """Split a sitting's deals by card table, and seat each deal. With several tables, each round is split anew."""
    if len(names) == 3 and not has_tables:
        yield (0, 1, 2), zip(deals, repeat(SheetSeating((0, 1, 2), None)))
        return
    signed = [(deal, signs_of(deal.row, deal.change, names)) for deal in deals]
    tables, by_round = _tables(signed, len(names)), dict[str, Signed]()
    for deal, signs in signed:
        by_round.setdefault(deal.row.round, []).append((deal, signs))
    if len(by_round) > 1 and len(tables) == 1:
        rounds = [table for each in by_round.values() for table in _tables(each, len(names))]
        are_apart = any(set(one).isdisjoint(other) for one, other in combinations({each for each, _ in rounds}, 2))
        tables = rounds if has_tables or are_apart else tables
    for places, its in tables:
        seatings = _with_turns([seating_of(signs, places) for _, signs in its])
        yield places, zip((deal for deal, _ in its), seatings, strict=True)


def in_order_of(players: tuple[str, ...], table: Seated, names: tuple[str, ...]) -> Seated:
    """A table with its seats in the order of these players. Other names take the seats that are left."""
    by_name = {fold(names[place]): place for place in table[0]}
    known = [by_name.pop(fold(player), None) for player in players]
    others = iter(by_name.values())
    order = [next(others, None) if place is None else place for place in known]
    order += [place for place in table[0] if place not in order]

    def reseated(seating: SheetSeating) -> SheetSeating:
        places = tuple(place for place in order if place in seating.places and place is not None)
        return SheetSeating(places, None if seating.sitter is None else places.index(seating.places[seating.sitter]))

    return reseated(SheetSeating(table[0], None)).places, ((deal, reseated(seating)) for deal, seating in table[1])


def _tables(deals: Signed, columns: int) -> list[tuple[tuple[int, ...], Signed]]:
    """Group the deals into tables, each with its players' places. Groups that share a player are one table."""
    signs = [each for _, each in deals]
    present = {each: each.paid | each.declarer | each.sitters | each.dealer for each in dict.fromkeys(signs)}
    circles: list[Places] = []
    for places in filter(None, (places for each, places in present.items() if not each.is_penalty)):
        joined = places.union(*(each for each in circles if each & places))
        circles = [*(each for each in circles if not each & places), joined]
    circles = [each for each in circles if len(each) >= 3]
    if len(circles) < 2:
        return [(_completed(frozenset().union(*present.values()), signs, columns), deals)]
    tables, circle = dict[tuple[int, ...], Signed](), circles[0]
    for deal, its in deals:
        circle = next((each for each in circles if each & (present[its] or its.written - circle)), circle)
        tables.setdefault(tuple(sorted(circle)), []).append((deal, its))
    return list(tables.items())


def _completed(present: Places, deals: Collection[Signs], columns: int) -> tuple[int, ...]:
    """The places at a sitting's only table. Players with only zeros or blanks count only if needed to fill it."""
    everyone, written = frozenset(range(columns)), present.union(*(each.written for each in deals))
    if columns == FULL_TABLE and any(each.sitters or each.marked - present for each in deals):
        return tuple(range(columns))
    if len(present) >= 3 and len(deals) > 1:
        return tuple(sorted(present))
    return tuple(sorted(next((each for each in (written, present) if 3 <= len(each) <= FULL_TABLE), everyone)))


@lru_cache(maxsize=16384)
def seating_of(signs: Signs, table: tuple[int, ...]) -> SheetSeating:
    """Seat a deal from its own row. A player who is marked or deals does not sit out while another is left unpaid."""
    at_table, playing = frozenset(table), signs.paid | signs.declarer
    if len(table) > FULL_TABLE:
        out = signs.sitters | (signs.marked | signs.dealer) - playing
        with_zeros, all_others = playing | (signs.written & at_table) - out, playing | at_table - out
        if len(playing) < 3:
            playing = next((each for each in (with_zeros, all_others) if len(each) == 3), playing)
        if signs.is_penalty or len(with_zeros) > 3:  # whoever else is seated gets nothing, so no total depends on it
            playing |= frozenset(sorted(with_zeros - playing or at_table - playing)[: max(0, 3 - len(playing))])
        fourth = next((it for it in (signs.sitters, signs.dealer, out) if len(it - playing) == 1), playing)
        at_table = playing | fourth if len(playing) == 3 else playing
    places = tuple(sorted(at_table))
    free = at_table - playing or at_table - signs.declarer
    for sign in signs.sitters, free & signs.marked, free & signs.dealer, free - signs.written, free:
        if len(places) == FULL_TABLE and len(found := sign & at_table) == 1:
            return SheetSeating(places, places.index(min(found)))
    return SheetSeating(places, None)


def _with_turns(seatings: list[SheetSeating]) -> Iterable[SheetSeating]:
    """Fill in the missing sitters at a table of four, from the rotation that the nearby deals show."""
    for number, seating in enumerate(seatings):
        if seating.sitter is None and len(seating.places) == FULL_TABLE:
            nearby = range(max(0, number - FULL_TABLE), min(len(seatings), number + FULL_TABLE + 1))
            alike = [(other - number, seatings[other]) for other in nearby if seatings[other].places == seating.places]
            known = [(away, each.sitter) for away, each in alike if each.sitter is not None]
            turns = [{(sitter - direction * away) % FULL_TABLE for away, sitter in known} for direction in (1, -1)]
            seating = seating._replace(sitter=next((min(each) for each in turns if len(each) == 1 < len(known)), None))
        yield seating
