-- How often one bid is overcalled by another.
SELECT counts.rules, population, lower.contract AS bid, higher.contract AS overcall,
    sum(deals)::BIGINT AS times, lower.rank AS bid_rank, higher.rank AS overcall_rank
FROM {overcall_counts} AS counts
JOIN {rungs} AS lower ON lower.rules = counts.rules AND lower.code = lower_code
JOIN {rungs} AS higher ON higher.rules = counts.rules AND higher.code = higher_code
GROUP BY ALL
