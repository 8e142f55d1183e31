SELECT rules, population, day, contract, conceded, forced,
{tallies}
FROM {contract_facts}
GROUP BY ALL
