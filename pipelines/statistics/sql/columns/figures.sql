-- The one definition of a rate and a mean, over any of the counts.
    sum(deals)::BIGINT AS deals,
    sum(made)::BIGINT AS successes,
    sum(made) / sum(deals) AS success_rate,
    wilson_low(sum(made), sum(deals)) AS success_low,
    wilson_high(sum(made), sum(deals)) AS success_high,
    sum(points) / sum(deals) AS ev,
    mean_low(sum(points), sum(squares), sum(deals)) AS ev_low,
    mean_high(sum(points), sum(squares), sum(deals)) AS ev_high
