SELECT rules, population, day, contract, conceded, forced,
{tallies},
    count(*) FILTER (main_made) AS main_made
FROM {contract_facts}
GROUP BY ALL
