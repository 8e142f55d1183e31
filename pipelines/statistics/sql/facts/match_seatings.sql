SELECT rules, population, match_id,
    coalesce(min(match) OVER (PARTITION BY match_id), match_id::VARCHAR) AS match, deal_id, position, evening, sheet_turn,
    -- A sheet's own order holds, whatever times it gives.
    CASE WHEN evening IS NULL THEN played_at ELSE min(played_at) OVER (PARTITION BY match_id, evening) END AS began,
    min(deal_id) OVER (PARTITION BY match_id, file) AS first_of_file,
    coalesce(player, 'seat ' || seat) AS player, has_played, score
FROM (
    SELECT entries.*, {seat_totals}
    FROM (FROM {stored_simulations} UNION ALL BY NAME FROM {entries}) AS entries, range(4) AS seats(seat)
    WHERE match_id IS NOT NULL AND (seat < 3 OR dealer IS NOT NULL)
)
