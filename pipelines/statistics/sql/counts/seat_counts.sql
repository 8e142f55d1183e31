SELECT rules, population, day, player, seat, role, robbed, doubled,
{tallies}
FROM {seat_facts}
GROUP BY ALL
