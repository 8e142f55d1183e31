SELECT rules, population, sum(deals)::BIGINT AS deals, min(day) AS first_day, max(day) AS last_day,
    population IN (SELECT population FROM {stored_logs}) AS is_logged
FROM {contract_counts}
GROUP BY rules, population
