-- What a kontra or rekontra brought its caller. These calls were chosen: for advice, see study_stats.
SELECT rules, population, part, call, trumps,
{figures}
FROM {kontra_gain_counts}
GROUP BY ALL
