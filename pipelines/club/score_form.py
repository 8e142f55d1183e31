"""What the score pad asks about a deal under a rule set. The answers are the words of a sheet's row."""

from functools import lru_cache
from typing import Any

from ulti_core.records.sheets import TypedEvening, TypedRow, judge_typed
from ulti_core.rules import RuleSet
from ulti_core.rules.contracts import PART_NAMES
from ulti_core.rules.ladder import Contract

_LEVELS = ("kontra", "rekontra", "szubkontra", "×16", "×32", "×64")
_BONUSES = ("100", "40-100", "20-100", "durchmars", "negyasz", "negytizes", "schneider", "schwarz")
_DECLARER, *DEFENDERS = _TABLE = ["Declarer", "First", "Second"]  # the pad puts the real names in their places
_MOST_COMMON = 14


@lru_cache(16)
def form_of(rules: RuleSet) -> dict[str, Any]:
    options = rules.options
    plain = [each for each in rules.ladder if len(each.bid.parts) <= 1 and not each.bid.face_up]
    common = rules.ladder if len(rules.ladder) <= _MOST_COMMON + 2 else plain[:_MOST_COMMON]
    return {
        "contracts": [_contract(rules, each) | {"is_common": each in common} for each in rules.ladder],
        "levels": _LEVELS[: options.kontra.ceiling.bit_length() - 1],
        "defenders": DEFENDERS,
        "must_balance": options.auction.all_pass != "ramsch",
        "may_concede": options.ending.concede,
        "has_hand_games": options.auction.hand_game,
    }


def _contract(rules: RuleSet, contract: Contract) -> dict[str, Any]:
    parts, binds = [PART_NAMES[each] for each in sorted(contract.values, reverse=True)], rules.options.kontra.binds
    stories = (
        {"declarer": _DECLARER, "contract": contract.name, "failed": ", ".join(failed)} for failed in ([], parts)
    )
    return {
        "name": contract.name,
        "parts": parts,
        "is_personal": binds == "caller" or (binds == "both_with_trumps" and contract.bid.no_trump),
        "bonuses": list(dict.fromkeys(words for story in stories for words in _bonuses(rules, story))),
    }


def _bonuses(rules: RuleSet, story: dict[str, str]) -> list[str]:
    """The silent bonuses that would change this deal's points, found by scoring it with each of them."""
    offered = ["ulti", "-ulti", "def ulti", "-def ulti"]
    offered += [words for who in DEFENDERS for words in (f"ulti:{who}", f"-def ulti:{who}")]
    offered += [words for bonus in _BONUSES for words in (bonus, f"def {bonus}")]
    offered += [", ".join(["marriage"] * count) for count in (1, 2, 3)]
    rows = [TypedRow(story | {"silent": words}) for words in ("", *offered)]
    plain, *verdicts = judge_typed(TypedEvening(_TABLE, None, rows), rules)
    paying: dict[tuple[object, ...], str] = {}
    for words, verdict in zip(offered, verdicts, strict=True):
        if verdict.status == "ok" and verdict.seat_scores != plain.seat_scores:
            paying.setdefault((verdict.seat_scores, *map(str, verdict.parts)), words)
    return list(paying.values())
