-- One row a choice played to the end in one situation of a study, with what the deciding seat knew.
SELECT study, series, rules, population, run_id, deal, step, choice, place,
{known},
    points, gain, played, made, main_made
FROM {trials}
