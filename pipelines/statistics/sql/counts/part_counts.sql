SELECT rules, population, day, contract, part, silent, side,
{tallies}
FROM {part_facts}
GROUP BY ALL
