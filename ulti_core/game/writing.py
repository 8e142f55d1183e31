"""Write a log as a deal record."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from ulti_core.game.cards import CARDS, SUITS, spell
from ulti_core.game.logs import Log, LoggedCall, calls_in, from_text, pairs_in
from ulti_core.kernel.codes import DEFENCE, NONE, Ending, Part
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.rules.library import is_shipped, to_document


@lru_cache(maxsize=64)
def rules_fields(rules: RuleSet) -> dict[str, Any]:
    """A record's fields for its rules: the name, and the full definition unless the rule set is a shipped one."""
    return {"rules": rules.name} if is_shipped(rules) else {"rules": rules.name, "house_rules": to_document(rules)}


def to_record(rules: RuleSet, log: Log) -> dict[str, Any]:
    """Convert a log to the fields of a deal record, without its scores."""
    cards, hands = ("dealt", log.dealt) if log.dealt[0] else ("hands", log.hands)
    return {
        **rules_fields(rules),
        cards: [spell(hand) for hand in hands],
        "auction": [call_fields(rules, call) for call in calls_in(log)],
        **{key: value for name, spelled in FIELDS.items() for key, value in spelled(getattr(log, name)).items()},
        "play": " ".join([CARDS[card] for card in from_text(log.play)]),
    }


def trump_field(trump: int) -> dict[str, Any]:
    return {} if trump == NONE else {"trump": SUITS[trump]}


def marriages_field(text: str) -> dict[str, Any]:
    return {"marriages": [{"seat": seat, "value": 10 * tens} for seat, tens in pairs_in(text)]}


def kontras_field(text: str) -> dict[str, Any]:
    return {
        "kontras": [
            {"seat": "defence" if seat == DEFENCE else seat, "part": PART_NAMES[Part(part)]}
            for seat, part in pairs_in(text)
        ]
    }


def end_field(ending: int) -> dict[str, Any]:
    return {"end": Ending(ending).label} if Ending.CONCEDED <= ending <= Ending.REVOKE else {}


# For each part of a `Log`, and so each stored column of that name, the fields that it has in a record.
FIELDS: dict[str, Callable[[Any], dict[str, Any]]] = {
    "trump": trump_field,
    "marriages": marriages_field,
    "kontras": kontras_field,
    "ending": end_field,
}


def call_fields(rules: RuleSet, call: LoggedCall) -> dict[str, Any]:
    entry: dict[str, Any] = {"seat": call.seat}
    if call.contract == NONE:
        entry["pass"] = True
    else:
        entry["bid"] = rules.ladder[call.contract].name
        if not call.took_talon:
            entry["talon"] = False
    return entry | discard_field(call.discard)


def discard_field(cards: tuple[int, ...]) -> dict[str, Any]:
    return {"discard": " ".join(CARDS[card] for card in cards)} if cards else {}
