SELECT rules, population, day, part, call, defender_trumps,
{tallies}
FROM {kontra_facts}
GROUP BY ALL
