-- One row a trick. The last of a deal that ended in mid-trick lacks cards and a winner.
SELECT deal_id, rules, population, number + 1 AS trick,
    CASE WHEN number > 0 THEN (winners >> greatest(2 * number - 2, 0)) & 3
        WHEN (hand_0::BIGINT >> code_at(play, 0)) & 1 = 1 THEN 0
        WHEN (hand_1::BIGINT >> code_at(play, 0)) & 1 = 1 THEN 1
        ELSE 2
    END AS leader,
    card_name(code_at(play, 3 * number)) AS first_card,
    card_name(code_at(play, 3 * number + 1)) AS second_card,
    card_name(code_at(play, 3 * number + 2)) AS third_card,
    CASE WHEN strlen(play) - (ending = {Ending.REVOKE})::INTEGER >= 3 * number + 3 THEN (winners >> 2 * number) & 3 END AS winner
FROM {stored}, range(10) AS numbers(number)
WHERE strlen(play) > 3 * number
