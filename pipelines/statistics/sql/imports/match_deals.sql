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

-- Chance never deals the same cards twice, and a duplicate tournament gives nobody the same hand twice. So where a player
-- may have held a stored hand again, any further likeness puts the deal in doubt, and the user must say.
CREATE OR REPLACE TABLE doubts AS
WITH new AS (
    SELECT *, unnest([cards_key, play_key]) AS cards FROM arrivals ANTI JOIN links USING (position)
    WHERE position = first_position
),
old AS (SELECT *, unnest([cards_key, play_key]) AS cards FROM known ANTI JOIN links USING (deal_id) WHERE is_shown),
pairs AS (
    SELECT position, deal_id, new.play_key = old.play_key OR new.place_key = old.place_key AS same_record,
        coalesce(new.day = old.day OR new.night = old.night, true)
            AND coalesce(new.moment = old.moment, true) AND coalesce(new.match = old.match, true) AS same_time
    FROM new JOIN old USING (cards, population)
    WHERE CASE
        WHEN new.has_players AND old.has_players THEN list_has_any(new.seat_keys, old.seat_keys) AND (same_record OR same_time)
        ELSE same_record
    END
)
SELECT position, arg_min(deal_id, (NOT same_record, NOT same_time, deal_id)) AS deal_id FROM pairs GROUP BY position;

-- To go back to a version that was corrected may be meant, or the file may be a stale copy, so the user must say.
CREATE OR REPLACE TABLE reverts AS
SELECT DISTINCT position, deal_id FROM links JOIN arrivals USING (position) JOIN known USING (deal_id, version_key)
WHERE replaces AND known.file = getvariable('file') AND getvariable('unasked_rules') IS NOT NULL;
INSERT INTO doubts FROM reverts;
DELETE FROM links WHERE position IN (SELECT position FROM reverts);
