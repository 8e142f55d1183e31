-- All that counts in a player's total: logged deals, and penalties.
SELECT logs.* REPLACE (
        known_as(player_0, spellings, people) AS player_0, known_as(player_1, spellings, people) AS player_1,
        known_as(player_2, spellings, people) AS player_2, known_as(dealer, spellings, people) AS dealer,
        coalesce(placings.match_id, logs.match_id) AS match_id, coalesce(placings.evening, logs.evening) AS evening,
        coalesce(placings.sheet_turn, logs.sheet_turn) AS sheet_turn, coalesce(placings.stake, logs.stake) AS stake
    ),
    'log' AS source,
    -- From the two defenders, so without what a dealer pays.
    of_seat(declarer, score_0, score_1, score_2) + coalesce(dealer_score, 0) AS declarer_score
FROM {shown_logs} AS logs
LEFT JOIN {placings} AS placings USING (deal_id)
CROSS JOIN (SELECT list(spelling) AS spellings, list(player) AS people FROM {aliases})
