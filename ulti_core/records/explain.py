"""Look for another rule set, or one house rule, under which a file's wrong records would be right."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from ulti_core.errors import RulesError
from ulti_core.game.logs import ScoredPart, parts_at
from ulti_core.records.claims import columns_of_settlements, settlements
from ulti_core.records.judge import Judged, judge
from ulti_core.records.model import Chunk, Claim, Entry, Line, Verdict
from ulti_core.records.sheets import SheetRow
from ulti_core.rules import RuleSet
from ulti_core.rules.ladder import Contract
from ulti_core.rules.library import DEFAULT_RULES, SHIPPED, extend, shipped
from ulti_core.rules.options import all_options
from ulti_core.text.languages import Message, joined, tell
from ulti_core.text.tables import toml_value

KEPT = 2_500  # the most wrong records of a file that are kept, and the most right ones; the best ideas run on all
SAMPLE = 100  # records of each kind on which every idea is tried first
_FINALISTS = 6
_MOST_RULE_SETS = 4
_MOST_SUGGESTIONS = 3
_MOST_GUESSED_VALUES = 12
_MOST_VERSIONS = 8  # tried for a sheet row that does not say how the deal ended
_LEAST_SHARE = 0.2  # the least share of the score mismatches that an idea must explain
_BEYOND_ANY_RULE = {"must_follow", "must_trump"}
_USUAL_BONUSES = {"ulti": 2, "hundred": 2, "durchmars": 3, "four_aces": 2, "four_tens": 2}
_BONUS_KEYS = {"100": "hundred", "negyasz": "four_aces", "negytizes": "four_tens"}
_NO_BEARING_ON_A_VERDICT = {"open_hands"}

Change = tuple[str, str, Any]  # section, key, value
Item = TypeVar("Item")


class Idea(NamedTuple):
    condition: Message  # as in "3 of 3 mismatches vanish if 20-100 is worth 6"
    how: str
    rules: RuleSet


class _EvenSample:
    """An even sample of a file's entries: every one, or every second, fourth and so on, to keep at most `KEPT`."""

    def __init__(self) -> None:
        self.entries: list[Entry | Line] = []
        self.seen, self.step = 0, 1

    def add(self, entries: Chunk) -> None:
        self.entries += entries[-self.seen % self.step :: self.step]
        self.seen += len(entries)
        while len(self.entries) > KEPT:
            self.entries, self.step = self.entries[::2], 2 * self.step


class _Trial(NamedTuple):
    idea: Idea
    righted: set[int]  # the indices of the wrong records that it makes right
    broken: int  # how many right records it makes wrong


class RecordsToTry(NamedTuple):
    """The indices, within a chunk, of one rule set's wrong and right records on which ideas will be tried."""

    rules: RuleSet
    wrong: list[int]
    right: list[int]


