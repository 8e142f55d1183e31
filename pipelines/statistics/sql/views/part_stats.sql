-- How each part and silent bonus fares, over all the contracts that hold it.
SELECT stats.*, CASE WHEN NOT silent THEN break_even END AS break_even
FROM (
    SELECT rules, population, part, silent, side,
{figures}
    FROM {part_counts}
    GROUP BY ALL
) AS stats
LEFT JOIN {part_terms} USING (rules, part)
