-- One row a choice and group of a study. The columns that the study is not broken down by are null.
SELECT study, series, rules, population, choice, place, {known_names}, situations,
    points / situations AS ev, ev - points_margin AS ev_low, ev + points_margin AS ev_high,
    gains / situations AS gain, gain - gain_margin AS gain_low, gain + gain_margin AS gain_high,
    deals, stood,
    main_made / nullif(stood, 0) AS main_rate,
    wilson_low(main_made * weight, stood * weight) AS main_low,
    wilson_high(main_made * weight, stood * weight) AS main_high,
    made / nullif(stood, 0) AS success_rate,
    wilson_low(made * weight, stood * weight) AS success_low,
    wilson_high(made * weight, stood * weight) AS success_high
FROM (
    SELECT *,
        stood / nullif(stood_squares, 0) AS weight, -- as if all the situations of a deal went the same way
        margin_by_deal(points_scatter, situations, deals, sum(points_scatter) OVER whole / sum(situations) OVER whole)
            AS points_margin,
        margin_by_deal(gain_scatter, situations, deals, sum(gain_scatter) OVER whole / sum(situations) OVER whole)
            AS gain_margin
    FROM (
        SELECT study, series, rules, population, choice, place, {known_names},
            sum(deals)::BIGINT AS deals, sum(situations)::BIGINT AS situations,
            sum(points) AS points, sum(gain) AS gains,
            scatter_by_deal(sum(points), sum(points_squares), sum(points_by_n), sum(situations), sum(n_squares))
                AS points_scatter,
            scatter_by_deal(sum(gain), sum(gain_squares), sum(gain_by_n), sum(situations), sum(n_squares))
                AS gain_scatter,
            sum(stood)::BIGINT AS stood, sum(stood_squares)::BIGINT AS stood_squares,
            sum(made)::BIGINT AS made, sum(main_made)::BIGINT AS main_made
        FROM (SELECT * EXCLUDE (study) FROM {study_sums})
        JOIN (SELECT series, arg_max(study, run_id) AS study FROM {study_runs} GROUP BY ALL) USING (series)
        GROUP BY ALL
    )
    WINDOW whole AS (PARTITION BY series, rules, place)
)
