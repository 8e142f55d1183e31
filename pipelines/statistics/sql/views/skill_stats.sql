-- What each player's decisions lose a deal, and the player's result with the luck of the cards taken out.
SELECT rules, population, reviewer, player, {skill_figures}, sum(mistakes)::BIGINT AS mistakes,
    count(luck) AS dealt_deals, avg(score) FILTER (luck IS NOT NULL) AS score, avg(luck) AS luck,
    avg(score_less_luck) AS ev,
    mean_low(sum(score_less_luck), sum(score_less_luck * score_less_luck), count(luck)) AS ev_low,
    mean_high(sum(score_less_luck), sum(score_less_luck * score_less_luck), count(luck)) AS ev_high,
    sum(decisions)::BIGINT AS decisions
FROM {reviewed_deals}
WHERE player IS NOT NULL
GROUP BY rules, population, reviewer, player
