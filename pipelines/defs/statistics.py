"""The statistics that both roads lead to."""

import dagster as dg

from pipelines.lake.folder import DataFolder
from pipelines.statistics.database import prepare
from pipelines.statistics.sql_command import run_query

_LARGEST = """
    SELECT rules, population, contract, deals, round(success_rate, 3) AS success_rate, round(ev, 2) AS ev
    FROM contract_stats ORDER BY deals DESC
"""


@dg.asset(deps=["nightly_studies", "published_logs"], group_name="statistics", kinds={"duckdb"})
def contract_stats() -> dg.MaterializeResult[None]:
    """The view of that name in ulti.duckdb: a row for each rule set, population and contract."""
    with run_query(prepare(DataFolder.default()), _LARGEST) as result:
        names, rows = [column[0] for column in result.description], result.fetchall()
    largest = (
        dg.MetadataValue.table([dg.TableRecord(dict(zip(names, row, strict=True))) for row in rows[:20]])
        if rows
        else "none"
    )
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": len(rows),
            "deals": sum(row[3] for row in rows),
            "most_played": largest,
        }
    )
