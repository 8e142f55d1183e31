SELECT rules, population, match_id, coalesce(match, match_id::VARCHAR) AS match, deal_id, day, played_at,
    coalesce(player, 'seat ' || seat) AS player, seat, score
FROM {seatings}
WHERE match_id IS NOT NULL
