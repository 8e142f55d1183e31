"""What a night adds to the studies."""

from collections.abc import Collection
from datetime import date

from pipelines.lake import failures
from pipelines.lake.folder import DataFolder
from pipelines.lake.words import tell
from pipelines.simulation.studies.files import all_studies
from pipelines.simulation.studies.running import StudyOrder, StudyReport, run_studies
from pipelines.simulation.workers import Workers

_WORK = tell("work.study", name="")  # how the names of their failures begin


def advance_studies(
    folder: DataFolder, night: date, shipped_size: int, workers: Workers, names: Collection[str] | None = None
) -> dict[str, StudyReport]:
    """Add a night's situations to the named studies, or all. A faulty one is a failure until it is fixed or gone."""
    studies, mistakes = all_studies(folder)
    reports = {name: StudyReport(mistake=mistake) for name, mistake in mistakes.items()}
    present = {each.name for each in studies} | reports.keys()
    orders = [
        StudyOrder(each, shipped_size if each.is_shipped else each.definition.situations)
        for each in studies
        if each.name not in mistakes and (names is None or each.name in names)
    ]
    done = run_studies(folder, orders, workers, night=night)
    reports |= {order.study.name: report for order, report in zip(orders, done, strict=True)}
    for name, report in reports.items():
        if report.mistake:
            failures.record(folder, tell("work.study", name=name), report.mistake)
        else:
            failures.clear(folder, _WORK + name)
    for failure in failures.open_failures(folder):
        if failure.work.startswith(_WORK) and failure.work.removeprefix(_WORK) not in present:
            failures.clear(folder, failure.work)
    return reports
