SELECT run_id, hand_id, rules, population, day, contract, trump, hand, discard,
{features},
    made, main_made, declarer_score AS points
FROM {forced}
