-- One row a scored part or silent bonus of a deal, where the record tells them.
SELECT deal_id, rules, population, contract, part, silent, side, made, multiplier, points
FROM {part_facts}
WHERE deal_id NOT IN (SELECT deal_id FROM {logged} WHERE is_inferred)
