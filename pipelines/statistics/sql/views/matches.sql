-- One row a match.
SELECT rules, population, match_id, match, day, deals, players,
    CASE WHEN len(leaders) = 1 THEN leaders[1] END AS winner, len(leaders) > 1 AS tie, leaders, top_total
FROM (
    SELECT rules, population, match_id, match, list(player ORDER BY player) AS players,
        list(player ORDER BY player) FILTER (place = 1) AS leaders, max(total) AS top_total
    FROM {standings}
    GROUP BY ALL
)
JOIN (
    SELECT match_id, min(day) AS day, count(*) AS deals FROM {stored} WHERE match_id IS NOT NULL GROUP BY ALL
) USING (match_id)
