-- The forced-bid experiment: one row a contract played with a hand that did not choose it.
SELECT run_id, hand_id, rules, population, day, contract, suit_name(trump) AS trump,
    hand_cards(hand) AS hand, hand_cards(discard) AS discard,
    trumps, top_trumps, seven, side_aces, marriages, voids, gaps, made, main_made, points AS declarer_score,
    trump_ace, trump_ten, forty, twenties, longest_side, holes
FROM {forced_holding_facts}
