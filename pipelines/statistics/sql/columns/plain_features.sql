-- Of the mask `cards`, whatever the trumps.
    count_marriages(cards) AS marriages, bit_count(cards::BIGINT & {ACES}) AS aces,
    bit_count(cards::BIGINT & {TENS}) AS tens, bit_count(cards::BIGINT & {SEVENS}) AS sevens,
    count_trumps(cards, {HEARTS}) AS hearts, count_voids(cards) AS voids, count_holes(cards) AS holes
