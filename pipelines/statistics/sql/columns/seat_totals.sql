seat, CASE seat WHEN 3 THEN dealer ELSE of_seat(seat, player_0, player_1, player_2) END AS player,
    coalesce(of_seat(seat, score_0, score_1, score_2), dealer_score, 0) AS score,
    seat < 3 AND is_penalty IS NOT true AS has_played
