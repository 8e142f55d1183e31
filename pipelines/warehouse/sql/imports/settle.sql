-- Give each incoming deal its id and its match, and record what that changes.
CREATE OR REPLACE TABLE settled AS
WITH numbered AS (
    SELECT arrivals.*, links.deal_id IS NULL OR replaces AS is_stored, coalesce(replaces, false) AS replaces,
        coalesce(
            links.deal_id, getvariable('last_deal') + count(*) FILTER (links.deal_id IS NULL) OVER (ORDER BY position)
        ) AS deal_id
    FROM arrivals LEFT JOIN links USING (position)
    WHERE position = first_position
),
own_matches AS (
    SELECT match, rules, population, min(deal_id) AS first_deal, min(day) AS day, any_value(players) AS players
    FROM numbered WHERE match IS NOT NULL GROUP BY ALL
),
-- A match goes on from another file if it has the same name and either holds some of the same deals,
-- or has the same players within a day.
continued AS (
    SELECT match, rules, population, known.match_id
    FROM numbered JOIN known USING (deal_id, match, rules, population)
    UNION
    SELECT match, rules, population, known.match_id
    FROM own_matches AS own JOIN known USING (match, rules, population)
    WHERE abs(own.day - known.day) <= 1 AND len(list_intersect(own.players, known.players)) >= 2
        OR own.day IS NULL AND known.day IS NULL AND known.evidence = 'play' AND known.file <> getvariable('file')
            AND list_count(own.players) > 0 AND list_sort(own.players) = list_sort(known.players)
),
match_ids AS (
    SELECT match, rules, population, coalesce(min(match_id), min(first_deal)) AS match_id
    FROM own_matches LEFT JOIN continued USING (match, rules, population)
    GROUP BY ALL
)
SELECT numbered.*, match_id FROM numbered LEFT JOIN match_ids USING (match, rules, population);

INSERT INTO removals
SELECT shown, deal_id FROM known WHERE shown IS NOT NULL AND deal_id IN (SELECT deal_id FROM settled WHERE replaces);

UPDATE known SET shown = NULL WHERE shown IS NOT NULL AND deal_id IN (SELECT deal_id FROM settled WHERE replaces);
