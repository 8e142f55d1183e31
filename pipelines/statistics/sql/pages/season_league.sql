SELECT {league_figures}
FROM {season_evenings} AS evening_results
GROUP BY rules, population, player
