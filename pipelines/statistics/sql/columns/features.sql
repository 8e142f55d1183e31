    count_trumps(hand, trump) AS trumps,
    count_top_trumps(hand, trump) AS top_trumps,
    holds_seven(hand, trump) AS seven,
    count_side_aces(hand, trump) AS side_aces,
    CASE WHEN trump >= 0 THEN count_marriages(hand) END AS marriages,
    count_voids(hand) AS voids,
    CASE WHEN contract LIKE '%betli' THEN count_gaps(hand) END AS gaps
