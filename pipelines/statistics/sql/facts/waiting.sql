-- The held records that nobody has answered for.
SELECT * FROM {held_files}
WHERE run_id NOT IN (SELECT run_id FROM {forgotten}) AND revision NOT IN (SELECT revision FROM {superseded})
