SELECT rules, population, day, contract, lead,
{tallies}
FROM {lead_facts}
GROUP BY ALL
