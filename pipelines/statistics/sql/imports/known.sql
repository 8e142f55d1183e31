-- A name in brackets, such as UltiArena's (guest), stands for none, which is how format 1 stored it.
CREATE OR REPLACE MACRO name_key(name) AS CASE WHEN name NOT LIKE '(%)' THEN lower(name) END;

-- Every version of the stored deals with cards that an incoming one can be, or share a match with.
-- `shown` is the `batch` of the one now in the views.
CREATE OR REPLACE TABLE known AS
SELECT deal_id, revision, file, occurrence, match_id, match, rules, population, day,
    CASE WHEN NOT is_copy AND removed.deal_id IS NULL THEN batch END AS shown,
    CASE WHEN match IS NOT NULL THEN [player_0, player_1, player_2, dealer] END AS players,
{identity}
FROM {log_versions} LEFT JOIN {removed} AS removed USING (batch, deal_id)
WHERE evidence = 'play' AND deal_id IN (
    SELECT deal_id FROM {log_versions}
    WHERE hand_1 IN (SELECT hand_1 FROM incoming) OR dealt_1 IN (SELECT dealt_1 FROM incoming WHERE dealt_1 > 0)
        OR match IN (SELECT match FROM incoming)
)
