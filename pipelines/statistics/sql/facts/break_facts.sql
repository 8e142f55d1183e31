SELECT deal_id, rules, population, day, least(robberies, 2) AS robberies,
    first + second AS outstanding, greatest(first, second) AS longer, made, declarer_score AS points
FROM (
    SELECT *,
        count_trumps(of_seat(declarer, hand_1, hand_2, hand_0), trump) AS first,
        count_trumps(of_seat(declarer, hand_2, hand_0, hand_1), trump) AS second
    FROM {stored}
    WHERE trump >= 0 AND evidence = 'play'
)
