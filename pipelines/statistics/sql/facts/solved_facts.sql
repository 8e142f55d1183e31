SELECT deal_id, rules, population, day, contract, open_made AS made, open_score AS points FROM {solved}
