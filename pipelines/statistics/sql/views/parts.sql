-- One row a scored part or silent bonus of a deal. What a score sheet does not tell is null, or has no row.
SELECT deal_id, rules, population, contract, part, silent, side, CASE WHEN is_estimate IS NOT true THEN made END AS made,
    CASE WHEN is_estimate IS NULL THEN multiplier END AS multiplier, CASE WHEN is_estimate IS NULL THEN points END AS points
FROM {part_facts}
LEFT JOIN (SELECT deal_id, is_estimate FROM {logged} WHERE is_inferred) USING (deal_id)
WHERE is_estimate IS NULL OR NOT silent
