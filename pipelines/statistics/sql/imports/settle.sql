-- Give each incoming deal that is in no doubt its id and its match.
CREATE OR REPLACE TABLE settled AS
SELECT position, false AS replaces, true AS is_stored, NULL::BIGINT AS match_id,
    getvariable('last_deal') + row_number() OVER (ORDER BY position) AS deal_id
FROM arrivals ANTI JOIN links USING (position) ANTI JOIN doubts USING (position)
WHERE position = first_position
UNION ALL
SELECT position, replaces, replaces, NULL, deal_id FROM links;

WITH numbered AS (
    SELECT position, deal_id, match, (match, match_key, rules, population) AS own, rules, population, day, players
    FROM arrivals JOIN settled USING (position)
    WHERE match IS NOT NULL
),
own_matches AS (
    SELECT own, match, rules, population, min(deal_id) AS first_deal, min(day) AS day, any_value(players) AS players
    FROM numbered GROUP BY ALL
),
-- A match goes on from another file if it has the same name and either holds some of the same deals,
-- or has the same players within a day.
continued AS (
    SELECT own, known.match_id, 1 AS preference FROM numbered JOIN known USING (deal_id, match, rules, population)
    UNION
    SELECT own, known.match_id, 2
    FROM own_matches
    JOIN (SELECT DISTINCT match_id, match, rules, population, day, players, file FROM known WHERE match IS NOT NULL)
        AS known USING (match, rules, population)
    WHERE own[2] IS NULL AND (
        abs(own_matches.day - known.day) <= 1 AND len(list_intersect(own_matches.players, known.players)) >= 2
        OR own_matches.day IS NULL AND known.day IS NULL AND known.file <> getvariable('file')
            AND list_count(own_matches.players) > 0 AND list_sort(own_matches.players) = list_sort(known.players)
    )
),
match_ids AS (
    SELECT own, coalesce(arg_min(match_id, [preference, match_id]), min(first_deal)) AS match_id
    FROM own_matches LEFT JOIN continued USING (own)
    GROUP BY ALL
)
UPDATE settled SET match_id = match_ids.match_id
FROM numbered JOIN match_ids USING (own)
WHERE settled.position = numbered.position;
