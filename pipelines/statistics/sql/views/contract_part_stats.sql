-- How each part and silent bonus fares within each contract.
SELECT rules, population, contract, part, silent, side,
{figures}
FROM {part_counts}
GROUP BY ALL
