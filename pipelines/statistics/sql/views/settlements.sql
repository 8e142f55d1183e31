-- One row a payment that settles an evening with a stake. The greatest loser pays the greatest winner first.
SELECT rules, population, evening_id, day, match_id, losers.player AS payer, winners.player AS payee,
    (least(losers.reach, winners.reach) - greatest(losers.reach + losers.money, winners.reach - winners.money))::DECIMAL(18, 4)
        AS amount
FROM (
    SELECT *, sum(-money) OVER (PARTITION BY evening_id ORDER BY money, player) AS reach
    FROM {evening_results} WHERE money < 0
) AS losers
JOIN (
    SELECT evening_id, player, money, sum(money) OVER (PARTITION BY evening_id ORDER BY money DESC, player) AS reach
    FROM {evening_results} WHERE money > 0
) AS winners USING (evening_id)
WHERE amount > 0
