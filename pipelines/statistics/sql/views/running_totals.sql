-- One row a player and deal of a match, with the total so far.
SELECT rules, population, match_id, match, deal_id, player,
    dense_rank() OVER (PARTITION BY match_id ORDER BY began, evening, sheet_turn, first_of_file, position, deal_id) AS deal,
    score,
    (sum(score) OVER (
        PARTITION BY match_id, player ORDER BY began, evening, sheet_turn, first_of_file, position, deal_id
    ))::BIGINT AS total
FROM {match_seatings}
