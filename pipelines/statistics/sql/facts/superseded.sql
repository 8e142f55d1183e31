-- The rejects, rows of sheets and held records that a later import, which still counts, has dealt with.
SELECT reject_id AS revision, version FROM {cleared} WHERE run_id NOT IN (SELECT run_id FROM {forgotten})
