-- One row a player and board of a duplicate tournament, set against the others who held that seat on that date.
SELECT rules, population, day, board, seat, deal_id, player, score, others,
    score - (whole - score) / nullif(others, 0) AS gain,
    (beaten + (alike - 1) / 2) / nullif(others, 0) AS matchpoints
FROM (
    SELECT rules, population, began AS day, board, seat, deal_id, player, score,
        count(*) OVER field - 1 AS others, sum(score) OVER field AS whole,
        rank() OVER (field ORDER BY score) - 1 AS beaten,
        count(*) OVER (PARTITION BY rules, population, began, board, seat, score) AS alike
    FROM {named_seatings}
    WHERE board IS NOT NULL AND has_played
    WINDOW field AS (PARTITION BY rules, population, began, board, seat)
)
