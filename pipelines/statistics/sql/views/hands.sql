-- One row a declarer's hand at the first lead. These hands chose their bids: for advice, see study_stats.
SELECT deal_id, rules, population, contract, trumps, top_trumps, seven, side_aces, marriages, voids, gaps,
    made, points AS declarer_score, main_made, trump_ace, trump_ten, forty, twenties, longest_side, holes
FROM {holding_facts}
