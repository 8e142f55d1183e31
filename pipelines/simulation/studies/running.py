"""Add situations to studies, and publish them as one batch. No situation of a series is stored twice."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from pipelines.lake import store
from pipelines.lake.columns import named
from pipelines.lake.disk import require_space
from pipelines.lake.folder import DataFolder
from pipelines.lake.locks import exclusive
from pipelines.lake.manifests import Manifest
from pipelines.lake.rule_sets import StoredRuleSets, to_stored
from pipelines.lake.runs import run_row
from pipelines.lake.schemas import SCHEMAS, write_rows, write_table
from pipelines.lake.words import tell
from pipelines.simulation.studies.files import Study, shipped_studies
from pipelines.simulation.studies.menus import column_words
from pipelines.simulation.studies.plans import ExperimentGroup, StudyPlan, plan_of
from pipelines.simulation.studies.results import sums_query
from pipelines.simulation.studies.sampling import SituationSampler, contract_names, situation_columns
from pipelines.simulation.workers import Progress, Workers
from pipelines.statistics.conditions import StudyError, condition_of
from pipelines.statistics.files import published, read_todays_files
from pipelines.statistics.queries import Scope, arrow_table, asker, connect
from ulti_core.errors import UltiError, quoted
from ulti_core.kernel.jit import Array
from ulti_core.text.languages import joined

KIND = "trials"
_BYTES_A_TRIAL = 16
# A small sample's interval is narrowest when it has missed the rare outcomes, so stopping on one would mislead.
_FEWEST_TO_STOP = 2_000
_STORED = """
    SELECT series, rules, sum(situations)::BIGINT, max(cursor), coalesce(bool_or(night = $night), false)
    FROM {study_runs} GROUP BY ALL
