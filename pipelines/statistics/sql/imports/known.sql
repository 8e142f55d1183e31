-- Every version of every logged deal, except those of forgotten imports. `shown` is the batch that holds
-- the version now in the views.
CREATE TABLE known AS
SELECT deal_id, revision, run_id, file, record_id, evidence, occurrence, shown, match_id, match, rules, population, day,
    CASE WHEN match IS NOT NULL THEN [player_0, player_1, player_2, dealer] END AS players,
{identity}
FROM (
    SELECT logged.*, CASE WHEN removed.deal_id IS NULL THEN batch END AS shown
    FROM {logged} AS logged
    LEFT JOIN {removed} AS removed USING (batch, deal_id)
    UNION ALL BY NAME
    SELECT * FROM {copies}
)
WHERE run_id NOT IN (SELECT run_id FROM {forgotten})
