"""A contract's figures by two features of the hand: when it was forced on any hand, or when it was chosen."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from dashboards.components import address, cards, context
from dashboards.components.heat_map import heat_map
from dashboards.components.tables import FIGURES, MAIN_FIGURES, Link, deals_link, draw_rows, folded_table
from dashboards.components.text import note, observed
from dashboards.components.words import say
from pipelines.figures.words import THIN, Row, column_name, term
from pipelines.statistics.populations import latest_version
from pipelines.statistics.reader import Selection
from pipelines.statistics.snapshot import Snapshot
from ulti_core.text.languages import number

_FINE = ("holes", "trumps", "trump_ace", "trump_ten", "seven", "forty", "twenties", "side_aces", "longest_side")
_COARSE = ("gaps", "trumps", "top_trumps", "seven", "side_aces", "marriages", "voids")
_FINE_COUNTS = {"forced": "forced_holding", "hand": "holding"}  # the finer statistic for each coarse one
_NEEDS = {"ulti": "seven", "40-100": "forty", "20-100": "twenty"}  # what a part cannot be made without
_EXAMPLES = 20
_SCROLL_HERE = """<div id="examples"></div>
<script>setTimeout(() => document.getElementById("examples")?.scrollIntoView({block: "center"}), 700)</script>"""


def draw_hand_maps(warehouse: Snapshot, selection: Selection) -> None:
    note(say("hands.maps_note"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = address.switch("source", say("hands.source"), list(_FINE_COUNTS), lambda each: say(f"hands.{each}"))
        chosen = _of_the_experiment(warehouse, selection) if source == "forced" else selection
        played = warehouse.figures(_FINE_COUNTS[source], ["contract"], chosen)
        context.stop_if_empty(played, "hands.no_experiment" if source == "forced" else "common.empty_filter")
        contracts = played.sort("deals", descending=True, maintain_order=True)["contract"].to_list()
        contract = address.choice("contract", say("columns.contract"), contracts, "ulti", width=200)
        across, down = _choose_features(warehouse, source, chosen, contract)
        needs = [need for part, need in _NEEDS.items() if part in contract.split() and need not in (across, down)]
        held = [need for need in needs if address.toggle(need, say(f"hands.with_{need}"), True)]
    is_fine = {across, down} <= set(_FINE)
    conditions = ["twenties > 0" if need == "twenty" else need for need in held]
    where = " AND ".join([f"{across} IS NOT NULL", f"{down} IS NOT NULL", *conditions])
    cells = warehouse.figures(
        _FINE_COUNTS[source] if is_fine else source, [across, down], chosen, where, contract=contract
    )

    def to_examples(row: Row) -> str:
        return address.link_here("hands", cell=_place(row, across, down))

    link: Link = to_examples
    if source == "hand":
        observed()
        link = deals_link("married_holding", across, down, contract=contract, **dict.fromkeys(held, True))
    for side, figure in zip(st.columns(2), ("main_rate" if is_fine else "success_rate", "ev"), strict=True):
        with side:
            heat_map(cells, across, down, figure, link)
    note(say(f"hands.{source}_note", bots=chosen.population, thin=THIN))
    columns = (across, down, *(MAIN_FIGURES if is_fine else FIGURES))
    folded_table(cells, "hands", columns, link, {} if is_fine else {"success_rate": "plots.whole"})
    for row in cells.to_dicts() if source == "forced" else ():
        if st.query_params.get("cell") == _place(row, across, down):
            cell = {"contract": contract, across: row[across], down: row[down]}
            _draw_examples(warehouse, chosen, where, cell, row["deals"])


def _of_the_experiment(warehouse: Snapshot, selection: Selection) -> Selection:
    bots = warehouse.frame(
        "SELECT DISTINCT population FROM {forced_counts} WHERE rules = $rules", rules=selection.rules
    )
    return replace(selection, population=latest_version("club", bots["population"]) or "", player=None)


def _choose_features(warehouse: Snapshot, source: str, chosen: Selection, contract: str) -> tuple[str, str]:
    """Let the reader pick two features of one statistic. A 100 gets only the fine one, which tells a 40 from a 20."""
    kinds = [warehouse.known_columns(_FINE_COUNTS[source], _FINE, chosen, contract)]
    if "100" not in contract:
        kinds.append(warehouse.known_columns(source, _COARSE, chosen, contract))
    features = list(dict.fromkeys(name for kind in kinds for name in kind))
    across = address.choice("across", say("hands.across"), features, None, column_name, follows=True, width=180)
    beside = [name for name in features if name != across and any({name, across} <= set(kind) for kind in kinds)]
    usual = "trump_ace" if "trump_ace" in beside else "side_aces"
    return across, address.choice("down", say("hands.down"), beside, usual, column_name, follows=True, width=180)


def _place(row: Row, across: str, down: str) -> str:
    return f"{row[across]:d},{row[down]:d}"


def _draw_examples(warehouse: Snapshot, chosen: Selection, where: str, cell: Mapping[str, object], hands: int) -> None:
    in_cell = " AND ".join([where, *(f"{name} = ${name}" for name in cell)])
    query = f"FROM {{forced_bids}} WHERE {in_cell} ORDER BY run_id, hand_id LIMIT {_EXAMPLES}"
    examples = warehouse.frame(query, chosen, **cell).to_dicts()
    what = "; ".join(f"{column_name(name)}: {term(value)}" for name, value in cell.items())
    st.subheader(say("hands.examples"), anchor=False)
    if not st.session_state.get("saw examples"):  # a link to a cell opens the page anew, at its top
        st.session_state["saw examples"] = True
        st.html(_SCROLL_HERE, unsafe_allow_javascript=True)
    note(say("hands.examples_note", what=what, shown=len(examples), hands=number(hands)))
    rows = [
        row
        | {key: cards.hand(row[key].split()) for key in ("hand", "discard")}
        | {"twelve": f"{row['hand']} {row['discard']}"}
        for row in examples
    ]
    draw_rows(
        rows,
        ("trump",) * any(row["trump"] for row in rows) + ("hand", "discard", "main_made", "made", "declarer_score"),
        lambda row: address.link("advisor", cards=row["twelve"], under=chosen.rules, own_bid=cell["contract"]),
    )
