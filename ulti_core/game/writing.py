"""Write a log as a deal record."""

from functools import lru_cache
from typing import Any

from ulti_core.game.cards import CARDS, SUITS, spell
from ulti_core.game.ledger import Call, Log, calls_in, from_text, pairs_in
from ulti_core.kernel.codes import DEFENCE, NONE, Ending, Part
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.rules.library import is_shipped, to_document


@lru_cache(maxsize=64)
def _rules_fields(rules: RuleSet) -> dict[str, Any]:
    return {"rules": rules.name} if is_shipped(rules) else {"rules": rules.name, "house_rules": to_document(rules)}


def to_record(rules: RuleSet, log: Log) -> dict[str, Any]:
    """The fields that say what was played. House rules travel with them."""
    record = dict(_rules_fields(rules))
    if log.dealt[0]:
        record["dealt"] = [spell(hand) for hand in log.dealt]
    else:
        record["hands"] = [spell(hand) for hand in log.hands]
    record["auction"] = [_call(rules, call) for call in calls_in(log)]
    if log.trump != NONE:
        record["trump"] = SUITS[log.trump]
    record["marriages"] = [{"seat": seat, "value": 10 * tens} for seat, tens in pairs_in(log.marriages)]
    record["kontras"] = [
        {"seat": "defence" if seat == DEFENCE else seat, "part": PART_NAMES[Part(part)]}
        for seat, part in pairs_in(log.kontras)
    ]
    record["play"] = " ".join([CARDS[card] for card in from_text(log.play)])
    if Ending.CONCEDED <= log.ending <= Ending.REVOKE:
        record["end"] = Ending(log.ending).label
    return record


def _call(rules: RuleSet, call: Call) -> dict[str, Any]:
    entry: dict[str, Any] = {"seat": call.seat}
    if call.contract == NONE:
        entry["pass"] = True
    else:
        entry["bid"] = rules.ladder[call.contract].name
        if not call.took_talon:
            entry["talon"] = False
    if call.discard:
        entry["discard"] = " ".join(CARDS[card] for card in call.discard)
    return entry
