-- How often a kontra or rekontra is right, by the trumps of the defender concerned.
SELECT stats.*, CASE WHEN call = 'kontra' THEN kontra_break_even ELSE 1 - kontra_break_even END AS break_even
FROM (
    SELECT rules, population, part, call, defender_trumps::TINYINT AS defender_trumps,
{figures}
    FROM {kontra_counts}
    GROUP BY ALL
) AS stats
LEFT JOIN {part_terms} USING (rules, part)
