-- How each contract fares when it is meant, and when it is a way out. Only the bots' deals say which.
SELECT *, deals / sum(deals) OVER (PARTITION BY rules, population) AS share
FROM (
    SELECT rules, population, contract, way_out,
{contract_figures}
    FROM {way_out_counts}
    GROUP BY ALL
)
LEFT JOIN (SELECT rules, contract, value, rank, break_even FROM {contracts}) USING (rules, contract)
