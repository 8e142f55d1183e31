"""How often the intervals of a study hold the truth."""

from pipelines.simulation.studies.plans import plan_of
from pipelines.simulation.studies.results import sums_query
from pipelines.statistics.definitions import views
from pipelines.statistics.files import published
from pipelines.statistics.queries import asker


def coverage(folder, study, deals, nights=1, margin=0):
    """How often the gain's interval holds that of the whole study, by its one `by` column.

    Runs of so many deals are as independent as seeds. A sample adds one a night, until it is within the margin.
    """
    series, (group,) = plan_of(folder, study).series, study.by
    samples = f"""(
        SELECT * REPLACE ((deal // {deals * nights})::VARCHAR AS series, night::VARCHAR AS rules)
        FROM (FROM {{study_trials}} WHERE series = '{series}'), range({nights}) AS nights(night)
        WHERE deal // {deals} % {nights} <= night
    )"""
    sums = (
        sums_query(series, study.by).replace("{study_trials}", samples).replace(f"series = '{series}' AND true", "true")
    )
    stats = views()["study_stats"].replace("{study_sums}", f"({sums})")
    stats = stats.replace("{study_runs}", f"(SELECT series, study, 0 AS run_id FROM ({sums}))")
    query = f"""
        SELECT {group}, count(*), avg(situations), avg((truth BETWEEN gain_low AND gain_high)::INT)
        FROM (
            FROM ({stats})
            WHERE place = 2 AND deals > 1 AND (gain_high - gain <= {margin} OR rules::INT = {nights - 1})
            QUALIFY rules::INT = min(rules::INT) OVER (PARTITION BY series, {group})
        )
        JOIN (SELECT {group}, gain AS truth FROM {{study_stats}} WHERE series = '{series}' AND place = 2) USING ({group})
        GROUP BY ALL ORDER BY ALL
    """
    with asker(published(folder)) as ask:
        return ask(query)
