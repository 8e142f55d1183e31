"""The score keeper's questions about one deal. The answers are the words of a sheet's row."""

from collections.abc import Callable

import streamlit as st

from dashboards.components.text import label, note
from dashboards.components.words import say
from pipelines.figures.words import term
from ulti_core.records.model import Verdict
from ulti_core.records.sheets import TypedEvening, TypedRow
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.rules.ladder import Contract

Judge = Callable[[list[TypedRow]], list[Verdict]]
_LEVELS = ("kontra", "rekontra", "szubkontra", "×16", "×32", "×64")
_BONUSES = ("100", "40-100", "20-100", "durchmars", "negyasz", "negytizes", "schneider", "schwarz")


def draw_deal_form(evening: TypedEvening, rules: RuleSet, judge: Judge, prefix: str) -> TypedRow | None:
    """None until enough has been chosen."""
    sitters = _draw_sitters(evening, prefix)
    playing = [name for name in evening.players if name not in sitters]
    if len(playing) != 3:
        note(say("tonight.three_play"))
        return None
    fields = {"sitter": "; ".join(sitters)}
    if st.toggle(say("tonight.by_hand"), key=f"{prefix} by hand"):
        with st.container(horizontal=True):
            points = {
                name: st.number_input(label(name), value=0, key=f"{prefix} {name}", width=150) for name in playing
            }
        return (
            TypedRow(fields, [str(points.get(name, "")) for name in evening.players]) if any(points.values()) else None
        )
    declarer = st.pills(say("columns.declarer_name"), playing, format_func=label, key=f"{prefix} declarer")
    contracts = {each.name: each for each in rules.ladder}
    names = {name: term(name) for name in contracts}
    contract = st.selectbox(
        say("columns.contract"), list(names), format_func=names.__getitem__, key=f"{prefix} contract"
    )
    if not declarer:
        return None
    is_blind = rules.options.auction.hand_game and st.toggle(say("tonight.hand_game"), key=f"{prefix} hand")
    defenders = [name for name in playing if name != declarer]
    fields |= {"declarer": declarer, "contract": contract + " hand" * is_blind}
    fields |= _draw_parts(rules, contracts[contract], defenders, f"{prefix} {contract}")
    if rules.options.ending.concede and st.toggle(say("tonight.conceded"), key=f"{prefix} conceded"):
        return TypedRow(fields | {"failed": "conceded"})
    bonuses = _possible_bonuses(fields, defenders, judge)
    if bonuses:
        chosen = st.pills(
            say("tonight.silent"), list(bonuses), selection_mode="multi", format_func=lambda each: label(bonuses[each]),
            key=f"{prefix} silent {list(bonuses)}",
        )  # fmt: skip
        fields["silent"] = ", ".join(chosen)
    return TypedRow(fields)


def _draw_sitters(evening: TypedEvening, prefix: str) -> list[str]:
    """Unless others are chosen, the turn to sit out moves on by one place."""
    names, key = evening.players, f"{prefix} sitter {len(evening.rows)}"
    if len(names) == 3:
        return []
    last = evening.rows[-1].fields["sitter"] if evening.rows else "; ".join(names[2:-1])
    following = [name for place, name in enumerate(names) if names[place - 1] in (last, *last.split("; "))]
    if len(names) == 4:
        return [st.pills(say("tonight.sitter"), names, default=following[0], required=True, format_func=label, key=key)]
    return st.pills(
        say("tonight.sitters"), names, selection_mode="multi", default=following, format_func=label, key=key
    )


def _draw_parts(rules: RuleSet, contract: Contract, defenders: list[str], prefix: str) -> dict[str, str]:
    kontra, failed, doubled = rules.options.kontra, list[str](), list[str]()
    levels = _LEVELS[: kontra.ceiling.bit_length() - 1]
    is_personal = kontra.binds == "caller" or (kontra.binds == "both_with_trumps" and contract.bid.no_trump)
    for part in (PART_NAMES[each] for each in sorted(contract.values, reverse=True)):
        with st.container(horizontal=True):
            result = st.segmented_control(
                term(part), ["made", "failed"], default="made", required=True,
                format_func=lambda each: say(f"tonight.{each}"), key=f"{prefix} {part}",
            )  # fmt: skip
            failed += [part] * (result == "failed")
            for who in (defenders if is_personal else [""]) if levels else ():
                title = say("tonight.kontra_by", name=label(who)) if who else say("tonight.kontra_on", part=term(part))
                if level := st.segmented_control(title, levels, key=f"{prefix} {part} kontra {who}"):
                    doubled.append(f"{part} {level}".removesuffix(" kontra") + f": {who}" * bool(who))
    return {"kontra": "; ".join(doubled), "failed": ", ".join(failed)}


def _possible_bonuses(fields: dict[str, str], defenders: list[str], judge: Judge) -> dict[str, str]:
    """By their words in a sheet. The rules are asked which of them would change this deal's points."""
    offered = {"ulti": term("ulti"), "-ulti": say("tonight.lost", bonus=term("ulti"))}
    for who in ["", *defenders]:
        words, shown = (f"ulti:{who}", f"ulti: {who}") if who else ("def ulti", say("tonight.theirs", bonus="ulti"))
        offered |= {words: shown, f"-{words}" if not who else f"-def {words}": say("tonight.lost", bonus=shown)}
    for bonus in _BONUSES:
        offered |= {bonus: term(bonus), f"def {bonus}": say("tonight.theirs", bonus=term(bonus))}
    offered |= {", ".join(["marriage"] * count): f"{count} × {term('marriage')}" for count in (1, 2, 3)}
    plain, *verdicts = judge([TypedRow(fields | {"silent": words}) for words in ("", *offered)])
    paying: dict[tuple[object, ...], str] = {}
    for words, verdict in zip(offered, verdicts, strict=True):
        if verdict.status == "ok" and verdict.seat_scores != plain.seat_scores:
            paying.setdefault((verdict.seat_scores, *map(str, verdict.parts)), words)
    return {words: offered[words] for words in paying.values()}
