SELECT deal_id, rules, population, day, contract, ending = 1 AS conceded, forced, made, main_made, declarer_score AS points
FROM {stored}
