-- What each player wins or loses a deal, in each role.
SELECT rules, population, player, role,
{figures}
FROM {seat_counts}
WHERE player IS NOT NULL
GROUP BY ALL
