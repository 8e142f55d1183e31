"""The steps of the nightly run. Dagster's assets and `ulti night` are both built from `STEPS`."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from pipelines.lake import checks, failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import Settings
from pipelines.ledger.backup import back_up_nightly
from pipelines.simulation import calendar, samples, self_play
from pipelines.simulation.studies.nights import advance_studies
from pipelines.simulation.workers import Progress, Workers
from ulti_core.errors import printable
from ulti_core.rules import RuleSet


@dataclass(frozen=True)
class Night:
    """The input of every step. A step reads the results of earlier steps from the lake."""

    folder: DataFolder
    day: date
    settings: Settings
    progress: Progress = lambda _: None  # called with each number of deals played
    on_checks: checks.Listener = lambda _: None
    warn: Callable[[str], None] = lambda note: print(printable(note), file=sys.stderr)

    @property
    def workers(self) -> Workers:
        return Workers.asked_for(self.settings)

    def orders(self) -> list[self_play.Order]:
        return self_play.orders_of(self.folder, self.settings.nightly)

    def rule_sets(self) -> list[RuleSet]:
        return list(dict.fromkeys(order.rules for order in self.orders()))


@dataclass(frozen=True)
class StepOutcome:
    stored: Mapping[str, int]  # counts by the kind of thing stored; all 0 when the step is repeated
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class NightStep:
    """A step that stores only what the night still lacks. Its asset takes the function's name and docstring."""

    store: Callable[[Night], StepOutcome]
    reads: tuple[str, ...] = ()  # the names of earlier steps
    is_checked: bool = False  # whether it reports the three data checks to `Night.on_checks`

    @property
    def name(self) -> str:
        return self.store.__name__


def simulated_deals(night: Night) -> StepOutcome:
    """The night's deals and their counts, played by the bots, replayed like any log, and stored as one batch."""
    plan = self_play.simulate(night.folder, night.orders(), night.workers, night.progress, night.day, night.on_checks)
    populations = [f"{each.stop - each.start:,} × {each.population}, {each.rules}" for each in plan.streams]
    return StepOutcome({"new deals": plan.deals}, {"already stored": plan.already_stored, "populations": populations})


def nightly_studies(night: Night) -> StepOutcome:
    """The forced-bid experiment, and a sample of the night's deals of each contract, solved with open cards."""
    sizes = night.settings.nightly
    order = samples.SampleOrder(night.day, night.rule_sets(), sizes.forced_hands, sizes.solved_per_contract, sizes.seed)
    findings = samples.take_samples(night.folder, order, night.workers)
    return StepOutcome({"forced bids": findings.forced_bids, "solved": findings.solved_deals})


def study_trials(night: Night) -> StepOutcome:
    """More situations for each study, shipped or in studies/, whose intervals are still wider than its margin."""
    reports = advance_studies(night.folder, night.day, night.settings.nightly.forced_hands, night.workers)
    gains = {name: report.added for name, report in reports.items() if report.added}
    for name, report in reports.items():
        if report.mistake or report.shortfall:
            night.warn(report.mistake or f"{name}: {report.shortfall}")
    return StepOutcome({"situations": sum(gains.values())}, {"studies": gains})


STEPS = (
    NightStep(simulated_deals, is_checked=True),
    NightStep(nightly_studies, reads=("simulated_deals",)),
    NightStep(study_trials),
)


def run_step(step: NightStep, night: Night) -> StepOutcome:
    """Run a step and mark it done. Steps that read its results are marked not done, so they must run again."""
    folder, day = night.folder, night.day
    back_up_nightly(folder)
    calendar.unmark_steps(folder, day, [each.name for each in STEPS if step.name in each.reads])
    with failures.recording(folder, calendar.work_of(day, step.name)):
        outcome = step.store(night)
    calendar.mark_step(folder, day, step.name, [each.name for each in STEPS])
    return outcome


def run_night(folder: DataFolder, settings: Settings, day: date, progress: Progress) -> dict[str, int]:
    """Run every step in order, and return the counts of what they stored."""
    night = Night(folder, day, settings, progress)
    return {what: count for step in STEPS for what, count in run_step(step, night).stored.items()}
