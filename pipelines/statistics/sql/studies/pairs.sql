-- Trials in which `choice` and `place` are pairs: a choice and an earlier rival. The gain is over that rival.
SELECT trial.* REPLACE (
    [trial.choice, rival.choice] AS choice, [trial.place, rival.place] AS place, trial.gain - rival.gain AS gain
)
FROM {study_trials} AS trial
JOIN (SELECT series, rules, deal, step, choice, place, gain FROM {trials}) AS rival USING (series, rules, deal, step)
WHERE rival.place < trial.place
