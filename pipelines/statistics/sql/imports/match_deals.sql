-- Link each incoming deal with cards to a stored deal, if it is one.

CREATE OR REPLACE TABLE arrivals AS
SELECT position, position AS first_position, 1::BIGINT AS occurrence, record_id, match, match_key, rules, population, day,
    CASE WHEN match IS NOT NULL THEN [player_0, player_1, player_2, dealer] END AS players,
{identity}
FROM incoming;

-- Equal deals under different ids in one file are different deals; under one id, they are one.
UPDATE arrivals SET first_position = twins.first_position, occurrence = twins.occurrence
FROM (
    SELECT *, dense_rank() OVER (PARTITION BY content_key ORDER BY first_position) AS occurrence
    FROM (
        SELECT position, content_key, min(position) OVER (PARTITION BY content_key, record_id) AS first_position
        FROM arrivals
        WHERE content_key IN (SELECT content_key FROM arrivals GROUP BY ALL HAVING count(*) > 1)
    )
) AS twins
WHERE arrivals.position = twins.position;

-- The same content under the same id comes first; then the same content; then the same slot, which shows
-- a correction only if there are players or a date to go by, and the file does not also hold the old version.
CREATE OR REPLACE TABLE links AS
WITH firsts AS (SELECT * FROM arrivals WHERE position = first_position),
same_content AS (
    SELECT position, deal_id, 1 AS preference, revision, file, known.version_key AS known_version
    FROM firsts JOIN known USING (slot_key, content_key)
    UNION ALL
    SELECT position, deal_id, 3, revision, file, known.version_key FROM firsts JOIN known USING (content_key, occurrence)
),
-- Such a deal is a correction if it differs both from what counts and from what a file of this name last said of it.
last_said AS (
    SELECT position, deal_id, preference, arg_max(known_version, revision) FILTER (file = getvariable('file')) AS said
    FROM same_content GROUP BY ALL
),
candidates AS (
    SELECT position, deal_id, preference,
        coalesce(firsts.version_key <> said AND firsts.version_key <> now.version_key
            -- Reading a deal again changes its rules only if that was asked for.
            AND (firsts.rules = now.rules OR firsts.rules IS DISTINCT FROM getvariable('unasked_rules')), false) AS replaces
    FROM last_said JOIN firsts USING (position)
    LEFT JOIN (SELECT deal_id, version_key, rules FROM known WHERE is_shown) AS now USING (deal_id)
    UNION ALL
    SELECT position, deal_id, 2, true
    FROM firsts JOIN known USING (slot_key)
    WHERE is_shown AND firsts.content_key <> known.content_key
        AND (firsts.day IS NOT NULL OR firsts.has_players)
        AND known.content_key NOT IN (SELECT content_key FROM firsts)
),
best AS (
    SELECT position, min(preference) AS preference,
        arg_min(deal_id, preference) AS deal_id, arg_min(replaces, preference) AS replaces
    FROM candidates
    GROUP BY ALL
)
SELECT arg_min(position, [preference, position]) AS position, deal_id,
    arg_min(replaces, [preference, position]) AS replaces
FROM best
GROUP BY deal_id;

-- A deal with the cards of a stored one may be its correction or another deal, and the user must say: if it stands in
-- its file as that did, with only the date or a name changed, or if the same players held them at the same time.
CREATE OR REPLACE TABLE doubts AS
SELECT position, min(deal_id) AS deal_id
FROM (FROM arrivals ANTI JOIN links USING (position) WHERE position = first_position) AS new
JOIN (
    FROM known ANTI JOIN links USING (deal_id)
    WHERE is_shown AND cards_key IN (SELECT cards_key FROM arrivals)
) AS old USING (cards_key, population)
WHERE CASE
    WHEN (new.place_key = old.place_key OR new.story_key = old.story_key) AND new.table_key = old.table_key THEN true
    WHEN new.day IS DISTINCT FROM old.day AND new.night IS DISTINCT FROM old.night OR NOT new.has_players THEN false
    WHEN new.place_key = old.place_key OR new.story_key = old.story_key THEN len(list_intersect(new.seat_keys, old.seat_keys)) >= 2
    ELSE new.seat_keys = old.seat_keys
        AND coalesce(new.moment = old.moment, true) AND coalesce(new.match = old.match, true)
END
GROUP BY position;

-- To go back to a version that was corrected may be meant, or the file may be a stale copy, so the user must say.
CREATE OR REPLACE TABLE reverts AS
SELECT DISTINCT position, deal_id FROM links JOIN arrivals USING (position) JOIN known USING (deal_id, version_key)
WHERE replaces AND known.file = getvariable('file') AND getvariable('unasked_rules') IS NOT NULL;
INSERT INTO doubts FROM reverts;
DELETE FROM links WHERE position IN (SELECT position FROM reverts);
