-- How each contract fares, for each rule set and population. Deals without a declarer are left out.
SELECT rules, population, contract, deals, deals / sum(deals) OVER (PARTITION BY rules, population) AS share,
    successes, success_rate, success_low, success_high, ev, ev_low, ev_high,
    main_rate, main_low, main_high, concessions, forced_openings, value, rank, break_even,
    coalesce(estimated, 0) AS estimated, coalesce(covers, 1) AS covers,
    CASE WHEN count(meant_deals) OVER (PARTITION BY rules, population) > 0 THEN coalesce(meant_deals, 0) END AS meant_deals,
    meant_rate, meant_low, meant_high, meant_ev, meant_ev_low, meant_ev_high
FROM (
    SELECT rules, population, contract,
{contract_figures}
    FROM {contract_counts}
    WHERE contract IS NOT NULL
    GROUP BY ALL
)
LEFT JOIN (
    SELECT rules, population, contract, deals AS meant_deals,
        main_rate AS meant_rate, main_low AS meant_low, main_high AS meant_high,
        ev AS meant_ev, ev_low AS meant_ev_low, ev_high AS meant_ev_high
    FROM (
        SELECT rules, population, contract,
{main_figures}
        FROM {way_out_counts}
        WHERE NOT way_out
        GROUP BY ALL
    )
) USING (rules, population, contract)
LEFT JOIN {contracts} USING (rules, contract)
LEFT JOIN {sheet_cover} USING (rules, population, contract)
