-- Every stored row of a score sheet, once.
FROM {copies} WHERE evidence <> 'play' AND version IS NOT NULL AND run_id NOT IN (SELECT run_id FROM {forgotten})
UNION ALL BY NAME
SELECT *, reject_id AS revision FROM {rejects_files}
WHERE version IS NOT NULL AND run_id NOT IN (SELECT run_id FROM {forgotten})
UNION ALL BY NAME
-- Those whose copy was set aside; and those of format 1, which knew no evenings: there a deal's first match stands
-- for one, and a run for a version.
SELECT * REPLACE (
    coalesce(evening, -first_match) AS evening,
    coalesce(version, revision - position) AS version,
    coalesce(heading, json_object(
        'players', list_filter([player_0, player_1, player_2, dealer], lambda name: name IS NOT NULL),
        'day', day, 'population', population,
        -- A sheet with no column for it names its match after the players.
        'name', CASE WHEN NOT ends_with(match, array_to_string(list_sort([player_0, player_1, player_2, dealer]), ', '))
            THEN match
        END
    )::VARCHAR) AS heading
)
FROM (
    SELECT *, arg_min(match_id, revision) FILTER (version IS NULL) OVER (PARTITION BY deal_id) AS first_match
    FROM {log_versions} ANTI JOIN (SELECT version FROM {copies} WHERE evidence <> 'play') USING (version)
    WHERE evidence <> 'play'
    QUALIFY row_number() OVER (PARTITION BY revision ORDER BY is_copy DESC) = 1
)
