-- A row for each player at the table in each deal. Seat 3 is the dealer who sits out.
SELECT stored.*, seat,
    CASE seat WHEN 3 THEN dealer ELSE of_seat(seat, player_0, player_1, player_2) END AS player,
    coalesce(of_seat(seat, score_0, score_1, score_2), 0) AS score
FROM {stored} AS stored, range(4) AS seats(seat)
WHERE seat < 3 OR dealer IS NOT NULL
