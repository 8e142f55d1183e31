SELECT rules, population, day, lower_code, higher_code,
{tallies}
FROM {overcall_facts}
GROUP BY ALL
