SELECT deal_id, rules, population, day, player,
    CASE WHEN evidence = 'play' THEN seat END AS seat,
    CASE WHEN declarer = seat THEN 'declaring' WHEN declarer >= 0 THEN 'defending' ELSE 'other' END AS role,
    CASE WHEN evidence = 'play' THEN (robbers >> seat::TINYINT) & 1 = 1 END AS robbed,
    kontras <> '' AS doubled, score > 0 AS made, score AS points
FROM {seatings}
WHERE seat < 3
