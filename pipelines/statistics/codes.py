"""The engine's codes, masks and columns, as SQL. `generated.py` caches them, since importing the engine is slow."""

import duckdb

from pipelines.lake.columns import ITEM_FIELDS
from pipelines.lake.schemas import KNOWN, SCHEMAS
from pipelines.statistics.text import literal, literal_list
from ulti_core.bots.seating import BOTS
from ulti_core.game.cards import RANKS, SUIT_NAMES, SUITS
from ulti_core.kernel import cards
from ulti_core.kernel.codes import DEFENCE, NONE, Ending, Part
from ulti_core.kernel.logs import CODE_ZERO, TOOK_TALON
from ulti_core.kernel.payment import BIGGER_PARTIS
from ulti_core.rules.contracts import PART_NAMES

_RANK_NAMES = ("SEVEN", "EIGHT", "NINE", "UNDER", "OVER", "KING", "TEN", "ACE")


def codes() -> dict[str, str]:
    """What each name in braces stands for."""
    ranks = {name: getattr(cards, name) for name in _RANK_NAMES}
    numbers = {
        "NONE": NONE,
        "DEFENCE": DEFENCE,
        "BIGGER_PARTIS": BIGGER_PARTIS,
        "CODE_ZERO": CODE_ZERO,
        "TOOK_TALON": TOOK_TALON,
        "SUIT_SIZE": len(RANKS),
        "WHOLE_SUIT": 2 ** len(RANKS) - 1,
        **{
            name: getattr(cards, name)
            for name in ("HEARTS", "DECK", "SEVENS", "UNDERS", "OVERS", "KINGS", "TENS", "ACES")
        },
        **{f"Rank.{name}": rank for name, rank in ranks.items()},
        **{f"Held.{name}": 1 << rank for name, rank in ranks.items()},
        **{f"{code.__name__}.{each.name}": each.value for code in (Ending, Part) for each in code},
    }
    lists = {
        "suit_names": SUIT_NAMES,
        "part_names": [PART_NAMES[part] for part in Part],
        "ending_names": [ending.label for ending in Ending],
        "bot_names": list(BOTS),
        "bot_labels": [bot.label for bot in BOTS.values()],
    }
    return {
        **{name: str(number) for name, number in numbers.items()},
        **{name: literal_list(texts) for name, texts in lists.items()},
        "SUITS": literal(SUITS),
        "RANKS": literal(RANKS),
        **_item_fields(),
        **_macro_bodies(),
        **_betli_tables(),
        "known_names": ", ".join(KNOWN),
    }


def _item_fields() -> dict[str, str]:
    """SQL that unpacks each field of the column `item`. The last field has all the remaining bits, and the sign."""
    ends = [*list(ITEM_FIELDS.values())[1:], None]
    return {
        f"item.{name}": f"((item >> {start}) & {2 ** (end - start) - 1})" if end else f"(item >> {start})"
        for (name, start), end in zip(ITEM_FIELDS.items(), ends, strict=True)
    }


def _macro_bodies() -> dict[str, str]:
    """SQL for the macros that spell a hand, written out in full because a macro cannot loop without a lambda."""
    ranks = list(enumerate(RANKS))[::-1]
    spelled = (" ".join(f"?{name}" for rank, name in ranks if held >> rank & 1) for held in range(1 << len(RANKS)))
    suits = (f"nullif(suit_cards(holding(hand, {suit}), '{name}'), '')" for suit, name in enumerate(SUITS))
    return {
        "holdings_spelled": literal(",".join(spelled)),  # a table, which DuckDB binds far quicker than a term a rank
        "held_suits": ", ".join(suits),
    }


def _betli_tables() -> dict[str, str]:
    """Lookup strings, a character for each holding: its gaps; and the holes of all cards, the highest and the next."""
    order = cards.ORDERS[cards.TEN_LOW]
    heights = [[height for height, rank in enumerate(order) if held >> rank & 1] for held in range(2 ** len(RANKS))]
    holes = [[0, 0, *(height - place for place, height in enumerate(each))] for each in heights]
    tables = {
        "gaps_of_all": [sum(height > 2 * place for place, height in enumerate(each)) for each in heights],
        "holes_of_all": [sum(each) for each in holes],
        "holes_of_highest": [each[-1] for each in holes],
        "holes_of_next": [each[-2] for each in holes],
    }
    return {name: literal("".join(chr(CODE_ZERO + count) for count in counts)) for name, counts in tables.items()}


def columns() -> dict[str, dict[str, str]]:
    """The DuckDB type of each column of each kind of file."""
    with duckdb.connect() as connection:
        shapes = {kind: connection.from_arrow(schema.empty_table()) for kind, schema in SCHEMAS.items()}
        return {kind: dict(zip(each.columns, map(str, each.types), strict=True)) for kind, each in shapes.items()}
