SELECT rules, population, sum(deals)::BIGINT AS deals,
    population IN (SELECT population FROM {stored_logs}) AS is_logged
FROM {contract_counts}
GROUP BY rules, population
