-- One row a scored part or silent bonus of a deal.
SELECT deal_id, rules, population, contract, part, silent, side, made, multiplier, points
FROM {part_facts}
