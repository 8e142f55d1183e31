"""The asset, job and sensor that review users' logged deals with cards."""

import dagster as dg
from pydantic import Field

from pipelines.defs import runs
from pipelines.defs.resources import WarehouseResource
from pipelines.lake import failures, preparing
from pipelines.lake.inventory import PAGE, folder_names
from pipelines.lake.settings import load_settings
from pipelines.lake.words import tell
from pipelines.simulation import reviews
from pipelines.simulation.workers import Workers


class ReviewConfig(dg.Config):
    deals: int | None = Field(
        default=None, description="The most to review. By default, what is left of the day's budget."
    )


@dg.asset(deps=["deals"], group_name="reviews", kinds={"parquet"})
def reviewed_deals(config: ReviewConfig, warehouse: WarehouseResource) -> dg.MaterializeResult[None]:
    """What each decision of a logged deal lost, and the luck of its cards. The latest deals come first."""
    folder = warehouse.prepared()
    with failures.recording(folder, tell("work.reviews")):
        settings = load_settings(folder)
        most = reviews.left_of_budget(folder, settings.reviews.deals_a_day) if config.deals is None else config.deals
        stored = reviews.review_new(folder, max(most, 0), Workers.asked_for(settings))
    return dg.MaterializeResult(metadata={"reviewed": stored, "still waiting": reviews.waiting(folder)})


review_job = dg.define_asset_job("review", [reviewed_deals], description="Review new logged deals that have cards.")


@dg.sensor(job=review_job, minimum_interval_seconds=30, default_status=dg.DefaultSensorStatus.RUNNING)
def review_sensor(context: dg.SensorEvaluationContext, warehouse: WarehouseResource) -> dg.RunRequest | dg.SkipReason:
    """Review newly logged deals, however they came in, while the day's budget lasts."""
    folder = warehouse.folder
    budget = reviews.left_of_budget(folder, load_settings(folder).reviews.deals_a_day)
    if not budget:
        return dg.SkipReason("The day's budget is spent.")
    if preparing.pending(folder):
        return dg.SkipReason("The first start has the cores.")
    if runs.is_busy(context.instance, review_job.name):
        return dg.SkipReason("A review is running.")
    # Start one run for each state of the ledger and the budget, so a failed run is retried only when either changes.
    state = f"{max((name for name in folder_names(folder) if name.startswith(PAGE)), default='')} {budget}"
    if state == context.cursor:
        return dg.SkipReason("Nothing has come in.")
    context.update_cursor(state)
    return dg.RunRequest() if reviews.waiting(folder) else dg.SkipReason("Every deal has been reviewed.")
