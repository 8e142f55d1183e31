-- How many simulated deals each statistic counts. It lacks those that were pruned before it had its present
-- definition. Logged deals are always counted.
SELECT statistic, rules, population, sum(amount)::BIGINT AS deals,
    coalesce(sum(amount) FILTER (counts.batch IS NOT NULL), 0)::BIGINT AS covered
FROM (FROM {catalog} WHERE kind = 'stream') AS streams
CROSS JOIN {statistics_of_deals} AS statistics
LEFT JOIN (SELECT kind, batch FROM {catalog}) AS counts
    ON counts.kind = statistics.kind AND counts.batch = streams.batch
GROUP BY ALL
