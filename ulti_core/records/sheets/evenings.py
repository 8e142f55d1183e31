"""From deals that have been added up to their evenings and entries."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import combinations

from ulti_core.errors import Unreadable, quoted
from ulti_core.records import limits
from ulti_core.records.model import Entry, Evening
from ulti_core.records.payments import Points
from ulti_core.records.sheets.cells import CENTS, amount, deal_number
from ulti_core.records.sheets.row import SheetRow, words_kept
from ulti_core.records.sheets.seating import FULL_TABLE, Seating, seating_of, signs_of, tables_of, with_turns
from ulti_core.records.sheets.story import NO_STORY
from ulti_core.records.sheets.tally import Played
from ulti_core.rules import RuleSet
from ulti_core.text.languages import tell

Seated = tuple[tuple[int, ...], list[tuple[Played, Seating]]]  # the places of a table's players, and its deals


def seated_tables(deals: list[Played], names: tuple[str, ...], has_tables: bool) -> Iterator[Seated]:
    """The tables of a sitting. Where there are several, each round has its own."""
    if len(names) == 3 and not has_tables:
        yield (0, 1, 2), [(deal, Seating((0, 1, 2), None)) for deal in deals]
        return
    signs = [signs_of(deal.row, deal.change, names) for deal in deals]
    by_round: dict[str, list[int]] = {}
    for number, deal in enumerate(deals):
        by_round.setdefault(deal.row.round, []).append(number)
    tables = list(tables_of(signs, len(names)).items())
    if len(by_round) > 1 and len(tables) == 1:
        rounds = [
            (places, [numbers[each] for each in its])
            for numbers in by_round.values()
            for places, its in tables_of([signs[each] for each in numbers], len(names)).items()
        ]
        are_apart = any(set(one).isdisjoint(other) for one, other in combinations({each for each, _ in rounds}, 2))
        tables = rounds if has_tables or are_apart else tables
    for places, numbers in tables:
        seatings = with_turns([seating_of(signs[each], places) for each in numbers])
        yield places, list(zip((deals[each] for each in numbers), seatings, strict=True))


def entry_of(
    deal: Played, seating: Seating, names: tuple[str, ...], unit: Decimal, evening: Evening, match: str, rules: RuleSet
) -> Entry:
    """The cells hold `unit` times the points. The entry still lacks its line and its text."""
    row, facts, (places, sitter) = deal.row, deal.row.facts, seating
    problem, is_penalty = deal.problem, row.role == "penalty"
    try:
        points = _in_points(deal.change, places, unit)
        meant = deal.meant and _in_points(deal.meant, places, unit)
    except Unreadable as odd_amount:
        points, meant, problem = None, None, problem or odd_amount
    if sitter is None and len(places) == FULL_TABLE and points and (is_penalty or all(points)):
        sitter = min(range(FULL_TABLE), key=lambda each: abs(points[each]))  # who it was changes nobody's points
    players, story = _picked(names, places), NO_STORY if is_penalty else row.story
    if len(places) > FULL_TABLE:
        problem = problem or Unreadable(tell("sheet.too_many_players", players=", ".join(map(quoted, players))))
    elif len(places) != 3 and sitter is None:
        problem = problem or Unreadable(tell("sheet.who_sits_out"))
    label = deal_number(facts.deal) if facts.deal and (not is_penalty or facts.deal[0].isdigit()) else None
    body = SheetRow(label, story, players, points, sitter, row.played_at, match, facts.origin, facts.board, meant)
    price = deal.price if deal.price != 1 else None
    body.stake, body.is_penalty = unit if unit != 1 else price or row.stake or None, is_penalty
    body.words = words_kept(story, players, sitter, rules) if story is not NO_STORY else ""
    body.away = facts.sitter if sitter is None and len(names) > FULL_TABLE else ""
    if not problem:
        return Entry(None, "", body, evening=evening)
    # Numbers that are not known to be this deal's points must not be offered as such.
    is_in_points = unit == 1 and not deal.hides_change
    texts = [text if is_in_points or not text or text in row.scores.texts else "?" for text in row.scores.cells]
    cells = zip(players, map(str, points), strict=True) if points else zip(names, texts, strict=True)
    return Entry(None, "", problem, label, evening, body.as_written() | {name: text for name, text in cells if text})


@lru_cache(maxsize=4096)
def _picked(names: tuple[str, ...], places: tuple[int, ...]) -> tuple[str, ...]:
    return tuple(names[place] for place in places)


@lru_cache(maxsize=16384)
def _in_points(cents: Points | None, places: tuple[int, ...], unit: Decimal) -> Points | None:
    for each in cents or ():
        if each % (CENTS * unit) or abs(each) > limits.SCORE * CENTS * unit:
            shown = {"text": quoted(amount(each)), "amount": amount(each), "stake": unit}
            raise Unreadable(tell("sheet.not_points" if unit == 1 else "sheet.not_a_multiple", **shown))
    return cents and tuple(int(cents[place] / (CENTS * unit)) for place in places)


def match_name(evening: Evening, occasion: str | None = None) -> str:
    return evening.name or " ".join(filter(None, (evening.day or occasion, ", ".join(sorted(evening.players)))))
