-- Of the mask `cards`, with `suit` as trumps.
    holding(cards, suit) & {Held.ACE} > 0 AS trump_ace,
    holding(cards, suit) & {Held.TEN} > 0 AS trump_ten,
    count_marriages(holding(cards, suit)) > 0 AS forty,
    (count_marriages(cards) - count_marriages(holding(cards, suit)))::TINYINT AS twenties,
    greatest(side_length(cards, suit, 0), side_length(cards, suit, 1),
        side_length(cards, suit, 2), side_length(cards, suit, 3))::TINYINT AS longest_side
