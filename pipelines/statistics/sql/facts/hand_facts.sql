SELECT deal_id, rules, population, day, contract,
{features},
    count_marriages(hand) > 0 AS married, made, declarer_score AS points
FROM (SELECT *, of_seat(declarer, hand_0, hand_1, hand_2) AS hand FROM {stored})
WHERE contract IS NOT NULL AND evidence = 'play'
