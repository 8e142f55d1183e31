-- One row a series: a study as it once read, under one version of the rules and bots.
SELECT study, series, question, population, situations, margin,
    last_run = max(last_run) OVER (PARTITION BY study) AS is_newest, definition
FROM (
    SELECT arg_max(study, run_id) AS study, series, population, max(run_id) AS last_run, sum(situations)::BIGINT AS situations,
        arg_max(question, run_id) AS question, arg_max(definition, run_id) AS definition
    FROM {study_runs}
    GROUP BY ALL
)
LEFT JOIN (
    -- Rarer groups would take for ever. With a single choice there is no gain, and its points count.
    SELECT series, max(coalesce(CASE WHEN places = 1 THEN ev_high - ev ELSE gain_high - gain END, 'inf')) AS margin
    FROM (
        SELECT *, max(place) OVER (PARTITION BY series) AS places,
            situations / sum(situations) OVER (PARTITION BY series, rules, place) AS share
        FROM {study_stats}
    )
    WHERE share >= 0.005
    GROUP BY ALL
) USING (series)
