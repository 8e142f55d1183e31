-- One row a deal, simulated or logged.
SELECT deal_id, source, population, rules, contract, suit_name(trump) AS trump,
    nullif(declarer, {NONE}) AS declarer, CASE WHEN declarer >= 0 AND is_estimate IS NOT true THEN made END AS made,
    CASE WHEN declarer >= 0 AND is_estimate IS NOT true THEN main_made END AS main_made,
    played_at, night, day, coalesce(match, match_id::VARCHAR) AS match, match_id,
    player_0, player_1, player_2, dealer, declarer_score, score_0, score_1, score_2, status, evidence,
    CASE WHEN evidence <> 'points' AND is_inferred IS NOT true THEN ending_name(ending) END AS ending,
    forced, hand_game,
    CASE WHEN evidence = 'play' THEN robberies END AS robberies,
    CASE WHEN evidence <> 'points' THEN strlen(kontras) // 2 END AS kontras,
    nullif(card_points, {NONE}) AS card_points,
    hand_cards(hand_0) AS hand_0, hand_cards(hand_1) AS hand_1, hand_cards(hand_2) AS hand_2,
    CASE WHEN evidence = 'play' THEN hand_cards({DECK} - hand_0 - hand_1 - hand_2) END AS talon,
    written AS written_scores, message, run_id, file, line, record_id, way_out, board, stake, dealer_score, words
FROM {stored}
