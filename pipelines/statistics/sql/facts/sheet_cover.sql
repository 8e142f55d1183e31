-- How far the figures of each logged contract rest on what the records tell.
SELECT rules, population, contract, count(*) FILTER (is_estimate) AS estimated,
    1 - sum(count(*) FILTER (evidence = 'points')) OVER everything / sum(count(*)) OVER everything AS covers
FROM {stored_logs}
GROUP BY rules, population, contract
WINDOW everything AS (PARTITION BY rules, population)
