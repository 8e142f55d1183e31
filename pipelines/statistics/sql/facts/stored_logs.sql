SELECT logs.* REPLACE (
        known_as(player_0, spellings, people) AS player_0, known_as(player_1, spellings, people) AS player_1,
        known_as(player_2, spellings, people) AS player_2, known_as(dealer, spellings, people) AS dealer
    ),
    'log' AS source, of_seat(declarer, score_0, score_1, score_2) AS declarer_score
FROM {shown_logs} AS logs, (SELECT list(spelling) AS spellings, list(player) AS people FROM {aliases})
