SELECT *, 'simulation' AS source, 'ok' AS status, 'play' AS evidence,
    of_seat(declarer, score_0, score_1, score_2) AS declarer_score
FROM {simulated}
