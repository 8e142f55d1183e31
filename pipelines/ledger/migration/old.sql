-- What the batches of formats 1 and 2 held, given a view for each kind of file.
CREATE TABLE ousted AS SELECT reject_id AS revision, run_id, version FROM cleared ANTI JOIN forgotten USING (run_id);

CREATE VIEW versions AS
FROM (SELECT *, false AS is_copy FROM logged UNION ALL BY NAME SELECT *, true AS is_copy FROM copies)
ANTI JOIN forgotten USING (run_id);

CREATE TABLE shown AS
SELECT deal_id, max(revision) AS revision, arg_max(evidence, revision) AS evidence
FROM logged ANTI JOIN removed USING (batch, deal_id) ANTI JOIN forgotten USING (run_id)
GROUP BY deal_id;

-- Each version of a deal with cards once, and without any place in a sheet.
CREATE VIEW cards AS
SELECT * REPLACE (NULL::BIGINT AS evening, NULL::BIGINT AS sheet_turn, NULL::DECIMAL(18, 4) AS stake),
    revision IN (SELECT revision FROM shown) AS is_shown
FROM versions SEMI JOIN (
    SELECT revision, batch, is_copy FROM versions WHERE evidence = 'play'
    QUALIFY row_number() OVER (PARTITION BY revision ORDER BY sheet_turn IS NOT NULL, is_copy, batch) = 1
) USING (revision, batch, is_copy);

CREATE VIEW new_logged AS FROM cards WHERE is_shown;
CREATE VIEW new_copies AS FROM cards WHERE NOT is_shown;
CREATE VIEW new_rejects AS FROM rejects ANTI JOIN forgotten USING (run_id) WHERE version IS NULL;
CREATE VIEW new_held AS
SELECT * REPLACE (NULL::DECIMAL(18, 4) AS stake), version AS question
FROM held ANTI JOIN forgotten USING (run_id) WHERE evidence = 'play';

-- Format 1 knew no evenings: there a deal's first match stands for one, and a run for a version.
CREATE VIEW sheet_rows AS
FROM copies ANTI JOIN forgotten USING (run_id) WHERE evidence <> 'play' AND version IS NOT NULL
UNION ALL BY NAME
SELECT *, reject_id AS revision FROM rejects ANTI JOIN forgotten USING (run_id) WHERE version IS NOT NULL
UNION ALL BY NAME
SELECT * REPLACE (coalesce(evening, -first_match) AS evening, coalesce(version, revision - position) AS version)
FROM (
    SELECT *, arg_min(match_id, revision) FILTER (version IS NULL) OVER (PARTITION BY deal_id) AS first_match
    FROM versions ANTI JOIN (SELECT version FROM copies WHERE evidence <> 'play') USING (version)
    WHERE evidence <> 'play'
    QUALIFY row_number() OVER (PARTITION BY revision ORDER BY is_copy DESC) = 1
);
