"""A study's figures as one sentence. It advises only what the intervals bear out."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import polars as pl

from dashboards.answers.questions import Breakdown
from dashboards.components.tables import Row, mean_with_interval
from dashboards.components.words import catalogue, column_name, language, number, say, term
from pipelines.simulation.studies.files import Study

FEWEST = 10  # situations; a smaller group is not judged
_MOST_CASES = 2  # in which to keep to the first choice; more would bury the advice
Choices = tuple[str, ...]
Shared = tuple[Any, ...] | None  # the values of the second column that have a verdict, or None for all of them
_OPEN: Choices = ()  # the first choice is among the best, but not alone


class Answer(NamedTuple):
    sentence: str
    is_decided: bool


def contenders(rows: Sequence[Row]) -> Choices:
    """Of one group's choices, the best and those that the intervals cannot tell from it."""
    if any(row["situations"] < FEWEST or row["gain_low"] is None for row in rows):
        return tuple(row["choice"] for row in rows)
    floor = max(row["gain_low"] for row in rows)
    return tuple(row["choice"] for row in rows if row["gain_high"] >= floor)


def answer(study: Study, figures: pl.DataFrame, breakdown: Breakdown, against: str | None = None) -> Answer:
    """`figures` has a row for each choice and group of `breakdown.by`, the first choice first."""
    if breakdown.along is None:
        text, is_decided = _compare(study, figures.to_dicts())
    else:
        text, is_decided = _advise(study, figures, breakdown.along, breakdown.split)
    if against:
        text = say("answers.against", contract=term(against), answer=text)
    return Answer(f"{text[0].upper()}{text[1:]}.", is_decided)


def _named(study: Study, choice: str) -> str:
    return say("answers.quoted", name=study.choice_name(choice, language()))


def _compare(study: Study, rows: Sequence[Row]) -> tuple[str, bool]:
    first, *others = rows
    if not others:
        return say("answers.earns", choice=_named(study, first["choice"]), points=mean_with_interval(first)), True
    outcomes = [
        "level" if len(best := contenders([first, row])) > 1 else "gains" if row["choice"] in best else "loses"
        for row in others
    ]
    clauses = (
        say(f"answers.{outcome}", choice=_named(study, row["choice"]), points=number(abs(row["gain"]), ".2f"))
        for outcome, row in zip(outcomes, others, strict=True)
    )
    text = say("answers.compared", first=_named(study, first["choice"]), clauses="; ".join(clauses))
    return text, set(outcomes) != {"level"}


def _verdicts(line: pl.DataFrame, split: str) -> dict[Choices, Shared]:
    """The best choices among the groups that have one value of the first column."""
    first, verdict = line["choice"][0], _OPEN
    found: dict[Choices, tuple[Any, ...]] = defaultdict(tuple)
    for group in line.partition_by(split):
        if group["situations"][0] >= FEWEST:
            best = contenders(group.to_dicts())
            verdict = _OPEN if first in best and len(best) > 1 else best
        elif verdict in (_OPEN, (first,)) or not line[split].dtype.is_integer():
            continue
        # A group too rare to judge follows the one below it, unless that is told to leave it: it is the stronger hand.
        found[verdict] += (group[split][0],)
    is_whole = sum(map(len, found.values())) == line[split].n_unique() and len(found) == 1
    return {choices: None if is_whole else shared for choices, shared in found.items()}


def _advise(study: Study, figures: pl.DataFrame, along: str, split: str | None) -> tuple[str, bool]:
    first = figures["choice"][0]
    places: dict[Choices, dict[Shared, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for line in figures.partition_by(along):
        for choices, shared in _verdicts(line, split or along).items():
            places[choices][shared].append(line[along][0])
    if not places.keys() - {_OPEN}:
        return say("answers.undecided"), False

    def where(choices: Choices) -> str:
        return say("answers.or_where").join(
            _counted("where", along, values) + (f" {_counted('and', split, shared)}" if split and shared else "")
            for shared, values in places[choices].items()
        )

    # What to do comes first, then when to leave it, and last what is still open.
    decided = sorted(places.keys() - {_OPEN}, key=lambda choices: (choices == (first,), list(places).index(choices)))
    clauses = [say("answers.do", advice=_advice(study, choices), where=where(choices)) for choices in decided]
    if len(clauses) > 1 and len(places.get((first,), ())) > _MOST_CASES:
        clauses[-1] = say("answers.rest_first", first=_named(study, first))
    elif _OPEN in places:
        clauses.append(say("answers.rest_open") if split else say("answers.open", where=where(_OPEN)))
    return "; ".join(clauses), True


def _advice(study: Study, choices: Choices) -> str:
    worded = catalogue(language()).get(f"advice.{choices[0]}") if study.is_shipped and len(choices) == 1 else None
    return worded or say("answers.choose", choices=_either(_named(study, choice) for choice in choices))


def _either(texts: Iterable[str]) -> str:
    *most, last = texts
    return say("answers.or", most=", ".join(most), last=last) if most else last


def _counted(table: str, column: str, values: Sequence[Any]) -> str:
    """Such as "with 3–5 trumps". A table of the locale may word a column, and any one amount of it."""
    if all(type(value) is int for value in values):
        runs = [[value for _, value in run] for _, run in groupby(enumerate(values), lambda each: each[1] - each[0])]
        amount = _either(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    else:
        amount = _either("–" if value is None else term(value) for value in values)
    keys = (f"{table}.{column}_{'_'.join(map(str, values)).lower()}", f"{table}.{column}", "where.other")
    return say(next(key for key in keys if key in catalogue(language())), column=column_name(column), amount=amount)
