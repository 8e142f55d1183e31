CREATE OR REPLACE MACRO league_between(first_day, last_day) AS TABLE
SELECT {league_figures}
FROM evening_results
WHERE is_between(day, first_day, last_day)
GROUP BY rules, population, player
