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

FEWEST = 10  # situations; of a smaller group nothing is said
Choices = tuple[str, ...]


class Answer(NamedTuple):
    sentence: str
    is_decided: bool


def contenders(rows: Sequence[Row]) -> Choices:
    """Of one group's choices, the best and those that the intervals cannot tell from it."""
    if any(row["situations"] < FEWEST or row["gain_low"] is None for row in rows):
        return tuple(row["choice"] for row in rows)
    floor = max(row["gain_low"] for row in rows)
    return tuple(row["choice"] for row in rows if row["gain_high"] >= floor)


def answer(study: Study, figures: pl.DataFrame, breakdown: Breakdown) -> Answer:
    """`figures` has a row for each choice and group of `breakdown.by`, the first choice first."""
    if breakdown.along is None:
        text, is_decided = _compare(study, figures.to_dicts())
    else:
        text, is_decided = _advise(study, figures, breakdown.along, breakdown.split)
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


def _advise(study: Study, figures: pl.DataFrame, along: str, split: str | None) -> tuple[str, bool]:
    every = tuple(figures["choice"].unique(maintain_order=True))
    places: dict[Choices, dict[bool | None, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for (value,), groups in figures.filter(pl.col("situations") >= FEWEST).group_by(along, maintain_order=True):
        halves = groups.partition_by(split) if split else [groups]
        best = {half[split][0] if split else None: contenders(half.to_dicts()) for half in halves}
        if len(best) == 2 and best[True] == best[False]:
            best = {None: best[True]}
        for has_card, choices in best.items():
            places[choices][has_card].append(value)
    if not places.keys() - {every}:
        return say("answers.undecided"), False
    clauses = []
    # What to do comes first, then when to leave it, and last what is still open.
    for choices in sorted(
        places, key=lambda each: (each == every, every[0] in each, -every.index(each[-1]), len(each))
    ):
        wheres = (
            _where(along, values) + ("" if has_card is None else say(f"where.{split}_{has_card}".lower()))
            for has_card, values in sorted(places[choices].items(), key=lambda each: (None, True, False).index(each[0]))
        )
        where = say("answers.or_where").join(wheres)
        if choices == every:
            clauses.append(say("answers.open", where=where))
        else:
            clauses.append(say("answers.do", advice=_advice(study, choices), where=where))
    return "; ".join(clauses), True


def _advice(study: Study, choices: Choices) -> str:
    worded = catalogue(language()).get(f"advice.{choices[0]}") if study.is_shipped and len(choices) == 1 else None
    return worded or say("answers.choose", choices=_either(_named(study, choice) for choice in choices))


def _either(texts: Iterable[str]) -> str:
    *most, last = texts
    return say("answers.or", most=", ".join(most), last=last) if most else last


def _where(column: str, values: Sequence[Any]) -> str:
    if all(type(value) is int for value in values):
        runs = [[value for _, value in run] for _, run in groupby(enumerate(values), lambda each: each[1] - each[0])]
        amount = _either(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    else:
        amount = _either("–" if value is None else term(value) for value in values)
    key = f"where.{column}{'_one' * (amount == '1')}"
    if key in catalogue(language()):
        return say(key, amount=amount)
    return say("where.other", column=column_name(column), amount=amount)
