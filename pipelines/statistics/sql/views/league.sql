-- One row a player of the logs, over all evenings. `league_between(first_day, last_day)` gives the same for a season.
SELECT {league_figures}
FROM {evening_results} AS evening_results
GROUP BY rules, population, player
