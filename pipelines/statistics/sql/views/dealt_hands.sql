-- One row a seat's cards as they were dealt, before any talon, where the record says.
SELECT deal_id, rules, population, seat, of_seat(seat, player_0, player_1, player_2) AS player,
    hand_cards(cards) AS hand, bit_count(cards::BIGINT) AS size,
{plain_features},
    greatest(count_trumps(cards, 0), count_trumps(cards, 1), count_trumps(cards, 2), count_trumps(cards, 3))::TINYINT
        AS longest_suit,
    seat = declarer AS declared, contract, of_seat(seat, score_0, score_1, score_2) AS score
FROM (
    SELECT *, of_seat(seat, dealt_0, dealt_1, dealt_2) AS cards
    FROM {stored}, range(3) AS seats(seat)
    WHERE dealt_0 > 0
)
