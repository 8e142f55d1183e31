SELECT rules, population, day, contract, part, call, trumps, deals, made,
    deals * gain AS points, deals * gain::DOUBLE * gain AS squares
FROM (
    SELECT *,
{call_gain}
    FROM {doubling_counts} JOIN {part_prices} USING (rules, contract, part)
)
