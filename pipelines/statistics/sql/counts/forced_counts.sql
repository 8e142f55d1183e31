SELECT rules, population, day, contract, trumps, top_trumps, seven, side_aces, marriages, voids, gaps,
{tallies},
    count(*) FILTER (main_made) AS main_made
FROM {forced_facts}
GROUP BY ALL
