-- Give each incoming deal its id and its match, and record what that changes.
CREATE OR REPLACE TABLE settled AS
SELECT position, false AS replaces, true AS is_stored, NULL::BIGINT AS match_id,
    getvariable('last_deal') + row_number() OVER (ORDER BY position) AS deal_id
FROM arrivals ANTI JOIN links USING (position)
WHERE position = first_position
UNION ALL
SELECT position, replaces, replaces, NULL, deal_id FROM links;

WITH numbered AS (
    SELECT position, deal_id, match, rules, population, day, players
    FROM arrivals JOIN settled USING (position)
    WHERE match IS NOT NULL
),
own_matches AS (
    SELECT match, rules, population, min(deal_id) AS first_deal, min(day) AS day, any_value(players) AS players
    FROM numbered GROUP BY ALL
),
-- A match goes on from another file if it has the same name and either holds some of the same deals,
-- or has the same players within a day.
continued AS (
    SELECT numbered.match, rules, population, known.match_id
    FROM numbered JOIN known USING (deal_id, rules, population)
    WHERE known.match = numbered.match OR known.own_match IS NULL AND known.evidence <> 'play'
    UNION
    SELECT match, rules, population, known.match_id
    FROM own_matches AS own
    JOIN (SELECT DISTINCT match_id, match, rules, population, day, players, evidence, file FROM known WHERE match IS NOT NULL)
        AS known USING (match, rules, population)
    WHERE abs(own.day - known.day) <= 1 AND len(list_intersect(own.players, known.players)) >= 2
        OR own.day IS NULL AND known.day IS NULL AND known.evidence = 'play' AND known.file <> getvariable('file')
            AND list_count(own.players) > 0 AND list_sort(own.players) = list_sort(known.players)
),
match_ids AS (
    SELECT match, rules, population, coalesce(min(match_id), min(first_deal)) AS match_id
    FROM own_matches LEFT JOIN continued USING (match, rules, population)
    GROUP BY ALL
)
UPDATE settled SET match_id = match_ids.match_id
FROM numbered JOIN match_ids USING (match, rules, population)
WHERE settled.position = numbered.position;

-- A deal whose cards replace its row of a sheet stays in that evening's match.
UPDATE settled SET match_id = known.match_id
FROM known
WHERE replaces AND settled.match_id IS NULL AND known.deal_id = settled.deal_id AND shown IS NOT NULL
    AND known.evidence <> 'play';

INSERT INTO removals
SELECT shown, deal_id FROM known WHERE shown IS NOT NULL AND deal_id IN (SELECT deal_id FROM settled WHERE replaces);

UPDATE known SET shown = NULL WHERE shown IS NOT NULL AND deal_id IN (SELECT deal_id FROM settled WHERE replaces);
