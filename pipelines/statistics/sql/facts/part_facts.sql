SELECT deal_id, rules, population, day, contract, part_name(item & 15) AS part, item & 16 > 0 AS silent,
    CASE WHEN item & 32 > 0 THEN 'defence' ELSE 'declarer' END AS side,
    item & 64 > 0 AS made, (item >> 7) & 127 AS multiplier, item >> 14 AS points
FROM (SELECT deal_id, rules, population, day, contract, unnest(items) AS item FROM {stored})
