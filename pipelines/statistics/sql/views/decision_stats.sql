-- What each player loses a deal at each kind of decision. A player's rows add up to the loss in skill_stats.
SELECT rules, population, reviewer, player, decision, deals, decisions, mistakes, total / deals AS loss,
    mean_low(total, squares, deals) AS loss_low, mean_high(total, squares, deals) AS loss_high
FROM (
    SELECT rules, population, reviewer, player, decision, sum(decisions)::BIGINT AS decisions,
        sum(mistakes)::BIGINT AS mistakes, sum(loss) AS total, sum(loss * loss) AS squares
    FROM (
        SELECT rules, population, reviewer, player, decision, deal_id, count(*) AS decisions,
            count(*) FILTER (is_mistake) AS mistakes, sum(unbiased_loss) AS loss
        FROM {reviewed_decisions} GROUP BY ALL
    )
    GROUP BY ALL
)
JOIN (SELECT rules, population, reviewer, player, deals FROM {skill_stats}) USING (rules, population, reviewer, player)
