-- A row for each named player at the table in each logged deal, with the evening that the deal belongs to.
-- An evening is a sheet's sitting, or else a match, or else what one table played on one date and, if it went on,
-- before six the next morning.
SELECT * FROM (
    SELECT deals.*, {seat_totals}
    FROM (
        SELECT *, min(deal_id) OVER (
            PARTITION BY rules, population, match_id, evening, CASE WHEN match_id IS NULL THEN began END,
                CASE WHEN match_id IS NULL THEN list_sort([player_0, player_1, player_2, dealer]) END
        ) AS evening_id
        FROM (
            SELECT *, min(day) OVER (
                PARTITION BY match_id, evening,
                    CASE WHEN match_id IS NULL THEN (rules, population, list_sort([player_0, player_1, player_2, dealer])) END,
                    CASE WHEN match_id IS NULL THEN {night} END
            ) AS began
            FROM {entries}
        )
    ) AS deals, range(4) AS seats(seat)
)
WHERE player IS NOT NULL
