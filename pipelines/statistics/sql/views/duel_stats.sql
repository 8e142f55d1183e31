-- One row a pairing: one bot against two of another, each deal played in all three seats.
SELECT rules, bot, opponents, count(*) AS deals, avg(points) AS mean,
    mean_low(sum(points), sum(points * points), count(*)) AS low,
    mean_high(sum(points), sum(points * points), count(*)) AS high
FROM (SELECT *, (score_0 + score_1 + score_2) / 3 AS points FROM {duels})
GROUP BY ALL
