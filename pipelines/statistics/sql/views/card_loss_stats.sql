-- How far each population's card play is from perfect: the points a deal that its cards give away, seen with
-- open cards. Each contract has its own sample, and is weighed here by how often it is played.
WITH by_contract AS (
    SELECT rules, population, contract, side, count(*) AS deals, avg(loss) AS mean, var_samp(loss) AS variance
    FROM (
        SELECT *, unnest(['declarer', 'defence']) AS side, unnest([declarer_loss, defence_loss]) AS loss FROM {solved}
    )
    GROUP BY ALL
),
weighed AS (
    SELECT by_contract.*, share / sum(share) OVER own AS weight,
        coalesce(variance, avg(variance) OVER own) / by_contract.deals AS error
    FROM by_contract JOIN {contract_stats} USING (rules, population, contract)
    WINDOW own AS (PARTITION BY rules, population, side)
)
SELECT rules, population, side, deals, mean, mean - margin AS low, mean + margin AS high
FROM (
    SELECT rules, population, side, sum(deals)::BIGINT AS deals, sum(weight * mean) AS mean,
        student_t(sum(deals) - count(*)) * sqrt(sum(weight * weight * error)) AS margin
    FROM weighed
    GROUP BY ALL
)
