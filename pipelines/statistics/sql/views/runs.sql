-- One row a simulation, study, duel, measure of leaks or imported file.
SELECT run_id, kind, finished_at, seconds, night, what, settings,
    read, accepted, duplicate, rejected, mismatched, replaced, notes,
    coalesce(forgotten, false) AS forgotten, held
FROM {runs_files}
