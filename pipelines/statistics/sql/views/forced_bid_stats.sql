-- The forced-bid experiment, by contract and kind of hand.
SELECT rules, population, contract, trumps, top_trumps, seven, side_aces, marriages, voids, gaps,
{figures}
FROM {forced_counts}
GROUP BY ALL
