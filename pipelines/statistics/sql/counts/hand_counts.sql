SELECT rules, population, day, contract, trumps, top_trumps, seven, side_aces, marriages, voids, gaps,
{tallies}
FROM {hand_facts}
GROUP BY ALL
