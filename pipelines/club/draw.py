"""Draw a tournament's rounds: nobody meets twice if that can be had, and the seats are shared evenly."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations, pairwise, permutations
from random import Random

from pipelines.lake.words import tell
from ulti_core.errors import UltiError, printable, quoted
from ulti_core.records import limits
from ulti_core.text.words import tidy_name

Table = list[str]  # in seat order
Round = list[Table]
MOST_PLAYERS = 300
_SWAPS_TRIED = 150_000  # about a second's worth, after which the best draw so far is taken
_SEATING_SWEEPS = 300
_FULLER_TABLE = 0.01  # the cost of sitting at a table of four again, where meeting somebody again costs 1


def names_in(text: str) -> list[str]:
    """Read players' names, one a line. Raises for a bad or repeated name, or too many."""
    names = [name for line in text.splitlines() if (name := tidy_name(line))]
    folded = [name.casefold() for name in names]
    for name in names:
        if len(name) > limits.NAME_LENGTH or printable(name) != name:
            raise UltiError(tell("tournament.bad_name", name=quoted(name), limit=limits.NAME_LENGTH))
        if folded.count(name.casefold()) > 1:
            raise UltiError(tell("tournament.name_twice", name=quoted(name)))
    if len(names) > MOST_PLAYERS:
        raise UltiError(tell("tournament.too_many", limit=MOST_PLAYERS))
    return names


def table_sizes(players: int) -> list[int]:
    """The sizes of the tables: threes, and as few fours as needed. Five players share one table, two sitting out."""
    if players < 3:
        raise UltiError(tell("tournament.too_few"))
    fours = players % 3
    return [5] if players == 5 else [3] * (players // 3 - fours) + [4] * fours


def _at_tables(players: Sequence[str]) -> Round:
    return [list(players[start:stop]) for start, stop in pairwise([0, *accumulate(table_sizes(len(players)))])]


def _pairs(rounds: Iterable[Round]) -> Counter[frozenset[str]]:
    return Counter(frozenset(pair) for tables in rounds for table in tables for pair in combinations(table, 2))


def repeated_meetings(rounds: Iterable[Round]) -> int:
    return sum(times - 1 for times in _pairs(rounds).values())


def draw_rounds(players: Sequence[str], rounds: int, seed: int, earlier: Sequence[Round] = ()) -> list[Round]:
    """Draw the next rounds for these players, allowing for the `earlier` ones, whose players may differ."""
    dice = Random(seed)
    drawn = _without_repeats([_at_tables(dice.sample(players, len(players))) for _ in range(rounds)], earlier, dice)
    return _with_even_seats(drawn, earlier, dice)


def by_standings(best_first: Sequence[str], seed: int, earlier: Sequence[Round]) -> Round:
    """Seat a round by rank: the best players at the first table, and so on down."""
    return _with_even_seats([_at_tables(best_first)], earlier, Random(seed))[0]


def _without_repeats(drawn: list[Round], earlier: Sequence[Round], dice: Random) -> list[Round]:
    """Minimise repeated meetings by tabu search: swap a player who has one to the best other place in that round."""
    met: dict[str, Counter[str]] = {
        player: Counter() for tables in (*earlier, *drawn) for table in tables for player in table
    }
    at_fours = Counter[str]()

    def count(tables: Round, step: int) -> None:
        for table in tables:
            for player in table:
                at_fours[player] += step * (len(table) > 3)
                met[player].update({other: step for other in table if other != player})

    def cost(player: str, table: Table, instead_of: str) -> float:
        """The cost of seating `player` at `table` in place of `instead_of`. Their present seat is not counted."""
        is_own, meetings = player == instead_of, met[player]
        again = sum(meetings[other] - is_own for other in table if other != instead_of)
        return again + _FULLER_TABLE * (at_fours[player] - is_own) * (len(table) > 3)

    for tables in (*earlier, *drawn):
        count(tables, 1)
    best, least, tried, barred = drawn, float("inf"), 0, dict[tuple[int, str], int]()
    seats = [
        (number, table, place) for number, tables in enumerate(drawn) for table in tables for place in range(len(table))
    ]
    for step in range(_SWAPS_TRIED):
        costs = [cost(table[place], table, table[place]) for _, table, place in seats]
        if sum(costs) < least:
            best, least = [[list(table) for table in tables] for tables in drawn], sum(costs)
        clashes = [seat for seat, each in zip(seats, costs, strict=True) if each >= 1]
        if not least or tried > _SWAPS_TRIED or len(drawn[0]) == 1 or (not clashes and step > len(seats)):
            break
        number, table, place = dice.choice(clashes or [seat for seat, each in zip(seats, costs, strict=True) if each])
        one = table[place]
        swaps = [
            (cost(one, other, two) + cost(two, table, one) - cost(two, other, two), dice.random(), other, seat)
            for other in drawn[number]
            for seat, two in enumerate(other)
            if other is not table and barred.get((number, two), -1) < step
        ]
        tried += len(swaps) + len(seats) // 3
        if swaps:
            *_, other, seat = min(swaps, key=lambda swap: swap[:2])
            count([table, other], -1)
            table[place], other[seat] = other[seat], one
            count([table, other], 1)
            barred[number, one] = barred[number, table[place]] = step + dice.randint(2, 6)
    return best


def _with_even_seats(drawn: list[Round], earlier: Sequence[Round], dice: Random) -> list[Round]:
    """Even out the seats: give each table in turn the order in which its players have had those seats least."""
    tables = [table for each in drawn for table in each]
    had = Counter((player, seat) for each in (*earlier, *drawn) for table in each for seat, player in enumerate(table))
    players = {player for table in tables for player in table}
    for _ in range(_SEATING_SWEEPS):
        counts = ([had[player, seat] for seat in range(3)] for player in players)
        if all(max(own) - min(own) <= 1 for own in counts):
            break
        for table in tables:
            had.subtract((player, seat) for seat, player in enumerate(table))
            orders = permutations(table)
            table[:] = min(
                orders, key=lambda order: sum(map(had.__getitem__, zip(order, range(5), strict=False))) + dice.random()
            )
            had.update((player, seat) for seat, player in enumerate(table))
    return drawn
