-- The one figure to quote for each contract. For bots it covers the bids that were meant, and for people every bid.
SELECT rules, population, contract, is_meant, deals, deals / all_deals AS share, main_rate, main_low, main_high,
    doubled, ev, ev_low, ev_high, rank, break_even
FROM (
    SELECT rules, population, contract, rank, break_even, meant_deals IS NOT NULL AS is_meant,
        sum(stats.deals) OVER (PARTITION BY rules, population) AS all_deals, coalesce(meant_deals, stats.deals) AS deals,
        if(is_meant, meant_rate, stats.main_rate) AS main_rate,
        if(is_meant, meant_low, stats.main_low) AS main_low, if(is_meant, meant_high, stats.main_high) AS main_high,
        if(is_meant, meant_ev, stats.ev) AS ev,
        if(is_meant, meant_ev_low, stats.ev_low) AS ev_low, if(is_meant, meant_ev_high, stats.ev_high) AS ev_high
    FROM {contract_stats} AS stats
)
LEFT JOIN (
    SELECT rules, population, contract, way_out IS NOT NULL AS is_meant,
        sum(deals * doubled::INTEGER) / sum(deals) FILTER (doubled IS NOT NULL) AS doubled
    FROM {outcome_counts}
    WHERE way_out IS NOT true
    GROUP BY ALL
) USING (rules, population, contract, is_meant)
WHERE deals > 0
