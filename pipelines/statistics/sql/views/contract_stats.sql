-- How each contract fares, for each rule set and population. Deals without a declarer are left out.
SELECT rules, population, contract, deals, deals / sum(deals) OVER (PARTITION BY rules, population) AS share,
    successes, success_rate, success_low, success_high, ev, ev_low, ev_high,
    main_rate, main_low, main_high, concessions, forced_openings, value, rank, break_even,
    coalesce(estimated, 0) AS estimated, coalesce(covers, 1) AS covers
FROM (
    SELECT rules, population, contract,
{contract_figures}
    FROM {contract_counts}
    WHERE contract IS NOT NULL
    GROUP BY ALL
)
LEFT JOIN {contracts} USING (rules, contract)
LEFT JOIN {sheet_cover} USING (rules, population, contract)
