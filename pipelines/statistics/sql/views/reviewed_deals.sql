-- One row a seat in a reviewed deal: what its decisions lost, and what its cards were worth.
SELECT deal_id, rules, population, reviewer, day, contract, seat, player, score, luck, score - luck AS score_less_luck,
    coalesce(loss, 0) AS loss, coalesce(mistakes, 0) AS mistakes, coalesce(decisions, 0) AS decisions
FROM (
    SELECT deal_id, rules, population, bot AS reviewer, day, contract, of_seat(seat, luck_0, luck_1, luck_2) AS luck,
{seat_columns}
    FROM {reviews} JOIN {stored_logs} USING (deal_id, revision), range(3) AS seats(seat)
)
LEFT JOIN (
    SELECT deal_id, reviewer, seat, sum(unbiased_loss) AS loss, count(*) FILTER (is_mistake) AS mistakes,
        count(*) AS decisions
    FROM {reviewed_decisions} GROUP BY ALL
) USING (deal_id, reviewer, seat)