"""
_MARGINS = "SELECT series, margin FROM {studies}"


class StudyOrder(NamedTuple):
    study: Study
    situations: int  # the total to reach; or, on a night, the number to add


@dataclass
class StudyReport:
    """The outcome of running one study. With several rule sets, the counts are totals over all of them."""

    added: int = 0
    already_stored: int = 0
    shortfall: str = ""  # why it has fewer situations than were asked for
    mistake: str = ""  # the error that stopped it, if any


class _Stored(NamedTuple):
    situations: int = 0
    cursor: int = 0
    has_had_the_night: bool = False


def run_study(folder: DataFolder, study: Study, workers: Workers, progress: Progress = lambda _: None) -> StudyReport:
    """Play and store the situations that a study still lacks. `progress` is called with each number played."""
    (report,) = run_studies(folder, [StudyOrder(study, study.definition.situations)], workers, progress)
    if report.mistake:
        raise UltiError(report.mistake)
    return report


def run_studies(
    folder: DataFolder,
    orders: Sequence[StudyOrder],
    workers: Workers,
    progress: Progress = lambda _: None,
    night: date | None = None,
) -> list[StudyReport]:
    """Run studies into one batch, despite mistakes in some. A night adds once to each series not within its margin."""
    with exclusive(folder, KIND):
        run = _Run(folder, workers, progress, night)
        with pq.ParquetWriter(run.trials, SCHEMAS[KIND], compression="zstd") as writer:
            reports = [run.add(order, writer) if order.situations else StudyReport() for order in orders]
        run.publish()
    return reports


class _Run:
    def __init__(self, folder: DataFolder, workers: Workers, progress: Progress, night: date | None) -> None:
        self._folder, self._workers, self._progress, self._night = folder, workers, progress, night
        self._started, self._labels = time.time(), StoredRuleSets(folder)
        self._run_id, self._stage = store.next_name(folder, KIND), store.fresh_stage(folder, KIND)
        self.trials = self._stage / f"{KIND}.parquet"
        with asker(published(folder)) as ask:
            rows = ask(_STORED, {"night": night})
            self._margins = dict(ask(_MARGINS)) if night else {}
        self._stored = {(series, rules): _Stored(*rest) for series, rules, *rest in rows}
        self._plans: dict[str, StudyPlan] = {}  # by series, those that this run has added to
        self._rows: list[dict[str, Any]] = []

    def add(self, order: StudyOrder, writer: Any) -> StudyReport:
        report, study = StudyReport(), order.study
        try:
            plan = plan_of(self._folder, study)
            if plan.series in self._plans:  # a duplicate of a study that this run has already added to
                return report
            with condition_of(study.definition.where, _words(plan), _is_ours(study)) as condition:
                for group in plan.groups:
                    stored = self._stored.get((plan.series, self._label(group)), _Stored())
                    report.already_stored += stored.situations
                    sampler = SituationSampler(group, condition, self._workers, stored.cursor)
                    self._sample(plan, sampler, self._wanted(plan, order, stored), writer, report)
        except StudyError as error:
            report.mistake = joined(": ", [str(study.path or study.name), error.message])
        return report

    def _label(self, group: ExperimentGroup) -> str:
        return self._labels.label(group.rule_sets[0])

    def _wanted(self, plan: StudyPlan, order: StudyOrder, stored: _Stored) -> int:
        if self._night is None:
            return max(order.situations - stored.situations, 0)
        asked = plan.study.definition
        is_enough = stored.situations >= max(asked.situations, _FEWEST_TO_STOP)
        is_settled = is_enough and (self._margins[plan.series] or 0) <= asked.margin
        return 0 if is_settled or stored.has_had_the_night else order.situations

    def _sample(
        self, plan: StudyPlan, sampler: SituationSampler, wanted: int, writer: Any, report: StudyReport
    ) -> None:
        require_space(self._folder, _BYTES_A_TRIAL * wanted * len(sampler.group.names))
        try:
            for situations, outcomes in sampler.rounds(wanted, self._progress):
                for table in self._tables(plan, sampler.group, situations, outcomes):
                    writer.write_table(table.select(writer.schema.names).cast(writer.schema))
        finally:  # keep what was found, even if the condition fails on a later situation
            if sampler.found:
                self._note(plan, sampler)
                report.added += sampler.found
        if sampler.found < wanted:
            report.shortfall = _why_so_few(sampler, wanted)
            if not report.added + report.already_stored:
                raise StudyError(report.shortfall)

    def _tables(self, plan: StudyPlan, group: ExperimentGroup, situations: Array, outcomes: Array) -> Iterator[Any]:
        known, same = situation_columns(group.rule_sets[0], situations), np.zeros(len(situations), np.int8)
        for place, (name, rules) in enumerate(zip(group.names, group.rule_sets, strict=True)):
            own = outcomes[:, place]
            labels = {"study": plan.study.name, "series": plan.series, "population": plan.bot.label, "choice": name}
            labels |= {"run_id": self._run_id, "rules": self._labels.label(rules)}
            results = {
                "place": same + place + 1,
                "points": own["points"].copy(),
                "gain": own["points"] - outcomes[:, 0]["points"],
                "played": contract_names(rules, own["contract"]),
                **{flag: pa.array(own[flag].copy(), mask=~own["stood"]) for flag in ("made", "main_made")},
            }
            yield pa.table(known | results | {key: named(same, [label]) for key, label in labels.items()})

    def _note(self, plan: StudyPlan, sampler: SituationSampler) -> None:
        study, self._plans[plan.series] = plan.study, plan
        row = {"run_id": self._run_id, "study": study.name, "series": plan.series, "night": self._night}
        row |= {"rules": self._label(sampler.group), "population": plan.bot.label, "question": study.question()}
        self._rows.append(row | {"definition": study.as_toml(), "situations": sampler.found, "cursor": sampler.cursor})

    def publish(self) -> None:
        if not self._rows:
            return
        plans, scope = self._plans.values(), Scope(lambda kind: read_todays_files(kind, [self.trials]))
        with connect(temp_directory=str(self._stage / "spill")) as connection:
            queries = (scope.expand(sums_query(plan.series, plan.study.by)) for plan in plans)
            sums = [arrow_table(connection, query).cast(SCHEMAS["study_sums"]) for query in queries]
        write_table(self._stage, "study_sums", pa.concat_tables(sums))
        write_rows(self._stage, "study_runs", self._rows)
        what, added = ", ".join(plan.study.name for plan in plans), sum(row["situations"] for row in self._rows)
        series = {plan.study.name: plan.series for plan in plans}
        run = run_row(self._run_id, "study", self._started, what, series, accepted=added, night=self._night)
        write_rows(self._stage, "runs", [run])
        used = {rules for plan in plans for each in plan.groups for rules in each.rule_sets}
        manifest = Manifest(rule_sets={self._labels.label(rules): to_stored(rules) for rules in used})
        store.publish(self._folder, self._stage, self._run_id, manifest)


def _is_ours(study: Study) -> bool:
    """Whether its `where` is that of a shipped study, and so can be trusted to run outside a child process."""
    return any(study.definition.where == each.definition.where for each in shipped_studies().values())


def _words(plan: StudyPlan) -> dict[str, list[str]]:
    return column_words([each.rule_sets[0] for each in plan.groups])


def _why_so_few(sampler: SituationSampler, wanted: int) -> str:
    never = [quoted(name) for name in sampler.seldom_legal()] if not sampler.legal else []
    cause = "too_few" if sampler.found else "never_met" if sampler.legal else "never_legal" if never else "never_asked"
    why = tell(f"study.{cause}", found=sampler.found, wanted=wanted, deals=sampler.deals, choice=never and never[0])
    return joined(" ", [why, tell("study.impose")])
