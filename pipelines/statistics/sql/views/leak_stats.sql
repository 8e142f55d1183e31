-- What a player gains a deal from a bot by answering one kind of decision as well as possible.
SELECT rules, bot, step, decision, count(*) AS deals, sum(decisions)::BIGINT AS decisions, avg(points) AS gain,
    -- Leaks come in rare lumps, so seeing none proves little. The interval allows for one of 3 points that was missed.
    mean_low(sum(points), sum(points * points) + 3 * 3, count(*)) AS low,
    mean_high(sum(points), sum(points * points) + 3 * 3, count(*)) AS high
-- The stored gain is that of all three seats, and only one of them opens.
FROM (SELECT *, gain / CASE decision WHEN 'opening' THEN 1 ELSE 3 END AS points FROM {leaks})
GROUP BY ALL
