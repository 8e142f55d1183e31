-- How the trumps that the declarer lacks are split between the defenders.
SELECT *, deals / hands AS share, wilson_low(deals, hands) AS share_low, wilson_high(deals, hands) AS share_high
FROM (
    SELECT *, (sum(deals) OVER (PARTITION BY rules, population, robberies, outstanding))::BIGINT AS hands
    FROM (
        SELECT rules, population, robberies::TINYINT AS robberies, outstanding, longer::TINYINT AS longer,
{figures}
        FROM {break_counts}
        GROUP BY ALL
    )
)
