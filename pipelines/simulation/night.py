"""What a night is made of."""

from collections.abc import Iterable
from datetime import date

from pipelines.lake import failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.settings import Nightly, Settings, Simulation
from pipelines.simulation import self_play, studies
from pipelines.simulation.calendar import finish_night, work_of
from pipelines.simulation.workers import Progress, Workers
from ulti_core.analysis.selfplay import Lineup
from ulti_core.rules import RuleLibrary


def orders_for(folder: DataFolder, simulations: Iterable[Simulation], seed: int) -> list[self_play.Order]:
    """Entries with the same rules and bots get different seeds, so that each adds its own deals."""
    library, orders = RuleLibrary(folder.rules), list[self_play.Order]()
    for each in simulations:
        path = folder.root / each.rules
        rules = library.load(path if path.is_file() else each.rules)
        lineup = Lineup.of(each.bots, each.players, each.match_length)
        twins = sum((order.rules, order.lineup) == (rules, lineup) for order in orders)
        orders.append(self_play.Order(rules, lineup, each.deals, seed + twins))
    return orders


def study_of(night: date | None, orders: list[self_play.Order], nightly: Nightly) -> studies.Study:
    rule_sets = list(dict.fromkeys(order.rules for order in orders))
    return studies.Study(night, rule_sets, nightly.forced_hands, nightly.solved_per_contract, nightly.seed)


def run_night(folder: DataFolder, settings: Settings, night: date, progress: Progress) -> tuple[int, studies.Findings]:
    """The steps of Dagster's nightly job, one after another. Returns the new deals, and the studies' counts."""
    workers = Workers(settings.workers, settings.scheduler)
    with failures.recording(folder, work_of(night)):
        orders = orders_for(folder, settings.nightly.simulations, settings.nightly.seed)
        plan = self_play.simulate(folder, orders, workers, progress, night)
        findings = studies.run_study(folder, study_of(night, orders, settings.nightly), workers)
    finish_night(folder, night)
    return plan.deals, findings
