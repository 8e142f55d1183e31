-- One row a player and evening of the logs. Players with the same total share a place, and guests take none.
SELECT * EXCLUDE (owed, unit),
    CASE WHEN NOT is_guest(player) THEN rank() OVER (PARTITION BY evening_id, is_guest(player) ORDER BY total DESC) END AS place,
    -- Rounding the running sum, and not each share, leaves no remainder.
    ((round(sum(owed) OVER so_far / unit) - round((sum(owed) OVER so_far - owed) / unit))::BIGINT * unit)::DECIMAL(18, 4) AS money
FROM (
    -- A ramsch or a penalty takes points that nobody gains, and money only changes hands.
    SELECT * EXCLUDE (won, step), won - avg(won) OVER (PARTITION BY evening_id) AS owed,
        min(step) OVER (PARTITION BY evening_id) AS unit
    FROM (
        SELECT rules, population, evening_id, began AS day, match_id, min(match) AS match, player,
            count(*) FILTER (has_played) AS deals, sum(score)::BIGINT AS total, max(stake) AS stake,
            sum(score::INTEGER * stake::DECIMAL(27, 4)) AS won,
            min(CASE WHEN stake % 1 = 0 THEN 1 WHEN stake % 0.01 = 0 THEN 0.01 WHEN stake > 0 THEN 0.0001 END) AS step
        FROM {named_seatings}
        GROUP BY ALL
    )
)
WINDOW so_far AS (PARTITION BY evening_id ORDER BY player)
