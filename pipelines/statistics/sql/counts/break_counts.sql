SELECT rules, population, day, robberies, outstanding, longer,
{tallies}
FROM {break_facts}
GROUP BY ALL
