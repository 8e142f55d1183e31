SELECT deal_id, rules, population, day,
    code_at(bid_path, step - 1) AS lower_code, code_at(bid_path, step) AS higher_code,
    step = bids - 1 AS made, 0 AS points
FROM (SELECT *, unnest(range(1, bids)) AS step FROM {stored} WHERE bids > 1)
