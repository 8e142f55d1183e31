SELECT * EXCLUDE (points), gain AS points
FROM (
    SELECT *,
{call_gain}
    FROM {doubling_facts} JOIN {part_prices} USING (rules, contract, part)
)
