SELECT *, 'log' AS source, of_seat(declarer, score_0, score_1, score_2) AS declarer_score
FROM {logged} AS logged
ANTI JOIN {removed} AS removed USING (batch, deal_id)
