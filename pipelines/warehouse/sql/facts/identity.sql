-- The table and its date; the cards that it was dealt; the payments by player; and what happened.
    md5_number_lower(concat_ws('|',
        array_to_string(list_sort([player_0, player_1, player_2, dealer]), '|'), day, population
    )) AS evening,
    md5_number_lower(CASE WHEN dealt_0 > 0 THEN concat_ws('|', dealt_0, dealt_1, dealt_2)
        ELSE concat_ws('|', hand_0, hand_1, hand_2)
    END) AS cards_key,
    md5_number_lower(array_to_string(list_sort([
        concat(player_0, ':', coalesce(written[1], score_0)), concat(player_1, ':', coalesce(written[2], score_1)),
        concat(player_2, ':', coalesce(written[3], score_2))
    ]), '|')) AS payments,
    md5_number_lower(concat(contract, ':', of_seat(declarer, player_0, player_1, player_2))) AS story
