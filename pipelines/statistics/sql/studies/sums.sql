-- What study_stats adds up. Situations of one deal are not independent, so they are first added up deal by deal.
SELECT study, series, rules, population, choice, place, {known},
    count(*) AS deals, sum(n) AS situations, sum(n * n) AS n_squares,
    sum(points) AS points, sum(points * points) AS points_squares, sum(points * n) AS points_by_n,
    sum(gain) AS gain, sum(gain * gain) AS gain_squares, sum(gain * n) AS gain_by_n,
    sum(stood) AS stood, sum(stood * stood) AS stood_squares, sum(made) AS made, sum(main_made) AS main_made
FROM (
    SELECT study, series, rules, population, choice, place, {by} deal, count(*) AS n,
        sum(points)::DOUBLE AS points, sum(gain)::DOUBLE AS gain, count(made) AS stood,
        count(*) FILTER (made) AS made, count(*) FILTER (main_made) AS main_made
    FROM {study_trials}
    WHERE series = {series} AND {condition}
    GROUP BY ALL
)
GROUP BY study, series, rules, population, choice, {by} place
