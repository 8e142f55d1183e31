SELECT deal_id, rules, population, day, part_name(part) AS part,
    CASE WHEN caller = declarer THEN 'rekontra' ELSE 'kontra' END AS call,
    CASE WHEN evidence <> 'play' THEN NULL
        WHEN caller = declarer THEN greatest(
            count_trumps(of_seat(declarer, hand_1, hand_2, hand_0), trump),
            count_trumps(of_seat(declarer, hand_2, hand_0, hand_1), trump))
        ELSE count_trumps(of_seat(caller, hand_0, hand_1, hand_2), trump)
    END AS defender_trumps,
    ((made_parts >> part) & 1 = 1) = (caller = declarer) AS made,
    CASE WHEN caller = declarer THEN declarer_score ELSE -declarer_score END AS points
FROM (
    SELECT *, code_at(kontras, 2 * turn) AS caller, code_at(kontras, 2 * turn + 1) AS part
    FROM (SELECT *, unnest(range(strlen(kontras) // 2)) AS turn FROM {stored} WHERE kontras <> '')
)
