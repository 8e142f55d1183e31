-- A name in brackets, such as UltiArena's (guest), stands for none, as a null does.
CREATE OR REPLACE MACRO name_key(name) AS CASE WHEN name NOT LIKE '(%)' THEN lower(name) END;
CREATE OR REPLACE MACRO seat_key(seat, name) AS CASE WHEN name NOT LIKE '(%)' THEN hash(seat, strip_accents(lower(name))) END;

-- Every version of the stored deals with cards that an incoming one can be, or share a match with.
CREATE OR REPLACE TABLE known AS
SELECT deal_id, revision, run_id, file, occurrence, match_id, match, rules, population, day,
    NOT is_copy AND superseded.revision IS NULL AS is_shown,
    CASE WHEN match IS NOT NULL THEN [player_0, player_1, player_2, dealer] END AS players,
{identity}
FROM {log_versions} LEFT JOIN {superseded} AS superseded USING (revision)
WHERE deal_id IN (
    SELECT deal_id FROM {log_versions}
    WHERE hand_1 IN (SELECT hand_1 FROM incoming) OR dealt_1 IN (SELECT dealt_1 FROM incoming WHERE dealt_1 > 0)
        OR match IN (SELECT match FROM incoming)
)
