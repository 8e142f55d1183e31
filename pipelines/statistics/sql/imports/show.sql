-- Find the `concerned` deals that the views do not show as they should, and the rows that are to stand for them.
CREATE OR REPLACE TEMP VIEW live AS
FROM {log_versions} SEMI JOIN concerned USING (deal_id) WHERE revision NOT IN (SELECT revision FROM {superseded});

CREATE OR REPLACE TABLE shown AS
SELECT batch, deal_id, revision, evidence, evening, sheet_turn, stake FROM {shown_logs} SEMI JOIN concerned USING (deal_id);

-- A deal has its place in the latest sheet that holds it, even if an earlier one, or its cards, tell more of it.
CREATE OR REPLACE TABLE placed AS
SELECT deal_id, max(evidence = 'outcome') AS has_outcome,
    arg_max(COLUMNS(['match_id', 'evening', 'sheet_turn', 'stake']), revision)
FROM (FROM live WHERE evidence <> 'play' QUALIFY row_number() OVER (PARTITION BY revision ORDER BY is_copy DESC) = 1)
GROUP BY deal_id;

CREATE OR REPLACE TABLE unsettled AS
SELECT deal_id FROM shown GROUP BY deal_id HAVING count(*) > 1
UNION
SELECT deal_id FROM shown ANTI JOIN live USING (revision)
UNION
SELECT deal_id FROM live ANTI JOIN shown USING (deal_id)
UNION
SELECT deal_id FROM shown LEFT JOIN placed USING (deal_id)
WHERE evidence = 'points' AND has_outcome OR shown.evening IS DISTINCT FROM placed.evening
    OR shown.sheet_turn IS DISTINCT FROM placed.sheet_turn OR shown.stake IS DISTINCT FROM placed.stake;

-- The richest evidence; then the cards that are shown already; then the latest.
CREATE OR REPLACE TEMP VIEW heirs AS
SELECT best.* REPLACE (
    coalesce(placed.match_id, best.match_id) AS match_id,
    placed.evening AS evening, placed.sheet_turn AS sheet_turn, placed.stake AS stake
)
FROM live AS best
SEMI JOIN (
    SELECT revision, is_copy, batch FROM live SEMI JOIN unsettled USING (deal_id)
    QUALIFY 1 = row_number() OVER (
        PARTITION BY deal_id
        ORDER BY list_position(['play', 'outcome', 'points'], evidence),
            evidence = 'play' AND revision IN (SELECT revision FROM shown) DESC, revision DESC, sheet_turn IS NULL DESC
    )
) USING (revision, is_copy, batch)
LEFT JOIN placed USING (deal_id)
