-- Every version of every deal with cards. `shown` is the `batch` of the one now in the views.
CREATE TABLE known AS
SELECT deal_id, revision, run_id, file, occurrence, match_id, match, rules, population, day,
    CASE WHEN NOT is_copy AND removed.deal_id IS NULL THEN batch END AS shown,
    CASE WHEN match IS NOT NULL THEN [player_0, player_1, player_2, dealer] END AS players,
{identity}
FROM {log_versions} LEFT JOIN {removed} AS removed USING (batch, deal_id)
WHERE evidence = 'play'
