"""Look for another rule set, or one house rule, under which a file's wrong records would be right."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import inspect

from ulti_core.errors import RulesError
from ulti_core.records.judge import judge
from ulti_core.records.model import Verdict
from ulti_core.rules import RuleSet
from ulti_core.rules.library import SHIPPED, extend, shipped
from ulti_core.rules.options import Options
from ulti_core.text.tables import bare_type, toml_value

SAMPLE = 100  # wrong records, and as many right ones, that each idea is tried on
_MOST_SUGGESTIONS = 3
_MOST_GUESSED_VALUES = 12
_LEAST_SHARE = 0.2  # of the mismatches that an idea must explain
_BEYOND_ANY_RULE = {"must_follow", "must_trump"}
_USUAL_BONUSES = {"ulti": 2, "hundred": 2, "durchmars": 3, "four_aces": 2, "four_tens": 2}
_BONUS_KEYS = {"100": "hundred", "negyasz": "four_aces", "negytizes": "four_tens"}
_NO_BEARING_ON_A_VERDICT = {"open_hands"}

Change = tuple[str, str, Any]  # section, key, value


class Idea(NamedTuple):
    condition: str  # as in "3 of 3 mismatches vanish if 20-100 is worth 6"
    how: str
    rules: RuleSet


def explain(verdicts: list[Verdict]) -> list[str]:
    """Add hints to the messages that an idea explains, and return a note for each such idea."""
    by_rules: dict[RuleSet, list[Verdict]] = {}
    for verdict in verdicts:
        if verdict.deal and verdict.evidence != "points":
            by_rules.setdefault(verdict.deal.rules, []).append(verdict)
    return [note for rules, group in list(by_rules.items())[:4] for note in _explain(rules, group)]


def _explain(rules: RuleSet, verdicts: list[Verdict]) -> Iterator[str]:
    mismatches = [verdict for verdict in verdicts if verdict.status == "score_mismatch"]
    illegal = [verdict for verdict in verdicts if verdict.status == "illegal"]
    wrong = mismatches + [verdict for verdict in illegal if verdict.reason not in _BEYOND_ANY_RULE]
    right = [verdict for verdict in verdicts if verdict.status == "ok"][:SAMPLE]
    sample = mismatches[:SAMPLE] + wrong[len(mismatches) :][:SAMPLE]
    trials = [
        (idea, fixed, len(right) - len(_passing(right, idea)))
        for idea in (_ideas(rules, sample) if sample else ())
        if (fixed := _passing(sample, idea))
    ]
    explained: set[int] = set()
    for _ in range(_MOST_SUGGESTIONS):
        best = max(trials, key=lambda trial: len(trial[1] - explained) - trial[2], default=None)
        if best is None or len(best[1] - explained) <= best[2]:
            return
        idea, in_sample, broken = best
        righted = [wrong[position] for position in _passing(wrong, idea)]
        paid = sum(verdict.status == "score_mismatch" for verdict in righted)
        if paid == len(righted) < _LEAST_SHARE * len(mismatches):
            return  # among many slips, some odd value always fits a few
        explained |= in_sample
        for verdict in righted:
            verdict.message = f"{verdict.message}. It would be right {idea.condition}"
        counts = [f"{paid} of {len(mismatches)} mismatches"] * (paid > 0)
        counts += [f"{len(righted) - paid} of {len(illegal)} illegal records"] * (paid < len(righted))
        cost = f", though {broken} of {len(right)} right records would turn wrong" if broken else ""
        yield f"{' and '.join(counts)} vanish {idea.condition} ({idea.how}){cost}"


def _passing(verdicts: list[Verdict], idea: Idea) -> set[int]:
    again = judge([verdict.entry for verdict in verdicts], lambda _: idea.rules, explain=False)
    return {position for position, verdict in enumerate(again) if verdict.status == "ok"}


def _ideas(rules: RuleSet, wrong: list[Verdict]) -> Iterator[Idea]:
    """Single house rules first, so that the smaller change wins a tie."""
    guesses = Counter(change for verdict in wrong for change in _values_that_would_pay(rules, verdict))
    for change in dict.fromkeys([*(each for each, _ in guesses.most_common(_MOST_GUESSED_VALUES)), *_switches(rules)]):
        with suppress(RulesError):
            yield _house_rule(rules, change)
    for name in SHIPPED:
        if shipped(name).options != rules.options:
            yield Idea(f"under the rule set {name}", f"--force-rules {name}", shipped(name))


@lru_cache(maxsize=512)
def _house_rule(rules: RuleSet, change: Change) -> Idea:
    section, key, value = change
    setting = f"{key} = {toml_value(value)}"
    condition = f"if {key} is worth {value}" if section == "values" else f"with {section}.{setting}"
    return Idea(condition, f"house rule: [{section}] {setting}", extend(rules, rules.name, {section: {key: value}}))


def _switches(rules: RuleSet) -> Iterator[Change]:
    """Every other setting of each option that has only a few."""
    tables = rules.tables()
    for section in inspect.type_info(Options).fields:  # type: ignore[attr-defined]
        for option in section.type.fields:
            kind, key = bare_type(option.type), option.encode_name
            values: tuple[Any, ...] = (True, False) if isinstance(kind, inspect.BoolType) else ()
            if isinstance(kind, inspect.LiteralType):
                values = kind.values
            elif section.name == "silent" and key in _USUAL_BONUSES:
                values = (0, _USUAL_BONUSES[key])
            elif key in ("conceded_parti", "all_pass_cost"):
                values = (0, 1, 2, 3, 4)
            if key not in _NO_BEARING_ON_A_VERDICT:
                yield from ((section.name, key, value) for value in values if value != tables[section.name][key])


def _values_that_would_pay(rules: RuleSet, verdict: Verdict) -> Iterator[Change]:
    """An item's points are proportional to its value, so the written score gives the value that it implies."""
    if not (verdict.ledger and verdict.deal and verdict.deal.written and verdict.seat_scores):
        return
    result, tables = verdict.ledger.results[verdict.row], rules.tables()
    gap = verdict.deal.written[result["declarer"]] - verdict.seat_scores[result["declarer"]]
    contract = rules.ladder[result["contract"]]
    for item in (item for item in verdict.parts if item.points):
        section, key = ("silent", _BONUS_KEYS.get(item.part, item.part)) if item.silent else ("values", item.part)
        key = "failed_ulti" if item.silent and not item.made else key
        candidates = {key: tables[section].get(key)}
        if contract.bid.no_trump:
            candidates[contract.name.replace(" ", "_")] = contract.total
        for name, value in candidates.items():
            if value and value * gap % item.points == 0 and 0 < value + value * gap // item.points <= 4 * value:
                yield section, name, value + value * gap // item.points
