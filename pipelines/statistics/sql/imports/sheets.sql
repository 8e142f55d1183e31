-- Every stored row of a score sheet. Format 1 knew no evenings: there a match stands for one, and a run for a version.
WITH deals AS (
    FROM {log_versions} WHERE evidence <> 'play'
    QUALIFY row_number() OVER (PARTITION BY revision ORDER BY is_copy DESC) = 1
),
rows AS (
    SELECT * REPLACE (
        coalesce(evening, -arg_min(match_id, revision) OVER (PARTITION BY deal_id)) AS evening,
        coalesce(heading, json_object(
            'players', list_filter([player_0, player_1, player_2, dealer], lambda name: name IS NOT NULL),
            'day', day, 'population', population,
            -- A sheet with no column for it names its match after the players.
            'name', CASE WHEN NOT ends_with(match, array_to_string(list_sort([player_0, player_1, player_2, dealer]), ', '))
                THEN match
            END
        )::VARCHAR) AS heading
    )
    FROM deals
    UNION ALL BY NAME
    SELECT *, reject_id AS revision FROM {rejects_files}
    WHERE version IS NOT NULL AND run_id NOT IN (SELECT run_id FROM {forgotten})
)
SELECT evening, coalesce(version, min(revision) OVER (PARTITION BY evening, run_id)) AS version, file, heading,
{sheet_row}
FROM rows
ORDER BY version, sheet_turn, revision
