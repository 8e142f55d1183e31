SELECT deal_id, rules, population, day, contract, declarer_score AS payment, made, declarer_score AS points
FROM {stored}
WHERE contract IS NOT NULL
