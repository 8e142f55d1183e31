"""Review the logged deals that have cards, and store what each decision lost and what the cards were worth."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from pipelines.lake import store
from pipelines.lake.folder import DataFolder
from pipelines.lake.inventory import REVIEW
from pipelines.lake.manifests import Manifest
from pipelines.lake.schemas import write_rows
from pipelines.lake.stored import log_of
from pipelines.ledger.file import writing
from pipelines.ledger.snapshot import add_batch, adding_batches, refresh
from pipelines.simulation.workers import Progress, Workers
from pipelines.statistics.files import published
from pipelines.statistics.queries import asker
from pipelines.statistics.reader import Reader
from ulti_core.analysis.coach.review import Losses, losses
from ulti_core.bots.seating import BOTS
from ulti_core.game.logs import Log
from ulti_core.rules import RuleSet

_A_BATCH = 100  # deals stored at a time, so that a run that is killed loses little
# Deals without players' names come last, since no player's page shows them.
_NEXT = """
    SELECT * EXCLUDE (played_at, items) FROM {unreviewed}
    WHERE population = coalesce($population, population) AND deal_id = coalesce($deal_id, deal_id)
    ORDER BY coalesce(player_0, player_1, player_2) IS NULL, revision DESC LIMIT $most
"""


class _Task(NamedTuple):
    deal_id: int
    revision: int
    run_id: str
    rules: RuleSet
    log: Log


def waiting(folder: DataFolder) -> int:
    with asker(published(folder)) as ask:
        return int(ask("SELECT count(*) FROM {unreviewed}")[0][0])


def left_of_budget(folder: DataFolder, deals_a_day: int) -> int:
    since = datetime.now(UTC) - timedelta(days=1)
    manifests = (batch.manifest for batch in store.batches(folder, REVIEW))
    return max(0, deals_a_day - sum(each.counters.get("reviewed", 0) for each in manifests if each.created > since))


def review_new(
    folder: DataFolder, most: int, workers: Workers, progress: Progress = lambda _: None, population: str | None = None
) -> int:
    """Review and store up to `most` unreviewed deals, the latest first. Returns how many were stored."""
    stored = 0
    for start in range(0, most, _A_BATCH):
        if not (tasks := _next_tasks(folder, min(_A_BATCH, most - start), population)):
            break
        done = []
        for result in workers.run(_review, tasks):
            done.append(result)
            progress(1)
        stored += _store(folder, done)
    return stored


def keep_review(folder: DataFolder, deal_id: int, found: Losses) -> None:
    """Store a review that a dashboard page has made, if the deal is still unreviewed."""
    for task in _next_tasks(folder, 1, None, deal_id):
        _store(folder, [(task, found)])


def _next_tasks(folder: DataFolder, most: int, population: str | None, deal_id: int | None = None) -> list[_Task]:
    """Fetch the next deals to review. Call it for each batch, since imports come and go during a long run."""
    reader = Reader(folder)
    return [
        _Task(row["deal_id"], row["revision"], row["run_id"], reader.rule_sets[row["rules"]], log_of(row))
        for row in reader.rows(_NEXT, most=most, population=population, deal_id=deal_id)
    ]


def _review(task: _Task) -> Losses:
    return losses((task.rules, task.log))


def _store(folder: DataFolder, done: list[tuple[_Task, Losses]]) -> int:
    """Store reviews and return how many, skipping deals that were forgotten, corrected or reviewed meanwhile."""
    with adding_batches(folder, REVIEW):
        refresh(folder)
        with asker(published(folder)) as ask:
            revisions = ", ".join(str(task.revision) for task, _ in done)
            wanted = {each for (each,) in ask(f"SELECT revision FROM {{unreviewed}} WHERE revision IN ({revisions})")}
        reviews, decisions = list[dict[str, Any]](), list[dict[str, Any]]()
        for task, found in (each for each in done if each[0].revision in wanted):
            deal = {
                "deal_id": task.deal_id,
                "revision": task.revision,
                "run_id": task.run_id,
                "bot": BOTS["club"].label,
            }
            reviews.append(deal | {f"luck_{seat}": luck for seat, luck in enumerate(found.luck or ())})
            decisions += [deal | vars(decision) for decision in found.decisions]
        if reviews:
            stage = store.fresh_stage(folder, REVIEW)
            write_rows(stage, "reviews", reviews)
            write_rows(stage, "decisions", decisions)
            with writing(folder) as ledger:
                add_batch(folder, ledger, REVIEW, stage, Manifest(counters={"reviewed": len(reviews)}))
            refresh(folder)
    return len(reviews)
