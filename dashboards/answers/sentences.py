"""A study's figures as one sentence. It advises only what the intervals bear out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from dashboards.answers.questions import favoured_choice
from dashboards.answers.verdicts import (
    MIXED,
    OPEN,
    TOPS,
    BidThreshold,
    Choices,
    Group,
    Holding,
    Pairs,
    is_clear_gain,
    is_clear_loss,
    judge_groups,
)
from dashboards.components.words import catalogue, say
from pipelines.figures.studies import Breakdown
from pipelines.figures.words import Row, column_name, mean_with_interval, term
from pipelines.simulation.studies.files import Study
from ulti_core.text.languages import capital, language, number

_MOST_CASES = 2  # the most cases to list for keeping to the first choice; more would bury the advice
Shared = tuple[Any, ...] | None  # the values of the second column that have a verdict, or None for all of them


class StudyAnswer(NamedTuple):
    sentence: str
    is_decided: bool


def compare(study: Study, rows: Sequence[Row], against: str | None = None) -> StudyAnswer:
    """Word the answer of a study without groups. `rows` has a row for each choice, the first choice first."""
    first, *others = rows
    if not others:
        text = say("answers.earns", choice=_named(study, first["choice"]), points=mean_with_interval(first))
        return _sentence(text, True, against)
    outcomes = ["gains" if is_clear_gain(row) else "loses" if is_clear_loss(row) else "level" for row in others]
    clauses = (
        say(f"answers.{outcome}", choice=_named(study, row["choice"]), points=number(abs(row["gain"]), ".2f"))
        for outcome, row in zip(outcomes, others, strict=True)
    )
    text = say("answers.compared", first=_named(study, first["choice"]), clauses="; ".join(clauses))
    return _sentence(text, set(outcomes) != {"level"}, against)


def advise(study: Study, pairs: Pairs, breakdown: Breakdown, against: str | None = None) -> StudyAnswer:
    """Word the advice for each group of `breakdown`. Its `others` must be the columns that the reader has not fixed."""
    verdicts = judge_groups(pairs, breakdown.by, breakdown.others, favoured_choice(study))
    return _sentence(*_advise(study, verdicts, breakdown), against)


def advise_bids(study: Study, bids: Sequence[BidThreshold]) -> StudyAnswer:
    """Word the advice on what to bid with each holding: the highest bid first, then those for weaker hands."""
    first, clauses, told = next(iter(study.definition.choices)), list[str](), list[Holding]()
    for bid in reversed(bids):
        if needs := [each for each in bid.needs if not any(map(each.covers, told))]:
            advice = say("answers.do_with", advice=_advice(study, (bid.choice,)), where=_holdings(needs))
            clauses.append(say("answers.failing_that", advice=advice) if clauses else advice)
            told += needs
    if clauses:
        return _sentence("; ".join([*clauses, say("answers.rest_first", advice=_advice(study, (first,)))]), True)
    if any(bid.losers for bid in bids):
        return _sentence(say("answers.always_first", advice=_advice(study, (first,))), True)
    return _sentence(say("answers.undecided"), False)


def _holdings(needs: Sequence[Holding]) -> str:
    def beside(holding: Holding) -> str:
        top = say(f"holding.{TOPS[holding.top]}") if holding.top else ""
        aces = say(f"holding.side_aces_{holding.side_aces}") if holding.side_aces else ""
        return say("holding.and", top=top, aces=aces) if top and aces else top or aces

    lengths = []
    for trumps, same in groupby(needs, lambda each: each.trumps):
        cards = say("holding.or").join(map(beside, same))
        lengths.append(say("holding.trumps_if" if cards else "holding.trumps", trumps=trumps, cards=cards))
    return say("holding.or_longer").join(lengths)


def _sentence(text: str, is_decided: bool, against: str | None = None) -> StudyAnswer:
    if against:
        text = say("answers.against", contract=term(against), answer=text)
    return StudyAnswer(f"{capital(text)}.", is_decided)


def _named(study: Study, choice: str) -> str:
    return _quoted(study.choice_name(choice, language()))


def _quoted(name: str) -> str:
    return say("answers.quoted", name=name)


def _advise(study: Study, verdicts: Mapping[Group, Choices], breakdown: Breakdown) -> tuple[str, bool]:
    along, split = breakdown.by[0], breakdown.split
    if not set(verdicts.values()) - {OPEN}:
        return say("answers.undecided"), False
    first, favoured = next(iter(study.definition.choices)), favoured_choice(study)
    lines: dict[Any, dict[Choices, tuple[Any, ...]]] = defaultdict(lambda: defaultdict(tuple))
    for group, choices in verdicts.items():
        lines[group[0]][choices] += (group[-1],)
    places: dict[Choices, dict[Shared, list[Any]]] = defaultdict(lambda: defaultdict(list))
    seen = {group[-1] for group in verdicts}
    for value, line in lines.items():
        for choices, shared in line.items():
            is_whole = not split or set(shared) == seen
            is_whole = is_whole or (choices == (favoured,) and len(line) == 1 and shared[0] == min(seen))
            places[choices][None if is_whole else shared].append(value)

    def where(choices: Choices) -> str:
        cases = []
        for shared, values in places[choices].items():
            # What holds for the strongest hands that came up holds for those that did not.
            rises = choices == (favoured,)
            case = _counted("where", along, values, rises and values[-1] == max(lines))
            if split and shared:
                most = max(group[-1] for group in verdicts if group[0] in values) if rises else None
                case += f" {_counted('and', split, shared, rises and shared[-1] == most)}"
            cases.append(case)
        return say("answers.or_where").join(cases)

    # What to do comes first, then when to leave it, and last what is still open.
    decided = sorted((each for each in places if each not in (OPEN, MIXED)), key=lambda each: each == (first,))
    clauses = [say("answers.do", advice=_advice(study, choices), where=where(choices)) for choices in decided]
    is_shortened = len(clauses) > 1 and len(places.get((first,), ())) > _MOST_CASES
    if is_shortened:
        clauses.pop()
    if MIXED in places:
        columns = _either(_quoted(column_name(name)) for name in breakdown.others)
        clauses.append(say("answers.mixed", where=where(MIXED), columns=columns))
    if is_shortened:
        clauses.append(say("answers.rest_first", advice=_advice(study, (first,))))
    elif OPEN in places:
        clauses.append(say("answers.rest_open") if split else say("answers.open", where=where(OPEN)))
    return "; ".join(clauses), bool(decided)


def _advice(study: Study, choices: Choices) -> str:
    worded = catalogue(language()).get(f"advice.{choices[0]}") if study.is_shipped and len(choices) == 1 else None
    return worded or say("answers.choose", choices=_either(_named(study, choice) for choice in choices))


def _either(texts: Iterable[str]) -> str:
    *most, last = list(texts) or [""]
    return say("answers.or", most=", ".join(most), last=last) if most else last


def _counted(table: str, column: str, values: Sequence[Any], or_more: bool = False) -> str:
    """Word a condition, such as "with 3–5 trumps". The locale's `table` may have a text for the column or value."""
    if all(type(value) is int for value in values):
        runs = [[value for _, value in run] for _, run in groupby(enumerate(values), lambda each: each[1] - each[0])]
        amounts = [f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
        if or_more:
            amounts[-1], values = say("answers.or_more", least=runs[-1][0]), ()
        amount = _either(amounts)
    else:
        amount = _either("–" if value is None else term(value) for value in values)
    keys = (f"{table}.{column}_{'_'.join(map(str, values)).lower()}", f"{table}.{column}", "where.other")
    return say(next(key for key in keys if key in catalogue(language())), column=column_name(column), amount=amount)
