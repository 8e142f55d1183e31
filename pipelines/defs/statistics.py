"""The assets for the views that combine simulated deals and imported logs."""

import warnings

import dagster as dg

from pipelines.defs.resources import WarehouseResource
from pipelines.defs.results import table_of
from pipelines.statistics.sql_command import arrow_table_of

_LARGEST = """
    SELECT rules, population, contract, deals, round(success_rate, 3) AS success_rate, round(ev, 2) AS ev
    FROM contract_stats ORDER BY deals DESC
"""

# Without this view before the statistics, Dagster would warn that a night may fail because no log is imported yet.
with warnings.catch_warnings(action="ignore", category=dg.PreviewWarning):
    deals = dg.AssetSpec(
        "deals",
        deps=["simulated_deals", "ingested_logs"],
        description="The view of that name in ulti.duckdb: every stored deal, as soon as it is published.",
        group_name="statistics",
        kinds={"duckdb"},
        is_virtual=True,
    )


@dg.asset(deps=[deals], group_name="statistics", kinds={"duckdb"})
def contract_stats(warehouse: WarehouseResource) -> dg.MaterializeResult[None]:
    """The view of that name in ulti.duckdb: a row for each rule set, population and contract."""
    rows = arrow_table_of(warehouse.prepared(), _LARGEST).to_pylist()
    deals = sum(row["deals"] for row in rows)
    return dg.MaterializeResult(
        metadata={"dagster/row_count": len(rows), "deals": deals, "most_played": table_of(rows)}
    )
