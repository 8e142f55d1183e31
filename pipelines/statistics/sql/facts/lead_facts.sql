SELECT deal_id, rules, population, day, contract,
    CASE WHEN card // 8 = trump THEN CASE WHEN card % 8 = 7 THEN 'trump ace' ELSE 'other trump' END
        WHEN card % 8 = 7 THEN 'plain ace'
        WHEN card % 8 = 6 THEN 'plain ten'
        WHEN card % 8 >= 3 THEN 'plain court card'
        ELSE 'plain 7, 8 or 9'
    END AS lead,
    made, declarer_score AS points
FROM (SELECT *, code_at(play, 0) AS card FROM {stored} WHERE play <> '' AND contract IS NOT NULL)
