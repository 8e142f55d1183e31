-- One row a player and evening of the logs. Players with the same total share a place.
SELECT * EXCLUDE (won), rank() OVER (PARTITION BY evening_id ORDER BY total DESC) AS place,
    -- A ramsch takes points from everyone, and money only changes hands.
    round(won - avg(won) OVER (PARTITION BY evening_id))::BIGINT AS money
FROM (
    SELECT rules, population, evening_id, began AS day, match_id, min(match) AS match, player,
        count(*) FILTER (seat < 3) AS deals, sum(score)::BIGINT AS total, max(stake) AS stake, sum(score * stake) AS won
    FROM {named_seatings}
    GROUP BY ALL
)
