"""What a night is made of."""

from collections.abc import Iterable
from datetime import date

from pipelines import failures
from pipelines.folder import DataFolder
from pipelines.nights import finish_night, work_of
from pipelines.settings import Nightly, Settings, Simulation
from pipelines.warehouse import simulation, studies
from pipelines.warehouse.workers import Progress, Workers
from ulti_core.rules import RuleLibrary
from ulti_core.selfplay import Lineup


def orders_for(folder: DataFolder, simulations: Iterable[Simulation], seed: int) -> list[simulation.Order]:
    """Entries with the same rules and bots get different seeds, so that each adds its own deals."""
    library, orders = RuleLibrary(folder.rules), list[simulation.Order]()
    for each in simulations:
        path = folder.root / each.rules
        rules = library.load(path if path.is_file() else each.rules)
        lineup = Lineup.of(each.bots, each.players, each.match_length)
        twins = sum((order.rules, order.lineup) == (rules, lineup) for order in orders)
        orders.append(simulation.Order(rules, lineup, each.deals, seed + twins))
    return orders


def study_of(night: date | None, orders: list[simulation.Order], nightly: Nightly) -> studies.Study:
    rule_sets = list(dict.fromkeys(order.rules for order in orders))
    return studies.Study(night, rule_sets, nightly.forced_hands, nightly.solved_per_contract, nightly.seed)


def run_night(folder: DataFolder, settings: Settings, night: date, progress: Progress) -> tuple[int, studies.Findings]:
    """The steps of Dagster's nightly job, one after another. Returns the new deals, and the studies' counts."""
    workers = Workers(settings.workers, settings.scheduler)
    with failures.recording(folder, work_of(night)):
        orders = orders_for(folder, settings.nightly.simulations, settings.nightly.seed)
        plan = simulation.simulate(folder, orders, workers, progress, night)
        findings = studies.run_study(folder, study_of(night, orders, settings.nightly), workers)
    finish_night(folder, night)
    return plan.deals, findings
