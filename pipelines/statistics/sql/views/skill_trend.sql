-- What each player's decisions lose a deal, week by week.
SELECT rules, population, reviewer, player, date_trunc('week', day)::DATE AS week, {skill_figures}
FROM {reviewed_deals}
WHERE player IS NOT NULL AND day IS NOT NULL
GROUP BY rules, population, reviewer, player, week