def samples_of(judged: Judged) -> list[RecordsToTry]:
    right_ones = judged.size - sum(verdict.status != "ok" for verdict in judged.verdicts)
    step = 1 + max(right_ones - 1, 0) // (KEPT // 5)
    samples: dict[RuleSet, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for place, verdict in zip(judged.places, judged.verdicts, strict=True):
        if verdict.status != "unreadable" and (deal := verdict.deal) and deal.facts:
            wrong, right = samples[deal.rules]
            (right if verdict.status == "ok" else wrong).append(place)
    for deals in judged.sound:
        _, right = samples[deals.rules]
        right.extend(deals.places.tolist())
    return [RecordsToTry(rules, wrong, right[::step]) for rules, (wrong, right) in samples.items()]


class Hints:
    """Collects samples of a file's records, then suggests the rules that would make the most wrong ones right."""

    def __init__(self, decode: Callable[[Chunk], list[Entry]]) -> None:
        self._decode = decode
        self._wrong: dict[RuleSet, _EvenSample] = defaultdict(_EvenSample)
        self._right: dict[RuleSet, _EvenSample] = defaultdict(_EvenSample)

    def add(self, chunk: Chunk, samples: list[RecordsToTry]) -> None:
        for rules, wrong, right in samples:
            for places, kept in (wrong, self._wrong), (right, self._right):
                if places:
                    kept[rules].add([chunk[place] for place in places])

    def _entries(self, kept: _EvenSample) -> list[Entry]:
        lines = iter(self._decode([each for each in kept.entries if isinstance(each, tuple)]))
        return [each if isinstance(each, Entry) else next(lines) for each in kept.entries]

    def notes(self, last_verdicts: list[Verdict]) -> Iterator[Message]:
        """Yield a note for each suggested rule, and add the hint to the messages of the `last_verdicts` it fixes."""
        for rules, wrong in list(self._wrong.items())[:_MOST_RULE_SETS]:
            for idea, righted, note in _explain(rules, self._entries(wrong), self._entries(self._right[rules])):
                for verdict in last_verdicts:
                    if id(verdict.entry) in righted and verdict.message:
                        verdict.message = tell("hint.message", message=verdict.message, condition=idea.condition)
                yield note if wrong.step == 1 else tell("hint.sampled", note=note, step=wrong.step, wrong=wrong.seen)


def _evenly_sampled(items: list[Item], most: int) -> list[Item]:
    return items if len(items) <= most else [items[place * len(items) // most] for place in range(most)]


def _explain(rules: RuleSet, faulty: list[Entry], right: list[Entry]) -> Iterator[tuple[Idea, set[int], Message]]:
    """Yield the best ideas, each with the `id()`s of the entries that it makes right, and its note."""
    verdicts = judge(faulty, lambda _: rules, explain=False)
    mismatches = [verdict for verdict in verdicts if verdict.status == "score_mismatch"]
    illegal = [verdict for verdict in verdicts if verdict.status == "illegal"]
    mendable = [verdict for verdict in illegal if verdict.reason not in _BEYOND_ANY_RULE]
    wrong = [verdict.entry for verdict in mismatches + mendable]
    sample = [verdict.entry for verdict in _evenly_sampled(mismatches, SAMPLE) + _evenly_sampled(mendable, SAMPLE)]
    ideas = _ideas(rules, _evenly_sampled(mismatches, 3 * SAMPLE)) if sample else ()
    trials = _trials(list(ideas), sample, _evenly_sampled(right, SAMPLE))
    if len(wrong) > len(sample) or len(right) > SAMPLE:
        finalists = sorted(trials, key=lambda trial: trial.broken - len(trial.righted))[:_FINALISTS]
        trials = _trials([trial.idea for trial in finalists], wrong, right)
    explained: set[int] = set()
    for _ in range(_MOST_SUGGESTIONS):
        best = max(trials, key=lambda trial: len(trial.righted - explained) - trial.broken, default=None)
        if best is None or len(best.righted - explained) <= best.broken:
            return
        paid = sum(place < len(mismatches) for place in best.righted)
        if paid == len(best.righted) < _LEAST_SHARE * len(mismatches):
            return  # among many scoring slips, some odd value always fits a few by chance
        explained |= best.righted
        counts = [tell("hint.mismatches", some=paid, all=len(mismatches))] if paid > 0 else []
        if paid < len(best.righted):
            counts.append(tell("hint.illegal", some=len(best.righted) - paid, all=len(illegal)))
        both = counts[0] if len(counts) == 1 else tell("hint.both", one=counts[0], other=counts[1])
        note = tell("hint.note", counts=both, condition=best.idea.condition, how=best.idea.how)
        cost = [tell("hint.cost", some=best.broken, all=len(right))] if best.broken > 0 else []
        yield best.idea, {id(wrong[place]) for place in best.righted}, joined(", ", [note, *cost])


def _trials(ideas: list[Idea], wrong: list[Entry], right: list[Entry]) -> list[_Trial]:
    # Take sheet rows literally: with unwritten kontras and bonuses allowed, almost any idea would fit a wrong row.
    wrong = [replace(each, body=each.body.at_its_word()) if isinstance(each.body, SheetRow) else each for each in wrong]
    return [
        _Trial(idea, righted, len(right) - len(_passing(right, idea)))
        for idea in ideas
        if (righted := _passing(wrong, idea))
    ]


def _passing(entries: list[Entry], idea: Idea) -> set[int]:
    again = judge(entries, lambda _: idea.rules, explain=False)
    # Under rules that lack its contract, a row passes as bare points. That explains nothing, so it does not count.
    return {place for place, each in enumerate(again) if each.status == "ok" and each.evidence != "points"}


def _ideas(rules: RuleSet, mismatches: list[Verdict]) -> Iterator[Idea]:
    """Yield the rule changes to try: single house rules before whole rule sets, so the smaller change wins a tie."""
    guesses = Counter(change for verdict in mismatches for change in dict.fromkeys(_values_that_would_pay(verdict)))
    for change in dict.fromkeys([*(each for each, _ in guesses.most_common(_MOST_GUESSED_VALUES)), *_switches(rules)]):
        with suppress(RulesError):
            yield _house_rule(rules, change)
    for name in dict.fromkeys((DEFAULT_RULES, *SHIPPED)):
        if shipped(name).options != rules.options:
            yield Idea(tell("hint.rule_set", name=name), f"--force-rules {name}", shipped(name))


@lru_cache(maxsize=512)
def _house_rule(rules: RuleSet, change: Change) -> Idea:
    section, key, value = change
    words = {"section": section, "key": key, "value": toml_value(value)}
    condition = tell("hint.value" if section == "values" else "hint.option", **words)
    return Idea(condition, tell("hint.house_rule", **words), extend(rules, rules.name, {section: {key: value}}))


def _switches(rules: RuleSet) -> Iterator[Change]:
    """Yield a change for every other value of each option that has only a few likely values."""
    tables = rules.tables()
    for section, key, _, values in all_options():
        if section == "silent" and key in _USUAL_BONUSES:
            values = (0, _USUAL_BONUSES[key])
        elif key in ("conceded_parti", "all_pass_cost"):
            values = (0, 1, 2, 3, 4)
        if key not in _NO_BEARING_ON_A_VERDICT:
            yield from ((section, key, value) for value in values or () if value != tables[section][key])


def _values_that_would_pay(verdict: Verdict) -> Iterator[Change]:
    """Yield the price changes that would give the written score. An item's points are proportional to its price."""
    deal, scored, rows = verdict.deal, verdict.scored, [verdict.row]
    if not (deal and deal.written and scored):
        return
    if verdict.evidence == "points" and isinstance(deal.facts, Claim):
        versions = [each for each in settlements(deal.rules, deal.facts) if not each.fault][:_MOST_VERSIONS]
        scored, rows = columns_of_settlements(deal.rules, versions), list(range(len(versions)))
    for row in rows:
        result = scored.results[row]
        gap = deal.written[result["declarer"]] - int(result["scores"][result["declarer"]])
        for item in (item for item in parts_at(scored, row) if item.points):
            for section, key, value in _prices(deal.rules, deal.rules.ladder[result["contract"]], item):
                if value and value * gap % item.points == 0 and 0 < value + value * gap // item.points <= 4 * value:
                    yield section, key, value + value * gap // item.points


def _prices(rules: RuleSet, contract: Contract, item: ScoredPart) -> Iterator[Change]:
    """Yield the options that set an item's price, the most specific first, with their current values."""
    tables = rules.tables()
    if item.silent:
        key = _BONUS_KEYS.get(item.part, item.part) if item.made else "failed_ulti"
        yield "silent", key, tables["silent"].get(key)
        return
    if contract.bid.no_trump:
        yield "values", contract.name.replace(" ", "_"), contract.total
    elif contract.bid.face_up and item.part == "durchmars":
        value = rules.options.values.teritett_durchmars or 2 * tables["values"]["durchmars"]
        yield "values", "teritett_durchmars", value
    yield "values", item.part, tables["values"].get(item.part)
