"""A comparison of rule sets in words."""

from collections.abc import Sequence

from pipelines.figures.words import Row, say, term
from ulti_core.text.languages import number

SHARES = ("doubled", "redoubled", "way_outs", "made", "share")
_COMMON = 0.01  # of all deals; a rarer contract is not worth a line
_MOST_NAMED, _MOST_CONTRACTS = 3, 5


def kind_of(row: Row) -> str:
    """Of "ulti share", it is `share`."""
    kind: str = row["measure"].rpartition(" ")[2]
    return kind


def measure_name(row: Row) -> str:
    if row["contract"]:
        return say(f"measures.contract_{kind_of(row)}", contract=term(row["contract"]))
    return say(f"measures.{row['measure']}")


def shown(row: Row, column: str) -> str:
    """One of a row's figures, as its measure is written."""
    kind = kind_of(row)
    sign = "+z" if column.startswith("change") or kind == "ev" or kind.startswith("seat") else ""
    return number(row[column], sign + (".1%" if kind in SHARES else ",.0f" if kind == "deals_to_be_ahead" else ".2f"))


def is_clear(row: Row) -> bool:
    """Whether the change is more than chance."""
    return row["change_low"] is not None and not row["change_low"] <= 0 <= row["change_high"]


def common_contracts(rows: Sequence[Row]) -> list[str]:
    """Those that are worth a line under some rule set, the one whose share changes most first."""
    shares = [row for row in rows if kind_of(row) == "share" and max(row["base"], row["value"]) >= _COMMON]
    return list(dict.fromkeys(row["contract"] for row in sorted(shares, key=lambda row: -abs(row["change"]))))


def what_changes(rows: Sequence[Row], deals: int) -> str:
    """The largest changes under one rule set, in a sentence or two."""
    if not any(row["change"] or row["base"] != row["value"] for row in rows):
        return say("compare.nothing", deals=deals)
    # Dozens of figures are looked at, so a few would pass the usual test by chance alone.
    clear = [row for row in rows if is_clear(row) and abs(row["change"]) > 1.5 * (row["change_high"] - row["change"])]
    order = common_contracts(rows)
    shares = [row for row in clear if kind_of(row) == "share" and row["contract"] in order]
    shares = sorted(shares, key=lambda row: order.index(row["contract"]))[:_MOST_NAMED]
    earnings = [row for row in clear if kind_of(row) == "ev" and row["contract"] in order]
    named = [
        *shares,
        *sorted(earnings, key=lambda row: -abs(row["change"]) * row["deals"] ** 0.5)[:1],
        *(row for row in clear if row["measure"] in ("doubled", "spread", "seat_0")),
    ]
    sentences = (
        say(
            f"changes.{'contract_' if row['contract'] else ''}{kind_of(row)}",
            contract=term(row["contract"]),
            base=shown(row, "base"),
            value=shown(row, "value"),
        )
        for row in named
    )
    return " ".join(each[0].upper() + each[1:] for each in sentences) or say("compare.little", deals=deals)


def cells(row: Row) -> list[str]:
    """The figure under both rule sets, its change, and the 95% interval of that. A star marks a clear change."""
    reach = "–" if row["change_low"] is None else f"{shown(row, 'change_low')} … {shown(row, 'change_high')}"
    return [shown(row, "base"), shown(row, "value"), shown(row, "change") + (" *" if is_clear(row) else ""), reach]


def worth_listing(rows: Sequence[Row]) -> list[Row]:
    """Every figure of the whole table, and those of the common contracts that clearly change."""
    contracts = common_contracts(rows)
    return [row for row in rows if not row["contract"] or (row["contract"] in contracts and is_clear(row))]


def swept_measures(rows: Sequence[Row]) -> list[str]:
    """The shares of the contracts that change most."""
    return [f"{contract} share" for contract in common_contracts(rows)[:_MOST_CONTRACTS]]
