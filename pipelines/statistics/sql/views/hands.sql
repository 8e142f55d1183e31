-- One row a declarer's hand at the first lead. These hands chose their bids: for advice, see forced_bids.
SELECT deal_id, rules, population, contract, trumps, top_trumps, seven, side_aces, marriages, voids, gaps,
    made, points AS declarer_score
FROM {hand_facts}
