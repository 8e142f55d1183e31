"""Positions as `ulti solve` reads them."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from ulti_core.errors import UltiError, Unreadable, nearest, quoted
from ulti_core.game.logs import Log
from ulti_core.game.spelling import parse_suit
from ulti_core.game.stepping import table_after
from ulti_core.kernel.codes import Fault, Part
from ulti_core.kernel.state import Table
from ulti_core.records import messages
from ulti_core.records.files import json_texts
from ulti_core.records.json_reader import decode_json
from ulti_core.records.model import Entry
from ulti_core.records.reader import spell_out
from ulti_core.records.record import Call, Cards, Kontra, Marriage, Name, Record
from ulti_core.rules import RuleLibrary, RuleSet
from ulti_core.solver.api import OpenCards, own_solver

# The contract that sets the rules of play for each goal, and the part that it asks about.
GOALS = {
    "card_points": ("parti", None),
    "ulti": ("ulti", Part.ULTI),
    "betli": ("betli", Part.BETLI),
    "durchmars_nt": ("szintelen durchmars", Part.DURCHMARS),
    "durchmars_trump": ("durchmars", Part.DURCHMARS),
}


class OpenDeal(msgspec.Struct):
    """The hands are those at the first lead: the declarer's, the next seat's and the last."""

    hands: tuple[Cards, Cards, Cards]
    id: int | Name | None = None
    rules: Name | None = None
    goal: Name | None = None
    contract: Name | None = None
    trump: Name | None = None
    leader: int = 0  # where the forehand leads: its place in `hands`
    hand_game: bool = False
    marriages: tuple[Marriage, ...] | None = None
    kontras: tuple[Kontra, ...] = ()
    play: Cards | None = None


def solve_file(path: Path, rules: RuleSet, library: RuleLibrary) -> Iterator[dict[str, Any]]:
    """An answer for each position. One that cannot be solved has a `message`, and None for its value."""
    is_warm = False
    for line, text in json_texts(path):
        position = None
        try:
            position = decode_json(text, OpenDeal)
            if not is_warm:
                is_warm = bool(solve(position, rules, library))  # loads the compiled code
            yield solve(position, rules, library)
        except UltiError as problem:
            yield {"id": position and position.id, "value": None, "message": f"{path.name}, line {line}: {problem}"}


def solve(position: OpenDeal, rules: RuleSet, library: RuleLibrary) -> dict[str, Any]:
    """The answer, and the CPU time that the search took from a blank memory."""
    rules = library.named(position.rules) if position.rules else rules
    if (position.goal is None) == (position.contract is None):
        raise Unreadable("a position has either a `goal` or a `contract`")
    if position.goal is not None and position.goal not in GOALS:
        raise Unreadable(f"{quoted(position.goal)} is not a goal. Did you mean '{nearest(position.goal, GOALS)}'?")
    contract, part = GOALS[position.goal] if position.goal else (position.contract or "", None)
    if position.goal and position.trump and parse_suit(position.trump) == 0 and rules.options.contracts.piros:
        contract = f"piros {contract}"
    cards = OpenCards((rules, _table(position, contract, rules)))
    own_solver().search.epoch += 1
    started = time.thread_time()
    answer: dict[str, Any]
    if position.goal:
        answer = {"value": cards.card_points() if part is None else cards.can_make(part)}
    else:
        answer = {"value": cards.payment(), "made": cards.can_make(), "parts": cards.parts()}
        answer |= {"card_points": cards.card_points() if cards.has_trumps else None, "cards": cards.card_values()}
    return {"id": position.id, **answer, "ms": round(1000 * (time.thread_time() - started), 4)}


def _table(position: OpenDeal, contract: str, rules: RuleSet) -> Table:
    """Set the position down by replaying it as an unfinished record, so that it meets every rule."""
    declarer = -position.leader % 3 if rules.options.play.first_lead == "forehand" else 0

    def seat(place: int | str) -> int | str:
        return (place + declarer) % 3 if isinstance(place, int) and 0 <= place < 3 else place

    record = Record(
        auction=[Call(declarer, contract, talon=not position.hand_game)],
        hands=[position.hands[(each - declarer) % 3] for each in range(3)],
        trump=position.trump,
        marriages=position.marriages and tuple(Marriage(seat(each.seat), each.value) for each in position.marriages),
        kontras=tuple(Kontra(seat(each.seat), each.part) for each in position.kontras),
        play=position.play,
    )
    deal = spell_out(record, rules)
    assert isinstance(deal.facts, Log)
    fault, table = table_after(rules, deal.facts)
    if fault not in (Fault.NONE, Fault.INCOMPLETE):
        raise Unreadable(messages.log_fault(Entry(None, "", record), deal)[1])
    return table
