-- One row a player in a match. Players with the same total share a place.
SELECT *, rank() OVER (PARTITION BY match_id ORDER BY total DESC) AS place
FROM (
    SELECT rules, population, match_id, match, player,
        count(*) FILTER (has_played) AS deals, sum(score)::BIGINT AS total
    FROM {match_seatings}
    GROUP BY ALL
)
