SELECT stats.*, CASE WHEN NOT silent THEN break_even END AS break_even,
    sum(deals) OVER (PARTITION BY part, silent, side)::BIGINT AS in_any_suit
FROM (
    SELECT rules, part, silent, side, hearts,
{figures}
    FROM {part_counts} JOIN {contracts} USING (rules, contract)
    GROUP BY ALL
) AS stats
LEFT JOIN {part_terms} USING (rules, part)
