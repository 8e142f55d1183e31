"""A comparison of rule sets in words."""

from collections.abc import Sequence

from pipelines.figures.words import Row, say, term
from ulti_core.text.languages import capital, number

SHARES = ("doubled", "redoubled", "way_outs", "made", "share")
_COMMON = 0.01  # of all deals; a rarer contract is not worth a line
_NOTABLE = 0.03  # a smaller change, as a share of the figure, is not worth a sentence
_MOST_NAMED, _MOST_DRAWN = 2, 4


def kind_of(row: Row) -> str:
    """The last word of a row's measure: "share" for "ulti share"."""
    kind: str = row["measure"].rpartition(" ")[2]
    return kind


def _contract_name(row: Row) -> str:
    name = row["contract"] or ""
    return say("measures.any", part=term(name.removeprefix("any "))) if name.startswith("any ") else term(name)


def measure_name(row: Row) -> str:
    if row["contract"]:
        return say(f"measures.contract_{kind_of(row)}", contract=_contract_name(row))
    return say(f"measures.{row['measure']}")


def shown(row: Row, column: str, points: str = ".2f") -> str:
    """Format one of a row's figures to suit its measure: as a percentage, a count or points."""
    kind = kind_of(row)
    sign = "+z" if column.startswith("change") or kind == "ev" or kind.startswith("seat") else ""
    return number(row[column], sign + (".1%" if kind in SHARES else ",.0f" if kind == "deals_to_be_ahead" else points))


def is_clear(row: Row) -> bool:
    """Whether the change is more than chance."""
    return row["change_low"] is not None and not row["change_low"] <= 0 <= row["change_high"]


def _strength(row: Row) -> float:
    """The size of a change divided by its margin of error."""
    margin = row["change_high"] and row["change_high"] - row["change"]
    return float(abs(row["change"]) / margin) if margin else 0.0


def common_contracts(rows: Sequence[Row]) -> list[str]:
    """The contracts that are common under some rule set, sorted by how surely their share changes."""
    shares = [row for row in rows if kind_of(row) == "share" and max(row["base"] or 0, row["value"] or 0) >= _COMMON]
    return list(dict.fromkeys(row["contract"] for row in sorted(shares, key=_strength, reverse=True)))


def _kinds_of_contract(rows: Sequence[Row]) -> list[str]:
    return [name for name in common_contracts(rows) if name.startswith("any ")]


def _largest_changes(rows: Sequence[Row]) -> list[Row]:
    # Dozens of figures are looked at, so a few would pass the usual test by chance alone.
    clear = [row for row in rows if _strength(row) > 1.5 and abs(row["change"]) > _NOTABLE * abs(row["base"])]
    kinds, clear = _kinds_of_contract(rows), sorted(clear, key=_strength, reverse=True)
    earnings = [row for row in clear if kind_of(row) == "ev" and row["contract"] in kinds]
    return [
        *(row for row in clear if row["measure"] == "doubled"),
        *[row for row in clear if kind_of(row) == "share" and row["contract"] in kinds][:_MOST_NAMED],
        *sorted(earnings, key=lambda row: -abs(row["change"]))[:_MOST_NAMED],
        *(row for row in clear if row["measure"] in ("spread", "seat_0")),
    ]


def in_short(rows: Sequence[Row]) -> str:
    """What is played more or less often under one rule set, in a sentence without figures; empty if nothing is."""
    shifts = [
        say(
            "changes.more" if row["change"] > 0 else "changes.less",
            what=term(row["contract"].removeprefix("any ") if row["contract"] else "kontra"),
        )
        for row in _largest_changes(rows)
        if kind_of(row) in SHARES
    ]
    return say("changes.in_short", shifts=", ".join(shifts)) if shifts else ""


def what_changes(rows: Sequence[Row], deals: int) -> list[str]:
    """The largest changes under one rule set, a sentence each."""
    if not any(row["base"] != row["value"] for row in rows):
        return [say("compare.nothing", deals=deals)]
    sentences = [
        say(
            f"changes.{'contract_' if row['contract'] else ''}{kind_of(row)}",
            contract=_contract_name(row),
            base=shown(row, "base", ".1f"),
            value=shown(row, "value", ".1f"),
        )
        for row in _largest_changes(rows)
    ]
    return list(map(capital, sentences)) or [say("compare.little", deals=deals)]


def cells(row: Row) -> list[str]:
    """The figure under both rule sets, its change, and the 95% interval of that. A star marks a clear change."""
    reach = "–" if row["change_low"] is None else f"{shown(row, 'change_low')} … {shown(row, 'change_high')}"
    return [shown(row, "base"), shown(row, "value"), shown(row, "change") + (" *" if is_clear(row) else ""), reach]


def worth_listing(rows: Sequence[Row]) -> list[Row]:
    """The rows to list: all the overall figures, and those of the common contracts that clearly change."""
    contracts = common_contracts(rows)
    return [row for row in rows if not row["contract"] or (row["contract"] in contracts and is_clear(row))]


def swept_measures(rows: Sequence[Row]) -> list[str]:
    """The measures to chart by default: the shares of the kinds of contract that change most surely."""
    return [f"{contract} share" for contract in _kinds_of_contract(rows)[:_MOST_DRAWN]]
