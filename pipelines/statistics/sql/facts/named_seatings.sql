-- A row for each named player at the table in each logged deal, with the evening that the deal belongs to.
-- An evening is a match, or a sheet's part of one on one date; outside matches, what one table played on one date.
SELECT * FROM (
    SELECT deals.*, {seat_columns}
    FROM (
        SELECT *, min(deal_id) OVER (
            PARTITION BY rules, population, match_id, CASE WHEN evening IS NOT NULL OR match_id IS NULL THEN began END,
                CASE WHEN match_id IS NULL THEN list_sort([player_0, player_1, player_2, dealer]) END
        ) AS evening_id
        FROM (
            SELECT *, CASE WHEN match_id IS NULL THEN day ELSE min(day) OVER (PARTITION BY match_id, evening) END AS began
            FROM {stored_logs}
        )
    ) AS deals, range(4) AS seats(seat)
)
WHERE player IS NOT NULL
