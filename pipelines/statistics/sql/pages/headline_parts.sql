-- How often each part is made, among the bids that a headline covers.
SELECT contract, way_out IS NOT NULL AS is_meant, part, part_code,
    sum(deals * ((made_parts::INTEGER >> part_code::INTEGER) & 1)) / sum(deals) AS rate
FROM {outcome_counts} JOIN {ladders} USING (rules, contract)
WHERE way_out IS NOT true AND made_parts IS NOT NULL
GROUP BY ALL
